//! Sums up what a model does, for its lock: its states, its steps and their results, by value.
//!
//! Everything is a sum over whole levels of the search, so the order within one does not matter.
//! Users' locks hold these sums, so neither they nor the constants here may ever change.

#[cfg(test)]
mod tests;

use crate::model::steps::{Attempt, find_attempt};
use crate::model::{Flow, Model};
use crate::state::Codec;
use crate::state::fingerprint::{key, keyed};

/// Taking each step again would double the time of a search. So this is done for the levels that
/// have this many transitions in all, and beyond them in one state of `SAMPLE`.
pub(super) const MAX_TRANSITIONS: u64 = 250_000;
const SAMPLE: u64 = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Behaviour {
    pub extent: Extent,
    pub states: u64,
    /// The values that each field takes.
    pub fields: Vec<(&'static str, u64)>,
    /// For each action: each call of it with its result, and then with its two states as well.
    pub results: Vec<u64>,
    pub steps: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    WholeGraph,
    /// Every state and every result.
    SampleOfSteps,
    Levels(u64),
    /// Time or memory ran out, so how far it got depends on the machine.
    Unfinished,
}

impl Behaviour {
    fn empty<M: Model>() -> Self {
        let (fields, actions) = (M::FIELD_NAMES.iter(), vec![0; M::Action::VARIANT_COUNT]);
        let fields = fields.map(|&name| (name, 0)).collect();
        Self {
            extent: Extent::Levels(0),
            states: 0,
            fields,
            results: actions.clone(),
            steps: actions,
        }
    }

    /// Leaves `level` empty.
    fn take_in(&mut self, level: &mut Self) {
        for (sum, part) in self.sums().zip(level.sums()) {
            add(sum, std::mem::take(part));
        }
    }

    fn sums(&mut self) -> impl Iterator<Item = &mut u64> {
        let fields = self.fields.iter_mut().map(|(_, sum)| sum);
        fields.chain([&mut self.states]).chain(&mut self.results).chain(&mut self.steps)
    }
}

#[inline(always)]
fn add(sum: &mut u64, part: u64) {
    *sum = sum.wrapping_add(part);
}

/// What a search tells of the states that it expands.
pub(crate) trait Record<M: Model> {
    /// For each step of an action that returns something.
    fn result(&mut self, action: &M::Action, output: &M::Output);

    /// Says whether the search is still of use.
    fn state(&mut self, state: &M) -> Flow;

    fn end_level(&mut self);

    fn finish(self: Box<Self>, is_whole: bool) -> Behaviour;
}

/// A pointer, so that only a locked check compiles it.
pub(crate) type NewRecorder<M> = fn() -> Box<dyn Record<M>>;

/// If `IS_ALONE`, nothing else needs the search, which ends where a sample would begin.
pub(super) struct Recorder<const IS_ALONE: bool> {
    done: Behaviour,
    levels: u64,
    level: Behaviour,
    /// What `level.steps` becomes if the level turns out too large.
    sample: Vec<u64>,
    transitions: u64,
    keys: Vec<u64>,
    fields: Vec<u64>,
}

impl<const IS_ALONE: bool> Recorder<IS_ALONE> {
    pub fn boxed<M: Model>() -> Box<dyn Record<M>> {
        let (level, keys) = (Behaviour::empty::<M>(), M::FIELD_NAMES.iter().map(|it| key(it)));
        Box::new(Self {
            done: level.clone(),
            levels: 0,
            sample: level.steps.clone(),
            level,
            transitions: 0,
            keys: keys.collect(),
            fields: vec![0; M::FIELD_NAMES.len()],
        })
    }

    fn is_sampling(&self) -> bool {
        self.transitions > MAX_TRANSITIONS
    }

    #[inline(never)]
    fn take_steps<M: Model>(&mut self, state: &M, from: u64, is_in_sample: bool) {
        let _ = find_attempt(state, |attempt| {
            match attempt {
                Attempt::Disabled { .. } => return None,
                Attempt::Taken(step) => {
                    let call =
                        keyed(keyed(from, step.action.fingerprint()), step.output.fingerprint());
                    let (kind, whole) =
                        (step.action.variant_index(), keyed(call, step.next.fingerprint()));
                    add(&mut self.level.steps[kind], whole);
                    add(&mut self.sample[kind], if is_in_sample { whole } else { 0 });
                    self.transitions += 1;
                }
                Attempt::Panicked { .. } | Attempt::DomainPanicked { .. } => {
                    self.transitions += MAX_TRANSITIONS + 1;
                }
            }
            (self.is_sampling() && (IS_ALONE || !is_in_sample)).then_some(())
        });
    }
}

impl<M: Model, const IS_ALONE: bool> Record<M> for Recorder<IS_ALONE> {
    fn result(&mut self, action: &M::Action, output: &M::Output) {
        let call = keyed(const { key("a call") }, action.fingerprint());
        add(&mut self.level.results[action.variant_index()], keyed(call, output.fingerprint()));
    }

    fn state(&mut self, state: &M) -> Flow {
        const FIELD: u64 = key("a field");
        state.fingerprint_fields(&mut self.fields);
        let (mut whole, mut field) = (0, 0);
        while field < M::FIELD_NAMES.len() {
            add(&mut whole, keyed(self.keys[field], self.fields[field]));
            add(&mut self.level.fields[field].1, keyed(FIELD, self.fields[field]));
            field += 1;
        }
        whole = keyed(const { key("a state") }, whole);
        add(&mut self.level.states, whole);
        let is_in_sample = whole < u64::MAX / SAMPLE;
        if is_in_sample || !self.is_sampling() {
            self.take_steps(state, whole, is_in_sample);
        }
        if IS_ALONE && self.is_sampling() { Flow::Break(()) } else { Flow::Continue(()) }
    }

    fn end_level(&mut self) {
        if self.is_sampling() {
            std::mem::swap(&mut self.level.steps, &mut self.sample);
        }
        self.sample.fill(0);
        self.done.take_in(&mut self.level);
        self.levels += 1;
    }

    fn finish(self: Box<Self>, is_whole: bool) -> Behaviour {
        let extent = match (is_whole, self.is_sampling()) {
            (true, false) => Extent::WholeGraph,
            (true, true) => Extent::SampleOfSteps,
            (false, _) => Extent::Levels(self.levels),
        };
        Behaviour { extent, ..self.done }
    }
}
