//! The model's states by number, and where each call leads from each. Every step is taken once.
//!
//! A search needs no rule and few states at a time, so unlike the tracker's graph, this keeps them
//! packed.

use super::nodes::MAP_ENTRY_BYTES;
use crate::explore::budget::Stop;
use crate::explore::state_set::StateSet;
use crate::explore::tracker::recorded::Rejection;
use crate::model::Model;
use crate::model::panics::Panic;
use crate::model::steps::Step;
use crate::state::Codec;
use crate::state::hash::MixedMap;
use std::ops::Range;

pub(super) enum Error<M: Model> {
    Stop(Stop),
    /// With the step that panicked, unless it was a domain.
    Panicked(Box<(Option<M::Action>, Panic)>),
}

pub(super) struct Transitions<M: Model> {
    states: StateSet,
    /// The state that a step was last taken from, and the one that a step last led to.
    unpacked: Box<[(u32, M); 2]>,
    /// By state and label: a range of `targets`.
    known: MixedMap<u64, (u32, u32)>,
    pub targets: Vec<u32>,
    steps: Vec<Step<M>>,
    /// Whether a step was ever not enabled, or returned something else.
    pub was_refused: bool,
}

impl<M: Model> Transitions<M> {
    /// The start gets the number 0.
    pub fn new(start: &M, expected: usize) -> Result<Self, Stop> {
        let mut states = StateSet::default();
        states.insert(start)?;
        Ok(Self {
            states,
            unpacked: Box::new([(0, start.clone()), (0, start.clone())]),
            known: MixedMap::with_capacity_and_hasher(expected, Default::default()),
            targets: Vec::with_capacity(expected),
            steps: Vec::new(),
            was_refused: false,
        })
    }

    pub fn memory(&self) -> u64 {
        let known = self.known.capacity() * MAP_ENTRY_BYTES;
        self.states.memory() + (known + self.targets.capacity() * size_of::<u32>()) as u64
    }

    pub fn state(&self, number: u32) -> M {
        self.states.get(number)
    }

    /// The range of `targets` that the steps of `take` lead to, if they return `output`. A `label`
    /// must always come with the same two.
    #[inline]
    pub fn targets_of(
        &mut self,
        state: u32,
        label: u32,
        output: Option<&M::Output>,
        take: impl FnOnce(&M, &mut Vec<Step<M>>) -> Result<(), Rejection<M>>,
    ) -> Result<Range<usize>, Error<M>> {
        let key = u64::from(state) << 32 | u64::from(label);
        if let Some(&(first, end)) = self.known.get(&key) {
            return Ok(first as usize..end as usize);
        }
        let [from, reached] = &mut *self.unpacked;
        if from.0 != state && reached.0 == state {
            std::mem::swap(from, reached);
        } else if from.0 != state {
            *from = (state, self.states.get(state));
        }
        self.steps.clear();
        match take(&from.1, &mut self.steps) {
            Ok(()) | Err(Rejection::Refused(_)) => {}
            Err(Rejection::Interrupted(limit)) => return Err(Error::Stop(limit.into())),
            Err(Rejection::Panicked(action, panic)) => {
                return Err(Error::Panicked(Box::new((action, panic))));
            }
        }
        let first = self.targets.len();
        for step in self.steps.drain(..).filter(|it| output.is_none_or(|own| own.same(&it.output)))
        {
            if step.next.same(&from.1) {
                self.targets.push(state);
            } else {
                *reached = (self.states.insert(&step.next).map_err(Error::Stop)?.0, step.next);
                self.targets.push(reached.0);
            }
        }
        self.was_refused |= self.targets.len() == first;
        self.known.insert(key, (first as u32, self.targets.len() as u32));
        Ok(first..self.targets.len())
    }
}
