//! The iterators over one map.

use std::slice;

use crate::state::collections::iterator::{clone_inner, projections};

projections! {
    slice::Iter<'a, (K, V)> = [].iter();

    /// The entries of a map, from [`Map::iter`](super::Map::iter).
    Iter<'a, K: Debug, V: Debug> -> (&'a K, &'a V) = |(key, value)| (key, value);

    /// The keys of a map, from [`Map::keys`](super::Map::keys).
    Keys<'a, K: Debug, V> -> &'a K = |(key, _)| key;

    /// The values of a map, from [`Map::values`](super::Map::values).
    Values<'a, K, V: Debug> -> &'a V = |(_, value)| value;

    /// Some entries of a map, from [`Map::range`](super::Map::range).
    Range<'a, K: Debug, V: Debug> -> (&'a K, &'a V) = |(key, value)| (key, value);
}

projections! {
    slice::IterMut<'a, (K, V)> = [].iter_mut();

    /// The entries of a map with mutable values, from [`Map::iter_mut`](super::Map::iter_mut).
    IterMut<'a, K: Debug, V: Debug> -> (&'a K, &'a mut V) = |(key, value)| (key, value);

    /// The mutable values of a map, from [`Map::values_mut`](super::Map::values_mut).
    ValuesMut<'a, K, V: Debug> -> &'a mut V = |(_, value)| value;

    /// Some entries of a map with mutable values, from [`Map::range_mut`](super::Map::range_mut).
    RangeMut<'a, K: Debug, V: Debug> -> (&'a K, &'a mut V) = |(key, value)| (key, value);
}

projections! {
    smallvec::IntoIter<[(K, V); 4]> = smallvec::SmallVec::new().into_iter();

    /// The entries of a [`Map`](super::Map), moved out of it.
    IntoIter<K: Debug, V: Debug> -> (K, V) = |entry| entry;

    /// The owned keys of a map, from [`Map::into_keys`](super::Map::into_keys).
    IntoKeys<K: Debug, V> -> K = |(key, _)| key;

    /// The owned values of a map, from [`Map::into_values`](super::Map::into_values).
    IntoValues<K, V: Debug> -> V = |(_, value)| value;
}

clone_inner!(Iter<K, V>, Keys<K, V>, Values<K, V>, Range<K, V>);
