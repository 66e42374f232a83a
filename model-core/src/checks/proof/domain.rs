//! The values of one parameter, ranked from the nearest zero outwards.
//!
//! The macro cannot tell an integer from any other type, so it calls `domain()` on an [`Every`]
//! or a [`Given`]. An inherent method takes the call where it applies, and [`ToList`] otherwise.

use super::integer::Integer;
use crate::state::finite::Finite;
use std::any::Any;
use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeInclusive};
use std::sync::Arc;

/// The most values that are held in memory for a domain that is not a range of integers.
pub(crate) const MAX_LIST_LEN: usize = 1 << 22;

pub enum Size {
    /// Saturates at `u64::MAX`.
    Values(u64),
    TooLongToList,
}

pub trait Domain: Send + Sync + 'static {
    fn size(&self) -> Size;

    /// How far from zero the value of this rank is. Never falls as the rank grows.
    fn distance(&self, rank: u64) -> u128;

    fn show(&self, rank: u64) -> String;
}

/// A range of integers, ranked 0, 1, -1, 2, -2 and so on.
#[derive(Clone)]
pub struct Interval<T> {
    /// The value nearest zero.
    nearest: T,
    non_negatives: u64,
    negatives: u64,
}

impl<T: Integer> Interval<T> {
    fn new(low: T, high: T) -> Self {
        let count = |from: u128, to: u128| {
            u64::try_from(to.wrapping_sub(from)).map_or(u64::MAX, |gap| gap.saturating_add(1))
        };
        let mut interval =
            Self { nearest: low.max(high.min(T::ZERO)), non_negatives: 0, negatives: 0 };
        if low <= high && high >= T::ZERO {
            interval.non_negatives = count(interval.nearest.to_bits(), high.to_bits());
        }
        if low <= high && low < T::ZERO {
            interval.negatives = count(low.to_bits(), interval.first_negative());
        }
        interval
    }

    fn first_negative(&self) -> u128 {
        if self.nearest < T::ZERO { self.nearest.to_bits() } else { u128::MAX }
    }

    fn non_negatives_before(&self, rank: u64) -> u64 {
        let alternating = rank.min(rank / 2 + 1);
        alternating.min(self.non_negatives).max(rank.saturating_sub(self.negatives))
    }

    pub fn part(&self, ranks: &Range<u64>) -> Runs<T> {
        let ups = self.non_negatives_before(ranks.start)..self.non_negatives_before(ranks.end);
        let downs = ranks.start - ups.start..ranks.end - ups.end;
        let up = |steps| T::from_bits(self.nearest.to_bits() + u128::from(steps));
        let down = |steps| T::from_bits(self.first_negative() - u128::from(steps));
        Runs {
            non_negative: (!ups.is_empty()).then(|| (up(ups.start), up(ups.end - 1))),
            negative: (!downs.is_empty()).then(|| (down(downs.end - 1), down(downs.start))),
        }
    }

    fn value(&self, rank: u64) -> T {
        let runs = self.part(&(rank..rank + 1));
        runs.non_negative.or(runs.negative).expect("a rank has a value").0
    }
}

impl<T: Integer> Domain for Interval<T> {
    fn size(&self) -> Size {
        Size::Values(self.non_negatives.saturating_add(self.negatives))
    }

    fn distance(&self, rank: u64) -> u128 {
        self.value(rank).magnitude()
    }

    fn show(&self, rank: u64) -> String {
        format!("{:?}", self.value(rank))
    }
}

/// Consecutive ranks of an [`Interval`]: the first and last value on each side of zero.
pub struct Runs<T> {
    non_negative: Option<(T, T)>,
    negative: Option<(T, T)>,
}

impl<T: Integer> Runs<T> {
    #[inline]
    pub fn all(&self, mut test: impl FnMut(T) -> bool) -> bool {
        if let Some((first, last)) = self.non_negative
            && !T::all(first, last, &mut test)
        {
            return false;
        }
        match self.negative {
            Some((first, last)) => T::all(first, last, &mut test),
            None => true,
        }
    }
}

/// Values held in memory. Integers are ranked by magnitude, and others stay in the order given.
#[derive(Clone)]
pub struct List<T> {
    /// `None` past the limit.
    values: Option<Arc<Vec<T>>>,
}

impl<T: Clone + 'static> List<T> {
    fn new(values: impl Iterator<Item = T>) -> Self {
        if values.size_hint().0 > MAX_LIST_LEN {
            return Self { values: None };
        }
        let mut values: Vec<T> = values.take(MAX_LIST_LEN + 1).collect();
        if values.len() > MAX_LIST_LEN {
            return Self { values: None };
        }
        if values.first().is_some_and(|value| magnitude(value).is_some()) {
            values.sort_by_cached_key(|value| magnitude(value));
        }
        Self { values: Some(Arc::new(values)) }
    }

    fn values(&self) -> &[T] {
        self.values.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn part(&self, ranks: &Range<u64>) -> Slice<'_, T> {
        Slice(&self.values()[ranks.start as usize..ranks.end as usize])
    }
}

