//! The set of known states: open addressing, one word a slot.
//!
//! A code of up to 63 bits lives in its slot, so looking it up touches one cache line. A longer
//! one has some bits of its hash there, and its offset in the arena, where it is compared whole.

use super::arena::Arena;
use super::{OutOfMemory, machine, prefetch};
use crate::state::hash;

const EMPTY: u64 = 0;
const SHORT: u64 = 1 << 63;
/// The slots that a look-up is expected to read.
const WINDOW: usize = 4;
const OFFSET_BITS: u32 = 40;
const OFFSET_MASK: u64 = (1 << OFFSET_BITS) - 1;

#[derive(Default)]
pub(crate) struct Table {
    slots: Vec<u64>,
}

/// The code as one word, if it can live in a slot.
#[inline(always)]
pub(crate) fn as_short(code: &[u64]) -> Option<u64> {
    match *code {
        [] => Some(0),
        [word] if word & SHORT == 0 => Some(word),
        _ => None,
    }
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash << OFFSET_BITS & !SHORT
}

impl Table {
    pub fn memory(&self) -> u64 {
        self.slots.len() as u64 * 8
    }

    /// The number of slots to grow to, if `states` would crowd the table.
    #[inline]
    pub fn size_needed(&self, states: u64) -> Option<usize> {
        let slots = self.slots.len() as u64;
        // Small tables grow fast to save time, and large ones slowly to save memory.
        let grown = if slots < 1 << 18 { slots * 4 } else { slots + slots / 2 };
        (states * 4 > slots * 3).then(|| grown.max(states * 2).max(256) as usize)
    }

    /// Frees the slots before it takes new ones, and fills those from the arena.
    pub fn rebuild(&mut self, size: usize, arena: &Arena) -> Result<(), OutOfMemory> {
        const AHEAD: usize = 32;
        self.slots = Vec::new();
        self.slots.try_reserve_exact(size).map_err(|_| OutOfMemory)?;
        machine::prefer_huge_pages(&mut self.slots);
        self.slots.resize(size, EMPTY);

        let slots = &mut *self.slots;
        let (mut code, mut offset) = (Vec::new(), 0);
        let mut waiting = [(0, EMPTY); AHEAD];
        let (mut i, states) = (0, arena.len() as usize);
        while i < states + AHEAD {
            let (mut index, slot) = waiting[i % AHEAD];
            if slot != EMPTY {
                while slots[index] != EMPTY {
                    index = after(index, size);
                }
                slots[index] = slot;
            }
            if i < states {
                let next = arena.read(offset, &mut code);
                let (hash, slot) = match as_short(&code) {
                    Some(word) => (hash::of_word(word), word | SHORT),
                    None => {
                        let hash = hash::of_words(&code);
                        (hash, tag(hash) | (offset as u64 + 1))
                    }
                };
                prefetch(&slots[home(hash, size)]);
                waiting[i % AHEAD] = (home(hash, size), slot);
                offset = next;
            }
            i += 1;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let slots = &*self.slots;
        let index = home(hash, slots.len());
        prefetch(&slots[index]);
        prefetch(&slots[if index + WINDOW < slots.len() { index + WINDOW - 1 } else { 0 }]);
    }

    /// Starts to load the record that a long code will be compared with.
    #[inline(always)]
    pub fn prefetch_record(&self, hash: u64, arena: &Arena) {
        if let Ok(offset) = self.probe_long(hash, |_| true) {
            arena.prefetch(offset);
        }
    }

    /// The empty slot for a short code, unless the code is known.
    #[inline(always)]
    pub fn vacancy_for_short(&self, word: u64, hash: u64) -> Option<usize> {
        let slots = &*self.slots;
        let mut index = home(hash, slots.len());
        // Most codes are known and near their home. One branch for all of those predicts well.
        if let [a, b, c, d, ..] = slots[index..] {
            let slot = word | SHORT;
            if (a == slot) as u8 + (b == slot) as u8 + (c == slot) as u8 + (d == slot) as u8 != 0 {
                return None;
            }
        }
        loop {
            match slots[index] {
                slot if slot == word | SHORT => return None,
                EMPTY => return Some(index),
                _ => index = after(index, slots.len()),
            }
        }
    }

    #[inline(always)]
    pub fn vacancy_for_long(&self, code: &[u64], hash: u64, arena: &Arena) -> Option<usize> {
        self.probe_long(hash, |offset| arena.holds(offset, code)).err()
    }

    /// The offset of the first record with this tag that `is_match`, or else the empty slot.
    #[inline(always)]
    fn probe_long(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let slots = &*self.slots;
        let mut index = home(hash, slots.len());
        while slots[index] != EMPTY {
            if slots[index] & !OFFSET_MASK == tag(hash) {
                let offset = (slots[index] & OFFSET_MASK) as usize - 1;
                if is_match(offset) {
                    return Ok(offset);
                }
            }
            index = after(index, slots.len());
        }
        Err(index)
    }

    #[inline(always)]
    pub fn fill_short(&mut self, vacancy: usize, word: u64) {
        self.slots[vacancy] = word | SHORT;
    }

    #[inline(always)]
    pub fn fill_long(&mut self, vacancy: usize, hash: u64, offset: usize) {
        assert!((offset as u64) < OFFSET_MASK, "the stored states take more than a terabyte");
        self.slots[vacancy] = tag(hash) | (offset as u64 + 1);
    }
}

/// Goes by the hash's high bits; the tag has its low ones.
#[inline(always)]
pub(crate) fn home(hash: u64, slots: usize) -> usize {
    ((hash as u128 * slots as u128) >> 64) as usize
}

#[inline(always)]
pub(crate) fn after(index: usize, slots: usize) -> usize {
    if index + 1 == slots { 0 } else { index + 1 }
}
