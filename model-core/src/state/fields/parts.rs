//! Numbers the parts of states that own memory, as SPIN's collapse compression does.
//!
//! A million states are made of a few thousand distinct nodes, queues or rows. So a stored code has
//! a part's number in place of its code, and loading a state swaps in a value that is already built.
//!
//! A part whose code is long, or that is first seen when the numbers have run out, gets none. It
//! is stored as two zeros and its plain code. Either way, one value always has one code.

use crate::state::Codec;
use crate::state::containers::{counted, encode_entry};
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::memory::Held;
use crate::state::numbering::Numbering;
use crate::state::tables::{Interner, Tables};
use crate::state::writer::{WORD_BITS, Word, Writer, trimmed};

pub(super) type Number = u16;

/// In place of the number of a part that has none.
pub(super) const UNNUMBERED: Number = Number::MAX;
/// The first numbers are a one and this many bits. The others are a zero, a one, and more bits.
const LOW_BITS: u64 = 11;
const HIGH_BITS: u64 = 15;
/// The zeros before the plain code of a part that has no number.
pub(super) const HEADER_BITS: u64 = 2;
/// The longest code that gets a number.
const MAX_WORDS: usize = 16;
/// A longer sequence has plain items, so that no state hides much of its size behind numbers.
const MAX_ITEMS: usize = 64;
/// Marks a key that is no code, but the position of one among the long ones.
const LONG: u64 = 1 << WORD_BITS;

/// Whether the items of a sequence are parts.
#[inline(always)]
pub(in crate::state) const fn are_parts<T: Codec>(len: usize) -> bool {
    T::IS_WORTH_NUMBERING && len <= MAX_ITEMS
}

/// A value, or the entry of a map that has its key and its value apart.
pub(in crate::state) trait Part: Copy {
    fn write<W: Writer>(self, out: &mut W);
}

impl<T: Codec> Part for &T {
    #[inline(always)]
    fn write<W: Writer>(self, out: &mut W) {
        self.encode(out);
    }
}

impl<K: Codec, V: Codec> Part for (&K, &V) {
    #[inline(always)]
    fn write<W: Writer>(self, out: &mut W) {
        encode_entry(self, out);
    }
}

/// The parts that one slot has had.
#[derive(Default)]
pub(in crate::state) struct Parts {
    keys: Numbering<u64>,
    long_codes: Interner<[u64]>,
    /// If so, the next is not first tried in a register.
    was_last_long: bool,
    held: Held,
}

impl Parts {
    #[inline(always)]
    fn has_room(&self) -> bool {
        self.keys.len() < 1 << HIGH_BITS
    }

    #[inline(always)]
    fn number(&mut self, key: u64) -> Option<usize> {
        match self.keys.find(key) {
            None if self.has_room() => Some(self.add(key)),
            found => found,
        }
    }

    #[cold]
    fn add(&mut self, key: u64) -> usize {
        let number = self.keys.add(key);
        self.held.set(self.keys.memory() as u64);
        number
    }

    /// `code` has no zero word at its end.
    fn number_of_code(&mut self, code: &[u64]) -> Option<usize> {
        let key = match *code {
            [] => 0,
            [word] if word < LONG => word,
            _ if self.has_room() => LONG | self.long_codes.intern(code) as u64,
            _ => LONG | self.long_codes.find(code)? as u64,
        };
        self.number(key)
    }

    #[inline]
    fn code(&self, number: Number) -> &[u64] {
        match self.keys.word(number as usize) {
            word if *word < LONG => std::slice::from_ref(word),
            key => self.long_codes.get((key ^ LONG) as usize),
        }
    }
}

/// The code of the part's number, if it has one. It writes nothing, but may find an excess.
#[inline(always)]
pub(super) fn code_of(part: impl Part, encoder: &mut Encoder, slot: usize) -> Option<Word> {
    let (parts, mut word) = (&mut encoder.tables.slot(slot).parts, Word::EMPTY);
    if !parts.was_last_long {
        part.write(&mut word);
        if word.fits() {
            return code_of_number(parts.number(word.bits));
        }
    }
    code_of_number(number_of_long(&|out| part.write(out), encoder, slot))
}

