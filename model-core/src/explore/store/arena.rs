//! The codes of all states, end to end in the order found. It is also the search's queue.
//!
//! A record is a length in bytes, then the code up to its last byte that is not zero.

use super::{OutOfMemory, machine};

/// A length byte that says: the length is in the next four bytes.
const LONG: u8 = u8::MAX;
/// Zeros past the end, so that whole words can be read and written anywhere.
const SLACK: usize = 16;
/// More than an allocator adds to a block.
const HEADER: usize = 64;
/// One record in this many has its offset noted.
const MARK_EVERY: u64 = 64;

#[derive(Default)]
pub(crate) struct Arena {
    bytes: Vec<u8>,
    end: usize,
    len: u64,
    marks: Vec<usize>,
}

/// The length of a code that has no zero word at its end.
#[inline(always)]
fn byte_len(code: &[u64]) -> usize {
    match code {
        [] => 0,
        [.., last] => code.len() * 8 - (last.leading_zeros() / 8) as usize,
    }
}

impl Arena {
    #[inline(always)]
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn memory(&self) -> u64 {
        (self.end + self.marks.len() * size_of::<usize>()) as u64
    }

    /// Makes room for `records` more, with `words` words in all.
    pub fn reserve(&mut self, records: usize, words: usize) -> Result<(), OutOfMemory> {
        let needed = self.end + records * 5 + words * 8 + SLACK;
        if needed > self.bytes.len() {
            let len = needed + (self.end / 8).min(1 << 16);
            if len > self.bytes.capacity() {
                // With the allocator's header it fills whole pages, and the advice reaches them all.
                let capacity = (len + HEADER).next_power_of_two() - HEADER;
                self.bytes
                    .try_reserve_exact(capacity - self.bytes.len())
                    .map_err(|_| OutOfMemory)?;
                machine::prefer_huge_pages(&mut self.bytes);
            }
            self.bytes.resize(len, 0);
        }
        Ok(())
    }

    /// Appends a code, for which there must be room, and returns its offset.
    #[inline(always)]
    pub fn push(&mut self, code: &[u64]) -> usize {
        let offset = self.end;
        if self.len.is_multiple_of(MARK_EVERY) {
            self.marks.push(offset);
        }
        let (bytes, len) = (&mut *self.bytes, byte_len(code));
        let mut start = offset + 1;
        if len < LONG as usize {
            bytes[offset] = len as u8;
        } else {
            bytes[offset] = LONG;
            bytes[start..start + 4].copy_from_slice(&(len as u32).to_le_bytes());
            start += 4;
        }
        let mut i = 0;
        while i < code.len() {
            bytes[start + i * 8..start + i * 8 + 8].copy_from_slice(&code[i].to_le_bytes());
            i += 1;
        }
        self.end = start + len;
        self.len += 1;
        offset
    }

    /// Where the code of the record at `offset` starts, and its length.
    #[inline(always)]
    fn span(&self, offset: usize) -> (usize, usize) {
        match self.bytes[offset] {
            LONG => (offset + 5, self.word(offset + 1, 4) as usize),
            len => (offset + 1, len as usize),
        }
    }

    /// Up to eight of the `len` bytes at `start`. `len` is not zero.
    #[inline(always)]
    fn word(&self, start: usize, len: usize) -> u64 {
        let [a, b, c, d, e, f, g, h, ..] = self.bytes[start..] else {
            unreachable!("there is slack")
        };
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        if len < 8 { word & ((1 << (len * 8)) - 1) } else { word }
    }

    /// Reads the record at `offset` into `code`, and returns the offset of the next.
    #[inline(always)]
    pub fn read(&self, offset: usize, code: &mut Vec<u64>) -> usize {
        let (start, len) = self.span(offset);
        code.clear();
        let mut done = 0;
        while done < len {
            code.push(self.word(start + done, len - done));
            done += 8;
        }
        start + len
    }

    #[inline(always)]
    pub fn holds(&self, offset: usize, code: &[u64]) -> bool {
        let (start, len) = self.span(offset);
        if len != byte_len(code) {
            return false;
        }
        let mut i = 0;
        while i < code.len() && self.word(start + i * 8, len - i * 8) == code[i] {
            i += 1;
        }
        i == code.len()
    }

    #[inline(always)]
    pub fn prefetch(&self, offset: usize) {
        super::prefetch(&self.bytes[offset]);
    }

    /// The offset of the record after the one at `offset`.
    pub fn skip(&self, offset: usize) -> usize {
        let (start, len) = self.span(offset);
        start + len
    }

    pub fn offset_of(&self, state: u64) -> usize {
        let mark = self.marks[(state / MARK_EVERY) as usize];
        (0..state % MARK_EVERY).fold(mark, |offset, _| self.skip(offset))
    }
}
