//! Expands one state: takes each step on a scratch copy, and encodes only what it changed.

mod samples;

use super::earliest::{Earliest, Place};
use super::frontier::Frontier;
use crate::explore::behaviour::Record;
use crate::explore::budget::Stop;
use crate::explore::judge::Judge;
use crate::explore::outcome::{Flaw, Subject};
use crate::explore::plan::{Plan, Role, stored_code};
use crate::explore::repeat::{next_sample, why_unrepeatable};
use crate::explore::state_set::{blame, code_of};
use crate::model::activity::{self, Activity};
use crate::model::aliasing;
use crate::model::cases::Numbering;
use crate::model::info::{ActionInfo, ModelInfo};
use crate::model::steps::{Attempt, Step, find_attempt};
use crate::model::{Model, StepSink, panics};
use crate::state::Codec;
use crate::state::canonical::Canonicalize;
use crate::state::encoder::Encoder;
use crate::state::fields::{ALL_FIELDS, Cursor, FieldSet};
use crate::state::writer::is_small;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub taken: u64,
    /// From this count on, a step of the action needs more than storing.
    slow_from: u64,
    repeat_at: u64,
    /// Whether the recorder wants what the action returns.
    is_recorded: bool,
}

pub(super) struct Engine<'a, M: Model> {
    pub info: &'a ModelInfo,
    pub frontier: Frontier,
    pub judge: Judge<'a, M>,
    pub failures: Earliest,
    pub encoder: Encoder,
    /// Equal to the state being expanded, except during a step.
    scratch: M,
    cursor: Cursor,
    /// Whether every step needs more than storing.
    is_always_slow: bool,
    symmetry: Option<Canonicalize<M>>,
    pub tallies: Vec<Tally>,
    /// Steps taken from the state being expanded.
    steps: u64,
    recount_at: u64,
    /// Each action's first step, to repeat when a clock has had time to move.
    first_steps: Vec<(M, Step<M>)>,
    /// The states in which they were taken.
    pub first_enabled: Vec<u32>,
    pub cut_steps: u64,
    pub flaw: Option<Flaw>,
    pub activity: Arc<Activity>,
    pub recorder: Option<Box<dyn Record<M>>>,
}

impl<'a, M: Model> Engine<'a, M> {
    pub fn new(plan: &Plan<'a, M>, scratch: M) -> Self {
        let info = &plan.description.info;
        let mut judge = Judge::new(plan.description);
        if plan.symmetry.is_some() {
            judge.ledger.number_cases(&Numbering::ByOrbit);
        }
        let repeat_at = if plan.role == Role::Variant { u64::MAX } else { 0 };
        let cursor = Cursor::new::<M>();
        let is_always_slow =
            judge.watches_steps() || plan.symmetry.is_some() || cursor.has_counted_pointer();
        let slow_from = if is_always_slow { 0 } else { repeat_at };
        let tally = |action: &ActionInfo| {
            let is_recorded = plan.recorder.is_some() && action.result.is_some();
            Tally { taken: 0, slow_from, repeat_at, is_recorded }
        };
        Self {
            info,
            frontier: Frontier::new(plan.budget.continued(), !is_small::<M>()),
            judge,
            failures: Earliest::default(),
            encoder: Encoder::default(),
            scratch,
            cursor,
            is_always_slow,
            symmetry: plan.symmetry,
            first_enabled: Vec::new(),
            tallies: info.actions.iter().map(tally).collect(),
            steps: 0,
            recount_at: repeat_at,
            first_steps: Vec::new(),
            cut_steps: 0,
            flaw: None,
            activity: activity::current(),
            recorder: plan.recorder.map(|new| new()),
        }
    }

    /// Stores the initial states, and returns the positions of those that are new and in bounds.
    pub fn add_starts(&mut self, starts: &[M]) -> Vec<usize> {
        let mut roots = Vec::new();
        for (position, start) in starts.iter().enumerate() {
            if self.add_start(start, position) {
                roots.push(position);
            }
            if self.frontier.must_stop() {
                break;
            }
        }
        roots
    }

    fn add_start(&mut self, start: &M, position: usize) -> bool {
        // First of all, since nothing else is safe to do with a state that is nested too deep.
        if let Err(stop) = code_of(start, &mut self.encoder) {
            self.frontier.halt(stop);
            return false;
        }
        aliasing::note_pointers(start);
        let is_inside = self.judge.check_start(start);
        self.note_failures(|_, _| Place::Start(position));
        if !is_inside {
            return false;
        }
        match stored_code(start, self.symmetry, &mut self.encoder) {
            Ok(code) => self.frontier.add_root(code),
            Err(_) => {
                self.frontier.halt(blame(start, &mut self.encoder));
                false
            }
        }
    }

