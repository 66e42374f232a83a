//! Visits every reachable state, breadth first, and checks the rules that need no more than that.

mod conclusion;
mod earliest;
mod engine;
mod frontier;
mod growth;
mod stall;

use super::budget::{MAX_INITIAL_STATES, Stop};
use super::outcome::{Flaw, Outcome};
use super::plan::Plan;
use super::space::Space;
use super::state_set::code_of;
use crate::model::Model;
use crate::state::encoder::Encoder;
use engine::Engine;

/// Decides every rule but those of liveness, which stay open. There is no space if the search
/// could not begin.
pub(crate) fn search<M: Model>(plan: &Plan<'_, M>) -> (Outcome<M>, Option<Space>) {
    let mut outcome = Outcome::new(plan.description);
    let Some(first) = plan.starts.first() else {
        outcome.summary.add_flaw(Flaw::NoInitialState { are_out_of_bounds: false });
        return (outcome, None);
    };
    let too_many = (plan.starts.len() > MAX_INITIAL_STATES).then_some(Stop::InitialStates);
    outcome.summary.stop = too_many.or_else(|| code_of(first, &mut Encoder::default()).err());
    if outcome.summary.stop.is_some() {
        return (outcome, None);
    }

    let mut engine = Engine::new(plan, first.clone());
    let roots = engine.add_starts(plan.starts);
    *engine.activity.steps() = stall::steps_in(plan);
    outcome.summary.depth = explore(&mut engine, first.clone());
    engine.activity.leave_search();
    let is_whole = engine.frontier.stop.is_none();
    outcome.summary.behaviour = engine.recorder.take().map(|it| it.finish(is_whole));
    let space = conclusion::conclude(plan, engine, roots, &mut outcome);
    (outcome, Some(space))
}

#[derive(Clone, Copy)]
enum Phase {
    Expanding,
    /// After a limit on states, those that were counted still get their rules checked.
    CheckingQueue,
}

/// Expands the stored states in order, and returns the depth of the last one.
fn explore<M: Model>(engine: &mut Engine<'_, M>, mut state: M) -> u64 {
    let (mut expanded, mut offset) = (0, 0);
    let mut level_end = engine.frontier.arena.len();
    let (mut has_failed, mut phase) = (false, Phase::Expanding);
    engine.frontier.enter_level(0);
    loop {
        if engine.frontier.must_stop() {
            match phase {
                Phase::Expanding if engine.frontier.resume_for_queue() => {
                    phase = Phase::CheckingQueue;
                }
                _ => break,
            }
        }
        if expanded == level_end {
            engine.frontier.flush();
            if let (Some(recorder), None) = (&mut engine.recorder, engine.frontier.stop) {
                recorder.end_level();
            }
            if engine.frontier.arena.len() == level_end {
                break;
            }
            level_end = engine.frontier.arena.len();
            engine.frontier.enter_level(expanded);
            engine.failures.enter_level(&mut engine.judge.ledger);
            continue;
        }
        engine.frontier.parent = expanded as u32;
        engine.activity.state.set(expanded as usize);
        offset = engine.load(&mut state, offset);
        expanded += 1;
        match phase {
            Phase::Expanding => {
                engine.expand(&state);
                engine.record(&state);
            }
            Phase::CheckingQueue => engine.check_state(&state),
        }
        if !has_failed && !engine.failures.0.is_empty() {
            has_failed = true;
            engine.frontier.note_first_failure();
        }
    }
    engine.frontier.depth + u64::from(engine.frontier.arena.len() > level_end)
}
