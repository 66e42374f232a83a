//! Sets what the code did beside all that the model allowed.

use super::follower::{Follower, Outcome};
use crate::checks::conformance::fault::Mismatch;
use crate::checks::conformance::system::System;
use crate::explore::judge::Judge;
use crate::explore::ledger::Failure;
use crate::explore::tracker::{Explanation, Possible};
use crate::model::Model;
use crate::model::steps::Step;
use crate::model::trace::{Trace, returned_value};
use crate::report::words::{list, shortened};
use crate::state::Codec;

const MAX_LISTED: usize = 12;
/// Each costs an observation, and shrinking meets many mismatches.
const MAX_LOOKED_AT: usize = 200;
const WIDEST: usize = 120;

/// What the code has just done.
pub(crate) enum Seen<'a, M: Model> {
    Start,
    Call(&'a M::Output),
    #[cfg_attr(not(feature = "tokio"), allow(dead_code))]
    TwoCalls,
}

impl<M: Model> Clone for Seen<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Model> Copy for Seen<'_, M> {}

/// `allowed` is where the last calls may have led, before any further internal step.
pub(super) fn explain<M: Model>(
    follower: &mut Follower<'_, '_, M>,
    system: &mut System<'_, M>,
    allowed: &Possible,
    seen: Seen<'_, M>,
) -> Outcome<Mismatch, M> {
    let shown = follower.tracker.case(allowed.simplest()).trace;
    let observed = follower.observer.observe(system, shown.last_state());
    let observed = observed.map_err(|error| follower.blame(error, allowed.simplest()))?;
    let outputs = match seen {
        Seen::Call(output) => shown.steps.last().map(|step| (&step.output, output)),
        Seen::Start | Seen::TwoCalls => None,
    };
    let mut mismatch = Mismatch::new(shown.last_state(), &observed, outputs);
    mismatch.broken = broken_by_code(follower, system, allowed, seen);
    let mut looks = 0..MAX_LOOKED_AT;
    for explanation in allowed.sound() {
        let mut onwards = Possible { all: vec![explanation], gap: None };
        follower.tracker.close(&mut onwards)?;
        for explanation in onwards.sound() {
            if looks.next().is_none() || mismatch.allowed.len() == MAX_LISTED {
                return Ok(Mismatch { has_more_allowed: true, ..mismatch });
            }
            let trace = follower.tracker.case(explanation).trace;
            let Some(outcome) = outcome(system, &trace, seen) else { continue };
            if mismatch.allowed.iter().all(|(_, known)| *known != outcome) {
                mismatch.allowed.push((own_steps(&trace, &shown, seen), outcome));
            }
        }
    }
    Ok(mismatch)
}

impl<M: Model> Seen<'_, M> {
    fn calls(self) -> usize {
        match self {
            Self::Start => 0,
            Self::Call(_) => 1,
            Self::TwoCalls => 2,
        }
    }
}

/// What the last calls return, and the fields that are not as the code shows them.
fn outcome<M: Model>(
    system: &mut System<'_, M>,
    trace: &Trace<M>,
    seen: Seen<'_, M>,
) -> Option<String> {
    let is_call = |step: &&Step<M>| !trace.info.actions[step.action.variant_index()].is_internal;
    let calls = trace.steps.iter().rev().filter(is_call).take(seen.calls());
    let mut outputs: Vec<_> = calls
        .filter_map(|step| returned_value::<M>(&step.output))
        .map(|it| it.to_string())
        .collect();
    outputs.reverse();
    let returns = (!outputs.is_empty()).then(|| format!("returns {}", outputs.join(", then ")));
    let [model, code] = [trace.last_state(), &system.observe(trace.last_state()).ok()?]
        .map(|it| it.to_value().into_fields());
    let differing = model.into_iter().zip(code).filter(|(model, code)| model != code);
    let fields = differing.map(|(field, _)| format!("{} = {}", field.name, field.value));
    Some(
        returns
            .into_iter()
            .chain(fields)
            .map(|it| shortened(&it, WIDEST))
            .collect::<Vec<_>>()
            .join("; "),
    )
}

/// The steps of `trace` from where it parts from `shown`, and at least the last calls.
fn own_steps<M: Model>(trace: &Trace<M>, shown: &Trace<M>, seen: Seen<'_, M>) -> String {
    let earlier = shown.actions().take(shown.len() - seen.calls());
    let shared = trace.actions().zip(earlier).take_while(|(a, b)| a.same(b)).count();
    match &trace.calls()[shared..] {
        [] => "no step".to_owned(),
        steps => shortened(&list(steps), WIDEST),
    }
}

/// The rules that the code has broken, whichever of the model's runs it was on.
fn broken_by_code<M: Model>(
    follower: &Follower<'_, '_, M>,
    system: &mut System<'_, M>,
    allowed: &Possible,
    seen: Seen<'_, M>,
) -> Vec<Failure> {
    let mut judge = Judge::new(follower.context.runs.description);
    let mut broken_on = |explanation: Explanation| {
        let trace = follower.tracker.case(explanation).trace;
        let Ok(next) = system.observe(trace.last_state()) else { return Vec::new() };
        let (in_model, mut in_code) = match (seen, trace.steps.last()) {
            (Seen::Call(output), Some(step)) => {
                let before = trace.state_after(trace.len() - 1);
                let real = Step { action: step.action.clone(), output: output.clone(), next };
                (judge.failures_of_step(before, step), judge.failures_of_step(before, &real))
            }
            _ => (judge.failures_in(trace.last_state()), judge.failures_in(&next)),
        };
        in_code.retain(|rule| in_model.iter().all(|shared| shared.subject != rule.subject));
        in_code
    };
    let mut broken = broken_on(allowed.simplest());
    for (looks, explanation) in allowed.sound().enumerate().skip(1) {
        if broken.is_empty() || looks == MAX_LOOKED_AT {
            return Vec::new();
        }
        let here = broken_on(explanation);
        broken.retain(|rule| here.iter().any(|other| other.subject == rule.subject));
    }
    broken
}
