//! Where codes are written, and the fastest such place: one word in a register.

use super::Codec;
use super::fields::Layout;
use super::opaque::OpaqueValue;
use std::any::TypeId;

/// The most bits that one call reads or writes.
pub(crate) const WORD_BITS: u64 = 63;

/// Numbers from here on are written as [`ESCAPE_ZEROS`] zeros and 64 plain bits.
const FIRST_ESCAPED: u64 = (1 << 28) - 2;
pub(super) const ESCAPE_ZEROS: u64 = 27;

/// Exp-Golomb of order 1: 0 and 1 take two bits, 2 to 5 four, 6 to 13 six, and so on.
#[inline]
const fn number_code(n: u64) -> (u64, u64) {
    let width = (n + 2).ilog2();
    ((((n + 2) ^ (1 << width)) << 1 | 1) << (width - 1), 2 * width as u64)
}

static SMALL_NUMBERS: [(u16, u16); 256] = {
    let mut codes = [(0, 0); 256];
    let mut n = 0;
    while n < codes.len() {
        let (bits, len) = number_code(n as u64);
        codes[n] = (bits as u16, len as u16);
        n += 1;
    }
    codes
};

pub trait Writer: Sized {
    /// Whether only the bits matter, so that parts may be packed before they are written.
    const TAKES_PACKED: bool = true;

    /// Whether this is itself one word, so that packing parts first would gain nothing.
    const IS_WORD: bool = false;

    /// Whether it tells integers from lengths and other numbers, by [`integer`](Self::integer).
    const TAKES_INTEGERS: bool = false;

    /// Whether a part that fits a word cannot nest too deep from here.
    #[inline(always)]
    fn has_depth_for_word(&self) -> bool {
        false
    }

    /// `len` is at most 63, and `bits` has nothing above it.
    fn bits(&mut self, bits: u64, len: u64);

    /// Goes into a pointer or a collection of `items`. If false, skip it, and do not `leave`.
    fn enter(&mut self, items: usize) -> bool;

    #[inline(always)]
    fn leave(&mut self) {}

    #[inline(always)]
    fn is_within_limits(&self) -> bool {
        true
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T);

    fn constant(&mut self, write: impl FnOnce(&mut Self));

    /// The value of an `Rc` or an `Arc` at this address comes next.
    #[inline(always)]
    fn counted_pointer(&mut self, _address: usize) {}

    /// Writes items that come in no fixed order.
    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self));

    /// The items up to `close_set` are sorted, and renaming ids may sort them otherwise.
    #[inline(always)]
    fn open_set(&mut self) {}

    #[inline(always)]
    fn end_member(&mut self) {}

    #[inline(always)]
    fn close_set(&mut self) {}

    #[inline(always)]
    fn id(&mut self, _kind: TypeId, number: u64) {
        self.number(number);
    }

    /// An id that is an enum's variant, whose position fits `len` bits.
    #[inline(always)]
    fn variant_id(&mut self, _kind: TypeId, position: u64, len: u64) {
        self.bits(position, len);
    }

    #[inline(always)]
    fn number(&mut self, n: u64) {
        if n < 256 {
            let (bits, len) = SMALL_NUMBERS[n as usize];
            self.bits(bits as u64, len as u64);
        } else {
            let [first, second] = large_number(n);
            self.bits(first.0, first.1);
            self.bits(second.0, second.1);
        }
    }

    /// `code` is the number that stands for an integer.
    fn integer(&mut self, code: u64, _is_signed: bool) {
        self.number(code);
    }

    /// Repeats the bits `from..to` of another code.
    #[inline]
    fn copy(&mut self, code: &Layout, from: usize, to: usize) {
        copy_bits(self, &code.words, from, to);
    }
}

#[inline]
fn large_number(n: u64) -> [(u64, u64); 2] {
    if n < FIRST_ESCAPED {
        [number_code(n), (0, 0)]
    } else {
        [((n & 0xffff_ffff) << ESCAPE_ZEROS, ESCAPE_ZEROS + 32), (n >> 32, 32)]
    }
}

