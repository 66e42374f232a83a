//! Reads codes.

use super::opaque::OpaqueValue;
use super::tables::Tables;
use super::writer::{ESCAPE_ZEROS, low_bits, window};

pub struct Decoder<'a> {
    pub(super) words: &'a [u64],
    /// The next `buffered` bits, which end at the position `buffer_end`.
    buffer: u64,
    buffered: u64,
    buffer_end: usize,
    pub(super) tables: &'a Tables,
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub(crate) fn new(words: &'a [u64], tables: &'a Tables) -> Self {
        Self { words, buffer: window(words, 0), buffered: 64, buffer_end: 64, tables }
    }

    #[inline(always)]
    pub(super) fn position(&self) -> usize {
        self.buffer_end - self.buffered as usize
    }

    #[inline(always)]
    pub(super) fn seek(&mut self, position: usize) {
        self.buffer = window(self.words, position);
        (self.buffered, self.buffer_end) = (64, position + 64);
    }

    #[inline]
    fn refill(&mut self) {
        self.seek(self.position());
    }

    /// `len` is at most 63.
    #[inline(always)]
    pub fn bits(&mut self, len: u64) -> u64 {
        if self.buffered < len {
            self.refill();
        }
        let bits = self.buffer & low_bits(len);
        self.buffer >>= len & 63;
        self.buffered -= len;
        bits
    }

    /// Reads past the low `len` of `bits`, at most 63, if they come next.
    #[inline(always)]
    pub(super) fn skip_if_next(&mut self, bits: u64, len: u64) -> bool {
        if self.buffered < len {
            self.refill();
        }
        let is_next = (self.buffer ^ bits) & low_bits(len) == 0;
        if is_next {
            self.buffer >>= len & 63;
            self.buffered -= len;
        }
        is_next
    }

    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        if self.buffered <= ESCAPE_ZEROS {
            self.refill();
        }
        let width = self.buffer.trailing_zeros() as u64 + 1;
        if width <= ESCAPE_ZEROS {
            (self.bits(2 * width) >> width | 1 << width) - 2
        } else {
            self.bits(ESCAPE_ZEROS + 32) >> ESCAPE_ZEROS | self.bits(32) << 32
        }
    }

    /// The opaque value that comes next.
    pub(crate) fn opaque<T: OpaqueValue>(&mut self) -> &'a T {
        self.tables.get(self.number())
    }

    /// A decoder for the constant that comes next.
    pub fn constant(&mut self) -> Self {
        Self::new(self.tables.constants.get(self.number() as usize), self.tables)
    }
}
