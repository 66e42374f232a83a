//! The states that a search stored, for the analyses that come after it.
//!
//! States are numbered in the order found, so the initial ones come first, and a state is never
//! further from the start than a later one. Steps are not stored, but taken again on request.

use super::outcome::{Error, Subject};
use super::plan::{Plan, stored_code};
use super::repeat::{repeat_step, why_unrepeatable};
use super::state_set::StateSet;
use super::store::parents::Parents;
use crate::model::Model;
use crate::model::cases::Probe;
use crate::model::steps::{Attempt, find_attempt};
use crate::model::trace::Trace;
use crate::state::fields::Cursor;

pub(crate) struct Space {
    pub(super) states: StateSet,
    pub(super) parents: Parents,
    /// For each depth that was expanded, the number of its first state.
    pub(super) levels: Vec<u32>,
    /// For each action that was enabled, the first state in which it was.
    pub first_enabled: Vec<u32>,
    /// For each initial state, its position among those given.
    pub roots: Vec<usize>,
    /// What each rule met in these states.
    pub probes: Vec<Probe>,
    /// Whether it has every reachable state within the bounds.
    pub is_whole: bool,
}

impl Space {
    pub fn memory(&self) -> u64 {
        self.states.memory() + self.parents.memory()
    }

    pub fn len(&self) -> u64 {
        self.states.len() as u64
    }

    /// For a space that is whole.
    pub fn depth_of(&self, number: u32) -> u32 {
        self.levels.partition_point(|&first| first <= number) as u32 - 1
    }

    /// The states on a shortest way from an initial one.
    pub fn path_to(&self, number: u32) -> Vec<u32> {
        self.parents.path_to(number.into()).into_iter().map(|state| state as u32).collect()
    }

    pub fn state<M: Model>(&self, number: u32) -> M {
        self.states.decode(number, |input| M::decode_fields(input, 0))
    }

    /// For a space that has a state.
    pub fn reader<M: Model>(&self) -> Reader<M> {
        Reader { state: self.state(0), copy: self.state(0), cursor: Cursor::new::<M>(), offset: 0 }
    }

    /// A shortest trace to a state. `subject` is what the trace is to show.
    pub fn trace_to<M: Model>(
        &mut self,
        plan: &Plan<'_, M>,
        number: u32,
        subject: Subject,
    ) -> Result<Trace<M>, Error> {
        let path = self.path_to(number);
        let start = plan.starts[self.roots[path[0] as usize]].clone();
        let mut trace = Trace::new(plan.description.info.clone(), start);
        for &number in &path[1..] {
            self.extend(plan, &mut trace, number, subject, |_, _| true)?;
        }
        Ok(trace)
    }

    /// Adds the first step that leads to the state `number` and that `is_wanted`.
    pub fn extend<M: Model>(
        &mut self,
        plan: &Plan<'_, M>,
        trace: &mut Trace<M>,
        number: u32,
        subject: Subject,
        mut is_wanted: impl FnMut(&M, &M::Action) -> bool,
    ) -> Result<(), Error> {
        let (state, offset) = (trace.last_state(), self.states.offset_of(number));
        let StateSet { arena, encoder, .. } = &mut self.states;
        let step = find_attempt(state, |attempt| {
            let Attempt::Taken(step) = attempt else { return None };
            let leads_there =
                arena.holds(offset, stored_code(&step.next, plan.symmetry, encoder).ok()?);
            (leads_there && is_wanted(state, &step.action)).then_some(step)
        })?;
        let step = step.ok_or_else(|| why_unrepeatable(&trace.info, state, subject))?;
        // More often in a short trace, where it is cheap.
        repeat_step(&trace.info, state, &step, if trace.len() < 100 { 4 } else { 1 })?;
        trace.steps.push(step);
        Ok(())
    }
}

/// Decodes the states in order, each over the one before.
pub(crate) struct Reader<M> {
    state: M,
    copy: M,
    cursor: Cursor,
    offset: usize,
}

impl<M: Model> Reader<M> {
    pub fn next(&mut self, space: &mut Space) -> &M {
        self.offset = space.states.arena.read(self.offset, self.cursor.next_code());
        self.cursor.load(&mut self.state, &mut self.copy, &mut space.states.encoder);
        &self.state
    }
}
