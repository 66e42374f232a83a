//! Numbers the members of a slot's sets, so that each set can be a bitmap.
//!
//! Bits do not say in which order the members come. So a member gets a number only if `Ord` puts
//! it in one place among the others, and a set has a bitmap only if it is in that order.

use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::numbering::Numbering;
use crate::state::tables::Tables;
use crate::state::writer::Word;
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) type Bitmap = u128;

pub(super) const MAX_MEMBERS: usize = 126;

/// From `position` on, some members are replaced by others.
pub(in crate::state) struct Edit<I> {
    pub position: usize,
    pub added: I,
    pub removed: I,
}

/// The members that one slot's sets have had.
#[derive(Default)]
pub(in crate::state) struct Members {
    codes: Numbering<u64>,
    /// For each, those that are less.
    below: Vec<Bitmap>,
    /// Once one is refused, so are all later ones.
    is_closed: bool,
}

impl Members {
    #[inline(always)]
    fn number<T: Codec + Ord>(&mut self, member: &T) -> Option<usize> {
        let mut word = Word::EMPTY;
        member.encode(&mut word);
        if !word.fits() {
            return None;
        }
        match self.codes.find(word.bits) {
            None if !self.is_closed => self.add(member, word.bits),
            found => found,
        }
    }

    #[cold]
    fn add<T: Codec + Ord>(&mut self, member: &T, code: u64) -> Option<usize> {
        let tables = Tables::default();
        // The model may never compare these two, and its `Ord` may panic if it did.
        let order = |number| {
            let other =
                if number < self.below.len() { self.get(number, &tables) } else { member.clone() };
            let orders = catch_unwind(AssertUnwindSafe(|| (other.cmp(member), member.cmp(&other))));
            orders.ok().filter(|(forth, back)| *forth == back.reverse()).map(|(forth, _)| forth)
        };
        let orders: Option<Vec<_>> = (0..=self.below.len()).map(order).collect();
        let number = orders.and_then(|orders| self.add_in_order(code, &orders));
        self.is_closed = number.is_none();
        number
    }

    /// `orders` has how each member compares with the new one, which comes last.
    fn add_in_order(&mut self, code: u64, orders: &[Ordering]) -> Option<usize> {
        let number = self.below.len();
        let less = (0..number).filter(|&it| orders[it].is_lt()).fold(0, |all, it| all | 1 << it);
        let has_one_place = orders.iter().position(|order| order.is_eq()) == Some(number)
            && numbers_in(less).all(|it| self.below[it] & !less == 0);
        if number == MAX_MEMBERS || !has_one_place {
            return None;
        }
        (0..number).filter(|&it| orders[it].is_gt()).for_each(|it| self.below[it] |= 1 << number);
        self.below.push(less);
        Some(self.codes.add(code))
    }

    #[inline(always)]
    pub(super) fn get<T: Codec>(&self, number: usize, tables: &Tables) -> T {
        T::decode(&mut Decoder::new(std::slice::from_ref(self.codes.word(number)), tables))
    }

    /// Where the member is among those of `bitmap`, or where it belongs.
    #[inline(always)]
    pub(super) fn position(&self, number: usize, bitmap: Bitmap) -> usize {
        (bitmap & self.below.as_slice()[number]).count_ones() as usize
    }

    #[inline]
    pub(super) fn bitmap_of<'a, T: Codec + Ord>(
        &mut self,
        mut set: impl Iterator<Item = &'a T>,
    ) -> Option<Bitmap> {
        set.try_fold(0, |bitmap, member| {
            let number = self.number(member)?;
            (bitmap & !self.below[number] == 0).then_some(bitmap | 1 << number)
        })
    }

    #[inline(always)]
    pub(super) fn edited<'a, T: Codec + Ord>(
        &mut self,
        mut bitmap: Bitmap,
        Edit { mut position, added, removed }: Edit<impl Iterator<Item = &'a T>>,
    ) -> Option<Bitmap> {
        for member in removed {
            bitmap &= !(1 << self.number(member)?);
        }
        for member in added {
            let number = self.number(member)?;
            if bitmap >> number & 1 == 1 || self.position(number, bitmap) != position {
                return None;
            }
            (bitmap, position) = (bitmap | 1 << number, position + 1);
        }
        Some(bitmap)
    }
}

#[inline(always)]
pub(super) fn numbers_in(mut bitmap: Bitmap) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (bitmap != 0).then(|| bitmap.trailing_zeros() as usize);
        bitmap &= bitmap.wrapping_sub(1);
        number
    })
}

#[cfg(test)]
mod tests {
    use super::Ordering::{Equal, Greater, Less};
    use super::{Edit, Members};

    #[test]
    fn a_member_with_no_one_place_in_the_order_gets_no_number() {
        let mut members = Members::default();
        assert_eq!(members.bitmap_of([10u8, 20].iter()), Some(0b11));
        for orders in [[Greater, Less, Equal], [Equal, Greater, Equal], [Less, Less, Greater]] {
            assert_eq!(members.add_in_order(0, &orders), None, "{orders:?}");
        }
        assert_eq!(members.add_in_order(0, &[Less, Greater, Equal]), Some(2));
    }

    #[test]
    fn a_set_that_is_out_of_order_has_no_bitmap() {
        let mut members = Members::default();
        assert_eq!(members.bitmap_of([10u8, 30].iter()), Some(0b11));
        assert_eq!(members.bitmap_of([30u8, 10].iter()), None);
        let mut insert = |position, member: u8| {
            members.edited(0b11, Edit { position, added: [member].iter(), removed: [].iter() })
        };
        assert_eq!([insert(1, 20), insert(2, 20), insert(0, 10)], [Some(0b111), None, None]);
    }
}
