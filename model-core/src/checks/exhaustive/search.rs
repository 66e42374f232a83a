//! The search, and then liveness on its states.

use super::liveness;
use super::report::Report;
use super::wording::Method;
use crate::explore::bfs::search;
use crate::explore::outcome::Outcome;
use crate::explore::plan::Plan;
use crate::model::Model;

/// Decides every rule on the full graph.
pub(crate) fn explore<M: Model>(plan: &Plan<'_, M>) -> Outcome<M> {
    let (mut outcome, space) = search(plan);
    if let Some(mut space) = space.filter(|it| it.is_whole && liveness::is_open(&outcome.summary)) {
        liveness::check(plan, &mut space, &mut outcome);
    }
    outcome
}

pub(crate) fn check_all_states<M: Model>(plan: &Plan<'_, M>) -> Report<M> {
    Report::new(plan, explore(plan), Method::SEARCH)
}
