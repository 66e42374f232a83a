//! [`Map`], its entries and its iterators.

mod entry;
mod iter;

use std::borrow::Borrow;
use std::ops::{Index, RangeBounds};
use std::{fmt, mem};

use smallvec::SmallVec;

use super::sealed::Sealed;
use super::sorted::{self, find_entry};
use super::traits::{collection, into_iterator};

pub use entry::{Entry, OccupiedEntry, VacantEntry};
pub use iter::{
    IntoIter, IntoKeys, IntoValues, Iter, IterMut, Keys, Range, RangeMut, Values, ValuesMut,
};

/// A sorted map that is cheap to copy, with the methods and traits of
/// [`BTreeMap`](std::collections::BTreeMap).
///
/// Up to four entries are stored inline, so a type that holds a map of itself needs a `Box`.
/// Inserting and removing take time linear in the length.
///
/// ```
/// use model_core::Map;
///
/// let mut stock = Map::from([("pen", 2)]);
/// *stock.entry("ink").or_default() += 1;
/// assert_eq!(stock["ink"], 1);
/// assert_eq!(format!("{stock:?}"), r#"{"ink": 1, "pen": 2}"#);
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map<K, V> {
    /// Strictly ascending by key.
    pub(in crate::state) entries: Sealed<[(K, V); 4]>,
}

collection! {
    Map<K, V> { entries: Sealed::new(SmallVec::new_const()) },
    docs: "map" of "entry" / "entries",
    item: (K, V), |(key, value)| insert(key, value),
    clone: |entries| Sealed::new(sorted::clone_entries(entries)),
    clone_from: sorted::clone_entries_from
}

impl<K, V> Map<K, V> {
    /// The number of entries.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Visits the entries in the order of their keys.
    #[inline]
    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter { inner: self.entries.iter() }
    }

    /// Visits the entries in the order of their keys, with mutable values.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut { inner: self.entries.iter_mut() }
    }

    /// Visits the keys in ascending order.
    #[inline]
    pub fn keys(&self) -> Keys<'_, K, V> {
        Keys { inner: self.entries.iter() }
    }

    /// Visits the values in the order of their keys.
    #[inline]
    pub fn values(&self) -> Values<'_, K, V> {
        Values { inner: self.entries.iter() }
    }

    /// Visits the values mutably, in the order of their keys.
    #[inline]
    pub fn values_mut(&mut self) -> ValuesMut<'_, K, V> {
        ValuesMut { inner: self.entries.iter_mut() }
    }

    /// Turns the map into its keys, in ascending order.
    #[inline]
    pub fn into_keys(self) -> IntoKeys<K, V> {
        IntoKeys { inner: self.entries.into_inner().into_iter() }
    }

    /// Turns the map into its values, in the order of their keys.
    #[inline]
    pub fn into_values(self) -> IntoValues<K, V> {
        IntoValues { inner: self.entries.into_inner().into_iter() }
    }
}

