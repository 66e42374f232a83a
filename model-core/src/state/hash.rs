//! The only user of fxhash. A hash finds a slot; it never decides that two states are equal.
//!
//! fxhash has no final mix, and alone it collides outright on packed states. So every word is
//! mixed on its way in, and the result on its way out.

use fxhash::FxHasher64;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type MixedMap<K, V> = HashMap<K, V, BuildHasherDefault<Mixed>>;

#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = word as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[derive(Default)]
pub(crate) struct Mixed(FxHasher64);

impl Hasher for Mixed {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0.write_u64(mix(word));
    }

    #[inline]
    fn finish(&self) -> u64 {
        finish(self.0.finish())
    }
}

#[inline]
pub(crate) fn of_words(words: &[u64]) -> u64 {
    let mut hasher = Mixed::default();
    let mut i = 0;
    while i < words.len() {
        hasher.write_u64(words[i]);
        i += 1;
    }
    hasher.finish()
}

/// One word needs no combining, only the two mixes.
#[inline(always)]
pub(crate) fn of_word(word: u64) -> u64 {
    finish(mix(word))
}

/// A hash of two values in order, the same on every platform.
#[inline]
pub(crate) fn combine(first: u64, second: u64) -> u64 {
    mix(mix(first ^ 0x2545_f491_4f6c_dd1d).wrapping_add(second))
}

/// As [`combine`], at half the cost, for a hash that takes in many words one after another.
#[inline(always)]
pub(crate) fn absorb(hash: u64, word: u64) -> u64 {
    mix(hash.wrapping_add(word) ^ 0x2545_f491_4f6c_dd1d)
}

/// The first slot to try in a table. It goes by the hash's high bits, and leaves the low for a tag.
#[inline(always)]
pub(crate) fn home(hash: u64, slots: usize) -> usize {
    ((hash as u128 * slots as u128) >> 64) as usize
}

#[inline(always)]
pub(crate) fn after(index: usize, slots: usize) -> usize {
    if index + 1 == slots { 0 } else { index + 1 }
}

#[inline(always)]
fn finish(hash: u64) -> u64 {
    #[cfg(test)]
    if IS_CONSTANT.get() {
        return 0;
    }
    mix(hash)
}

#[cfg(test)]
thread_local! {
    /// Makes every hash on this thread collide.
    pub(crate) static IS_CONSTANT: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn packed_states_that_collide_under_plain_fxhash_do_not() {
        let hashes: HashSet<u64> =
            (0..256).flat_map(|a| (0..256).map(move |b| super::of_words(&[a << 56, b]))).collect();
        assert_eq!(hashes.len(), 65_536);
    }
}
