//! The search, and then liveness on its states.

use super::liveness;
use super::report::Report;
use super::wording::Method;
use crate::explore::bfs::search;
use crate::explore::outcome::Outcome;
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::model::Model;

/// Decides every rule on the full graph.
pub(crate) fn explore<M: Model>(plan: &Plan<'_, M>) -> Outcome<M> {
    decide(plan).0
}

pub(crate) fn check_all_states<M: Model>(plan: &Plan<'_, M>) -> Report<M> {
    let (mut outcome, space) = decide(plan);
    if let Some(mut space) = space {
        liveness::advise(plan, &mut space, &mut outcome);
    }
    Report::new(plan, outcome, Method::SEARCH)
}

/// Also gives the states, if liveness was decided on them.
fn decide<M: Model>(plan: &Plan<'_, M>) -> (Outcome<M>, Option<Space>) {
    let (mut outcome, space) = search(plan);
    let mut space = space.filter(|it| it.is_whole && liveness::is_open(&outcome.summary));
    if let Some(space) = &mut space {
        liveness::check(plan, space, &mut outcome);
    }
    (outcome, space)
}
