//! The set of known states: open addressing, one word a slot.
//!
//! A code of up to 63 bits lives in its slot, so looking it up touches one cache line. A longer
//! one has some bits of its hash there, and its offset in the arena, where it is compared whole.
//! Where most codes are long, a large table is *narrow*: all are kept that way, in half a word.

use super::arena::Arena;
use super::{OutOfMemory, machine, prefetch};
use crate::state::hash::{self, after, home};
use crate::state::memory;
use std::mem::take;

const EMPTY: u64 = 0;
const SHORT: u64 = 1 << 63;
/// The slots that a look-up is expected to read.
const WINDOW: usize = 4;
const OFFSET_BITS: u32 = 40;
const OFFSET_MASK: u64 = (1 << OFFSET_BITS) - 1;
/// With more, too few bits of a narrow slot would be left for the hash.
const MAX_NARROW_OFFSET: usize = (1 << 29) - 1;

#[derive(Default)]
pub(crate) struct Table {
    /// One of these two is empty.
    slots: Vec<u64>,
    narrow_slots: Vec<u32>,
    /// The bits of a narrow slot that hold its offset.
    narrow_mask: u64,
    /// Whether it may be narrow also for short codes, which makes a look-up slower.
    pub saves_memory: bool,
}

/// What a table is to be rebuilt as.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub slots: usize,
    narrow_mask: Option<u64>,
}

impl Size {
    pub const FIRST: Self = Self { slots: 256, narrow_mask: None };

    pub fn memory(self) -> u64 {
        self.slots as u64 * if self.narrow_mask.is_some() { 4 } else { 8 }
    }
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

impl Table {
    pub fn memory(&self) -> u64 {
        (size_of_val(&*self.slots) + size_of_val(&*self.narrow_slots)) as u64
    }

    /// The methods with a parameter `NARROW` must be given this.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        !self.narrow_slots.is_empty()
    }

    /// The size to grow to, if the table has no room for `records` more, of `words` in all.
    #[inline]
    pub fn size_needed(&self, arena: &Arena, records: usize, words: usize) -> Option<Size> {
        let slots = (self.slots.len() + self.narrow_slots.len()) as u64;
        let (states, end) = (arena.len() + records as u64, arena.end_after(records, words));
        // Small tables grow fast to save time, and large ones slowly to save memory.
        let grown = if slots < 1 << 18 {
            slots * 4
        } else {
            slots + slots / if self.is_narrow() { 3 } else { 2 }
        };
        let slots = match states * 4 > slots * 3 {
            true => grown.max(states * 7 / 4),
            false if self.is_narrow() && end as u64 > self.narrow_mask => slots,
            false => return None,
        };
        let mask = (end + end / 2).next_power_of_two() - 1;
        let is_narrow = arena.is_large()
            && (self.saves_memory || arena.has_many_long_codes())
            && mask <= MAX_NARROW_OFFSET;
        Some(Size { slots: slots as usize, narrow_mask: is_narrow.then_some(mask as u64) })
    }

    /// Frees the slots before it takes new ones, and fills those from the arena.
    pub fn rebuild(&mut self, size: Size, arena: &Arena) -> Result<(), OutOfMemory> {
        memory::release(&mut self.slots);
        memory::release(&mut self.narrow_slots);
        self.narrow_mask = size.narrow_mask.unwrap_or_default();
        let (mut slots, mut narrow_slots) = (take(&mut self.slots), take(&mut self.narrow_slots));
        if size.narrow_mask.is_some() {
            let slot = |_, hash, offset| self.long_slot::<true>(hash, offset) as u32;
            fill(&mut narrow_slots, size.slots, arena, slot)?;
        } else {
            fill(&mut slots, size.slots, arena, |short, hash, offset| match short {
                Some(word) => word | SHORT,
                None => self.long_slot::<false>(hash, offset),
            })?;
        }
        (self.slots, self.narrow_slots) = (slots, narrow_slots);
        Ok(())
    }

    #[inline(always)]
    fn tag<const NARROW: bool>(&self, hash: u64) -> u64 {
        if NARROW { hash as u32 as u64 & !self.narrow_mask } else { hash << OFFSET_BITS & !SHORT }
    }

