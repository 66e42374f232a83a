//! Operations on two sets, each one walk along both.

use std::cmp::Ordering;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::Set;
use crate::state::collections::iterator::clone_inner;
use crate::state::collections::sealed::Sealed;

impl<T: Ord> Set<T> {
    /// Visits the values that are in either set, in ascending order.
    pub fn union<'a>(&'a self, other: &'a Self) -> Union<'a, T> {
        Union { inner: Merge::new(self, other) }
    }

    /// Visits the values that are in both sets, in ascending order.
    pub fn intersection<'a>(&'a self, other: &'a Self) -> Intersection<'a, T> {
        Intersection { inner: Merge::new(self, other) }
    }

    /// Visits the values that are in this set but not in `other`, in ascending order.
    pub fn difference<'a>(&'a self, other: &'a Self) -> Difference<'a, T> {
        Difference { inner: Merge::new(self, other) }
    }

    /// Visits the values that are in just one of the sets, in ascending order.
    pub fn symmetric_difference<'a>(&'a self, other: &'a Self) -> SymmetricDifference<'a, T> {
        SymmetricDifference { inner: Merge::new(self, other) }
    }

    /// Whether the sets have no value in common.
    #[must_use]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.intersection(other).next().is_none()
    }

    /// Whether every value of this set is in `other`.
    #[must_use]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.len() <= other.len() && self.difference(other).next().is_none()
    }

    /// Whether every value of `other` is in this set.
    #[must_use]
    pub fn is_superset(&self, other: &Self) -> bool {
        other.is_subset(self)
    }
}

/// What is left of two sets.
struct Merge<'a, T> {
    left: &'a [T],
    right: &'a [T],
}

impl<T> Clone for Merge<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T: Ord> Merge<'a, T> {
    fn new(left: &'a Set<T>, right: &'a Set<T>) -> Self {
        Self { left: &left.items, right: &right.items }
    }

    /// Finds the next value in a wanted part: the left set only, both sets, or the right set only.
    #[inline]
    fn next<const LEFT: bool, const BOTH: bool, const RIGHT: bool>(&mut self) -> Option<&'a T> {
        loop {
            let (value, wanted);
            (value, wanted, self.left, self.right) = match (self.left, self.right) {
                ([a, left @ ..], [b, right @ ..]) => match a.cmp(b) {
                    Ordering::Less => (a, LEFT, left, self.right),
                    Ordering::Equal => (a, BOTH, left, right),
                    Ordering::Greater => (b, RIGHT, self.left, right),
                },
                ([a, left @ ..], []) if LEFT => (a, true, left, self.right),
                ([], [b, right @ ..]) if RIGHT => (b, true, self.left, right),
                _ => return None,
            };
            if wanted {
                return Some(value);
            }
        }
    }
}

/// Defines an operation's iterator and its operator from the parts that it keeps, and from the
/// bounds on its length given the lengths of the two sets.
macro_rules! operation {
    (
        $(#[$doc:meta])*
        $name:ident, $method:ident, $operator:ident::$apply:ident,
        left: $left:literal, both: $both:literal, right: $right:literal,
        |$a:ident, $b:ident| $bounds:expr
    ) => {
        $(#[$doc])*
        #[must_use = "iterators are lazy and do nothing unless consumed"]
        pub struct $name<'a, T> {
            inner: Merge<'a, T>,
        }

        clone_inner!($name<T>);

        impl<'a, T: Ord> Iterator for $name<'a, T> {
            type Item = &'a T;

            #[inline]
            fn next(&mut self) -> Option<&'a T> {
                self.inner.next::<$left, $both, $right>()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let ($a, $b) = (self.inner.left.len(), self.inner.right.len());
                let (min, max) = $bounds;
                (min, Some(max))
            }
        }

        impl<T: Ord> FusedIterator for $name<'_, T> {}

        impl<T: fmt::Debug> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Merge { left, right } = &self.inner;
                f.debug_tuple(stringify!($name)).field(left).field(right).finish()
            }
        }

        impl<T: Ord + Clone> $operator<&Set<T>> for &Set<T> {
            type Output = Set<T>;

            #[doc = concat!("Collects [`Set::", stringify!($method), "`] into a new set.")]
            fn $apply(self, other: &Set<T>) -> Set<T> {
                Set { items: Sealed::new(self.$method(other).cloned().collect()) }
            }
        }
    };
}

operation! {
    /// The values in either of two sets, from [`Set::union`].
    Union, union, BitOr::bitor,
    left: true, both: true, right: true,
    |a, b| (a.max(b), a + b)
}

operation! {
    /// The values in both of two sets, from [`Set::intersection`].
    Intersection, intersection, BitAnd::bitand,
    left: false, both: true, right: false,
    |a, b| (0, a.min(b))
}

operation! {
    /// The values in one set but not in another, from [`Set::difference`].
    Difference, difference, Sub::sub,
    left: true, both: false, right: false,
    |a, b| (a.saturating_sub(b), a)
}

operation! {
    /// The values in just one of two sets, from [`Set::symmetric_difference`].
    SymmetricDifference, symmetric_difference, BitXor::bitxor,
    left: true, both: false, right: true,
    |a, b| (a.abs_diff(b), a + b)
}
