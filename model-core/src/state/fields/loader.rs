//! Decodes only what differs from the state before.

use super::parts::{self, UNNUMBERED};
use super::spares::{Key, Spares};
use super::{Form, Layout, Loaded, Starts};
use crate::state::Codec;
use crate::state::collections::sealed::Seal;
use crate::state::decoder::Decoder;
use crate::state::writer::{WORD_BITS, window};

/// Decodes one state over another and over its copy, noting where its slots start.
pub struct Loader<'a> {
    pub input: Decoder<'a>,
    pub(super) previous: &'a Layout,
    pub(super) starts: &'a mut Starts,
    pub(super) slots: &'a mut [Loaded],
    pub(super) last_seal: &'a mut u64,
    pub(super) keeps_spares: bool,
}

impl Loader<'_> {
    #[inline(always)]
    pub fn start(&mut self, slot: usize) {
        self.starts[slot] = self.input.position();
    }

    /// Starts the slot, unless it is the same as in the state loaded before.
    #[inline]
    pub fn start_if_changed(&mut self, slot: usize) -> bool {
        self.start(slot);
        !self.skip_if_next(self.previous.starts[slot], self.previous.starts[slot + 1])
    }

    #[inline(always)]
    pub(in crate::state) fn plain<T: Codec>(&mut self, value: &mut T, copy: &mut T) {
        value.decode_into(&mut self.input);
        copy.restore(value);
    }

    /// Loads the part at `index` among those of the slot. The earlier ones are loaded.
    #[inline(always)]
    pub(in crate::state) fn part<T: Codec>(
        &mut self,
        value: &mut T,
        copy: &mut T,
        slot: usize,
        index: usize,
    ) {
        let new = parts::read_number(&mut self.input);
        self.numbered_part(value, copy, slot, index, new);
    }

    /// The same, once its number is read.
    #[inline(always)]
    pub(super) fn numbered_part<T: Codec>(
        &mut self,
        value: &mut T,
        copy: &mut T,
        slot: usize,
        index: usize,
        new: parts::Number,
    ) {
        let old = self.slots[slot].replace_number(index, new);
        if new == UNNUMBERED || new != old {
            self.replace_part(value, copy, slot, index, [old, new]);
        }
    }

    #[inline]
    fn replace_part<T: Codec>(
        &mut self,
        value: &mut T,
        copy: &mut T,
        slot: usize,
        index: usize,
        [old, new]: [parts::Number; 2],
    ) {
        let mut numbered;
        let input = if new == UNNUMBERED {
            &mut self.input
        } else {
            let spares =
                self.slots[slot].spares.get_or_insert_with(|| Box::new(Spares::<T>::new()));
            let spares: &mut Spares<T> = spares.downcast_mut().expect("a slot has one type");
            // Neighbours are often equal, so the index moves a key to another place in the cache.
            let key = |number| Key::from(number) + index as Key * 0x1_09e3;
            if self.keeps_spares
                && spares.exchange((old != UNNUMBERED).then(|| key(old)), key(new), value, copy)
            {
                return;
            }
            numbered = parts::decoder_for(new, self.input.tables, slot);
            &mut numbered
        };
        value.decode_into(input);
        copy.restore(value);
    }

    /// The part at `index`, where the state loaded before had none.
    pub(in crate::state) fn new_part<T: Codec>(&mut self, slot: usize, index: usize) -> T {
        let number = parts::read_number(&mut self.input);
        self.slots[slot].replace_number(index, number);
        parts::decode_numbered(number, &mut self.input, slot)
    }

    /// Returns the form that the slot had.
    #[inline(always)]
    pub(super) fn set_form(&mut self, slot: usize, form: Form) -> Form {
        let loaded = &mut self.slots[slot];
        if std::mem::discriminant(&form) != std::mem::discriminant(&loaded.form) {
            // The same bits now mean other items.
            loaded.offsets.clear();
            loaded.numbers.clear();
        }
        std::mem::replace(&mut loaded.form, form)
    }

    /// Reads the length of a sequence, and says whether its items are parts.
    #[inline(always)]
    pub(in crate::state) fn start_items<T: Codec>(&mut self, slot: usize) -> (usize, bool) {
        let len = self.input.number() as usize;
        let are_parts = parts::are_parts::<T>(len);
        if const { std::mem::needs_drop::<T>() } {
            self.set_form(slot, if are_parts { Form::Parts } else { Form::Plain });
            self.slots[slot].numbers.truncate(len);
        }
        (len, are_parts)
    }

    /// For a slot that has a new value. `None` once the numbers have run out.
    #[inline(always)]
    pub(in crate::state) fn new_seal(&mut self, slot: usize) -> Option<Seal> {
        *self.last_seal += 1;
        let last = *self.last_seal;
        self.slots[slot].seal = if last <= u32::MAX as u64 { Seal::new(last as u32) } else { None };
        self.slots[slot].seal
    }

    /// Notes where a sequence's next item starts. Skips it, and says false, if the state loaded
    /// before has the same item at this index.
    #[inline(always)]
    pub(in crate::state) fn start_item_if_changed(&mut self, slot: usize, index: usize) -> bool {
        let (offsets, old_start) = (&mut self.slots[slot].offsets, self.previous.starts[slot]);
        let offset = self.input.position() - self.starts[slot];
        if index + 1 < offsets.len() {
            let (from, to) = (old_start + offsets[index], old_start + offsets[index + 1]);
            offsets[index] = offset;
            !self.skip_if_next(from, to)
        } else {
            offsets.truncate(index);
            offsets.push(offset);
            true
        }
    }

    /// As [`start_item_if_changed`](Self::start_item_if_changed), for a part. One that had a
    /// number is not skipped, since comparing numbers is quicker.
    #[inline(always)]
    pub(super) fn start_part_if_changed(&mut self, slot: usize, index: usize) -> bool {
        let Loaded { numbers, offsets, .. } = &mut self.slots[slot];
        if index + 1 < offsets.len()
            && index < numbers.len()
            && numbers.as_slice()[index] != UNNUMBERED
        {
            offsets.as_mut_slice()[index] = self.input.position() - self.starts[slot];
            return true;
        }
        self.start_item_if_changed(slot, index)
    }

    #[inline(always)]
    pub(in crate::state) fn end_items(&mut self, slot: usize, len: usize) {
        let offsets = &mut self.slots[slot].offsets;
        offsets.truncate(len);
        offsets.push(self.input.position() - self.starts[slot]);
    }

    /// Skips the bits `from..to` of the code loaded before, if they come next. No code is a prefix
    /// of another, so then the value is the same too.
    #[inline(always)]
    fn skip_if_next(&mut self, mut from: usize, to: usize) -> bool {
        let start = self.input.position();
        while from < to {
            let len = if to - from < WORD_BITS as usize { (to - from) as u64 } else { WORD_BITS };
            if !self.input.skip_if_next(window(&self.previous.words, from), len) {
                self.input.seek(start);
                return false;
            }
            from += len as usize;
        }
        self.previous.is_loaded
    }
}
