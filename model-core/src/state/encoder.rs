//! Writes codes of any length.

use super::Codec;
use super::canonical::Workspace;
use super::opaque::OpaqueValue;
use super::tables::Tables;
use super::writer::{Writer, low_bits, trimmed, window};

/// The longest code of one state.
pub(crate) const MAX_STATE_BYTES: usize = 1 << 20;
/// How deep pointers and collections may nest. Decoding and showing a state recurse this far.
pub(crate) const MAX_NESTING: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Size,
    Nesting,
}

impl Excess {
    /// What forbids going into a collection of `items` from this depth.
    #[inline(always)]
    pub(super) fn of(nesting: usize, items: usize) -> Option<Self> {
        if nesting == MAX_NESTING {
            Some(Self::Nesting)
        } else if items > MAX_STATE_BYTES * 8 {
            Some(Self::Size)
        } else {
            None
        }
    }
}

/// Codes that hold opaque values or constants compare only with codes from the same encoder.
#[derive(Default)]
pub struct Encoder {
    words: Vec<u64>,
    /// A buffer for `encode_separately`.
    spare: Vec<u64>,
    last_word: u64,
    last_len: u64,
    nesting: usize,
    excess: Option<Excess>,
    pub(crate) tables: Tables,
    /// What `canonicalize` uses again for each value.
    pub(super) workspace: Option<Box<Workspace>>,
}

impl Encoder {
    #[inline]
    pub(crate) fn start(&mut self) {
        self.words.clear();
        (self.last_word, self.last_len, self.nesting, self.excess) = (0, 0, 0, None);
    }

    /// The code written since [`start`](Self::start), without zero words at its end.
    #[inline]
    pub(crate) fn finish(&mut self) -> Result<&[u64], Excess> {
        if let Some(excess) = self.excess {
            return Err(excess);
        }
        self.words.push(self.last_word);
        // Asked again, this adds only a zero word, and so gives the same code.
        self.last_word = 0;
        Ok(trimmed(&self.words))
    }

    pub(crate) fn code_of<T: Codec>(&mut self, value: &T) -> Result<&[u64], Excess> {
        self.start();
        value.encode(self);
        self.finish()
    }

    /// The code under which a search stores a state. See [`fields`](super::fields).
    pub(crate) fn stored_code_of<T: Codec>(&mut self, state: &T) -> Result<&[u64], Excess> {
        self.start();
        state.store_fields(self, 0);
        self.finish()
    }

    /// Repeats the bits `from..to` of some words.
    #[inline]
    pub(super) fn append(&mut self, words: &[u64], mut from: usize, to: usize) {
        let used = self.last_len & 63;
        while to - from >= 64 {
            let word = window(words, from);
            self.push(self.last_word | word << used);
            (self.last_word, from) = (word >> 1 >> (63 - used), from + 64);
        }
        self.bits(window(words, from) & low_bits((to - from) as u64), (to - from) as u64);
    }

    #[inline]
    fn push(&mut self, word: u64) {
        if self.words.len() < MAX_STATE_BYTES / 8 {
            self.words.push(word);
        } else {
            self.excess.get_or_insert(Excess::Size);
        }
    }

    /// The words and the length in bits of what `write` writes, kept out of the current code.
    pub(super) fn encode_separately(&mut self, write: impl FnOnce(&mut Self)) -> (Vec<u64>, usize) {
        let spare = std::mem::take(&mut self.spare);
        let outer = (std::mem::replace(&mut self.words, spare), self.last_word, self.last_len);
        (self.last_word, self.last_len) = (0, 0);
        write(self);
        let len = self.words.len() * 64 + self.last_len as usize;
        self.words.push(self.last_word);
        (self.last_word, self.last_len) = (outer.1, outer.2);
        (std::mem::replace(&mut self.words, outer.0), len)
    }

    /// Takes back what `encode_separately` gave.
    #[inline]
    pub(super) fn recycle(&mut self, mut words: Vec<u64>) {
        words.clear();
        self.spare = words;
    }
}

impl Writer for Encoder {
    #[inline(always)]
    fn has_depth_for_word(&self) -> bool {
        self.nesting + 64 < MAX_NESTING
    }

    #[inline(always)]
    fn bits(&mut self, bits: u64, len: u64) {
        let used = self.last_len;
        self.last_word |= bits << (used & 63);
        self.last_len = used + len;
        if self.last_len >= 64 {
            self.push(self.last_word);
            self.last_word = bits >> ((64 - used) & 63);
            self.last_len -= 64;
        }
    }

    #[inline]
    fn enter(&mut self, items: usize) -> bool {
        if let (None, Some(excess)) = (self.excess, Excess::of(self.nesting, items)) {
            self.excess = Some(excess);
        }
        let may_enter = self.excess.is_none();
        self.nesting += may_enter as usize;
        may_enter
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.nesting -= 1;
    }

    #[inline(always)]
    fn is_within_limits(&self) -> bool {
        self.excess.is_none()
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        let number = self.tables.intern(value);
        self.number(number);
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        let (code, _) = self.encode_separately(write);
        let number = self.tables.constants.intern(&code);
        self.recycle(code);
        // Nearly always there is one value for each constant, and a handful of constants.
        self.number(number as u64);
    }

    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        let mut codes: Vec<_> =
            items.map(|item| self.encode_separately(|out| write(item, out))).collect();
        codes.sort_unstable();
        for (words, len) in codes {
            self.append(&words, 0, len);
        }
    }
}
