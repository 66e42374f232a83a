use model_core::Bag;
use proptest::prelude::*;

use super::support::{OnlyOrd, hash, list, seeded, walk_exact};

fn both(mut values: Vec<u8>) -> (Bag<u8>, Vec<u8>) {
    let bag = values.iter().copied().collect();
    values.sort_unstable();
    (bag, values)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changes_match_a_sorted_list(start in list(0..8u8), steps in list((0..12, 0..8u8))) {
        let (mut bag, mut sorted) = both(start);
        for (step, value) in steps {
            match step {
                0..4 => {
                    bag.insert(value);
                    sorted.push(value);
                }
                4..9 => {
                    let found = sorted.binary_search(&value).map(|index| sorted.remove(index));
                    assert_eq!(bag.remove(&value), found.is_ok());
                }
                9 => {
                    bag.extend(&[value, 3, value]);
                    sorted.extend([value, 3, value]);
                }
                10 => {
                    bag.retain(|other| other % 3 != value % 3);
                    sorted.retain(|other| other % 3 != value % 3);
                }
                _ => {
                    bag.clear();
                    sorted.clear();
                }
            }
            sorted.sort_unstable();
            let runs = || sorted.chunk_by(u8::eq);
            assert!(bag.iter().eq(&sorted));
            assert!(bag.counts().eq(runs().map(|run| (&run[0], run.len()))));
            assert!(bag.distinct().eq(runs().map(|run| &run[0])));
            assert_eq!((bag.len(), bag.is_empty()), (sorted.len(), sorted.is_empty()));
            assert_eq!(bag.contains(&value), sorted.contains(&value));
            assert_eq!(bag.count(&value), sorted.iter().filter(|&&other| other == value).count());
        }
    }

    #[test]
    fn iterators_match_a_sorted_list(values in list(0..8u8), ends: u32) {
        let (bag, sorted) = both(values);
        assert_eq!(
            format!("{:?}", (walk_exact(bag.iter(), ends), bag.iter())),
            format!("{:?}", (walk_exact(sorted.iter(), ends), &sorted)),
        );
        assert_eq!(
            format!("{:?}", (walk_exact(bag.clone().into_iter(), ends), bag.into_iter())),
            format!("{:?}", (walk_exact(sorted.clone().into_iter(), ends), sorted)),
        );
    }

    #[test]
    fn bags_compare_as_sorted_lists(left in list(0..3u8), right in list(0..3u8)) {
        let ((mut a, sorted_a), (b, sorted_b)) = (both(left), both(right));
        assert_eq!(a.cmp(&b), sorted_a.cmp(&sorted_b));
        assert_eq!(a.partial_cmp(&b), sorted_a.partial_cmp(&sorted_b));
        assert_eq!((a == b, hash(&a) == hash(&b)), (sorted_a == sorted_b, sorted_a == sorted_b));
        a.clone_from(&b);
        assert_eq!(a, Bag::from_iter(sorted_b));
    }
}

#[test]
fn prints_every_copy() {
    assert_eq!(format!("{:?}", (Bag::from([2, 1, 2]), Bag::<u8>::default())), "({1, 2, 2}, {})");
}

#[test]
fn values_need_only_ord() {
    let mut bag = const { Bag::new() };
    bag.extend([OnlyOrd(1), OnlyOrd(1)]);
    assert_eq!(bag.count(&OnlyOrd(1)), 2);
}
