//! Counts what the checks on this thread store, wherever they store it.

use super::signal;
use std::cell::Cell;
use std::hash::{Hash, Hasher};

/// Limits are looked at each time the total grows past a multiple of this.
const STRIDE: u64 = 64 << 10;
/// What an allocator adds to a block, about.
pub(super) const BLOCK: u64 = 16;

thread_local! {
    static TOTAL: Cell<u64> = const { Cell::new(0) };
}

pub(crate) fn total() -> u64 {
    TOTAL.get()
}

/// Bytes that count toward the [`total`] until this is dropped.
#[derive(Default)]
pub(crate) struct Held(u64);

impl Held {
    pub fn add(&mut self, bytes: u64) {
        self.set(self.0 + bytes);
    }

    /// Returns the new total.
    #[inline]
    pub fn set(&mut self, bytes: u64) -> u64 {
        let before = TOTAL.get();
        let after = before.saturating_sub(self.0) + bytes;
        TOTAL.set(after);
        self.0 = bytes;
        if after / STRIDE > before / STRIDE {
            signal::raise();
        }
        after
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// Gives back the memory of a table that is about to grow, so that the two sizes never add up.
///
/// Dropping it would not do. Once a large block is freed, glibc takes the next ones of that size
/// from a heap that it seldom shrinks.
pub(crate) fn release<T>(table: &mut Vec<T>) {
    table.clear();
    table.shrink_to(1);
}

/// About how many bytes a value takes, going by how much it hashes.
pub(crate) fn size_by_hash<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut size = Size(0);
    value.hash(&mut size);
    size.0.max(size_of_val(value) as u64)
}

struct Size(u64);

impl Hasher for Size {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
    }

    /// Most are lengths, which stand for a pointer, a capacity and a block.
    fn write_usize(&mut self, _: usize) {
        self.0 += size_of::<Vec<u8>>() as u64 + BLOCK;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