#[inline(never)]
fn number_of_long(
    write: &dyn Fn(&mut Encoder),
    encoder: &mut Encoder,
    slot: usize,
) -> Option<usize> {
    let (words, len) = encoder.encode_separately(write);
    let may_number = encoder.is_within_limits() && len <= MAX_WORDS * 64;
    let parts = &mut encoder.tables.slot(slot).parts;
    parts.was_last_long = len as u64 > WORD_BITS;
    let number = if may_number { parts.number_of_code(trimmed(&words)) } else { None };
    encoder.recycle(words);
    number
}

#[inline(always)]
fn code_of_number(number: Option<usize>) -> Option<Word> {
    match number {
        Some(n) if n < 1 << LOW_BITS => Some(Word { bits: (n as u64) << 1 | 1, len: LOW_BITS + 1 }),
        Some(n) => Some(Word { bits: (n as u64) << 2 | 2, len: HIGH_BITS + 2 }),
        None => None,
    }
}

#[inline(always)]
pub(in crate::state) fn encode(part: impl Part, out: &mut Encoder, slot: usize) {
    match code_of(part, out, slot) {
        Some(word) => out.bits(word.bits, word.len),
        None => encode_unnumbered(part, out),
    }
}

#[inline(never)]
pub(super) fn encode_unnumbered(part: impl Part, out: &mut Encoder) {
    out.bits(0, HEADER_BITS);
    part.write(out);
}

/// What [`encode_unnumbered`] writes, if it fits a word.
#[inline(always)]
pub(super) fn unnumbered_word(part: impl Part) -> Option<Word> {
    let mut word = Word { bits: 0, len: HEADER_BITS };
    part.write(&mut word);
    if word.fits() { Some(word) } else { None }
}

/// Reads a part's number. If that is [`UNNUMBERED`], its plain code comes next.
#[inline(always)]
pub(super) fn read_number(input: &mut Decoder<'_>) -> Number {
    if input.bits(1) == 1 {
        input.bits(LOW_BITS) as Number
    } else if input.bits(1) == 1 {
        input.bits(HIGH_BITS) as Number
    } else {
        UNNUMBERED
    }
}

#[inline(always)]
pub(super) fn decoder_for(number: Number, tables: &Tables, slot: usize) -> Decoder<'_> {
    Decoder::new(tables.slots[slot].parts.code(number), tables)
}

/// What follows a [`read_number`].
pub(super) fn decode_numbered<T: Codec>(number: Number, input: &mut Decoder<'_>, slot: usize) -> T {
    match number {
        UNNUMBERED => T::decode(input),
        _ => T::decode(&mut decoder_for(number, input.tables, slot)),
    }
}

pub(in crate::state) fn decode<T: Codec>(input: &mut Decoder<'_>, slot: usize) -> T {
    decode_numbered(read_number(input), input, slot)
}

/// The stored code of a sequence.
#[inline]
pub(in crate::state) fn encode_sequence<T: Codec, I>(items: I, out: &mut Encoder, slot: usize)
where
    I: ExactSizeIterator<Item: Part>,
{
    let len = items.len();
    counted(len, out, |out| encode_items::<T>(items, len, out, slot));
}

/// Some of the items of a sequence of `len` items of the type `T`.
#[inline(always)]
pub(in crate::state) fn encode_items<T: Codec>(
    items: impl Iterator<Item: Part>,
    len: usize,
    out: &mut Encoder,
    slot: usize,
) {
    for item in items {
        if are_parts::<T>(len) { encode(item, out, slot) } else { item.write(out) }
    }
}

/// Each item of a stored sequence.
pub(in crate::state) fn decode_sequence<T: Codec>(
    input: &mut Decoder<'_>,
    slot: usize,
) -> impl Iterator<Item = T> {
    let len = input.number() as usize;
    (0..len).map(move |_| if are_parts::<T>(len) { decode(input, slot) } else { T::decode(input) })
}
