use std::collections::{BTreeMap, btree_map};

use model_core::Map;
use model_core::collections::map;
use proptest::prelude::*;

use super::support::{Key, OnlyOrd, hash, key, list, outcome, ranges, seeded, walk, walk_exact};

fn entries() -> impl Strategy<Value = Vec<(Key, u32)>> {
    list((key(), 0..4u32))
}

fn both(entries: &[(Key, u32)]) -> (Map<Key, u32>, BTreeMap<Key, u32>) {
    (entries.iter().copied().collect(), entries.iter().copied().collect())
}

fn bump(value: &mut u32) -> u32 {
    *value += 1;
    *value
}

/// Calls the methods of both kinds of entry, from our module or from std's.
macro_rules! use_entry {
    ($module:ident, $entry:expr, $fill:expr) => {
        match $entry {
            $module::Entry::Vacant(entry) if $fill => {
                format!("{:?}", (*entry.key(), entry.insert(7)))
            }
            $module::Entry::Vacant(entry) => format!("{:?}", entry.into_key()),
            $module::Entry::Occupied(mut entry) if $fill => {
                let seen = (*entry.key(), *entry.get(), entry.insert(7), bump(entry.get_mut()));
                format!("{:?}", (seen, bump(entry.into_mut())))
            }
            $module::Entry::Occupied(entry) => format!("{:?}", entry.remove()),
        }
    };
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changes_match_std(start in entries(), steps in list((0..22, key(), key(), 0..99u32))) {
        let (mut ours, mut std) = both(&start);
        for (step, a, b, n) in steps {
            match step {
                0 | 1 => same!(ours, std, |map| map.insert(a, n)),
                2 => same!(ours, std, |map| map.remove(&a.0)),
                3 => same!(ours, std, |map| map.remove_entry(&a.0)),
                4 => same!(ours, std, |map| map.get_mut(&a.0).map(bump)),
                5 => same!(ours, std, |map| map.pop_first()),
                6 => same!(ours, std, |map| map.pop_last()),
                7 => same!(ours, std, |map| map.split_off(&a.0)),
                8 => same!(ours, std, |map| map.extend(start.clone())),
                9 => same!(ours, std, |map| map.extend([(&a, &n), (&b, &0)])),
                10 => same!(ours, std, |map| map.retain(|key, value| bump(value) % 3 != 1 && *key != a)),
                11 => same!(ours, std, |map| bump(map.entry(a).or_insert(n))),
                12 => same!(ours, std, |map| bump(map.entry(a).or_insert_with(|| n))),
                13 => same!(ours, std, |map| map.entry(a).or_insert_with_key(|key| key.0.into())),
                14 => same!(ours, std, |map| map.entry(a).and_modify(|old| *old += n).or_default()),
                15 => same!(ours, std, |map| map.first_entry().map(|entry| entry.remove_entry())),
                16 => same!(ours, std, |map| map.last_entry().map(|entry| entry.remove_entry())),
                17..21 => assert_eq!(
                    use_entry!(map, ours.entry(a), n % 2 == 0),
                    use_entry!(btree_map, std.entry(a), n % 2 == 0),
                ),
                _ => same!(ours, std, |map| map.clear()),
            }
            same!(ours, std, |map| (map.contains_key(&b.0), map.get(&b.0), map.get_key_value(&b.0)));
            same!(ours, std, |map| (map.first_key_value(), map.last_key_value(), map.clone()));
            same!(ours, std, |map| (map.len(), map.is_empty(), *map.entry(b).key(), map.entry(b)));
        }
    }

    #[test]
    fn iterators_match_std(entries in entries(), a in 0..24u8, width in 1..12u8, ends: u32) {
        let (mut ours, mut std) = both(&entries);
        macro_rules! same_iterator {
            ($($method:tt)+) => {
                same!(ours, std, |map| map.$($method)+);
                same!(ours, std, |map| walk_exact(map.$($method)+, ends));
            };
        }
        same_iterator!(iter());
        same_iterator!(iter_mut());
        same_iterator!(keys());
        same_iterator!(values());
        same_iterator!(values_mut());
        same_iterator!(clone().into_iter());
        same_iterator!(clone().into_keys());
        same_iterator!(clone().into_values());
        same!(ours, std, |map| Vec::from_iter(map));
        for range in ranges(a, a + width) {
            same!(ours, std, |map| map.range::<u8, _>(range));
            same!(ours, std, |map| walk(map.range::<u8, _>(range), ends));
            same!(ours, std, |map| walk(map.range_mut::<u8, _>(range).map(|e| bump(e.1)), ends));
        }
    }

    #[test]
    fn pairs_match_std(left in entries(), right in entries()) {
        let ((a, std_a), (b, std_b)) = (both(&left), both(&right));
        let (mut ours, mut std) = ((a, b), (std_a, std_b));
        same!(ours, std, |p| (p.0 == p.1, p.0.cmp(&p.1), p.0.partial_cmp(&p.1)));
        same!(ours, std, |p| {
            let mut copy = p.0.clone();
            copy.values_mut().last().map(bump);
            let changed = (copy.cmp(&p.0), hash(&copy) == hash(&p.0));
            copy.clone_from(&p.1);
            (changed, copy == p.1, hash(&copy) == hash(&p.1), copy)
        });
        // Which of two equal keys `append` keeps differs between releases of std.
        ours.0.append(&mut ours.1);
        std.0.append(&mut std.1);
        assert!(ours.0.iter().eq(&std.0) && ours.1.is_empty());
    }
}

#[test]
fn ranges_and_indexing_panic_as_in_std() {
    let entries = [(3, 'c'), (2, 'b')];
    let (mut ours, mut std) = (Map::from(entries), BTreeMap::from(entries));
    for range in ranges(2, 2).chain(ranges(3, 1)) {
        same!(ours, std, |map| outcome(|| map.range(range).count()));
        same!(ours, std, |map| outcome(|| map.range_mut(range).count()));
    }
    same!(ours, std, |map| (map[&2], outcome(|| map[&1])));
}

#[test]
fn clone_from_reuses_the_allocations_of_values() {
    let mut target = Map::from([(0, Vec::with_capacity(100))]);
    target.clone_from(&Map::from([(1, vec![1])]));
    assert_eq!(target[&1], [1]);
    assert!(target[&1].capacity() >= 100);
}

#[test]
fn keys_need_only_ord() {
    struct Opaque(u8);
    let mut map = const { Map::new() };
    map.entry(OnlyOrd(1)).or_insert(Opaque(2));
    assert_eq!(map[&OnlyOrd(1)].0, 2);
    assert_eq!(Map::<OnlyOrd, Opaque>::default().iter().clone().len(), 0);
}
