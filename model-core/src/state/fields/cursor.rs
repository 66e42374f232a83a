//! Loads one state after another, and encodes the successors of each.

use super::{FieldSet, Layout, Loaded, Loader, Patch, PlainPatch, stored_slots};
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::encoder::{Encoder, Excess};
use crate::state::shape::Shape;
use crate::state::tables::Tables;
use crate::state::writer::{WORD_BITS, Word, window};
use std::mem::needs_drop;

const MAX_WORDS_WITH_SPARES: usize = 64;

/// The code of the state being expanded, from which those of its successors are made.
pub(crate) struct Cursor {
    layout: Box<Layout>,
    /// Of the state before it.
    previous: Box<Layout>,
    slots: Box<[Loaded]>,
    last_seal: u64,
    /// False once a code has been long. A small part may then sit in a large buffer.
    keeps_spares: bool,
    /// For a patch.
    buffer: Vec<u64>,
    /// The loaded state's plain code, if it may have an `Rc`.
    plain: Option<Vec<u64>>,
}

impl Cursor {
    pub fn new<T: Codec>() -> Self {
        Self {
            layout: Layout::empty(),
            previous: Layout::empty(),
            slots: (0..stored_slots::<T>()).map(|_| Loaded::default()).collect(),
            last_seal: 0,
            keeps_spares: true,
            buffer: Vec::new(),
            plain: Shape::of::<T>().has_counted_pointer.then(Vec::new),
        }
    }

    /// Whether steps need [`unshare`](Self::unshare).
    pub fn has_counted_pointer(&self) -> bool {
        self.plain.is_some()
    }

    /// Where to put the code for the next [`load`](Self::load).
    #[inline(always)]
    pub fn next_code(&mut self) -> &mut Vec<u64> {
        std::mem::swap(&mut self.layout, &mut self.previous);
        &mut self.layout.words
    }

    /// Decodes over `state` and `copy`, which hold the state loaded before, if there was one.
    #[inline]
    pub fn load<T: Codec>(&mut self, state: &mut T, copy: &mut T, encoder: &mut Encoder) {
        let layout = &mut *self.layout;
        let mut loader = Loader {
            input: Decoder::new(&layout.words, &encoder.tables),
            previous: &self.previous,
            starts: &mut layout.starts,
            slots: &mut self.slots,
            last_seal: &mut self.last_seal,
            keeps_spares: self.keeps_spares,
        };
        state.load_fields(copy, &mut loader, 0);
        let len = loader.input.position();
        layout.starts[const { stored_slots::<T>() }] = len;
        layout.first_word = window(&layout.words, 0);
        (layout.len, layout.is_loaded) = (len, true);
        if const { needs_drop::<T>() }
            && let Some(plain) = &mut self.plain
        {
            plain.clear();
            plain.extend(encoder.code_of(state).unwrap_or_default());
            self.unshare(copy, &encoder.tables);
        }
    }

    /// Gives a copy of the loaded state `Rc`s of its own, as a step needs. Restoring shares them.
    #[inline(always)]
    pub fn unshare<T: Codec>(&self, copy: &mut T, tables: &Tables) {
        if const { needs_drop::<T>() } && self.plain.is_some() {
            self.decode_into(copy, tables);
        }
    }

    #[cold]
    fn decode_into<T: Codec>(&self, copy: &mut T, tables: &Tables) {
        match self.plain.as_deref() {
            // Only the stored code is known to be within the limit on size.
            None | Some([]) => *copy = self.fresh(tables),
            Some(plain) => copy.decode_into(&mut Decoder::new(plain, tables)),
        }
    }

    #[inline(always)]
    pub fn first_word(&self) -> u64 {
        self.layout.first_word
    }

    /// The loaded state, built anew, so that its hash sets have a new order.
    pub fn fresh<T: Codec>(&self, tables: &Tables) -> T {
        T::decode_fields(&mut Decoder::new(&self.layout.words, tables), 0)
    }

    /// The code of `next`, which differs from the loaded state at most in `changed`, if both fit a
    /// word and own no memory.
    #[inline(always)]
    pub fn short_code<T: Codec>(&self, next: &T, changed: FieldSet) -> Option<u64> {
        if const { needs_drop::<T>() } || self.layout.len as u64 > WORD_BITS {
            return None;
        }
        let mut word = Word::EMPTY;
        let mut patch = PlainPatch::new(&self.layout, &mut word);
        next.encode_fields(changed, &mut patch);
        patch.finish();
        if word.fits() { Some(word.bits) } else { None }
    }

    /// The code of `next`, if it is not that of `base`, the loaded state. Only the `written` fields
    /// may differ. Unless this fails, `next` becomes a copy of `base`.
    #[inline(always)]
    pub fn commit<'e, T: Codec>(
        &'e mut self,
        next: &mut T,
        base: &T,
        written: FieldSet,
        encoder: &'e mut Encoder,
    ) -> Option<Result<&'e [u64], Excess>> {
        let mut patch = Patch::new(&self.layout, &self.slots, &mut self.buffer, encoder);
        next.commit_fields(base, written, &mut patch, 0);
        let code = patch.finish()?;
        if let Ok(code) = code
            && code.len() > MAX_WORDS_WITH_SPARES
        {
            self.keeps_spares = false;
        }
        Some(code)
    }
}
