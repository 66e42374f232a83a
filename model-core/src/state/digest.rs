//! A hash of a value that needs no tables, so that values which are the same have the same one.

use super::Codec;
use super::encoder::MAX_NESTING;
use super::hash::{Mixed, combine};
use super::opaque::OpaqueValue;
use super::writer::Writer;
use std::hash::Hasher;

#[inline]
pub(crate) fn digest<T: Codec>(value: &T) -> u64 {
    digest_of(|out| value.encode(out))
}

#[inline]
pub(crate) fn digest_of(write: impl FnOnce(&mut Digest)) -> u64 {
    let mut digest = Digest { hash: 0, nesting: 0 };
    write(&mut digest);
    digest.hash
}

pub(crate) struct Digest {
    hash: u64,
    nesting: usize,
}

impl Writer for Digest {
    const TAKES_PACKED: bool = false;

    #[inline]
    fn bits(&mut self, bits: u64, _: u64) {
        self.number(bits);
    }

    #[inline]
    fn number(&mut self, n: u64) {
        self.hash = combine(self.hash, n);
    }

    fn enter(&mut self, _: usize) -> bool {
        let may_enter = self.nesting < MAX_NESTING;
        self.nesting += usize::from(may_enter);
        may_enter
    }

    fn leave(&mut self) {
        self.nesting -= 1;
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        let mut hasher = Mixed::default();
        value.hash(&mut hasher);
        self.number(hasher.finish());
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
    }

    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        let nesting = self.nesting;
        self.number(items.fold(0, |sum, item| {
            let mut alone = Self { hash: 0, nesting };
            write(item, &mut alone);
            alone.hash.wrapping_add(sum)
        }));
    }
}
