//! Takes in successors, a batch at a time, and stores the new ones within the limits.
//!
//! A look-up is a cache miss. So a batch first loses the codes that were seen a moment ago, and the
//! rest are inserted in order, each some turns after its slot was prefetched.

use crate::explore::budget::{Budget, MAX_STATES, STATES_AFTER_FAILURE, Stop, Usage};
use crate::explore::store::OutOfMemory;
use crate::explore::store::arena::Arena;
use crate::explore::store::parents::Parents;
use crate::explore::store::recent::Recent;
use crate::explore::store::table::{Size, Table, as_short};
use crate::state::hash;
use std::sync::{Mutex, PoisonError};

const BATCH: usize = 256;
/// A batch of large states ends at this many words.
const BATCH_WORDS: usize = 1 << 13;
/// How many turns a prefetch is given.
const AHEAD: usize = 24;

#[derive(Clone, Copy, Default)]
struct Successor {
    /// A short code itself, or where a long one starts in `long_codes`.
    word: u64,
    /// Filled in when the batch is flushed.
    hash: u64,
    parent: u32,
    /// Zero for a short code.
    long_len: u32,
}

impl Successor {
    #[inline(always)]
    fn long_code(self, long_codes: &[u64]) -> &[u64] {
        &long_codes[self.word as usize..self.word as usize + self.long_len as usize]
    }
}

pub(super) struct Frontier {
    pub arena: Arena,
    pub parents: Parents,
    table: Table,
    recent: Recent,
    batch: [Successor; BATCH],
    batched: usize,
    long_codes: Vec<u64>,
    /// Whether any step has changed a state.
    pub has_successors: bool,
    /// The state being expanded, and its depth.
    pub parent: u32,
    pub depth: u64,
    /// A new state past this many is refused, for this reason.
    capacity: (u64, Stop),
    /// For each depth, the number of its first state.
    pub levels: Vec<u32>,
    /// Why the search cannot finish. Unless `is_halted`, the current level still goes on.
    pub stop: Option<Stop>,
    is_halted: bool,
    pub budget: Budget,
}

impl Frontier {
    /// Where `are_steps_slow`, a look-up may take longer for the table to take less memory.
    pub fn new(budget: Budget, are_steps_slow: bool) -> Self {
        let states = budget.limits().states.min(MAX_STATES);
        let mut frontier = Self {
            arena: Arena::default(),
            parents: Parents::default(),
            table: Table::default(),
            recent: Recent::for_table(0),
            batch: [Successor::default(); BATCH],
            batched: 0,
            long_codes: Vec::new(),
            has_successors: false,
            parent: 0,
            depth: 0,
            capacity: (states, Stop::States(states)),
            levels: Vec::new(),
            stop: None,
            is_halted: false,
            budget,
        };
        frontier.table.saves_memory = are_steps_slow;
        frontier.table.rebuild(Size::FIRST, &frontier.arena).expect("two kilobytes can be had");
        frontier
    }

    /// A step that changes nothing needs no look-up, and is dropped here without a branch.
    #[inline(always)]
    pub fn push_short_unless(&mut self, word: u64, is_unchanged: bool) {
        self.push_successor(word, 0, !is_unchanged);
    }

    pub fn push(&mut self, code: &[u64]) {
        self.add_to_batch(code);
        if self.long_codes.len() > BATCH_WORDS {
            self.flush();
        }
    }

    #[inline(always)]
    fn add_to_batch(&mut self, code: &[u64]) {
        match as_short(code) {
            Some(word) => self.push_short_unless(word, false),
            None => {
                let start = self.long_codes.len() as u64;
                // They are a few words long, too few to be worth a call of `memcpy`.
                code.iter().for_each(|&word| self.long_codes.push(word));
                self.push_successor(start, code.len() as u32, true);
            }
        }
    }

    #[inline(always)]
    fn push_successor(&mut self, word: u64, long_len: u32, is_kept: bool) {
        let successor = &mut self.batch[self.batched % BATCH];
        (successor.word, successor.parent, successor.long_len) = (word, self.parent, long_len);
        self.batched += is_kept as usize;
        if self.batched == BATCH {
            self.flush();
        }
    }

    /// Stores an initial state, and says whether it is new.
    pub fn add_root(&mut self, code: &[u64]) -> bool {
        self.add_to_batch(code);
        self.insert_batch::<false>();
        let is_new = self.arena.len() > self.parents.roots;
        self.parents.roots = self.arena.len();
        is_new
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        self.has_successors |= self.batched > 0;
        self.insert_batch::<true>();
    }

    #[inline(always)]
    fn insert_batch<const HAS_PARENTS: bool>(&mut self) {
        let batched = std::mem::take(&mut self.batched);
        if !self.is_halted {
            if !self.long_codes.is_empty() {
                self.hash_long_codes(batched);
            }
            let batched = self.sift(batched);
            match self.make_room(batched) {
                Ok(()) if self.table.is_narrow() => self.insert::<HAS_PARENTS, true>(batched),
                Ok(()) => self.insert::<HAS_PARENTS, false>(batched),
                Err(stop) => self.halt(stop),
            }
        }
        self.long_codes.clear();
    }

    /// Long codes push `recent` out of the nearest caches, so this also prefetches from it.
    #[inline(always)]
    fn hash_long_codes(&mut self, batched: usize) {
        let mut i = 0;
        while i < batched {
            let successor = &mut self.batch[i % BATCH];
            if successor.long_len == 0 {
                self.recent.words.prefetch(hash::of_word(successor.word));
            } else {
                successor.hash = hash::of_words(successor.long_code(&self.long_codes));
                self.recent.pairs.prefetch(successor.hash);
            }
            i += 1;
        }
    }

