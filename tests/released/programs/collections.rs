use model_core::collections::{bag, map, set};
use model_core::{Bag, Map, Set};
use std::{fmt::Debug, hash::Hash, iter::FusedIterator};

#[track_caller]
fn yields<I, const N: usize>(iterator: I, items: [I::Item; N])
where
    I: FusedIterator<Item: Debug + PartialEq> + Debug,
{
    assert!(!format!("{iterator:?}").is_empty());
    assert_eq!(iterator.collect::<Vec<_>>(), items);
}

#[track_caller]
fn both_ways<I, const N: usize>(iterator: I, mut items: [I::Item; N])
where
    I: FusedIterator<Item: Debug + PartialEq> + DoubleEndedIterator + ExactSizeIterator,
    I: Debug + Default,
{
    assert_eq!((iterator.len(), I::default().len()), (N, 0));
    items.reverse();
    yields(iterator.rev(), items);
}

fn ordered<T: Clone + Debug + Default + Ord + Hash>(less: T, more: T) {
    assert!(T::default() < less && less.cmp(&more).is_lt() && less.clone() == less);
}

#[test]
fn a_set() {
    let mut set: Set<u8> = const { set::Set::new() };
    assert!(set.is_empty() && set.insert(2) && !set.insert(2));
    set.extend([1, 3]);
    set.extend(&[4, 5]);
    set.append(&mut (6..9).collect());
    assert_eq!((set.len(), set.first(), set.last()), (8, Some(&1), Some(&8)));
    assert_eq!((set.contains(&2), set.get(&2)), (true, Some(&2)));
    assert_eq!((set.replace(2), set.take(&2), set.remove(&3)), (Some(2), Some(2), true));
    assert_eq!((set.pop_first(), set.pop_last()), (Some(1), Some(8)));
    set.retain(|&n| n != 5);
    assert_eq!(set.split_off(&7), Set::from([7]));
    assert_eq!(format!("{set:?}"), "{4, 6}");
    both_ways::<set::Iter<'_, u8>, 2>(set.iter().clone(), [&4, &6]);
    both_ways::<set::Iter<'_, u8>, 2>((&set).into_iter(), [&4, &6]);
    both_ways::<set::Range<'_, u8>, 1>(set.range(5..).clone(), [&6]);
    both_ways::<set::IntoIter<u8>, 2>(set.clone().into_iter(), [4, 6]);
    set.clear();
    assert!(set.is_empty() && Set::from(["a".to_owned()]).contains("a"));

    let (a, b) = (Set::from([1u8, 2]), Set::from([2, 3]));
    yields::<set::Union<'_, u8>, 3>(a.union(&b).clone(), [&1, &2, &3]);
    yields::<set::Intersection<'_, u8>, 1>(a.intersection(&b).clone(), [&2]);
    yields::<set::Difference<'_, u8>, 1>(a.difference(&b).clone(), [&1]);
    yields::<set::SymmetricDifference<'_, u8>, 2>(a.symmetric_difference(&b).clone(), [&1, &3]);
    assert_eq!([&a | &b, &a & &b], [Set::from([1, 2, 3]), Set::from([2])]);
    assert_eq!([&a - &b, &a ^ &b], [Set::from([1]), Set::from([1, 3])]);
    assert!(!a.is_disjoint(&b) && set.is_subset(&a) && a.is_superset(&set));
    ordered(a, b);
}

