//! Turns what a search saw into verdicts.

use super::earliest::Place;
use super::engine::Engine;
use super::frontier::Frontier;
use super::growth::growing_fields;
use crate::explore::budget::Stop;
use crate::explore::outcome::{Cause, Error, Flaw, Outcome, Subject};
use crate::explore::plan::Plan;
use crate::explore::repeat::why_unrepeatable;
use crate::explore::space::Space;
use crate::explore::state_set::StateSet;
use crate::explore::stepper::{add_failing_step, failure_at_end};
use crate::model::Model;
use crate::model::trace::Trace;
use crate::state::encoder::Encoder;
use std::time::Duration;

pub(super) fn conclude<M: Model>(
    plan: &Plan<'_, M>,
    mut engine: Engine<'_, M>,
    roots: Vec<usize>,
    outcome: &mut Outcome<M>,
) -> Space {
    engine.check_opaque_values();
    if !matches!(engine.frontier.stop, Some(Stop::Time(_) | Stop::Flaw)) {
        engine.repeat_first_steps();
    }
    let has_moved = engine.frontier.has_successors || engine.cut_steps > 0;
    outcome.note_starts(plan.description, roots.iter().map(|&root| &plan.starts[root]));
    let summary = &mut outcome.summary;
    (summary.stop, summary.states) = (engine.frontier.stop, engine.frontier.arena.len());
    summary.taken = engine.tallies.iter().map(|tally| tally.taken).collect();
    summary.cut_steps = engine.cut_steps;
    engine.judge.ledger.note_stop(summary);
    let mut space = space_of(engine.frontier, engine.encoder, engine.first_enabled, roots);
    if let Some(flaw) = engine.flaw {
        outcome.summary.add_flaw(flaw);
        return space;
    }

    let max_depth = plan.budget.limits().depth;
    let _budget = (!engine.failures.0.is_empty()).then(|| plan.budget.for_retracing());
    for (subject, place) in engine.failures.0 {
        let retraced = match place.steps() > max_depth {
            true => Err(Stop::Depth(max_depth).into()),
            false => retrace(plan, &mut space, subject, place),
        };
        match retraced {
            Ok((trace, cause)) => outcome.record_failure(subject, trace, cause),
            Err(Error::Stop(stop)) => _ = outcome.summary.stop.get_or_insert(stop),
            Err(Error::Flaw(flaw)) => {
                outcome.summary.add_flaw(*flaw);
                return space;
            }
        }
    }

    let (summary, ledger) = (&mut outcome.summary, engine.judge.ledger);
    space.is_whole = summary.stop.is_none() && !ledger.has_blind_spot;
    ledger.settle(summary, space.is_whole);
    if summary.stop.is_some() {
        let value_of = |state| space.state::<M>(state as u32).to_value();
        let time = (plan.budget.limits().time / 4).max(Duration::from_millis(250));
        summary.growth = growing_fields(space.len(), &space.levels, &value_of, time);
    } else if space.is_whole && summary.states == 0 {
        summary.add_flaw(Flaw::NoInitialState { are_out_of_bounds: true });
    } else if space.is_whole {
        if !has_moved {
            summary.add_flaw(Flaw::NothingChanges);
        }
        ledger.find_unused(summary, plan.may_be_unused);
    }
    space.probes = ledger.probes;
    space
}

/// Frees the table, which no later analysis needs.
pub(super) fn space_of(
    frontier: Frontier,
    encoder: Encoder,
    first_enabled: Vec<u32>,
    roots: Vec<usize>,
) -> Space {
    let Frontier { arena, parents, levels, .. } = frontier;
    let states = StateSet::of(arena, encoder);
    Space { states, parents, levels, first_enabled, roots, probes: Vec::new(), is_whole: false }
}

/// Rebuilds the trace to a failure by taking its steps again, and sees it fail again.
fn retrace<M: Model>(
    plan: &Plan<'_, M>,
    space: &mut Space,
    subject: Subject,
    place: Place,
) -> Result<(Trace<M>, Cause), Error> {
    let mut trace = match place {
        Place::Start(position) => {
            Trace::new(plan.description.info.clone(), plan.starts[position].clone())
        }
        Place::State { state, .. } | Place::Step { state, .. } => {
            space.trace_to(plan, state, subject)?
        }
    };
    let cause = match place {
        Place::Step { .. } => add_failing_step(plan.description, &mut trace, subject)?,
        _ => failure_at_end(plan.description, &trace, subject)?,
    };
    match cause {
        Some(cause) => Ok((trace, cause)),
        None => Err(why_unrepeatable(&trace.info, trace.last_state(), subject).into()),
    }
}
