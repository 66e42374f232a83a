//! The iterators over a bag.

use std::iter::FusedIterator;
use std::{fmt, slice};

use super::Bag;
use crate::state::collections::iterator::{clone_inner, projections};

projections! {
    slice::Iter<'a, (T, usize)> = [].iter();

    /// Each value of a bag once, from [`Bag::distinct`].
    Distinct<'a, T: Debug> -> &'a T = |(value, _)| value;

    /// Each value of a bag with its number of copies, from [`Bag::counts`].
    Counts<'a, T: Debug> -> (&'a T, usize) = |(value, count)| (value, *count);
}

clone_inner!(Distinct<T>, Counts<T>);

/// Every copy of every value of a bag, from [`Bag::iter`].
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Iter<'a, T> {
    counts: &'a [(T, usize)],
    /// Copies of the first value that `next` has yielded.
    taken_front: usize,
    /// Copies of the last value that `next_back` has yielded.
    taken_back: usize,
    /// Copies yet to yield. It stops the two ends when they meet within one value.
    len: usize,
}

impl<'a, T> Iter<'a, T> {
    #[inline]
    pub(super) fn new(bag: &'a Bag<T>) -> Self {
        Self { counts: &bag.counts.entries, taken_front: 0, taken_back: 0, len: bag.len() }
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        let (1.., [(value, count), rest @ ..]) = (self.len, self.counts) else { return None };
        self.len -= 1;
        self.taken_front += 1;
        if self.taken_front == *count {
            (self.counts, self.taken_front) = (rest, 0);
        }
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<'a, T> DoubleEndedIterator for Iter<'a, T> {
    #[inline]
    fn next_back(&mut self) -> Option<&'a T> {
        let (1.., [rest @ .., (value, count)]) = (self.len, self.counts) else { return None };
        self.len -= 1;
        self.taken_back += 1;
        if self.taken_back == *count {
            (self.counts, self.taken_back) = (rest, 0);
        }
        Some(value)
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

impl<T> FusedIterator for Iter<'_, T> {}

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T> Default for Iter<'_, T> {
    fn default() -> Self {
        Self { counts: &[], taken_front: 0, taken_back: 0, len: 0 }
    }
}

impl<T: fmt::Debug> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

/// Every copy of every value of a [`Bag`], moved out of it.
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct IntoIter<T> {
    counts: smallvec::IntoIter<[(T, usize); 4]>,
    len: usize,
}

impl<T> IntoIter<T> {
    pub(super) fn new(bag: Bag<T>) -> Self {
        Self { len: bag.len(), counts: bag.counts.entries.into_inner().into_iter() }
    }
}

impl<T: Clone> Iterator for IntoIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let (value, count) = self.counts.as_mut_slice().first_mut()?;
        self.len -= 1;
        *count -= 1;
        if *count > 0 { Some(value.clone()) } else { Some(self.counts.next()?.0) }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<T: Clone> DoubleEndedIterator for IntoIter<T> {
    fn next_back(&mut self) -> Option<T> {
        let (value, count) = self.counts.as_mut_slice().last_mut()?;
        self.len -= 1;
        *count -= 1;
        if *count > 0 { Some(value.clone()) } else { Some(self.counts.next_back()?.0) }
    }
}

impl<T: Clone> ExactSizeIterator for IntoIter<T> {}

impl<T: Clone> FusedIterator for IntoIter<T> {}

impl<T> Default for IntoIter<T> {
    fn default() -> Self {
        Self::new(Bag::new())
    }
}

impl<T: fmt::Debug> fmt::Debug for IntoIter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Iter { counts: self.counts.as_slice(), len: self.len, ..Iter::default() }.fmt(f)
    }
}
