//! Makes a failing walk short: simplifies it while it still fails, then searches for a shorter one.

use crate::explore::bfs::search;
use crate::explore::budget::Limits;
use crate::explore::outcome::{Cause, Error, Flaw, Status, Subject};
use crate::explore::plan::Plan;
use crate::explore::repeat::repeat_trace;
use crate::explore::runs::{Case, Runs};
use crate::explore::shrinker::Shrinker;
use crate::explore::stepper::{add_failing_step, failure_at_end};
use crate::model::Model;
use crate::model::trace::Trace;

/// Steps to take again while simplifying, and states to search afterwards.
const MAX_REPLAYED: u64 = 200_000;
const MAX_SEARCHED: u64 = 50_000;

/// `subject` fails in the last state of `walk`, or in a step from it.
pub(super) fn shrink<M: Model>(
    plan: &Plan<'_, M>,
    subject: Subject,
    walk: Case<M>,
) -> Result<(Trace<M>, Cause), Error> {
    let runs = Runs { description: plan.description, starts: plan.starts };
    let with_failure = |case: &Case<M>| {
        let mut trace = case.trace.clone();
        let cause = match failure_at_end(plan.description, &trace, subject)? {
            None if runs.is_inside(trace.last_state()) => {
                add_failing_step(plan.description, &mut trace, subject)?
            }
            cause => cause,
        };
        Ok::<_, Error>(cause.map(|cause| (trace, cause)))
    };
    repeat_trace(&walk.trace, 1)?;
    let retracing = plan.budget.for_retracing();
    let mut best = with_failure(&walk)?.ok_or(Flaw::Unrepeatable(subject))?;
    drop(retracing);
    let mut budget = plan.budget.continued().allowing(MAX_REPLAYED, "step");
    let mut shrinker = Shrinker::new(walk);
    while budget.spend(best.0.len())
        && let Some(case) = shrinker.propose(&runs)
    {
        match with_failure(&case) {
            Ok(Some(simpler)) if simpler.0.len() <= best.0.len() => {
                best = simpler;
                shrinker.accept(case);
            }
            Ok(_) | Err(Error::Stop(_)) => {}
            Err(flaw) => return Err(flaw),
        }
    }

    let states = budget.limits().states.min(MAX_SEARCHED);
    let budget =
        budget.continued_with(Limits { states, depth: best.0.len() as u64, ..*budget.limits() });
    let (mut outcome, _) = search(&Plan { budget: &budget, ..*plan });
    match outcome.summary.status(subject).clone() {
        Status::Broken { trace, cause } => Ok((outcome.traces.swap_remove(trace), cause)),
        _ => Ok(best),
    }
}