fn magnitude(value: &dyn Any) -> Option<u128> {
    macro_rules! first_of {
        ($($int:ty)*) => {
            None$(.or_else(|| value.downcast_ref::<$int>().map(|n| n.magnitude())))*
        };
    }
    first_of!(i32 u32 i64 u64 usize isize u8 i8 u16 i16 u128 i128)
}

impl<T: Clone + Debug + Send + Sync + 'static> Domain for List<T> {
    fn size(&self) -> Size {
        self.values.as_ref().map_or(Size::TooLongToList, |values| Size::Values(values.len() as u64))
    }

    fn distance(&self, rank: u64) -> u128 {
        magnitude(&self.values()[rank as usize]).unwrap_or(rank.into())
    }

    fn show(&self, rank: u64) -> String {
        format!("{:?}", self.values()[rank as usize])
    }
}

/// Consecutive ranks of a [`List`].
pub struct Slice<'a, T>(&'a [T]);

impl<T: Clone> Slice<'_, T> {
    #[inline]
    pub fn all(&self, mut test: impl FnMut(T) -> bool) -> bool {
        let mut rest = self.0;
        while let [value, later @ ..] = rest {
            if !test(value.clone()) {
                return false;
            }
            rest = later;
        }
        true
    }
}

/// A parameter without `in`.
pub struct Every<T>(pub PhantomData<T>);

impl<T: Integer> Every<T> {
    pub fn domain(self) -> Interval<T> {
        Interval::new(T::MIN, T::MAX)
    }
}

impl Every<char> {
    pub fn domain(self) -> List<char> {
        List::new(char::MIN..=char::MAX)
    }
}

/// A parameter of type `T` with `in`.
pub struct Given<T, I>(pub PhantomData<T>, pub I);

impl<T: Integer> Given<T, Range<T>> {
    pub fn domain(self) -> Interval<T> {
        let Range { start, end } = self.1;
        if start < end {
            Interval::new(start, T::from_bits(end.to_bits().wrapping_sub(1)))
        } else {
            Interval::new(T::MAX, T::MIN)
        }
    }
}

impl<T: Integer> Given<T, RangeInclusive<T>> {
    pub fn domain(self) -> Interval<T> {
        // A range that was iterated to its end is empty, whatever its ends say.
        let (low, high) = if self.1.is_empty() { (T::MAX, T::MIN) } else { self.1.into_inner() };
        Interval::new(low, high)
    }
}

impl<T: Integer> Given<T, RangeFrom<T>> {
    pub fn domain(self) -> Interval<T> {
        Interval::new(self.1.start, T::MAX)
    }
}

pub trait ToList<T>: Sized {
    fn domain(self) -> List<T>
    where
        Self: Values<T>,
        T: Clone + 'static,
    {
        List::new(self.values())
    }
}

impl<T> ToList<T> for Every<T> {}
impl<T, I> ToList<T> for Given<T, I> {}

/// Separate from [`ToList`], so that rustc names the missing trait rather than a missing method.
pub trait Values<T> {
    fn values(self) -> impl Iterator<Item = T>;
}

impl<T: Finite> Values<T> for Every<T> {
    fn values(self) -> impl Iterator<Item = T> {
        T::values().into_iter()
    }
}

impl<T: Clone, I: IntoIterator<Item: Borrow<T>>> Values<T> for Given<T, I> {
    fn values(self) -> impl Iterator<Item = T> {
        self.1.into_iter().map(|value| T::clone(value.borrow()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_ranks_each_value_once_from_zero_outwards() {
        let ends = [i8::MIN, -127, -9, -2, -1, 0, 1, 2, 9, 126, i8::MAX];
        for (low, high) in ends.into_iter().flat_map(|low| ends.map(|high| (low, high))) {
            let mut expected: Vec<i8> = (low..=high).collect();
            expected.sort_by_key(|&n| (n.unsigned_abs(), n < 0));
            let interval = Interval::new(low, high);
            let Size::Values(size) = interval.size() else { unreachable!() };
            assert_eq!((0..size).map(|rank| interval.value(rank)).collect::<Vec<_>>(), expected);

            let ranks = size / 3..size - size / 4;
            let mut part = Vec::new();
            interval.part(&ranks).all(|n| {
                part.push(n);
                true
            });
            part.sort_by_key(|&n| (n.unsigned_abs(), n < 0));
            assert_eq!(part, expected[ranks.start as usize..ranks.end as usize]);
        }
    }
}
