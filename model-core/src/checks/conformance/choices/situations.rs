//! The situations that the code was seen to reach, and the calls that were tried in each.
//!
//! A situation is a set of possible states.

use crate::explore::tracker::{CallId, Calls};
use crate::state::memory::Held;
use crate::state::tables::Interner;
use std::collections::BTreeSet;

/// The position of an initial state, and calls.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Route {
    pub start: usize,
    pub calls: Vec<CallId>,
}

pub(crate) struct Situation {
    /// The shortest on which it was seen. The code's own state may matter, so it is kept whole.
    pub route: Route,
    /// Sorted by action.
    pub calls: Vec<CallId>,
    tried: Vec<bool>,
    /// All calls before this position are tried.
    first_untried: usize,
}

#[derive(Default)]
pub(crate) struct Situations {
    numbers: Interner<[u32]>,
    pub all: Vec<Situation>,
    /// Enabled in only some of the states of a situation.
    pub skipped: BTreeSet<CallId>,
    pub has_unlisted_calls: bool,
    held: Held,
}

impl Situations {
    /// The situation's number. `calls` is asked only of a new one.
    pub fn note<E>(
        &mut self,
        key: &[u32],
        route: &Route,
        calls: impl FnOnce() -> Result<Calls, E>,
    ) -> Result<usize, E> {
        if let Some(number) = self.numbers.find(key) {
            let known = &mut self.all[number].route;
            if route.calls.len() < known.calls.len() {
                known.clone_from(route);
            }
            return Ok(number);
        }
        let Calls { enabled: calls, uncertain, is_whole } = calls()?;
        self.skipped.extend(uncertain);
        self.has_unlisted_calls |= !is_whole;
        self.held.add(
            (size_of::<Situation>() + 2 * size_of_val(&*calls) + size_of_val(&*route.calls)) as u64,
        );
        self.all.push(Situation {
            route: route.clone(),
            tried: vec![false; calls.len()],
            calls,
            first_untried: 0,
        });
        Ok(self.numbers.intern(key))
    }
}

impl Situation {
    pub fn position_of(&self, call: CallId) -> Option<usize> {
        self.calls.iter().position(|&known| known == call)
    }

    pub fn note_tried(&mut self, position: usize) {
        self.tried[position] = true;
        while self.tried.get(self.first_untried) == Some(&true) {
            self.first_untried += 1;
        }
    }

    pub fn untried_call(&self) -> Option<CallId> {
        self.calls.get(self.first_untried).copied()
    }

    pub fn tried_count(&self) -> usize {
        self.tried.iter().filter(|&&is_tried| is_tried).count()
    }
}
