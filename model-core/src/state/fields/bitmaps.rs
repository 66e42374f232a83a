//! Stores a set of small members as a bitmap of their numbers.
//!
//! Such a set, of messages say, is different in nearly every state, but its members come from a
//! few dozen. A set with a member that has no number is stored as a list.

use super::members::{Bitmap, Edit, MAX_MEMBERS, numbers_in};
use super::{Form, Loader, Patch};
use crate::state::Codec;
use crate::state::containers::counted;
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::tables::Tables;
use crate::state::writer::{WORD_BITS, Writer, is_small, low_bits};

/// A header gives the width of the bitmap in steps, or else is [`LIST`].
const HEADER_BITS: u64 = 4;
const LIST: u64 = low_bits(HEADER_BITS);
const STEP: u64 = 9;
const _: () = assert!(MAX_MEMBERS as u64 <= (LIST - 1) * STEP);

/// Whether a set of these may be stored as a bitmap.
pub(in crate::state) const fn suits<T>() -> bool {
    is_small::<T>()
}

/// At least one, so that a small set keeps its width when it is emptied.
#[inline(always)]
fn steps_of(bitmap: Bitmap) -> u64 {
    (Bitmap::BITS - (bitmap | 1).leading_zeros()).div_ceil(STEP as u32).into()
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
