//! Stores a set of small members as a bitmap of their numbers.
//!
//! Such a set, of messages say, is different in nearly every state, but its members come from a
//! few dozen. A set with a member that has no number is stored as a list.
//!
//! Bits do not say in which order the members come. So a member gets a number only if `Ord` puts
//! it in one place among the others, and a set is a bitmap only if it is in that order.

use super::{Form, Loader, Patch};
use crate::state::Codec;
use crate::state::containers::counted;
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::numbering::Numbering;
use crate::state::tables::Tables;
use crate::state::writer::{WORD_BITS, Word, Writer, is_small, low_bits};
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) type Bitmap = u128;

/// A header gives the width of the bitmap in steps, or else is [`LIST`].
const HEADER_BITS: u64 = 4;
const LIST: u64 = low_bits(HEADER_BITS);
const STEP: u64 = 9;
const MAX_MEMBERS: usize = ((LIST - 1) * STEP) as usize;

/// Whether a set of these may be stored as a bitmap.
pub(in crate::state) const fn suits<T>() -> bool {
    is_small::<T>()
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
    fn get<T: Codec>(&self, number: usize, tables: &Tables) -> T {
        T::decode(&mut Decoder::new(std::slice::from_ref(self.codes.word(number)), tables))
    }

    /// Where the member is among those of `bitmap`, or where it belongs.
    #[inline(always)]
    fn position(&self, number: usize, bitmap: Bitmap) -> usize {
        (bitmap & self.below.as_slice()[number]).count_ones() as usize
    }

    #[inline]
    fn bitmap_of<'a, T: Codec + Ord>(
        &mut self,
        mut set: impl Iterator<Item = &'a T>,
    ) -> Option<Bitmap> {
        set.try_fold(0, |bitmap, member| {
            let number = self.number(member)?;
            (bitmap & !self.below[number] == 0).then_some(bitmap | 1 << number)
        })
    }

    #[inline(always)]
    fn edited<'a, T: Codec + Ord>(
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
fn numbers_in(mut bitmap: Bitmap) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (bitmap != 0).then(|| bitmap.trailing_zeros() as usize);
        bitmap &= bitmap.wrapping_sub(1);
        number
    })
}

#[inline(always)]
fn steps_of(bitmap: Bitmap) -> u64 {
    (Bitmap::BITS - bitmap.leading_zeros()).div_ceil(STEP as u32).into()
}

#[inline]
fn write_bitmap(bitmap: Bitmap, out: &mut Encoder) {
    let steps = steps_of(bitmap);
    let (width, low) = (steps * STEP, bitmap as u64 & low_bits(WORD_BITS));
    if width + HEADER_BITS <= WORD_BITS {
        return out.bits(low << HEADER_BITS | steps, width + HEADER_BITS);
    }
    out.bits(steps, HEADER_BITS);
    out.bits(low, WORD_BITS);
    out.bits((bitmap >> WORD_BITS) as u64, width - WORD_BITS);
}

/// If there is none, a list comes next.
#[inline]
fn read_bitmap(input: &mut Decoder<'_>) -> Option<Bitmap> {
    let width = Some(input.bits(HEADER_BITS)).filter(|&steps| steps != LIST)? * STEP;
    let low = input.bits(width.min(WORD_BITS));
    Some(Bitmap::from(low) | Bitmap::from(input.bits(width.saturating_sub(WORD_BITS))) << WORD_BITS)
}

#[inline(never)]
fn write_list<'a, T: Codec>(set: impl ExactSizeIterator<Item = &'a T>, out: &mut Encoder) {
    out.bits(LIST, HEADER_BITS);
    counted(set.len(), out, |out| set.for_each(|member| member.encode(out)));
}

pub(in crate::state) fn encode<'a, T: Codec + Ord>(
    set: impl ExactSizeIterator<Item = &'a T> + Clone,
    out: &mut Encoder,
    slot: usize,
) {
    match out.tables.slot(slot).members.bitmap_of(set.clone()) {
        Some(bitmap) => write_bitmap(bitmap, out),
        None => write_list(set, out),
    }
}

/// A set whose members can be changed by their positions.
pub(in crate::state) trait Sorted: Codec + Default {
    type Member: Codec;

    fn insert_at(&mut self, position: usize, member: Self::Member);

    /// `member` gives the one at this position.
    fn remove_at(&mut self, position: usize, member: impl FnOnce() -> Self::Member);
}

pub(in crate::state) fn decode<S: Sorted>(input: &mut Decoder<'_>, slot: usize) -> S {
    let Some(bitmap) = read_bitmap(input) else { return S::decode(input) };
    let mut set = S::default();
    change(&mut [&mut set], 0, bitmap, input.tables, slot);
    set
}

/// Says false if a list comes next, which is left to be loaded.
#[inline(always)]
pub(in crate::state) fn load<S: Sorted>(
    set: &mut S,
    copy: &mut S,
    loader: &mut Loader<'_>,
    slot: usize,
) -> bool {
    let Some(new) = read_bitmap(&mut loader.input) else {
        loader.set_form(slot, Form::List(HEADER_BITS as usize));
        return false;
    };
    let old = match loader.set_form(slot, Form::Bitmap(new)) {
        Form::Bitmap(old) => old,
        _ => {
            (*set, *copy) = Default::default();
            0
        }
    };
    change(&mut [set, copy], old, new, loader.input.tables, slot);
    true
}

#[inline]
fn change<S: Sorted>(
    sets: &mut [&mut S],
    mut bitmap: Bitmap,
    new: Bitmap,
    tables: &Tables,
    slot: usize,
) {
    let members = &tables.slots[slot].members;
    for number in numbers_in(bitmap & !new) {
        let position = members.position(number, bitmap);
        sets.iter_mut().for_each(|set| set.remove_at(position, || members.get(number, tables)));
        bitmap ^= 1 << number;
    }
    for number in numbers_in(new & !bitmap) {
        let (position, member) =
            (members.position(number, bitmap), members.get::<S::Member>(number, tables));
        sets.iter_mut().for_each(|set| set.insert_at(position, member.clone()));
        bitmap ^= 1 << number;
    }
}

/// From `position` on, some members are replaced by others.
pub(in crate::state) struct Edit<I> {
    pub position: usize,
    pub added: I,
    pub removed: I,
}

/// Writes the code of `set`, which `edit` made of the loaded one. Says false, and writes nothing,
/// if both are lists.
#[inline(always)]
pub(in crate::state) fn commit<'a, T: Codec + Ord>(
    set: impl ExactSizeIterator<Item = &'a T> + Clone,
    mut edit: Edit<impl Iterator<Item = &'a T>>,
    patch: &mut Patch<'_>,
    slot: usize,
) -> bool {
    let (form, members) = (patch.form(slot), &mut patch.encoder.tables.slot(slot).members);
    let bitmap = match form {
        Form::Bitmap(bitmap) => members.edited(bitmap, edit),
        // More members cannot make a bitmap of a list.
        _ => match edit.removed.next().and_then(|_| members.bitmap_of(set.clone())) {
            None => return false,
            bitmap => bitmap,
        },
    };
    match (form, bitmap) {
        (Form::Bitmap(old), Some(new)) if steps_of(old) == steps_of(new) => {
            let (start, changed) = (patch.span(slot).start + HEADER_BITS as usize, old ^ new);
            patch.flip(start, changed as u64);
            if changed >> 64 != 0 {
                patch.flip(start + 64, (changed >> 64) as u64);
            }
        }
        (_, Some(bitmap)) => write_bitmap(bitmap, patch.replace(slot)),
        (_, None) => write_list(set, patch.replace(slot)),
    }
    true
}
