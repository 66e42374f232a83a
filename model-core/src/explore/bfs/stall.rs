//! Finds the steps to the state in which a search is stuck.
//!
//! Nothing that the stuck thread has stored is safe to read, and sharing it would slow every search.
//! But states are always found in the same order, so another thread can search up to that one.

use super::conclusion::space_of;
use super::engine::Engine;
use crate::explore::outcome::Subject;
use crate::explore::plan::{Plan, Role};
use crate::model::Model;
use crate::model::activity::Steps;
use crate::model::call::Call;
use crate::model::description::Description;
use crate::state::portable::Portable;
use std::sync::Arc;

pub(super) fn steps_in<M: Model>(plan: &Plan<'_, M>) -> Steps {
    let Some(starts) = (plan.role == Role::Original).then(|| Portable::of(plan.starts)).flatten()
    else {
        return Steps::Unknown;
    };
    let (budget, symmetry) = (plan.budget.maker(), plan.symmetry);
    Steps::ToState(Arc::new(move |state| {
        let plan = Plan {
            description: &Description::of_model(),
            starts: &starts.states::<M>(),
            budget: &budget(),
            may_be_unused: &[],
            symmetry,
            role: Role::Copy,
            recorder: None,
        };
        steps_to(&plan, state)
    }))
}

/// Never expands `target` itself.
fn steps_to<M: Model>(plan: &Plan<'_, M>, target: u32) -> Option<Vec<Call>> {
    let mut state = plan.starts.first()?.clone();
    let mut engine = Engine::new(plan, state.clone());
    let (roots, mut offset) = (engine.add_starts(plan.starts), 0);
    while engine.frontier.arena.len() <= target.into() {
        if engine.frontier.must_stop()
            || engine.frontier.arena.len() == u64::from(engine.frontier.parent)
        {
            return None;
        }
        offset = engine.load(&mut state, offset);
        engine.expand(&state);
        engine.frontier.flush();
        engine.frontier.parent += 1;
    }
    engine.activity.leave_search();
    let mut space = space_of(engine.frontier, engine.encoder, engine.first_enabled, roots);
    let _budget = plan.budget.for_retracing();
    let trace = space.trace_to(plan, target, Subject::Panic).ok()?;
    Some(trace.actions().map(|action| trace.info.call(action)).collect())
}
