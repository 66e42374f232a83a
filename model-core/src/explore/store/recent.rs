//! The codes of up to two words seen last, few enough to stay in the processor's cache.
//!
//! Steps that commute meet again soon, so many successors are known from here without a look at
//! the table. It holds whole codes, and only ones that are stored or on their way in.

use super::prefetch;

pub(crate) struct Recent {
    pub words: Codes<u64>,
    pub pairs: Codes<u128>,
}

impl Recent {
    pub fn for_table(slots: usize) -> Self {
        let len = (slots / 16).next_power_of_two().min(1 << 15);
        // No short code has its top bit set, and no long one is zero.
        Self { words: Codes(vec![u64::MAX; len]), pairs: Codes(vec![0; len]) }
    }
}

pub(crate) struct Codes<C>(Vec<C>);

impl<C: Copy + Eq> Codes<C> {
    #[inline(always)]
    fn entry(&mut self, hash: u64) -> &mut C {
        let codes = &mut *self.0;
        &mut codes[hash as usize & (codes.len() - 1)]
    }

    #[inline(always)]
    pub fn prefetch(&mut self, hash: u64) {
        prefetch(self.entry(hash));
    }

    /// Remembers a code, and says whether it was here already.
    #[inline(always)]
    pub fn replace(&mut self, code: C, hash: u64) -> bool {
        let entry = self.entry(hash);
        let was_here = *entry == code;
        *entry = code;
        was_here
    }
}
