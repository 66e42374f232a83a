//! Takes every step from a state, for the checks that do not search: judges and counts each one,
//! holds it to the constants, repeats a sample, and asks the budget.

use super::budget::{Budget, MAX_INITIAL_STATES, Stop};
use super::judge::Judge;
use super::outcome::{Cause, Error, Flaw, Outcome, Subject};
use super::plan::Plan;
use super::repeat::{REPEATS, next_sample, repeat_attempt, repeat_step};
use super::state_set::code_of;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::steps::{Attempt, Step, find_attempt};
use crate::model::trace::Trace;
use crate::state::Codec;
use crate::state::encoder::Encoder;
use crate::state::fields::ALL_FIELDS;

pub(crate) struct Stepper<'a, M: Model> {
    pub judge: Judge<'a, M>,
    pub budget: Budget,
    pub outcome: Outcome<M>,
    pub has_moved: bool,
    encoder: Encoder,
    /// For each action, the count of its steps at which to repeat one.
    repeat_at: Vec<u64>,
}

impl<'a, M: Model> Stepper<'a, M> {
    pub fn new(description: &'a Description<M>, budget: Budget) -> Self {
        Self {
            judge: Judge::new(description),
            budget,
            outcome: Outcome::new(description),
            has_moved: false,
            encoder: Encoder::default(),
            repeat_at: vec![0; description.info.actions.len()],
        }
    }

    /// Judges the initial states, and returns the positions of those within the bounds.
    pub fn check_starts(&mut self, plan: &Plan<'_, M>) -> Result<Vec<usize>, Error> {
        if plan.starts.len() > MAX_INITIAL_STATES {
            return Err(Stop::InitialStates.into());
        }
        let mut inside = Vec::new();
        for (position, start) in plan.starts.iter().enumerate() {
            self.check_size(start)?;
            if self.judge.check_start(start) {
                self.judge.check_state(start);
                inside.push(position);
            }
            self.record_failures(start, None)?;
            self.judge.ledger.ending()?;
        }
        self.outcome
            .note_starts(plan.description, inside.iter().map(|&position| &plan.starts[position]));
        if inside.is_empty() {
            let are_out_of_bounds = !plan.starts.is_empty();
            self.outcome.summary.add_flaw(Flaw::NoInitialState { are_out_of_bounds });
        }
        Ok(inside)
    }

    /// Comes first, since nothing else is safe to do with a state that is nested too deep.
    pub fn check_size(&mut self, state: &M) -> Result<(), Stop> {
        code_of(state, &mut self.encoder)?;
        self.budget.check()
    }

    /// Visits each attempt that is not disabled, with whether a run may go on from it. Says whether
    /// there was none.
    pub fn expand(
        &mut self,
        state: &M,
        mut visit: impl FnMut(&mut Self, Attempt<M>, bool) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut is_stuck = true;
        let mut check = |attempt| {
            self.budget.check()?;
            if matches!(attempt, Attempt::Disabled { .. }) {
                return Ok(());
            }
            is_stuck = false;
            let is_inside = self.judge.check_attempt(state, &attempt);
            if let Attempt::Taken(step) = &attempt {
                self.count(state, step, is_inside)?;
            }
            visit(self, attempt, is_inside)
        };
        find_attempt(state, |attempt| check(attempt).err())?.map_or(Ok(()), Err)?;
        self.judge.ledger.ending()?;
        Ok(is_stuck)
    }

    fn count(&mut self, state: &M, step: &Step<M>, is_inside: bool) -> Result<(), Flaw> {
        let (summary, kind) = (&mut self.outcome.summary, step.action.variant_index());
        self.has_moved = self.has_moved || !step.next.same(state);
        summary.cut_steps += u64::from(!is_inside);
        summary.taken[kind] += 1;
        if let Some(field) = step.next.changed_constant(state, ALL_FIELDS) {
            return Err(Flaw::ConstantChanged { call: summary.info.call(&step.action), field });
        }
        if summary.taken[kind] < self.repeat_at[kind] {
            return Ok(());
        }
        self.repeat_at[kind] = next_sample(summary.taken[kind]);
        repeat_step(&summary.info, state, step, 1)
    }

    /// Gives whatever has just failed for the first time a trace from `state`, of one step at most.
    pub fn record_failures(&mut self, state: &M, attempt: Option<&Attempt<M>>) -> Result<(), Flaw> {
        for failure in self.judge.ledger.take_first_failures() {
            let mut trace = Trace::new(self.outcome.summary.info.clone(), state.clone());
            if let Some(attempt) = attempt {
                repeat_attempt(&trace.info, state, attempt, REPEATS)?;
                trace.push(attempt.clone());
            }
            self.outcome.record_failure(failure.subject, trace, failure.cause);
        }
        Ok(())
    }
}

/// How `subject` fails in the trace's last state, if it does.
pub(crate) fn failure_at_end<M: Model>(
    description: &Description<M>,
    trace: &Trace<M>,
    subject: Subject,
) -> Result<Option<Cause>, Stop> {
    let (mut judge, state) = (Judge::of(subject, description), trace.last_state());
    if trace.is_empty() {
        judge.check_refinements(None, state);
    }
    if judge.check_bounds(state).is_none() {
        judge.check_state(state);
        if matches!(subject, Subject::Deadlock | Subject::Panic) {
            let mut is_stuck = true;
            find_attempt(state, |attempt| {
                is_stuck &= matches!(attempt, Attempt::Disabled { .. });
                matches!(attempt, Attempt::DomainPanicked { .. })
                    .then(|| judge.check_attempt(state, &attempt))
            })?;
            if is_stuck {
                judge.check_stuck(state);
            }
        }
    }
    let cause = judge.ledger.cause_of(subject).cloned();
    if cause.is_none() { judge.ledger.ending().map(|()| None) } else { Ok(cause) }
}

/// Ends the trace with the first step from its last state in which `subject` fails.
pub(crate) fn add_failing_step<M: Model>(
    description: &Description<M>,
    trace: &mut Trace<M>,
    subject: Subject,
) -> Result<Option<Cause>, Error> {
    let (mut judge, state) = (Judge::of(subject, description), trace.last_state());
    let failing = find_attempt(state, |attempt| {
        judge.check_attempt(state, &attempt);
        Some((judge.ledger.cause_of(subject)?.clone(), attempt))
    })?;
    let Some((cause, attempt)) = failing else { return Ok(judge.ledger.ending().map(|()| None)?) };
    repeat_attempt(&trace.info, state, &attempt, REPEATS)?;
    trace.push(attempt);
    Ok(Some(cause))
}
