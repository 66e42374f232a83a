//! Decodes only what differs from the state before.

use super::{FIELD_SLOTS, FieldSet, ItemOffsets, Layout};
use crate::state::decoder::Decoder;
use crate::state::writer::{WORD_BITS, window};

/// Decodes one state over another, noting where its fields start.
pub struct Loader<'a> {
    pub input: Decoder<'a>,
    pub(super) previous: &'a Layout,
    pub(super) starts: &'a mut [usize; FIELD_SLOTS + 1],
    pub(super) offsets: &'a mut [ItemOffsets],
    pub(super) decoded: FieldSet,
}

impl Loader<'_> {
    #[inline(always)]
    pub fn start(&mut self, field: usize) {
        self.starts[field] = self.input.position();
        self.decoded |= 1 << field;
    }

    /// Starts the field, unless it is the same as in the state loaded before.
    #[inline]
    pub fn start_if_changed(&mut self, field: usize) -> bool {
        self.start(field);
        let is_same =
            self.skip_if_next(self.previous.starts[field], self.previous.starts[field + 1]);
        self.decoded &= !(FieldSet::from(is_same) << field);
        !is_same
    }

    /// Notes where a sequence's next item starts. Skips it, and says false, if the state loaded
    /// before has the same item at this index.
    #[inline(always)]
    pub(in crate::state) fn start_item_if_changed(&mut self, field: usize, index: usize) -> bool {
        let (offsets, old_start) = (&mut self.offsets[field], self.previous.starts[field]);
        let offset = self.input.position() - self.starts[field];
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

    #[inline(always)]
    pub(in crate::state) fn end_items(&mut self, field: usize, len: usize) {
        self.offsets[field].truncate(len);
        self.offsets[field].push(self.input.position() - self.starts[field]);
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
