//! The codes of all states, end to end in the order found. It is also the search's queue.
//!
//! A record is a length in bytes, then the code up to its last byte that is not zero. In a large
//! search, a long code is [packed](super::packing) instead, after a byte that gives its format.

use super::packing::{MAX_FORMATS, Packer, word_at};
use super::{OutOfMemory, machine};

/// A length byte that says: the length is in the next four bytes.
const LONG: u8 = u8::MAX;
/// The first bytes from this one up to [`LONG`] stand for formats.
const PACKED: u8 = LONG - MAX_FORMATS as u8;
/// With fewer records than this, memory is not worth any time.
const LARGE: u64 = 1 << 16;
/// A shorter code would gain less than the packer's tables take.
const MIN_PACKED_BYTES: usize = 10;
/// Room past the end, so that whole words can be read and written anywhere.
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
    packer: Packer,
    /// The bytes that packing has saved.
    saved: usize,
    /// How many of the codes have several words.
    long_codes: u64,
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
        (self.end + self.marks.len() * size_of::<usize>() + self.packer.memory()) as u64
    }

    pub fn is_large(&self) -> bool {
        self.len >= LARGE
    }

    pub fn has_many_long_codes(&self) -> bool {
        self.long_codes * 2 > self.len
    }

    /// Past every offset that a record can have once `records` more, of `words` in all, are added.
    #[inline(always)]
    pub fn end_after(&self, records: usize, words: usize) -> usize {
        self.end + records * 5 + words * 8 + SLACK
    }

    /// Makes room for `records` more, with `words` words in all.
    pub fn reserve(&mut self, records: usize, words: usize) -> Result<(), OutOfMemory> {
        let needed = self.end_after(records, words);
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
        let (bytes, len) = (&mut *self.bytes, byte_len(code));
        let mut start = offset + 1;
        if len < PACKED as usize {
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
        self.end_record(start + len)
    }

    /// As [`push`](Self::push), packing the code where that saves memory.
    #[inline(always)]
    pub fn push_packed(&mut self, code: &[u64]) -> usize {
        self.long_codes += (code.len() > 1) as u64;
        let (offset, len) = (self.end, byte_len(code));
        if len < MIN_PACKED_BYTES || !self.is_large() {
            return self.push(code);
        }
        // Where values do not recur, this is all that the packer can waste.
        let allowance = self.saved + self.end / 8 + (1 << 19);
        let Some(format) = self.packer.pack(code, len, allowance, &mut self.bytes[offset + 1..])
        else {
            return self.push(code);
        };
        self.bytes[offset] = PACKED + format as u8;
        self.saved += len - self.packer.bytes(format);
        self.end_record(offset + 1 + self.packer.bytes(format))
    }

    /// Returns its offset.
    #[inline(always)]
    fn end_record(&mut self, end: usize) -> usize {
        if self.len.is_multiple_of(MARK_EVERY) {
            self.marks.push(self.end);
        }
        self.len += 1;
        std::mem::replace(&mut self.end, end)
    }

    #[inline(always)]
    fn format(&self, offset: usize) -> Option<usize> {
        match self.bytes.as_slice()[offset] {
            LONG | ..PACKED => None,
            first => Some((first - PACKED) as usize),
        }
    }

    /// Where the code of the record at `offset` starts, and its length.
    #[inline(always)]
    fn span(&self, offset: usize) -> (usize, usize) {
        match self.bytes.as_slice()[offset] {
            LONG => (offset + 5, self.word(offset + 1, 4) as usize),
            first @ PACKED.. => (offset + 1, self.packer.bytes((first - PACKED) as usize)),
            len => (offset + 1, len as usize),
        }
    }

    /// Up to eight of the `len` bytes at `start`. `len` is not zero.
    #[inline(always)]
    fn word(&self, start: usize, len: usize) -> u64 {
        let word = word_at(self.bytes.as_slice(), start);
        if len < 8 { word & ((1 << (len * 8)) - 1) } else { word }
    }

    /// Reads the record at `offset` into `code`, and returns the offset of the next.
    #[inline(always)]
    pub fn read(&self, offset: usize, code: &mut Vec<u64>) -> usize {
        let (start, len) = self.span(offset);
        code.clear();
        if let Some(format) = self.format(offset) {
            self.packer.read(format, &self.bytes[start..], code);
            return start + len;
        }
        let mut done = 0;
        while done < len {
            code.push(self.word(start + done, len - done));
            done += 8;
        }
        start + len
    }

    #[inline(always)]
    pub fn holds(&self, offset: usize, code: &[u64]) -> bool {
        if let Some(format) = self.format(offset) {
            return self.packer.holds(format, &self.bytes[offset + 1..], code, byte_len(code));
        }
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

    /// The offset of a record, given its low bits. The records from one mark to the next are far
    /// too few to wrap those around.
    #[inline(always)]
    pub fn offset_with(&self, state: u32, low: u32) -> usize {
        if self.end <= u32::MAX as usize {
            return low as usize;
        }
        let mark = self.marks[(u64::from(state) / MARK_EVERY) as usize];
        mark + low.wrapping_sub(mark as u32) as usize
    }

    pub fn offset_of(&self, state: u64) -> usize {
        let mark = self.marks[(state / MARK_EVERY) as usize];
        (0..state % MARK_EVERY).fold(mark, |offset, _| self.skip(offset))
    }
}