#[test]
fn a_map() {
    let mut map: Map<u8, u8> = const { map::Map::new() };
    assert!(map.is_empty() && map.insert(1, 10).is_none());
    map.extend([(2, 20), (3, 30)]);
    map.extend([(&4, &40), (&5, &50)]);
    map.append(&mut (6..9).map(|n| (n, n * 10)).collect());
    assert_eq!((map.len(), map[&2], map.contains_key(&2), map.get(&2)), (8, 20, true, Some(&20)));
    assert_eq!(map.get_mut(&2), Some(&mut 20));
    assert_eq!(map.get_key_value(&2), Some((&2, &20)));
    assert_eq!([map.first_key_value(), map.last_key_value()], [Some((&1, &10)), Some((&8, &80))]);
    assert_eq!((map.remove(&2), map.remove_entry(&3)), (Some(20), Some((3, 30))));
    assert_eq!([map.pop_first(), map.pop_last()], [Some((1, 10)), Some((8, 80))]);
    map.retain(|&key, _: &mut u8| key != 5);
    assert_eq!(map.split_off(&6), Map::from([(6, 60), (7, 70)]));
    assert_eq!(format!("{map:?}"), "{4: 40}");

    both_ways::<map::Iter<'_, u8, u8>, 1>(map.iter().clone(), [(&4, &40)]);
    both_ways::<map::Iter<'_, u8, u8>, 1>((&map).into_iter(), [(&4, &40)]);
    both_ways::<map::IterMut<'_, u8, u8>, 1>(map.iter_mut(), [(&4, &mut 40)]);
    both_ways::<map::IterMut<'_, u8, u8>, 1>((&mut map).into_iter(), [(&4, &mut 40)]);
    both_ways::<map::Keys<'_, u8, u8>, 1>(map.keys().clone(), [&4]);
    both_ways::<map::Values<'_, u8, u8>, 1>(map.values().clone(), [&40]);
    both_ways::<map::ValuesMut<'_, u8, u8>, 1>(map.values_mut(), [&mut 40]);
    both_ways::<map::Range<'_, u8, u8>, 1>(map.range(..=4).clone(), [(&4, &40)]);
    both_ways::<map::RangeMut<'_, u8, u8>, 1>(map.range_mut(4..), [(&4, &mut 40)]);
    both_ways::<map::IntoIter<u8, u8>, 1>(map.clone().into_iter(), [(4, 40)]);
    both_ways::<map::IntoKeys<u8, u8>, 1>(map.clone().into_keys(), [4]);
    both_ways::<map::IntoValues<u8, u8>, 1>(map.clone().into_values(), [40]);
    ordered(map.clone(), Map::from([(4, 41)]));
    map.clear();
    assert!(map.is_empty() && Map::from([("a".to_owned(), true)])["a"]);
}

#[test]
fn entries() {
    let mut map = Map::<u8, u8>::default();
    assert_eq!(map.entry(1).key(), &1);
    assert_eq!(*map.entry(1).or_insert(10), 10);
    assert_eq!(*map.entry(2).or_insert_with(|| 20), 20);
    assert_eq!(*map.entry(3).or_insert_with_key(|key| key * 10), 30);
    assert_eq!(*map.entry(4).or_default(), 0);
    assert_eq!(*map.entry(4).and_modify(|value| *value += 40).or_default(), 40);
    for key in [4, 5, 6] {
        assert!(!format!("{:?}", map.entry(key)).is_empty());
        match map.entry(key) {
            map::Entry::Vacant::<u8, u8>(entry) => {
                let entry: map::VacantEntry<'_, u8, u8> = entry;
                assert!(entry.key() == &key && !format!("{entry:?}").is_empty());
                assert_eq!(if key == 5 { entry.into_key() } else { *entry.insert(6) }, key);
            }
            map::Entry::Occupied(entry) => {
                let mut entry: map::OccupiedEntry<'_, u8, u8> = entry;
                assert!(!format!("{entry:?}").is_empty());
                *entry.get_mut() += 1;
                assert_eq!((entry.key(), entry.get()), (&4, &41));
                assert_eq!((entry.insert(42), *entry.into_mut()), (41, 42));
            }
        }
    }
    assert_eq!(map.first_entry().unwrap().remove(), 10);
    assert_eq!(map.last_entry().unwrap().remove_entry(), (6, 6));
    assert_eq!(map, Map::from([(2, 20), (3, 30), (4, 42)]));
}

#[test]
fn a_bag() {
    let mut bag: Bag<u8> = const { bag::Bag::new() };
    assert!(bag.is_empty());
    let () = bag.insert(2);
    bag.extend([2, 1]);
    bag.extend(&[2, 3]);
    assert_eq!((bag.len(), bag.count(&2), bag.contains(&3)), (5, 3, true));
    assert!(bag.remove(&2) && !bag.remove(&9));
    bag.retain(|&n| n != 3);
    assert_eq!(bag, [2, 1, 2].into_iter().collect());
    both_ways::<bag::Iter<'_, u8>, 3>(bag.iter().clone(), [&1, &2, &2]);
    both_ways::<bag::Iter<'_, u8>, 3>((&bag).into_iter(), [&1, &2, &2]);
    both_ways::<bag::Distinct<'_, u8>, 2>(bag.distinct().clone(), [&1, &2]);
    both_ways::<bag::Counts<'_, u8>, 2>(bag.counts().clone(), [(&1, 1), (&2, 2)]);
    both_ways::<bag::IntoIter<u8>, 3>(bag.clone().into_iter(), [1, 2, 2]);
    ordered(bag.clone(), Bag::from([1, 3]));
    bag.clear();
    assert!(bag.is_empty());
}
