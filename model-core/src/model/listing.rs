//! How the generated loops over an action's domains are steered.

use super::interrupt::Interrupt;
use std::any::Any;
use std::ops::{Range, RangeFrom, RangeInclusive};
use std::str::FromStr;

#[derive(Default)]
pub struct Listing<'a> {
    /// The text of each argument, if only one call is looked for. Others may still be listed.
    pub(crate) wanted: &'a [&'a str],
    /// That call itself, if it is known.
    pub(crate) recorded: Option<&'a dyn Any>,
    pub interrupt: Interrupt,
}

impl<'a> Listing<'a> {
    pub fn recorded<A: 'static>(&self) -> Option<&'a A> {
        self.recorded?.downcast_ref()
    }

    pub fn text(&self, position: usize) -> Option<&'a str> {
        self.wanted.get(position).copied()
    }
}

/// The values of an `#[any]` parameter.
pub fn or_sample<T>(given: Option<T>, sample: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let sample = given.is_none().then_some(sample);
    given.into_iter().chain(sample.into_iter().flatten())
}

/// A parameter's domain. By autoref, a range of integers is narrowed, and nothing else is.
pub struct Domain<'a, I>(pub &'a mut I);

pub trait NarrowRange {
    /// Leaves only the argument that is wanted for the parameter at `position`.
    fn narrow(self, listing: &Listing<'_>, position: usize);
}

pub trait NarrowNothing: Sized {
    #[inline(always)]
    fn narrow(self, _: &Listing<'_>, _position: usize) {}
}

impl<I> NarrowNothing for &Domain<'_, I> {}

pub trait Integer: Copy + PartialOrd + FromStr {
    /// For one that is not the largest.
    fn successor(self) -> Self;
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Integer for $int {
            fn successor(self) -> Self {
                self + 1
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl<T: Integer> NarrowRange for Domain<'_, Range<T>> {
    #[inline(always)]
    fn narrow(self, listing: &Listing<'_>, position: usize) {
        if position < listing.wanted.len() {
            *self.0 = match listing.wanted[position].parse::<T>() {
                Ok(wanted) if self.0.contains(&wanted) => wanted..wanted.successor(),
                _ => self.0.start..self.0.start,
            };
        }
    }
}

impl<T: Integer> NarrowRange for Domain<'_, RangeInclusive<T>>
where
    RangeInclusive<T>: Iterator,
{
    fn narrow(self, listing: &Listing<'_>, position: usize) {
        let Some(text) = listing.wanted.get(position) else { return };
        let wanted = text.parse::<T>().ok().filter(|wanted| self.0.contains(wanted));
        let only = wanted.unwrap_or(*self.0.start());
        *self.0 = only..=only;
        if wanted.is_none() {
            self.0.next();
        }
    }
}

/// It can't be given an end, so it only starts later.
impl<T: Integer> NarrowRange for Domain<'_, RangeFrom<T>> {
    fn narrow(self, listing: &Listing<'_>, position: usize) {
        let wanted = listing.wanted.get(position).and_then(|text| text.parse::<T>().ok());
        self.0.start = wanted.filter(|wanted| self.0.contains(wanted)).unwrap_or(self.0.start);
    }
}