impl<K: Ord, V> Map<K, V> {
    /// Whether there is a value for `key`.
    #[inline]
    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        find_entry(&self.entries, key).is_ok()
    }

    /// The value for `key`.
    #[inline]
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let entries: &[(K, V)] = &self.entries;
        let Ok(index) = find_entry(entries, key) else { return None };
        Some(&entries[index].1)
    }

    /// The value for `key`, mutably.
    #[inline]
    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let Ok(index) = find_entry(&self.entries, key) else { return None };
        Some(&mut self.entries.item_mut(index).1)
    }

    /// The stored key that equals `key`, and its value.
    #[inline]
    pub fn get_key_value<Q: Ord + ?Sized>(&self, key: &Q) -> Option<(&K, &V)>
    where
        K: Borrow<Q>,
    {
        self.iter().nth(find_entry(&self.entries, key).ok()?)
    }

    /// The least key and its value.
    #[inline]
    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        self.iter().next()
    }

    /// The greatest key and its value.
    #[inline]
    pub fn last_key_value(&self) -> Option<(&K, &V)> {
        self.iter().next_back()
    }

    /// Sets the value for `key` and returns the old one. An equal key that is already there stays.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match find_entry(&self.entries, &key) {
            Ok(index) => Some(mem::replace(&mut self.entries.item_mut(index).1, value)),
            Err(gap) => {
                self.entries.insert(gap, (key, value));
                None
            }
        }
    }

    /// Removes `key` and returns its value.
    #[inline]
    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let Ok(index) = find_entry(&self.entries, key) else { return None };
        Some(self.entries.remove(index).1)
    }

    /// Removes `key` and returns the stored key and its value.
    #[inline]
    pub fn remove_entry<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<(K, V)>
    where
        K: Borrow<Q>,
    {
        let Ok(index) = find_entry(&self.entries, key) else { return None };
        Some(self.entries.remove(index))
    }

    /// Removes and returns the least key and its value.
    #[inline]
    pub fn pop_first(&mut self) -> Option<(K, V)> {
        self.first_entry().map(OccupiedEntry::remove_entry)
    }

    /// Removes and returns the greatest key and its value.
    #[inline]
    pub fn pop_last(&mut self) -> Option<(K, V)> {
        self.entries.pop()
    }

    /// The place for `key`, to read, fill, change or empty with one look-up.
    #[inline]
    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        match find_entry(&self.entries, &key) {
            Ok(index) => Entry::Occupied(OccupiedEntry { map: self, index }),
            Err(gap) => Entry::Vacant(VacantEntry { map: self, gap, key }),
        }
    }

    /// The entry with the least key.
    #[inline]
    pub fn first_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> {
        if self.is_empty() { None } else { Some(OccupiedEntry { map: self, index: 0 }) }
    }

    /// The entry with the greatest key.
    #[inline]
    pub fn last_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> {
        let index = self.len().checked_sub(1)?;
        Some(OccupiedEntry { map: self, index })
    }

    /// Keeps the entries that `keep` accepts, asking in the order of their keys.
    pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut keep: F) {
        sorted::retain(&mut self.entries, |(key, value)| keep(key, value));
    }

    /// Moves every entry of `other` into this map, leaving `other` empty. Where both have a key,
    /// the value from `other` wins.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(mem::take(other));
    }

    /// Removes and returns the entries from `key` up, `key` included.
    pub fn split_off<Q: Ord + ?Sized>(&mut self, key: &Q) -> Self
    where
        K: Borrow<Q>,
    {
        let (Ok(start) | Err(start)) = find_entry(&self.entries, key);
        Self { entries: Sealed::new(self.entries.drain(start..).collect()) }
    }

    /// Visits the entries whose keys are within `range`, in the order of their keys.
    ///
    /// # Panics
    ///
    /// If the range starts after its end, or excludes the same key at both ends. An empty map takes
    /// any range.
    #[track_caller]
    pub fn range<Q: Ord + ?Sized, R: RangeBounds<Q>>(&self, range: R) -> Range<'_, K, V>
    where
        K: Borrow<Q>,
    {
        let span = sorted::span("Map", self.len(), range, |key| find_entry(&self.entries, key));
        Range { inner: self.entries[span].iter() }
    }

    /// Like [`range`](Self::range), with mutable values.
    ///
    /// # Panics
    ///
    /// Where `range` does.
    #[track_caller]
    pub fn range_mut<Q: Ord + ?Sized, R: RangeBounds<Q>>(&mut self, range: R) -> RangeMut<'_, K, V>
    where
        K: Borrow<Q>,
    {
        let span = sorted::span("Map", self.len(), range, |key| find_entry(&self.entries, key));
        RangeMut { inner: self.entries[span].iter_mut() }
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V> Index<&Q> for Map<K, V> {
    type Output = V;

    /// The value for `key`.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[inline]
    #[track_caller]
    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("no entry found for key")
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self {
            entries: Sealed::new(sorted::collect(entries, |a: &(K, V), b: &(K, V)| a.0.cmp(&b.0))),
        }
    }
}

impl<'a, K: Ord + Copy, V: Copy> Extend<(&'a K, &'a V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (&'a K, &'a V)>>(&mut self, entries: I) {
        self.extend(entries.into_iter().map(|(&key, &value)| (key, value)));
    }
}

into_iterator!(<K, V> Map<K, V> => IntoIter<K, V>: (K, V), |self| IntoIter {
    inner: self.entries.into_inner().into_iter()
});
into_iterator!(<'a, K, V> &'a Map<K, V> => Iter<'a, K, V>: (&'a K, &'a V), |self| self.iter());
into_iterator!(<'a, K, V> &'a mut Map<K, V> => IterMut<'a, K, V>: (&'a K, &'a mut V), |self| {
    self.iter_mut()
});