    /// Decodes the record at `offset` over `state`, and returns the offset of the next.
    #[inline]
    pub fn load(&mut self, state: &mut M, offset: usize) -> usize {
        let next = self.frontier.arena.read(offset, self.cursor.next_code());
        self.cursor.load(state, &mut self.scratch, &mut self.encoder);
        next
    }

    /// `place` is given the state being expanded, and its depth.
    #[inline(always)]
    fn note_failures(&mut self, place: impl FnOnce(u32, u64) -> Place) {
        if self.judge.ledger.has_failures() {
            let place = place(self.frontier.parent, self.frontier.depth);
            self.failures.note(self.info, &mut self.judge.ledger, place);
        }
    }

    #[inline(always)]
    pub fn check_state(&mut self, state: &M) {
        self.judge.check_state(state);
        self.note_failures(|state, depth| Place::State { state, depth });
    }

    /// Checks and expands the state that was loaded last.
    #[inline]
    pub fn expand(&mut self, state: &M) {
        let is_recounted = self.frontier.parent as u64 >= self.recount_at;
        let before = if is_recounted { Some(self.before_recount(state)) } else { None };
        self.check_state(state);
        self.steps = 0;
        if panics::catch(|| M::take_steps(state, self)).is_err() {
            return self.expand_past_panic(state);
        }
        if self.frontier.must_stop() {
            return;
        }
        if self.steps == 0 {
            self.judge.check_stuck(state);
            self.note_failures(|state, depth| Place::State { state, depth });
        }
        if let Some((tallies, unchanged)) = before {
            drop(unchanged);
            self.recount(&tallies);
        }
    }

    /// For a state that was just expanded.
    #[inline(always)]
    pub fn record(&mut self, state: &M) {
        if let Some(recorder) = &mut self.recorder
            && !self.frontier.must_stop()
            && recorder.state(state).is_break()
        {
            self.frontier.halt(Stop::Flaw);
        }
    }

    /// Goes through the state's steps one by one, to see which panics and to take the rest.
    #[cold]
    fn expand_past_panic(&mut self, state: &M) {
        self.scratch = state.clone();
        let (mut already_taken, mut has_panicked) = (self.steps, false);
        let stopped = find_attempt(state, |attempt| {
            match attempt {
                Attempt::Disabled { .. } => {}
                Attempt::Taken(_) if already_taken > 0 => already_taken -= 1,
                Attempt::Taken(step) => {
                    self.scratch = step.next;
                    self.stepped(state, ALL_FIELDS, step.action, step.output);
                }
                Attempt::Panicked { .. } | Attempt::DomainPanicked { .. } => {
                    if let Attempt::Panicked { action, .. } = &attempt {
                        self.tallies[action.variant_index()].taken += 1;
                    }
                    has_panicked = true;
                    self.judge.check_attempt(state, &attempt);
                    self.note_failures(|state, depth| Place::Step { state, depth });
                }
            }
            self.frontier.must_stop().then_some(())
        });
        match stopped {
            Err(limit) => self.frontier.halt(limit.into()),
            Ok(None) if !has_panicked => {
                self.distrust(why_unrepeatable(self.info, state, Subject::Panic));
            }
            Ok(_) => {}
        }
    }

    fn fresh_state(&self) -> M {
        self.cursor.fresh(&self.encoder.tables)
    }

    pub fn distrust(&mut self, flaw: Flaw) {
        self.flaw.get_or_insert(flaw);
        self.frontier.halt(Stop::Flaw);
    }

    #[inline(never)]
    fn stepped_slowly(
        &mut self,
        state: &M,
        written: FieldSet,
        action: M::Action,
        output: M::Output,
    ) {
        self.judge_and_store(state, written, action, output);
        self.cursor.unshare(&mut self.scratch, &self.encoder.tables);
    }