#[inline]
fn copy_bits(out: &mut impl Writer, words: &[u64], mut from: usize, to: usize) {
    while from < to {
        let len = if to - from < WORD_BITS as usize { (to - from) as u64 } else { WORD_BITS };
        out.bits(window(words, from) & low_bits(len), len);
        from += len as usize;
    }
}

/// A code without the zero words at its end.
#[inline(always)]
pub(crate) fn trimmed(mut code: &[u64]) -> &[u64] {
    while let [rest @ .., 0] = code {
        code = rest;
    }
    code
}

/// The 64 bits that start at `position`, with zeros past the end.
#[inline(always)]
pub(super) fn window(words: &[u64], position: usize) -> u64 {
    let (index, shift) = (position / 64, position % 64);
    let low = if index < words.len() { words[index] } else { 0 };
    let high = if index + 1 < words.len() { words[index + 1] } else { 0 };
    low >> shift | high << 1 << (63 - shift)
}

#[inline(always)]
pub(super) const fn low_bits(len: u64) -> u64 {
    (1 << (len & 63)) - 1
}

/// Writes without a branch, and says afterwards whether the code fitted.
#[derive(Clone, Copy)]
pub struct Word {
    pub(crate) bits: u64,
    pub(crate) len: u64,
}

impl Word {
    pub(crate) const EMPTY: Self = Self { bits: 0, len: 0 };

    #[inline(always)]
    pub(crate) fn fits(self) -> bool {
        self.len <= WORD_BITS
    }

    #[inline(always)]
    fn overflow(&mut self) {
        self.len += 64;
    }
}

impl Writer for Word {
    const IS_WORD: bool = true;

    #[inline(always)]
    fn bits(&mut self, bits: u64, len: u64) {
        self.bits |= bits << (self.len & 63);
        self.len += len;
    }

    /// Every level of a recursive type takes a bit, so this also bounds the recursion.
    #[inline(always)]
    fn enter(&mut self, items: usize) -> bool {
        if items > WORD_BITS as usize {
            self.overflow();
        }
        self.fits()
    }

    #[inline]
    fn opaque<T: OpaqueValue>(&mut self, _: &T) {
        self.overflow();
    }

    #[inline]
    fn constant(&mut self, _: impl FnOnce(&mut Self)) {
        self.overflow();
    }

    #[inline]
    fn shuffled<T>(&mut self, _: impl Iterator<Item = T>, _: impl Fn(T, &mut Self)) {
        self.overflow();
    }

    /// Only for a `code` that fits a word itself.
    #[inline(always)]
    fn copy(&mut self, code: &Layout, from: usize, to: usize) {
        let len = (to - from) as u64;
        self.bits(code.first_word >> (from & 63) & low_bits(len), len);
    }
}

/// Whether values of `T` are likely to fit a word, and cannot be recursive.
pub(crate) const fn is_small<T>() -> bool {
    !std::mem::needs_drop::<T>() && size_of::<T>() <= 128
}

/// Encodes a slice's items, gathering them in a register where they fit.
#[inline(always)]
pub(super) fn encode_items<T: Codec, W: Writer>(items: &[T], out: &mut W) {
    let mut i = 0;
    if const { W::TAKES_PACKED && !W::IS_WORD }
        && (const { is_small::<T>() } || out.has_depth_for_word())
    {
        let mut gathered = Word::EMPTY;
        while i < items.len() {
            let mut item = Word::EMPTY;
            items[i].encode(&mut item);
            if gathered.len + item.len > WORD_BITS {
                out.bits(gathered.bits, gathered.len);
                gathered = Word::EMPTY;
            }
            if item.len <= WORD_BITS {
                gathered.bits(item.bits, item.len);
            } else {
                encode_large(&items[i], out);
            }
            i += 1;
        }
        out.bits(gathered.bits, gathered.len);
    } else {
        while i < items.len() {
            items[i].encode(out);
            i += 1;
        }
    }
}

#[inline(never)]
fn encode_large<T: Codec, W: Writer>(item: &T, out: &mut W) {
    item.encode(out);
}