    /// Hashes the short codes, drops every recent code, and returns how many successors are left.
    #[inline(always)]
    fn sift(&mut self, batched: usize) -> usize {
        let (mut i, mut kept) = (0, 0);
        while i < batched {
            let mut successor = self.batch[i % BATCH];
            let is_recent = if successor.long_len == 0 {
                successor.hash = hash::of_word(successor.word);
                self.recent.words.replace(successor.word, successor.hash)
            } else if let &[low, high] = successor.long_code(&self.long_codes) {
                self.recent.pairs.replace((high as u128) << 64 | low as u128, successor.hash)
            } else {
                false
            };
            self.batch[kept % BATCH] = successor;
            kept += !is_recent as usize;
            i += 1;
        }
        kept
    }

    #[inline(always)]
    fn insert<const HAS_PARENTS: bool, const NARROW: bool>(&mut self, batched: usize) {
        let has_long_codes = !self.long_codes.is_empty();
        let mut i = 0;
        while i < batched && i < AHEAD {
            self.table.prefetch::<NARROW>(self.batch[i].hash);
            i += 1;
        }
        i = 0;
        while i < batched {
            if i + AHEAD < batched {
                self.table.prefetch::<NARROW>(self.batch[i + AHEAD].hash);
            }
            if (NARROW || has_long_codes) && i + AHEAD / 2 < batched {
                self.table.prefetch_record::<NARROW>(self.batch[i + AHEAD / 2].hash, &self.arena);
            }
            let successor @ Successor { word, hash, parent, long_len } = self.batch[i];
            i += 1;
            if long_len == 0 && !NARROW {
                let Some(vacancy) = self.table.vacancy_for_short(word, hash) else { continue };
                if self.arena.len() >= self.capacity.0 {
                    return self.refuse();
                }
                self.table.fill_short(vacancy, word);
                self.arena.push(&[word]);
            } else {
                let code =
                    if long_len == 0 { &[word] } else { successor.long_code(&self.long_codes) };
                let Some(vacancy) = self.table.vacancy_for_long::<NARROW>(code, hash, &self.arena)
                else {
                    continue;
                };
                if self.arena.len() >= self.capacity.0 {
                    return self.refuse();
                }
                self.table.fill_long::<NARROW>(vacancy, hash, self.arena.push_packed(code));
            }
            if HAS_PARENTS {
                self.parents.push(parent as u64);
            }
        }
    }

    #[cold]
    fn refuse(&mut self) {
        match self.capacity.1 {
            stop @ Stop::Depth(_) => self.stop = Some(stop),
            stop => self.halt(stop),
        }
    }

    #[inline]
    fn make_room(&mut self, states: usize) -> Result<(), Stop> {
        let words = states + self.long_codes.len();
        if let Some(size) = self.table.size_needed(&self.arena, states, words) {
            self.grow_table(size)?;
        }
        self.budget.hold(self.memory())?;
        self.arena.reserve(states, words).map_err(|OutOfMemory| Stop::SystemMemory)
    }

    #[cold]
    fn grow_table(&mut self, size: Size) -> Result<(), Stop> {
        // Searches on other threads must not count on the same spare memory.
        static LARGE_GROWTH: Mutex<()> = Mutex::new(());
        let extra = size.memory().saturating_sub(self.table.memory());
        self.budget.hold(self.memory() + extra)?;
        let is_large = extra > 16 << 20;
        let _turn = is_large.then(|| LARGE_GROWTH.lock().unwrap_or_else(PoisonError::into_inner));
        if is_large && !self.budget.can_spare(extra, self.memory()) {
            return Err(Stop::SystemMemory);
        }
        self.recent = Recent::for_table(size.slots);
        self.table.rebuild(size, &self.arena).map_err(|OutOfMemory| Stop::SystemMemory)
    }

    #[inline]
    fn memory(&self) -> u64 {
        self.arena.memory() + self.table.memory() + self.parents.memory()
    }

    /// Starts to expand the next level, which begins with the state `first`.
    pub fn enter_level(&mut self, first: u64) {
        let depth = self.levels.len() as u64;
        self.levels.push(first as u32);
        self.depth = depth;
        if depth >= self.budget.limits().depth {
            self.capacity = (self.arena.len(), Stop::Depth(self.budget.limits().depth));
        }
    }

    pub fn note_first_failure(&mut self) {
        let capacity = self.arena.len() + STATES_AFTER_FAILURE;
        if capacity < self.capacity.0 {
            self.capacity = (capacity, Stop::AfterFailure);
        }
    }

    /// Ends the search. The first reason stands.
    pub fn halt(&mut self, stop: Stop) {
        if !self.is_halted {
            (self.stop, self.is_halted) = (Some(stop), true);
        }
        self.budget.make_due();
    }

    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        self.budget.is_due() && self.check_budget()
    }

    #[cold]
    fn check_budget(&mut self) -> bool {
        let (count, depth) = (self.arena.len(), self.depth);
        self.budget.usage = Usage { count, depth, ..self.budget.usage };
        if !self.is_halted
            && let Err(stop) = self.budget.look()
        {
            self.halt(stop);
        }
        self.is_halted
    }

    /// After a limit on states, lets the time limit watch over the states still queued.
    pub fn resume_for_queue(&mut self) -> bool {
        let is_counted = matches!(self.stop, Some(Stop::States(_) | Stop::AfterFailure));
        self.is_halted &= !is_counted;
        is_counted
    }
}