    #[inline(always)]
    fn judge_and_store(
        &mut self,
        state: &M,
        written: FieldSet,
        action: M::Action,
        output: M::Output,
    ) {
        let tally = &mut self.tallies[action.variant_index()];
        let (is_first, is_repeated) = (tally.repeat_at == 0, tally.taken >= tally.repeat_at);
        if is_repeated {
            tally.repeat_at = next_sample(tally.taken);
            tally.slow_from = if self.is_always_slow { 0 } else { tally.repeat_at };
            if !self.check_step(state, written, &action, &output, is_first) {
                return self.refuse_scratch(state);
            }
        }
        // Storing compares them anyway.
        let changed = match self.judge.has_refinements() || self.symmetry.is_some() {
            true => self.scratch.changed_fields(state, written),
            false => written,
        };
        self.judge.check_transition((state, &action, &output, &self.scratch), changed != 0);
        let is_in_bounds = changed == 0 || self.judge.check_bounds(&self.scratch).is_none();
        self.note_failures(|state, depth| Place::Step { state, depth });
        if changed != 0 {
            self.check_constants(state, changed, &action);
            match self.symmetry {
                _ if !is_in_bounds => self.cut_steps += 1,
                None => return self.store_scratch(state, changed, &action),
                Some(canonicalize) => {
                    self.frontier.has_successors = true;
                    return match canonicalize(&mut self.scratch, &mut self.encoder) {
                        Ok(false) => self.store_scratch(state, changed, &action),
                        Ok(true) => self.store_scratch(state, ALL_FIELDS, &action),
                        Err(_) => self.refuse_scratch(state),
                    };
                }
            }
            self.scratch.restore_fields(state, changed);
        }
    }

    #[inline(always)]
    fn check_constants(&mut self, state: &M, changed: FieldSet, action: &M::Action) {
        if let Some(field) = self.scratch.changed_constant(state, changed) {
            self.refuse_changed_constant(action, field);
        }
    }

    #[cold]
    fn refuse_changed_constant(&mut self, action: &M::Action, field: &'static str) {
        self.distrust(Flaw::ConstantChanged { call: self.info.call(action), field });
    }

    #[inline(always)]
    fn check_and_store(&mut self, state: &M, written: FieldSet, action: &M::Action) {
        self.check_constants(state, written, action);
        self.store_scratch(state, written, action);
    }

    /// Inlined, its wide loads would be hoisted into the short path, and stall on the step's stores.
    #[inline(never)]
    fn check_and_store_apart(&mut self, state: &M, written: FieldSet, action: &M::Action) {
        self.check_and_store(state, written, action);
    }

    /// Stores the scratch state if it is not `state`, and makes it a copy of `state` again.
    #[inline(never)]
    fn store_scratch(&mut self, state: &M, written: FieldSet, action: &M::Action) {
        if let Some(word) = self.cursor.short_code(&self.scratch, written) {
            self.frontier.push_short_unless(word, word == self.cursor.first_word());
            return self.scratch.restore_fields(state, written);
        }
        match self.cursor.commit(&mut self.scratch, state, written, &mut self.encoder) {
            None => {}
            Some(Ok(code)) => self.frontier.push(code),
            Some(Err(_)) => self.refuse_step(state, action),
        }
    }

    /// Part of the step may be undone already, so it is taken again.
    #[cold]
    fn refuse_step(&mut self, state: &M, action: &M::Action) {
        self.scratch = self.fresh_state();
        self.scratch.apply(action);
        self.refuse_scratch(state);
    }

    #[cold]
    fn refuse_scratch(&mut self, state: &M) {
        let stop = blame(&self.scratch, &mut self.encoder);
        self.frontier.flush();
        self.frontier.halt(stop);
        self.scratch = state.clone();
    }
}

impl<M: Model> StepSink<M> for Engine<'_, M> {
    #[inline(always)]
    fn enter_action(&mut self, kind: usize) {
        self.activity.enter_action(kind);
    }

    #[inline(always)]
    fn scratch(&mut self) -> &mut M {
        &mut self.scratch
    }

    // Inlined into each action, `written` is a constant, and the other fields' code falls away.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn stepped(&mut self, state: &M, written: FieldSet, action: M::Action, output: M::Output) {
        self.steps += 1;
        let tally = &mut (*self.tallies)[action.variant_index()];
        tally.taken += 1;
        if tally.is_recorded
            && let Some(recorder) = &mut self.recorder
        {
            recorder.result(&action, &output);
        }
        if tally.taken >= tally.slow_from {
            return self.stepped_slowly(state, written, action, output);
        }
        if const { !is_small::<M>() } {
            return self.check_and_store(state, written, &action);
        }
        // Encoding a few bytes costs less than comparing them, and a branch on the result.
        let Some(word) = self.cursor.short_code(&self.scratch, written) else {
            return self.check_and_store_apart(state, written, &action);
        };
        self.check_constants(state, written, &action);
        self.frontier.push_short_unless(word, word == self.cursor.first_word());
        self.scratch.restore_fields(state, written);
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        self.frontier.must_stop()
    }
}
