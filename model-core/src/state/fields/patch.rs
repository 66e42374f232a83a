//! Makes a successor's code from that of its state.

use super::{ItemOffsets, Layout};
use crate::state::collections::sealed::Seal;
use crate::state::writer::Writer;
use std::ops::Range;

/// Writes a code as a copy of `base` with some fields replaced, in order.
pub struct Patch<'a, W> {
    base: &'a Layout,
    /// Only `splice` needs them.
    pub(super) offsets: &'a [ItemOffsets],
    copied: usize,
    pub(super) is_changed: bool,
    out: &'a mut W,
}

impl<'a, W: Writer> Patch<'a, W> {
    #[inline(always)]
    pub(crate) fn new(base: &'a Layout, out: &'a mut W) -> Self {
        Self { base, offsets: &[], copied: 0, is_changed: false, out }
    }

    /// Where to write the field's new code.
    #[inline(always)]
    pub fn replace(&mut self, field: usize) -> &mut W {
        self.skip(self.base.starts[field], self.base.starts[field + 1])
    }

    #[inline(always)]
    pub fn is_within_limits(&self) -> bool {
        self.out.is_within_limits()
    }

    /// A number unique to this field of this state, or `None` once the `u32`s have run out.
    #[inline(always)]
    pub(in crate::state) fn seal(&self, field: usize) -> Option<Seal> {
        let seal = self.base.first_seal + field as u64;
        if seal <= u32::MAX as u64 { Seal::new(seal as u32) } else { None }
    }

    /// In a sequence that was loaded item by item, replaces the `removed` items by what `write`
    /// writes, which leaves `len` in all.
    #[inline(always)]
    pub(in crate::state) fn splice(
        &mut self,
        field: usize,
        removed: Range<usize>,
        len: usize,
        write: impl FnOnce(&mut W),
    ) {
        let (start, offsets) = (self.base.starts[field], &*self.offsets[field]);
        if len + 1 != offsets.len() {
            self.skip(start, start + offsets[0]).number(len as u64);
        }
        let out = self.skip(start + offsets[removed.start], start + offsets[removed.end]);
        if out.enter(len) {
            write(out);
            out.leave();
        }
    }

    /// Copies `base` up to `from`, and leaves out the bits from there to `to`.
    #[inline(always)]
    fn skip(&mut self, from: usize, to: usize) -> &mut W {
        self.out.copy(self.base, self.copied, from);
        (self.copied, self.is_changed) = (to, true);
        self.out
    }

    #[inline(always)]
    pub(crate) fn finish(self) {
        self.out.copy(self.base, self.copied, self.base.len);
    }
}
