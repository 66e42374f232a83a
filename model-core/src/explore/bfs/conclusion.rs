//! Turns what a search saw into verdicts.

use super::earliest::Place;
use super::engine::Engine;
use super::frontier::Frontier;
use super::growth::growing_fields;
use crate::explore::budget::Stop;
use crate::explore::outcome::{Cause, Flaw, Outcome, Subject};
use crate::explore::plan::Plan;
use crate::explore::repeat::find_unsteady_step;
use crate::explore::space::Space;
use crate::explore::state_set::StateSet;
use crate::explore::stepper::{add_failing_step, failure_at_end};
use crate::model::Model;
use crate::model::trace::Trace;

pub(super) fn conclude<M: Model>(
    plan: &Plan<'_, M>,
    mut engine: Engine<'_, M>,
    roots: Vec<usize>,
    outcome: &mut Outcome<M>,
) -> Space {
    if !matches!(engine.frontier.stop, Some(Stop::Time(_) | Stop::Flaw)) {
        engine.repeat_first_steps();
    }
    let has_moved = engine.frontier.has_successors || engine.cut_steps > 0;
    outcome.note_starts(roots.iter().map(|&root| &plan.starts[root]));
    let summary = &mut outcome.summary;
    (summary.stop, summary.states) = (engine.frontier.stop, engine.frontier.arena.len());
    summary.taken = engine.tallies.iter().map(|tally| tally.taken).collect();
    summary.cut_steps = engine.cut_steps;
    // Taken by value, so that the table is freed before the traces are rebuilt.
    let Frontier { arena, parents, levels, .. } = { engine.frontier };
    let mut space = Space {
        states: StateSet::of(arena, engine.encoder),
        parents,
        levels,
        first_enabled: engine.first_enabled,
        roots,
        is_whole: false,
    };

    let max_depth = plan.budget.limits.depth;
    let record = |(subject, place): (Subject, Place)| {
        if place.steps() > max_depth {
            outcome.summary.stop.get_or_insert(Stop::Depth(max_depth));
        } else {
            let (trace, cause) = retrace(plan, &mut space, subject, place)?;
            outcome.record_failure(subject, trace, cause);
        }
        Ok(())
    };
    let mut failures = engine.failures.0.into_iter();
    if let Some(flaw) = engine.flaw.or_else(|| failures.try_for_each(record).err()) {
        outcome.summary.add_flaw(flaw);
        return space;
    }

    let (summary, ledger) = (&mut outcome.summary, engine.judge.ledger);
    space.is_whole = summary.stop.is_none() && !ledger.has_blind_spot;
    ledger.settle(summary, space.is_whole);
    if summary.stop.is_some() {
        let value_of = |state| space.state::<M>(state as u32).to_value();
        summary.growth = growing_fields(space.len(), &space.levels, &value_of);
    } else if space.is_whole && summary.states == 0 {
        summary.add_flaw(Flaw::NoInitialState { are_out_of_bounds: true });
    } else if space.is_whole {
        if !has_moved {
            summary.add_flaw(Flaw::NothingChanges);
        }
        ledger.find_unused(summary, plan.may_be_unused);
    }
    space
}

/// Rebuilds the trace to a failure by taking its steps again, and sees it fail again.
fn retrace<M: Model>(
    plan: &Plan<'_, M>,
    space: &mut Space,
    subject: Subject,
    place: Place,
) -> Result<(Trace<M>, Cause), Flaw> {
    let or_unrepeatable = |flaw: Option<Flaw>| flaw.unwrap_or(Flaw::Unrepeatable(subject));
    let mut trace = match place {
        Place::Start(position) => {
            Trace::new(plan.description.info.clone(), plan.starts[position].clone())
        }
        Place::State { state, .. } | Place::Step { state, .. } => {
            space.trace_to(plan, state).map_err(or_unrepeatable)?
        }
    };
    let cause = match place {
        Place::Step { .. } => add_failing_step(plan.description, &mut trace, subject)?,
        _ => failure_at_end(plan.description, &trace, subject),
    };
    match cause {
        Some(cause) => Ok((trace, cause)),
        None => Err(or_unrepeatable(find_unsteady_step(&trace.info, trace.last_state()))),
    }
}
