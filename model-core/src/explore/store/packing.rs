//! Shortens long codes, by numbering the values that each half word of them has had.
//!
//! States share most of their parts, so a *column* of 32 bits has few values. A packed code is the
//! columns' numbers, each in as few bits as its column needed at the time.

use crate::state::numbering::Numbering;
use crate::state::writer::trimmed;

/// The longest code that is packed.
const MAX_WORDS: usize = 12;
const MAX_COLUMN_VALUES: usize = 1 << 24;
/// How many formats a record's first byte can tell apart.
pub(super) const MAX_FORMATS: usize = 127;

#[derive(Default)]
struct Column {
    values: Numbering<u32>,
    /// The last value and its number. Neighbours have one parent, and most columns in common.
    last: Option<(u32, u32)>,
}

/// The bits of each column, and the bytes of them all.
struct Format {
    widths: Box<[u8]>,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Packer {
    columns: Vec<Column>,
    /// Each is wider than the one before.
    formats: Vec<Format>,
    memory: usize,
}

#[inline(always)]
fn half_word(code: &[u64], column: usize) -> u32 {
    if column / 2 < code.len() { (code[column / 2] >> (column % 2 * 32)) as u32 } else { 0 }
}

/// The eight bytes at `start`.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], start: usize) -> u64 {
    let [a, b, c, d, e, f, g, h, ..] = bytes[start..] else { unreachable!("there is slack") };
    u64::from_le_bytes([a, b, c, d, e, f, g, h])
}

impl Packer {
    pub fn memory(&self) -> usize {
        self.memory
    }

    #[inline(always)]
    pub fn bytes(&self, format: usize) -> usize {
        self.formats.as_slice()[format].bytes
    }

    /// Writes a code of `len` bytes in fewer, and gives the format. `out` must have eight to spare.
    /// The columns get no new value once they take `allowance` bytes.
    pub fn pack(
        &mut self,
        code: &[u64],
        len: usize,
        allowance: usize,
        out: &mut [u8],
    ) -> Option<usize> {
        if code.len() > MAX_WORDS {
            return None;
        } else if self.columns.len() * 4 < len {
            self.columns.resize_with(len.div_ceil(4), Column::default);
            self.widen();
        }
        for (position, column) in self.columns.iter_mut().enumerate() {
            let value = half_word(code, position);
            if column.last.is_some_and(|(last, _)| last == value) {
                continue;
            }
            let number = match column.values.find(value) {
                Some(number) => number,
                None if self.memory >= allowance || column.values.len() == MAX_COLUMN_VALUES => {
                    return None;
                }
                None => {
                    self.memory -= column.values.memory();
                    let number = column.values.add(value);
                    self.memory += column.values.memory();
                    number
                }
            };
            column.last = Some((value, number as u32));
        }
        self.write(len, out)
            .or_else(|| self.is_cramped().then(|| self.widen()).and_then(|()| self.write(len, out)))
    }

    /// Writes the columns' last numbers in the newest format, if they fit and take under `len` bytes.
    #[inline(always)]
    fn write(&self, len: usize, out: &mut [u8]) -> Option<usize> {
        let format = self
            .formats
            .last()
            .filter(|it| it.bytes < len && it.widths.len() == self.columns.len())?;
        let (mut start, mut word, mut used) = (0, 0u64, 0);
        for (column, &width) in self.columns.iter().zip(&format.widths) {
            let (_, number) = column.last.filter(|(_, number)| number >> width == 0)?;
            word |= u64::from(number) << used;
            out[start..start + 8].copy_from_slice(&word.to_le_bytes());
            used += usize::from(width);
            (start, word, used) = (start + used / 8, word >> (used / 8 * 8), used % 8);
        }
        Some(self.formats.len() - 1)
    }

    fn is_cramped(&self) -> bool {
        let widths = self.formats.last().into_iter().flat_map(|format| &format.widths);
        self.columns.iter().zip(widths).any(|(column, &width)| column.values.len() > 1 << width)
    }

    /// Starts a format with room for every column to grow, unless formats have run out.
    #[cold]
    fn widen(&mut self) {
        if self.formats.len() < MAX_FORMATS {
            let width = |column: &Column| {
                (column.values.len() * 5 / 4 + 32).next_power_of_two().ilog2() as u8
            };
            let widths: Box<[u8]> = self.columns.iter().map(width).collect();
            let bytes = widths.iter().map(|&width| usize::from(width)).sum::<usize>().div_ceil(8);
            self.formats.push(Format { widths, bytes });
        }
    }

    /// Gives each column's position and value in a packed code, which has eight bytes after it.
    #[inline(always)]
    fn unpack(&self, format: usize, packed: &[u8], mut visit: impl FnMut(usize, u32)) -> usize {
        let (widths, columns) = (&*self.formats.as_slice()[format].widths, self.columns.as_slice());
        let (mut position, mut bit) = (0, 0);
        while position < widths.len() {
            let number = word_at(packed, bit / 8) >> (bit % 8) & ((1 << widths[position]) - 1);
            visit(position, *columns[position].values.word(number as usize));
            bit += widths[position] as usize;
            position += 1;
        }
        position
    }

    /// Fills an empty `code`.
    #[inline]
    pub fn read(&self, format: usize, packed: &[u8], code: &mut Vec<u64>) {
        self.unpack(format, packed, |position, value| match code.last_mut() {
            Some(word) if position % 2 == 1 => *word |= u64::from(value) << 32,
            _ => code.push(value.into()),
        });
        code.truncate(trimmed(code).len());
    }

    /// For a `code` of `len` bytes.
    #[inline(always)]
    pub fn holds(&self, format: usize, packed: &[u8], code: &[u64], len: usize) -> bool {
        // Without a branch on each, the values are fetched at once.
        let mut difference = 0;
        let columns = self.unpack(format, packed, |position, value| {
            difference |= value ^ half_word(code, position)
        });
        difference == 0 && len <= columns * 4
    }
}
