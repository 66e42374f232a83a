//! Makes a successor's code from that of its state.

use super::parts::{self, Part};
use super::{Form, Layout, Loaded};
use crate::state::collections::sealed::Seal;
use crate::state::encoder::{Encoder, Excess};
use crate::state::writer::{Word, Writer, low_bits, trimmed, window};
use std::ops::Range;

/// Writes a plain code as a copy of `base` with some fields replaced, in order.
pub struct PlainPatch<'a, W> {
    base: &'a Layout,
    copied: usize,
    out: &'a mut W,
}

impl<'a, W: Writer> PlainPatch<'a, W> {
    #[inline(always)]
    pub(crate) fn new(base: &'a Layout, out: &'a mut W) -> Self {
        Self { base, copied: 0, out }
    }

    /// Where to write the field's new code.
    #[inline(always)]
    pub fn replace(&mut self, field: usize) -> &mut W {
        self.out.copy(self.base, self.copied, self.base.starts[field]);
        self.copied = self.base.starts[field + 1];
        self.out
    }

    #[inline(always)]
    pub(crate) fn finish(self) {
        self.out.copy(self.base, self.copied, self.base.len);
    }
}

/// Changes some slots of a stored code, in order.
///
/// Most changes keep their width, and are made in a copy of the code. The first that does not
/// starts a new code in the encoder, into which that copy is then carried over.
pub struct Patch<'a> {
    base: &'a Layout,
    slots: &'a [Loaded],
    /// Of the base's words, or empty while nothing has changed.
    copy: &'a mut Vec<u64>,
    /// How much of the copy the encoder has, once that is started.
    carried: Option<usize>,
    pub(super) encoder: &'a mut Encoder,
}

impl<'a> Patch<'a> {
    #[inline(always)]
    pub(super) fn new(
        base: &'a Layout,
        slots: &'a [Loaded],
        copy: &'a mut Vec<u64>,
        encoder: &'a mut Encoder,
    ) -> Self {
        copy.clear();
        encoder.start();
        Self { base, slots, copy, carried: None, encoder }
    }

    /// Where to write the slot's new code.
    #[inline(always)]
    pub fn replace(&mut self, slot: usize) -> &mut Encoder {
        self.cut(self.span(slot))
    }

    #[inline(always)]
    pub fn is_within_limits(&self) -> bool {
        self.encoder.is_within_limits()
    }

    #[inline(always)]
    pub(in crate::state) fn seal(&self, slot: usize) -> Option<Seal> {
        self.slots[slot].seal
    }

    #[inline(always)]
    pub(super) fn form(&self, slot: usize) -> Form {
        self.slots[slot].form
    }

    #[inline(always)]
    pub(in crate::state) fn span(&self, slot: usize) -> Range<usize> {
        self.base.starts[slot]..self.base.starts[slot + 1]
    }

    /// For a sequence that was loaded item by item.
    #[inline(always)]
    pub(super) fn span_of_items(&self, slot: usize, items: Range<usize>) -> Range<usize> {
        let (start, offsets) = (self.base.starts[slot], self.slots[slot].offsets.as_slice());
        start + offsets[items.start]..start + offsets[items.end]
    }

    /// In a sequence that was loaded item by item, replaces the `removed` items by what `write`
    /// writes, which leaves `len` in all.
    #[inline(always)]
    pub(in crate::state) fn splice(
        &mut self,
        slot: usize,
        removed: Range<usize>,
        len: usize,
        write: impl FnOnce(&mut Encoder),
    ) {
        let Loaded { offsets, form, .. } = &self.slots[slot];
        if len + 1 != offsets.len() {
            let (start, mut word) = (self.base.starts[slot], Word::EMPTY);
            word.number(len as u64);
            self.put(start + form.header_bits()..start + offsets[0], word);
        }
        let out = self.cut(self.span_of_items(slot, removed));
        if out.enter(len) {
            write(out);
            out.leave();
        }
    }

    /// Replaces the bits of `span` by a part of this slot.
    #[inline(always)]
    pub(in crate::state) fn put_part(&mut self, span: Range<usize>, part: impl Part, slot: usize) {
        match parts::code_of(part, self.encoder, slot) {
            Some(word) => self.put(span, word),
            None => parts::encode_unnumbered(part, self.cut(span)),
        }
    }

    /// Replaces the bits of `span` by a word that fits.
    #[inline(always)]
    pub(in crate::state) fn put(&mut self, span: Range<usize>, word: Word) {
        if (span.end - span.start) as u64 == word.len {
            self.flip(
                span.start,
                (window(&self.base.words, span.start) ^ word.bits) & low_bits(word.len),
            );
        } else {
            self.put_apart(span, word);
        }
    }

    /// The same, unless those bits are the word already. Says whether they were not.
    #[inline(always)]
    pub(in crate::state) fn put_if_changed(&mut self, span: Range<usize>, word: Word) -> bool {
        // No code is a prefix of another, so the lengths need no look.
        let is_changed = window(&self.base.words, span.start) & low_bits(word.len) != word.bits;
        if is_changed {
            self.put(span, word);
        }
        is_changed
    }

    #[inline(never)]
    fn put_apart(&mut self, span: Range<usize>, word: Word) {
        self.cut(span).bits(word.bits, word.len);
    }

    /// Inverts the `bits` from `position` on.
    #[inline(always)]
    pub(super) fn flip(&mut self, position: usize, bits: u64) {
        self.make_copy();
        let (words, shift) = (&mut self.copy.as_mut_slice()[position / 64..][..2], position % 64);
        words[0] ^= bits << shift;
        words[1] ^= bits >> 1 >> (63 - shift);
    }

    #[inline(always)]
    fn make_copy(&mut self) {
        if self.copy.is_empty() {
            self.base.copy_padded(self.copy);
        }
    }

    /// Carries the copy over up to `span`, and leaves out the bits of that.
    #[inline]
    fn cut(&mut self, span: Range<usize>) -> &mut Encoder {
        self.make_copy();
        let from = self.carried.unwrap_or(0);
        self.encoder.append(self.copy, from, span.start);
        self.carried = Some(span.end);
        self.encoder
    }

    /// The new code, if anything was changed.
    #[inline(always)]
    pub(super) fn finish(self) -> Option<Result<&'a [u64], Excess>> {
        if let Some(carried) = self.carried {
            self.encoder.append(self.copy, carried, self.base.len);
            return Some(self.encoder.finish());
        }
        if self.copy.is_empty() { None } else { Some(Ok(trimmed(self.copy))) }
    }
}
