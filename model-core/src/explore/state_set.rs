//! Numbers distinct values by their codes, in the order first seen, and knows its memory.
//!
//! The search itself needs no numbers, so it hands over its arena, and the index is built only if
//! something asks.

use super::budget::{MAX_STATES, Stop};
use super::store::arena::Arena;
use super::store::prefetch;
use crate::state::decoder::Decoder;
use crate::state::encoder::{Encoder, Excess};
use crate::state::fields::{Layout, PlainPatch, slots_of};
use crate::state::hash::{after, home};
use crate::state::{Codec, hash};

const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct StateSet {
    pub(super) arena: Arena,
    pub encoder: Encoder,
    /// These two are empty until the index is built.
    slots: Vec<u32>,
    /// The low bits of each offset.
    offsets: Vec<u32>,
}

impl StateSet {
    pub(super) fn of(arena: Arena, encoder: Encoder) -> Self {
        Self { arena, encoder, slots: Vec::new(), offsets: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.arena.len() as usize
    }

    pub fn memory(&self) -> u64 {
        self.arena.memory()
            + (size_of_val(&*self.slots) + self.offsets.capacity() * size_of::<u32>()) as u64
    }

    pub fn get<T: Codec>(&self, number: u32) -> T {
        self.decode(number, T::decode)
    }

    pub(super) fn decode<T>(&self, number: u32, decode: fn(&mut Decoder<'_>) -> T) -> T {
        let mut code = Vec::new();
        self.arena.read(self.offset_of(number), &mut code);
        decode(&mut Decoder::new(&code, &self.encoder.tables))
    }

    pub fn contains<T: Codec>(&mut self, value: &T) -> Result<bool, Stop> {
        Ok(self.find(value)?.is_some())
    }

    pub fn find<T: Codec>(&mut self, value: &T) -> Result<Option<u32>, Stop> {
        self.build_index();
        let code = code_of(value, &mut self.encoder)?;
        Ok(probe(&self.slots, &self.offsets, &self.arena, code).ok())
    }

    /// The value's number, and whether it is new.
    pub fn insert<T: Codec>(&mut self, value: &T) -> Result<(u32, bool), Stop> {
        code_of(value, &mut self.encoder)?;
        self.insert_encoded()
    }

    /// As [`insert`](Self::insert), for the code that `write` writes. `None` if that is too large.
    pub fn insert_with(&mut self, write: impl FnOnce(&mut Encoder)) -> Option<(u32, bool)> {
        self.encoder.start();
        write(&mut self.encoder);
        self.encoder.finish().ok()?;
        self.insert_encoded().ok()
    }

    fn insert_encoded(&mut self) -> Result<(u32, bool), Stop> {
        if self.len() as u64 == MAX_STATES {
            return Err(Stop::States(MAX_STATES));
        } else if (self.len() + 1) * 4 > self.slots.len() * 3 {
            self.rebuild_index(self.len() * 3 + 16);
        }
        let code = self.encoder.finish().expect("the code is within the limits");
        let vacancy = match probe(&self.slots, &self.offsets, &self.arena, code) {
            Ok(number) => return Ok((number, false)),
            Err(vacancy) => vacancy,
        };
        self.arena.reserve(1, code.len()).map_err(|_| Stop::SystemMemory)?;
        self.slots[vacancy] = self.offsets.len() as u32;
        self.offsets.push(self.arena.push(code) as u32);
        Ok((self.slots[vacancy], true))
    }

    /// Looks up codes that lie end to end, with their cache misses overlapping.
    pub(super) fn find_all(
        &self,
        codes: &[u64],
        ends: &[usize],
        found: &mut dyn FnMut(Option<u32>),
    ) {
        let starts = std::iter::once(&0).chain(ends);
        let codes = starts.zip(ends).map(|(&start, &end)| &codes[start..end]);
        for code in codes.clone() {
            self.prefetch(code);
        }
        codes.for_each(|code| found(probe(&self.slots, &self.offsets, &self.arena, code).ok()));
    }

    #[inline]
    pub(super) fn offset_of(&self, number: u32) -> usize {
        let indexed = self.offsets.get(number as usize).copied();
        indexed.map_or_else(
            || self.arena.offset_of(number.into()),
            |low| self.arena.offset_with(number, low),
        )
    }

    #[inline]
    pub(super) fn build_index(&mut self) {
        if self.slots.is_empty() {
            self.rebuild_index(self.len() * 3 / 2 + 1);
        }
    }

    fn rebuild_index(&mut self, slots: usize) {
        let states = self.len();
        (self.slots, self.offsets) = (vec![EMPTY; slots], Vec::with_capacity(states));
        let (mut code, mut offset, mut homes) = (Vec::new(), 0, Vec::new());
        while self.offsets.len() < states {
            let first = self.offsets.len();
            homes.clear();
            for _ in first..states.min(first + 64) {
                self.offsets.push(offset as u32);
                offset = self.arena.read(offset, &mut code);
                homes.push(self.prefetch(&code));
            }
            for (number, mut slot) in (first as u32..).zip(homes.iter().copied()) {
                while self.slots[slot] != EMPTY {
                    slot = after(slot, slots);
                }
                self.slots[slot] = number;
            }
        }
    }

    /// Starts to load the code's first slot, and returns that.
    #[inline]
    fn prefetch(&self, code: &[u64]) -> usize {
        let slot = home(hash::of_words(code), self.slots.len());
        prefetch(&self.slots[slot]);
        slot
    }
}

/// The code's number, or else the empty slot where it belongs.
fn probe(slots: &[u32], offsets: &[u32], arena: &Arena, code: &[u64]) -> Result<u32, usize> {
    let mut slot = home(hash::of_words(code), slots.len());
    loop {
        match slots[slot] {
            EMPTY => return Err(slot),
            number if arena.holds(arena.offset_with(number, offsets[number as usize]), code) => {
                return Ok(number);
            }
            _ => slot = after(slot, slots.len()),
        }
    }
}

/// The state's code, or the limit that it is past.
pub(super) fn code_of<'a, T: Codec>(
    state: &T,
    encoder: &'a mut Encoder,
) -> Result<&'a [u64], Stop> {
    if encoder.code_of(state).is_err() {
        return Err(blame(state, encoder));
    }
    Ok(encoder.finish().expect("the code is within the limits"))
}

/// Names the field that makes a state too large: the one past a limit, or else the longest.
#[cold]
pub(super) fn blame<M: Codec>(state: &M, encoder: &mut Encoder) -> Stop {
    let nothing = Layout::empty();
    let mut longest = (0, 0);
    for slot in 0..slots_of::<M>() {
        encoder.start();
        state.encode_fields(1 << slot, &mut PlainPatch::new(&nothing, encoder));
        match encoder.finish() {
            Err(excess) => return Stop::LargeState { excess, field: M::FIELD_NAMES[slot] },
            Ok(code) => longest = longest.max((code.len(), slot)),
        }
    }
    Stop::LargeState { excess: Excess::Size, field: M::FIELD_NAMES[longest.1] }
}
