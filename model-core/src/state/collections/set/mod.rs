//! [`Set`] and its iterators.

mod algebra;
mod iter;

use std::borrow::Borrow;
use std::mem;
use std::ops::RangeBounds;

use smallvec::SmallVec;

use super::sealed::Sealed;
use super::sorted::{self, find_item};
use super::traits::{collection, into_iterator, set_traits};

pub use algebra::{Difference, Intersection, SymmetricDifference, Union};
pub use iter::{IntoIter, Iter, Range};

/// A sorted set that is cheap to copy, with the methods and traits of
/// [`BTreeSet`](std::collections::BTreeSet).
///
/// Up to eight values are stored inline, so a type that holds a set of itself needs a `Box`.
/// Inserting and removing take time linear in the length.
///
/// ```
/// use model_core::Set;
///
/// let mut voted = Set::from([3, 1]);
/// assert!(voted.insert(2));
/// assert!(voted.is_superset(&Set::from([1, 2])));
/// assert_eq!(format!("{voted:?}"), "{1, 2, 3}");
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set<T> {
    /// Strictly ascending.
    pub(in crate::state) items: Sealed<[T; 8]>,
}

collection! {
    Set<T> { items: Sealed::new(SmallVec::new_const()) },
    docs: "set" of "value" / "values",
    item: T, |value| insert(value),
    clone: |items| Sealed::new(sorted::clone_items(items)), clone_from: sorted::clone_items_from
}

impl<T> Set<T> {
    /// The number of values.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Visits the values in ascending order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, T> {
        Iter { inner: self.items.iter() }
    }
}

impl<T: Ord> Set<T> {
    /// Whether the set holds `value`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn contains<Q: Ord + ?Sized>(&self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        find_item(&self.items, value).is_ok()
    }

    /// The stored value that equals `value`.
    #[inline]
    pub fn get<Q: Ord + ?Sized>(&self, value: &Q) -> Option<&T>
    where
        T: Borrow<Q>,
    {
        let items: &[T] = &self.items;
        let Ok(index) = find_item(items, value) else { return None };
        Some(&items[index])
    }

    /// The least value.
    #[inline]
    #[must_use]
    pub fn first(&self) -> Option<&T> {
        self.items.first()
    }

    /// The greatest value.
    #[inline]
    #[must_use]
    pub fn last(&self) -> Option<&T> {
        self.items.last()
    }

    /// Adds `value` and tells whether it is new. An equal value that is already there stays.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn insert(&mut self, value: T) -> bool {
        let Err(gap) = find_item(&self.items, &value) else { return false };
        self.items.insert(gap, value);
        true
    }

    /// Adds `value`, and returns the equal value that it displaces.
    pub fn replace(&mut self, value: T) -> Option<T> {
        match find_item(&self.items, &value) {
            Ok(index) => Some(mem::replace(&mut self.items[index], value)),
            Err(gap) => {
                self.items.insert(gap, value);
                None
            }
        }
    }

    /// Removes `value` and tells whether it was there.
    #[inline]
    pub fn remove<Q: Ord + ?Sized>(&mut self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        let Ok(index) = find_item(&self.items, value) else { return false };
        self.items.remove(index);
        true
    }

    /// Removes and returns the stored value that equals `value`.
    #[inline]
    pub fn take<Q: Ord + ?Sized>(&mut self, value: &Q) -> Option<T>
    where
        T: Borrow<Q>,
    {
        let Ok(index) = find_item(&self.items, value) else { return None };
        Some(self.items.remove(index))
    }

    /// Removes and returns the least value.
    #[inline]
    pub fn pop_first(&mut self) -> Option<T> {
        if self.is_empty() { None } else { Some(self.items.remove(0)) }
    }

    /// Removes and returns the greatest value.
    #[inline]
    pub fn pop_last(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Keeps the values that `keep` accepts, asking in ascending order.
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keep: F) {
        sorted::retain(&mut self.items, |value| keep(value));
    }

    /// Moves every value of `other` into this set, leaving `other` empty.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(mem::take(other));
    }

    /// Removes and returns the values from `value` up, `value` included.
    pub fn split_off<Q: Ord + ?Sized>(&mut self, value: &Q) -> Self
    where
        T: Borrow<Q>,
    {
        let (Ok(start) | Err(start)) = find_item(&self.items, value);
        Self { items: Sealed::new(self.items.drain(start..).collect()) }
    }

    /// Visits the values within `range` in ascending order.
    ///
    /// # Panics
    ///
    /// If the range starts after its end, or excludes the same value at both ends. An empty set
    /// takes any range.
    #[track_caller]
    pub fn range<Q: Ord + ?Sized, R: RangeBounds<Q>>(&self, range: R) -> Range<'_, T>
    where
        T: Borrow<Q>,
    {
        let span = sorted::span("Set", self.len(), range, |value| find_item(&self.items, value));
        Range { inner: self.items[span].iter() }
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self { items: Sealed::new(sorted::collect(values, T::cmp)) }
    }
}

set_traits!(Set);
into_iterator!(<T> Set<T> => IntoIter<T>: T, |self| IntoIter {
    inner: self.items.into_inner().into_iter()
});