    #[inline(always)]
    fn long_slot<const NARROW: bool>(&self, hash: u64, offset: usize) -> u64 {
        self.tag::<NARROW>(hash) | (offset as u64 + 1)
    }

    #[inline(always)]
    pub fn prefetch<const NARROW: bool>(&self, hash: u64) {
        if NARROW {
            prefetch_window(&self.narrow_slots, hash)
        } else {
            prefetch_window(&self.slots, hash)
        }
    }

    /// Starts to load the record that a long code will be compared with.
    #[inline(always)]
    pub fn prefetch_record<const NARROW: bool>(&self, hash: u64, arena: &Arena) {
        if let Ok(offset) = self.probe_long::<NARROW>(hash, |_| true) {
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
    pub fn vacancy_for_long<const NARROW: bool>(
        &self,
        code: &[u64],
        hash: u64,
        arena: &Arena,
    ) -> Option<usize> {
        self.probe_long::<NARROW>(
            hash,
            #[inline(always)]
            |offset| arena.holds(offset, code),
        )
        .err()
    }

    /// The offset of the first record with this tag that `is_match`, or else the empty slot.
    #[inline(always)]
    fn probe_long<const NARROW: bool>(
        &self,
        hash: u64,
        is_match: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        let (wide, narrow, tag) = (&*self.slots, &*self.narrow_slots, self.tag::<NARROW>(hash));
        let (len, mask) =
            if NARROW { (narrow.len(), self.narrow_mask) } else { (wide.len(), OFFSET_MASK) };
        let mut index = home(hash, len);
        loop {
            let slot = if NARROW { narrow[index] as u64 } else { wide[index] };
            if slot == EMPTY {
                return Err(index);
            } else if slot & !mask == tag && is_match((slot & mask) as usize - 1) {
                return Ok((slot & mask) as usize - 1);
            }
            index = after(index, len);
        }
    }

    #[inline(always)]
    pub fn fill_short(&mut self, vacancy: usize, word: u64) {
        self.slots[vacancy] = word | SHORT;
    }

    #[inline(always)]
    pub fn fill_long<const NARROW: bool>(&mut self, vacancy: usize, hash: u64, offset: usize) {
        assert!((offset as u64) < OFFSET_MASK, "the stored states take more than a terabyte");
        match NARROW {
            true => self.narrow_slots[vacancy] = self.long_slot::<true>(hash, offset) as u32,
            false => self.slots[vacancy] = self.long_slot::<false>(hash, offset),
        }
    }
}

#[inline(always)]
fn prefetch_window<S>(slots: &[S], hash: u64) {
    let index = home(hash, slots.len());
    prefetch(&slots[index]);
    prefetch(&slots[if index + WINDOW < slots.len() { index + WINDOW - 1 } else { 0 }]);
}

/// `slot_of` is given a record's code if that is short, its hash, and its offset.
#[inline(always)]
fn fill<S: Copy + Default + Into<u64>>(
    table: &mut Vec<S>,
    size: usize,
    arena: &Arena,
    slot_of: impl Fn(Option<u64>, u64, usize) -> S,
) -> Result<(), OutOfMemory> {
    const AHEAD: usize = 32;
    table.try_reserve_exact(size).map_err(|_| OutOfMemory)?;
    machine::prefer_huge_pages(table);
    table.resize(size, S::default());

    let slots = table.as_mut_slice();
    let (mut code, mut offset) = (Vec::new(), 0);
    let mut waiting = [(0, S::default()); AHEAD];
    let (mut i, states) = (0, arena.len() as usize);
    while i < states + AHEAD {
        if i >= AHEAD {
            let (mut index, slot) = waiting[i % AHEAD];
            while slots[index].into() != EMPTY {
                index = after(index, size);
            }
            slots[index] = slot;
        }
        if i < states {
            let next = arena.read(offset, &mut code);
            let short = as_short(&code);
            let hash = match short {
                Some(word) => hash::of_word(word),
                None => hash::of_words(&code),
            };
            prefetch(&slots[home(hash, size)]);
            waiting[i % AHEAD] = (home(hash, size), slot_of(short, hash, offset));
            offset = next;
        }
        i += 1;
    }
    Ok(())
}
