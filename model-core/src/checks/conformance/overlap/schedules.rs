//! The schedules that are left to try, those with the fewest interruptions first.
//!
//! A run follows the turns that it is given, and then interrupts nothing. Each turn that it could
//! have taken from there on begins another schedule. So each is tried once, and a limit leaves out
//! the least likely.

use super::scheduler::Turn;
use crate::state::memory::Held;
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone)]
pub(super) struct Schedule {
    /// The position of the two calls.
    pub pair: usize,
    /// Wherever there is a choice, from the first.
    pub turns: Vec<Turn>,
    interruptions: usize,
}

impl Schedule {
    pub fn beginning_with(call: u8, pair: usize) -> Self {
        Self { pair, turns: vec![Turn::Call(call)], interruptions: 0 }
    }
}

/// Chooses the turns of one run.
pub(super) struct Chooser<'a> {
    schedule: &'a Schedule,
    taken: Vec<Turn>,
    /// Each with the number of turns before it.
    others: Vec<(usize, Turn)>,
}

impl<'a> Chooser<'a> {
    pub fn new(schedule: &'a Schedule) -> Self {
        Self { schedule, taken: Vec::new(), others: Vec::new() }
    }

    pub fn choose(&mut self, turns: &[Turn]) -> Turn {
        let given = self.schedule.turns.get(self.taken.len());
        if given.is_none() {
            self.others.extend(turns[1..].iter().map(|&other| (self.taken.len(), other)));
        }
        let turn = *given.filter(|turn| turns.contains(turn)).unwrap_or(&turns[0]);
        self.taken.push(turn);
        turn
    }

    /// The whole of the one that was run.
    pub fn schedule(&self) -> Schedule {
        Schedule { turns: self.taken.clone(), ..*self.schedule }
    }

    /// Whether the code has offered the same turns as in the run that led to this schedule.
    pub fn was_followed(&self) -> bool {
        self.taken.starts_with(&self.schedule.turns)
    }
}

#[derive(Default)]
pub(super) struct Schedules {
    by_interruptions: BTreeMap<usize, VecDeque<Schedule>>,
    len: u64,
    pub has_dropped_some: bool,
    bytes: u64,
    held: Held,
}

impl Schedules {
    pub fn push(&mut self, schedule: Schedule) {
        (self.len, self.bytes) = (self.len + 1, self.bytes + memory(&schedule));
        self.held.set(self.bytes);
        self.by_interruptions.entry(schedule.interruptions).or_default().push_back(schedule);
    }

    /// Adds those that part from a run, as far as `allowance` could pay for them.
    pub fn branch(&mut self, Chooser { schedule, taken, others }: &Chooser<'_>, allowance: u64) {
        for &(before, other) in others {
            if self.len >= allowance && schedule.interruptions > 0 {
                self.has_dropped_some = true;
                return;
            }
            let turns = [&taken[..before], &[other]].concat();
            self.push(Schedule {
                turns,
                interruptions: schedule.interruptions + 1,
                pair: schedule.pair,
            });
        }
    }

    pub fn pop(&mut self, max_interruptions: usize) -> Option<Schedule> {
        let mut queues = self.by_interruptions.range_mut(..=max_interruptions);
        let schedule = queues.find_map(|(_, queue)| queue.pop_front())?;
        (self.len, self.bytes) = (self.len - 1, self.bytes - memory(&schedule));
        Some(schedule)
    }
}

fn memory(schedule: &Schedule) -> u64 {
    (2 * size_of::<Schedule>() + size_of_val(&*schedule.turns)) as u64
}
