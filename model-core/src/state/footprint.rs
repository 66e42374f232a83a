//! Estimates the memory of a value that a check keeps unpacked.

use super::Codec;
use super::encoder::MAX_NESTING;
use super::memory::{BLOCK, size_by_hash};
use super::opaque::OpaqueValue;
use super::writer::Writer;

/// About how many bytes a value takes while it is not packed.
pub(crate) fn footprint<T: Codec>(value: &T) -> u64 {
    let mut size = Bits { count: 0, nesting: 0 };
    value.encode(&mut size);
    size_of::<T>() as u64 + size.count / 8
}

/// Counts what is behind pointers: a word for each item, and the item's own code.
struct Bits {
    count: u64,
    nesting: usize,
}

impl Writer for Bits {
    fn bits(&mut self, _: u64, len: u64) {
        self.count += if self.nesting > 0 { len } else { 0 };
    }

    fn enter(&mut self, items: usize) -> bool {
        self.count += (BLOCK + 8 * items as u64) * 8;
        let may_enter = self.nesting < MAX_NESTING;
        self.nesting += usize::from(may_enter);
        may_enter
    }

    fn leave(&mut self) {
        self.nesting -= 1;
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        self.count += size_by_hash(value) * 8;
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
    }

    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        items.for_each(|item| write(item, self));
    }
}
