//! Loads one state after another, and encodes the successors of each.

use super::{FIELD_SLOTS, FieldSet, ItemOffsets, Layout, Loader, Patch, slots_of};
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::encoder::{Encoder, Excess};
use crate::state::shape::Shape;
use crate::state::tables::Tables;
use crate::state::writer::{WORD_BITS, Word, window};

/// The code of the state being expanded, from which those of its successors are made.
pub(crate) struct Cursor {
    layout: Box<Layout>,
    /// Of the state before it.
    previous: Box<Layout>,
    /// For each field. One that is not decoded again keeps its offsets.
    offsets: Vec<ItemOffsets>,
    pub has_counted_pointer: bool,
}

impl Cursor {
    pub fn new<T: Codec>() -> Self {
        Self {
            layout: Box::new(Layout::empty()),
            previous: Box::new(Layout::empty()),
            offsets: vec![ItemOffsets::new(); FIELD_SLOTS],
            has_counted_pointer: Shape::of::<T>().has_counted_pointer,
        }
    }

    /// Where to put the code for the next [`load`](Self::load).
    #[inline(always)]
    pub fn next_code(&mut self) -> &mut Vec<u64> {
        std::mem::swap(&mut self.layout, &mut self.previous);
        &mut self.layout.words
    }

    /// Decodes over `state` and `copy`, which hold the state loaded before, if there was one.
    #[inline]
    pub fn load<T: Codec>(&mut self, state: &mut T, copy: &mut T, tables: &Tables) {
        let layout = &mut *self.layout;
        let input = Decoder::new(&layout.words, tables);
        let mut loader = Loader {
            input,
            previous: &self.previous,
            starts: &mut layout.starts,
            offsets: &mut self.offsets,
            decoded: 0,
        };
        state.load_fields(&mut loader);
        let len = loader.input.position();
        copy.restore_fields(state, loader.decoded);
        layout.starts[const { slots_of::<T>() }] = len;
        layout.first_word = window(&layout.words, 0);
        (layout.len, layout.is_loaded) = (len, true);
        layout.first_seal = self.previous.first_seal + const { slots_of::<T>() as u64 };
        self.unshare(copy, tables);
    }

    /// Gives a copy of the loaded state `Rc`s of its own, as a step needs. Restoring shares them.
    #[inline(always)]
    pub fn unshare<T: Codec>(&self, copy: &mut T, tables: &Tables) {
        if const { std::mem::needs_drop::<T>() } && self.has_counted_pointer {
            self.decode_into(copy, tables);
        }
    }

    #[cold]
    fn decode_into<T: Codec>(&self, copy: &mut T, tables: &Tables) {
        copy.decode_into(&mut Decoder::new(&self.layout.words, tables));
    }

    #[inline(always)]
    pub fn first_word(&self) -> u64 {
        self.layout.first_word
    }

    /// The loaded state, built anew, so that its hash sets have a new order.
    pub fn fresh<T: Codec>(&self, tables: &Tables) -> T {
        T::decode(&mut Decoder::new(&self.layout.words, tables))
    }

    #[inline(always)]
    pub fn is_short(&self) -> bool {
        self.layout.len as u64 <= WORD_BITS
    }

    /// The code of `next`, which differs from the loaded state at most in `changed`, if both fit a word.
    #[inline(always)]
    pub fn short_code<T: Codec>(&self, next: &T, changed: FieldSet) -> Option<u64> {
        if !self.is_short() {
            return None;
        }
        let mut word = Word::EMPTY;
        let mut patch = Patch::new(&self.layout, &mut word);
        next.encode_fields(changed, &mut patch);
        patch.finish();
        if word.fits() { Some(word.bits) } else { None }
    }

    /// The code of `next`, if it is not that of `base`, the loaded state. Only the `written` fields
    /// may differ. Unless this fails, `next` becomes a copy of `base`.
    #[inline(always)]
    pub fn commit<'e, T: Codec>(
        &self,
        next: &mut T,
        base: &T,
        written: FieldSet,
        encoder: &'e mut Encoder,
    ) -> Option<Result<&'e [u64], Excess>> {
        encoder.start();
        let mut patch = Patch::new(&self.layout, encoder);
        patch.offsets = &self.offsets;
        next.commit_fields(base, written, &mut patch);
        if !patch.is_changed {
            return None;
        }
        patch.finish();
        Some(encoder.finish())
    }
}
