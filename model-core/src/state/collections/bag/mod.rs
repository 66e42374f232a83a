//! [`Bag`] and its iterators.

mod iter;

use std::borrow::Borrow;
use std::cmp::Ordering;

use super::Map;
use super::sorted::find_entry;
use super::traits::{collection, into_iterator, set_traits};

pub use iter::{Counts, Distinct, IntoIter, Iter};

/// A sorted multiset that is cheap to copy: it knows how many copies of each value it holds, but
/// not the order in which they came. It suits a network that reorders and repeats messages.
///
/// Up to four distinct values are stored inline. Bags compare as the sorted lists of their values.
///
/// ```
/// use model_core::Bag;
///
/// let mut network = Bag::from(["ping", "ack", "ping"]);
/// assert_eq!(format!("{network:?}"), r#"{"ack", "ping", "ping"}"#);
/// assert!(network.remove("ping"));
/// assert_eq!(network.count("ping"), 1);
/// ```
#[derive(PartialEq, Eq, Hash)]
pub struct Bag<T> {
    /// No count is zero, so equal bags are stored alike.
    pub(in crate::state) counts: Map<T, usize>,
}

collection! {
    Bag<T> { counts: Map::new() },
    docs: "bag" of "value" / "values",
    item: T, |value| insert(value),
    clone: |counts| counts.clone(), clone_from: Map::clone_from
}

impl<T> Bag<T> {
    /// The number of values, counting every copy.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        let mut rest: &[(T, usize)] = &self.counts.entries;
        let mut len = 0;
        while let [(_, count), tail @ ..] = rest {
            len += *count;
            rest = tail;
        }
        len
    }

    /// Visits every copy of every value, in ascending order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, T> {
        Iter::new(self)
    }

    /// Visits each value once, in ascending order.
    #[inline]
    pub fn distinct(&self) -> Distinct<'_, T> {
        Distinct { inner: self.counts.entries.iter() }
    }

    /// Visits each value once with its number of copies, in ascending order.
    #[inline]
    pub fn counts(&self) -> Counts<'_, T> {
        Counts { inner: self.counts.entries.iter() }
    }
}

impl<T: Ord> Bag<T> {
    /// Whether the bag holds a copy of `value`.
    #[inline]
    pub fn contains<Q: Ord + ?Sized>(&self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.counts.contains_key(value)
    }

    /// The number of copies of `value`.
    #[inline]
    pub fn count<Q: Ord + ?Sized>(&self, value: &Q) -> usize
    where
        T: Borrow<Q>,
    {
        let Some(&count) = self.counts.get(value) else { return 0 };
        count
    }

    /// Adds one copy of `value`.
    #[inline]
    pub fn insert(&mut self, value: T) {
        let counts: &mut [(T, usize)] = &mut self.counts.entries;
        match find_entry(counts, &value) {
            Ok(index) => counts[index].1 += 1,
            Err(gap) => self.counts.entries.insert(gap, (value, 1)),
        }
    }

    /// Removes one copy of `value` and tells whether there was one.
    #[inline]
    pub fn remove<Q: Ord + ?Sized>(&mut self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        let counts: &mut [(T, usize)] = &mut self.counts.entries;
        let Ok(index) = find_entry(counts, value) else { return false };
        if counts[index].1 > 1 {
            counts[index].1 -= 1;
        } else {
            self.counts.entries.remove(index);
        }
        true
    }

    /// Keeps every copy of the values that `keep` accepts, asking once for each distinct value, in
    /// ascending order.
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keep: F) {
        self.counts.retain(|value, _| keep(value));
    }
}

impl<T: PartialOrd> PartialOrd for Bag<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.iter().partial_cmp(other)
    }
}

impl<T: Ord> Ord for Bag<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other)
    }
}

impl<T: Ord> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut bag = Self::new();
        bag.extend(values);
        bag
    }
}

impl<T: Clone> IntoIterator for Bag<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    /// Yields every copy. A value is stored once, so all but its last copy are clones.
    fn into_iter(self) -> IntoIter<T> {
        IntoIter::new(self)
    }
}

set_traits!(Bag);
