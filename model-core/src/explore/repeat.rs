//! Catches hidden nondeterminism, such as a clock or a random number, by taking a step again.

use super::budget::{Budget, Stop};
use super::outcome::{Difference, Flaw, Subject};
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupted;
use crate::model::steps::{Attempt, Step, attempt, find_attempt};
use crate::model::trace::Trace;
use crate::model::{Model, aliasing, real_code};
use crate::state::Codec;
use crate::state::diff::changes;
use std::mem::discriminant;

/// Tries for the first step of each action, and for a step that fails. A fair coin passes them
/// once in 65,536 checks.
pub(crate) const REPEATS: u32 = 16;

/// After the `taken`th step of an action, or the `taken`th state: which to repeat next.
pub(crate) fn next_sample(taken: u64) -> u64 {
    // Small models have every step repeated. The stride is prime, so it keeps out of step with
    // the order of the arguments.
    taken + if taken < 64 { 1 } else { (taken / 16).min(1021) }
}

/// Takes `step` again from `state`, this many times, and describes how a result differs.
pub(crate) fn repeat_step<M: Model>(
    info: &ModelInfo,
    state: &M,
    step: &Step<M>,
    times: u32,
) -> Result<(), Flaw> {
    let difference = (0..times).find_map(|_| match attempt(state, step.action.clone()) {
        Attempt::Taken(again) if !again.next.same(&step.next) => {
            Some(Difference::Fields(differing_fields(&step.next, &again.next)))
        }
        Attempt::Taken(again) => (!again.output.same(&step.output)).then_some(Difference::Returned),
        _ => Some(Difference::Ending),
    });
    nothing_shared()?;
    difference.map_or(Ok(()), |difference| Err(two_results(info, state, &step.action, difference)))
}

/// Takes a step that was taken from `state` before, and not kept.
pub(crate) fn retake<M: Model>(
    info: &ModelInfo,
    state: &M,
    action: M::Action,
) -> Result<Step<M>, Flaw> {
    match attempt(state, action.clone()) {
        Attempt::Taken(step) => Ok(step),
        _ => Err(unsteady_guard(info, state, &action)),
    }
}

/// Fails once a step of this check has depended on what a state shares with its clones, or the real
/// code in a state has not done what its tables say.
pub(crate) fn nothing_shared() -> Result<(), Flaw> {
    let of_real_code = || real_code_flaws().into_iter().find(Flaw::voids_traces);
    aliasing::found().map(Flaw::Aliasing).or_else(of_real_code).map_or(Ok(()), Err)
}

pub(crate) fn real_code_flaws() -> Vec<Flaw> {
    let complaints = real_code::tables().map(|tables| tables.complaints());
    complaints.into_iter().flatten().map(Flaw::RealCode).collect()
}

/// Tests what was claimed of the real code in this check's states, and that it really takes the
/// steps of these traces. What that finds is among the [`real_code_flaws`].
pub(crate) fn test_real_code<M: Model>(traces: &[Trace<M>]) -> Result<(), Interrupted> {
    /// Without tables, each step runs all that came before it.
    const MAX_RETAKEN: usize = 500;
    let retake = |trace: &Trace<M>| {
        let mut state = M::clone(&trace.start);
        let repeats = trace.steps.iter().take(MAX_RETAKEN).all(|step| {
            let Attempt::Taken(again) = attempt(&state, step.action.clone()) else { return false };
            state = again.next;
            state.same(&step.next)
        });
        let mut last = trace.panicking_step.iter().filter(|_| trace.len() <= MAX_RETAKEN);
        repeats && last.all(|it| matches!(attempt(&state, it.clone()), Attempt::Panicked { .. }))
    };
    real_code::tables().map_or(Ok(()), |tables| tables.test(&|| traces.iter().all(retake)))
}

/// For a check that is about to pass, and so has no trace.
pub(crate) fn flaw_in_real_code<M: Model>(budget: &Budget) -> Result<Option<Flaw>, Stop> {
    if real_code::tables().is_none() {
        return Ok(None);
    }
    let _budget = budget.for_retracing();
    test_real_code::<M>(&[])?;
    Ok(real_code_flaws().into_iter().next())
}

pub(crate) fn repeat_trace<M: Model>(trace: &Trace<M>, times: u32) -> Result<(), Flaw> {
    let mut steps = trace.states().zip(&trace.steps);
    steps.try_for_each(|(state, step)| repeat_step(&trace.info, state, step, times))
}

pub(crate) fn repeat_attempt<M: Model>(
    info: &ModelInfo,
    state: &M,
    first: &Attempt<M>,
    times: u32,
) -> Result<(), Flaw> {
    let ends_alike =
        |action: &M::Action| discriminant(first) == discriminant(&attempt(state, action.clone()));
    match first {
        Attempt::Taken(step) => repeat_step(info, state, step, times),
        Attempt::Disabled { action, .. } | Attempt::Panicked { action, .. }
            if !(0..times).all(|_| ends_alike(action)) =>
        {
            Err(two_results(info, state, action, Difference::Ending))
        }
        _ => Ok(()),
    }
}

/// The way to a failure of `subject` was not found again. Looks for the action that gives two
/// results from this state.
pub(super) fn why_unrepeatable<M: Model>(info: &ModelInfo, state: &M, subject: Subject) -> Flaw {
    let flaw = find_attempt(state, |first| repeat_attempt(info, state, &first, 4 * REPEATS).err());
    flaw.ok().flatten().unwrap_or(Flaw::Unrepeatable(subject))
}

/// For an action that was enabled in this state, and then was not.
pub(super) fn unsteady_guard<M: Model>(info: &ModelInfo, state: &M, action: &M::Action) -> Flaw {
    two_results(info, state, action, Difference::Ending)
}

fn two_results<M: Model>(
    info: &ModelInfo,
    state: &M,
    action: &M::Action,
    difference: Difference,
) -> Flaw {
    Flaw::TwoResults { call: info.call(action), state: Box::new(state.to_value()), difference }
}

pub(super) fn differing_fields<M: Model>(a: &M, b: &M) -> Vec<String> {
    let mut paths: Vec<_> =
        changes(&a.to_value(), &b.to_value()).into_iter().map(|change| change.path).collect();
    paths.dedup();
    if paths.iter().all(String::is_empty) {
        // Opaque values can differ and still read alike.
        let changed = a.changed_fields(b, !0).trailing_zeros() as usize;
        paths = M::FIELD_NAMES.get(changed).map(ToString::to_string).into_iter().collect();
    }
    paths
}
