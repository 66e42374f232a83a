use std::collections::BTreeSet;
use std::rc::Rc;

use model_core::Set;
use model_core::collections::set;
use proptest::prelude::*;

use super::support::{Key, OnlyOrd, hash, key, list, outcome, ranges, seeded, walk, walk_exact};

fn both(keys: &[Key]) -> (Set<Key>, BTreeSet<Key>) {
    (keys.iter().copied().collect(), keys.iter().copied().collect())
}

fn ids<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Vec<u8> {
    keys.into_iter().map(|key| key.0).collect()
}

fn checking_size_hints<'a>(mut keys: impl Iterator<Item = &'a Key> + Clone) -> Vec<u8> {
    let all = ids(keys.clone());
    for left in (0..=all.len()).rev() {
        let (least, most) = keys.size_hint();
        assert!((least..=most.unwrap()).contains(&left));
        keys.next();
    }
    all
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changes_match_std(start in list(key()), steps in list((0..16, key(), key()))) {
        let (mut ours, mut std) = both(&start);
        for (step, a, b) in steps {
            match step {
                0..4 => same!(ours, std, |set| set.insert(a)),
                4 => same!(ours, std, |set| set.replace(a)),
                5 | 6 => same!(ours, std, |set| set.remove(&a.0)),
                7 => same!(ours, std, |set| set.take(&a.0)),
                8 => same!(ours, std, |set| set.pop_first()),
                9 => same!(ours, std, |set| set.pop_last()),
                10 => same!(ours, std, |set| set.split_off(&a.0)),
                11 => same!(ours, std, |set| set.extend([a, b])),
                12 => same!(ours, std, |set| set.extend(&start)),
                13 | 14 => same!(ours, std, |set| {
                    let mut asked = Vec::new();
                    set.retain(|key| {
                        asked.push(*key);
                        key.0 % 3 != a.0 % 3
                    });
                    asked
                }),
                _ => same!(ours, std, |set| set.clear()),
            }
            same!(ours, std, |set| (set.contains(&b.0), set.get(&b.0), set.first(), set.last()));
            same!(ours, std, |set| (set.len(), set.is_empty(), set.clone()));
        }
    }

    #[test]
    fn iterators_match_std(keys in list(key()), a in 0..24u8, width in 1..12u8, ends: u32) {
        let (mut ours, mut std) = both(&keys);
        same!(ours, std, |set| walk_exact(set.iter(), ends));
        same!(ours, std, |set| walk_exact(set.clone().into_iter(), ends));
        same!(ours, std, |set| (set.iter().count(), set.iter().last(), format!("{set:#?}")));
        for range in ranges(a, a + width) {
            same!(ours, std, |set| walk(set.range::<u8, _>(range), ends));
        }
    }

    #[test]
    fn pairs_match_std(left in list(key()), right in list(key())) {
        let ((a, std_a), (b, std_b)) = (both(&left), both(&right));
        let (mut ours, mut std) = ((a, b), (std_a, std_b));
        same!(ours, std, |p| checking_size_hints(p.0.union(&p.1)));
        same!(ours, std, |p| checking_size_hints(p.0.intersection(&p.1)));
        same!(ours, std, |p| checking_size_hints(p.0.difference(&p.1)));
        same!(ours, std, |p| checking_size_hints(p.0.symmetric_difference(&p.1)));
        same!(ours, std, |p| (&p.0 | &p.1, ids(&(&p.0 & &p.1)), &p.0 - &p.1, &p.0 ^ &p.1));
        same!(ours, std, |p| (p.0.is_subset(&p.1), p.0.is_superset(&p.1), p.0.is_disjoint(&p.1)));
        same!(ours, std, |p| (p.0.is_subset(&p.0), p.0.is_subset(&(&p.0 | &p.1))));
        same!(ours, std, |p| (p.0 == p.1, p.0.cmp(&p.1), p.0.partial_cmp(&p.1)));
        same!(ours, std, |p| hash(&p.0) == hash(&p.1));
        same!(ours, std, |p| {
            let mut copy = p.0.clone();
            copy.clone_from(&p.1);
            (copy == p.1, hash(&copy) == hash(&p.1), copy)
        });
        // Which of two equal keys `append` keeps differs between releases of std.
        ours.0.append(&mut ours.1);
        std.0.append(&mut std.1);
        assert_eq!((ids(&ours.0), ours.1.len()), (ids(&std.0), 0));
    }
}

#[test]
fn ranges_panic_as_in_std() {
    let (mut ours, mut std) = (Set::from([3, 1, 2]), BTreeSet::from([3, 1, 2]));
    let (mut empty, mut std_empty) = (Set::<u8>::default(), BTreeSet::<u8>::default());
    for range in ranges(2, 2).chain(ranges(3, 1)) {
        same!(ours, std, |set| outcome(|| set.range(range).count()));
        same!(empty, std_empty, |set| outcome(|| set.range(range).count()));
    }
}

#[test]
fn a_panic_in_retain_leaves_the_set_sorted() {
    let (mut ours, mut std) = (Set::from_iter(0..9), BTreeSet::from_iter(0..9));
    same!(ours, std, |set| outcome(|| set.retain(|&n| if n < 6 { n % 2 == 1 } else { panic!() })));
}

#[test]
fn values_that_own_memory_are_copied_and_found_by_borrow() {
    for len in 0..12 {
        let names: Set<String> = (0..len).map(|n| n.to_string()).collect();
        assert_eq!(names.clone(), names);
        assert_eq!(names.contains("3"), len > 3);
    }
}

#[test]
fn values_need_only_ord() {
    let mut values = const { Set::new() };
    values.extend([OnlyOrd(2), OnlyOrd(1)]);
    let iter: set::Iter<'_, OnlyOrd> = values.iter();
    assert!(iter.clone().eq(&[OnlyOrd(1), OnlyOrd(2)]));
    assert_eq!(iter.len(), 2);
}

#[test]
fn copies_leak_nothing() {
    let shared = Rc::new(());
    for len in 0..12 {
        let set: Set<_> = (0..len).map(|n| (n, Rc::clone(&shared))).collect();
        let copy = set.clone();
        assert_eq!(Rc::strong_count(&shared), 1 + set.len() + copy.len());
    }
}
