//! Decides `#[always_reachable]`: whether, from every state, some run meets the goal.

use super::components::Components;
use super::graph::{AnyGraph, FairGraph, OUT_OF_BOUNDS, Undecided};
use super::marks::{self, Marks};
use super::moves::ModelMoves;
use super::region::Reach;
use crate::explore::outcome::{Cause, Outcome, Status, Subject, Vacuity};
use crate::explore::plan::Plan;
use crate::model::{Model, panics};

/// What runs from a state can come to, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Nothing,
    /// The edge of the bounds, past which the goal may be.
    Bound,
    Goal,
}

pub(super) fn decide<M: Model>(
    plan: &Plan<'_, M>,
    graph: &mut FairGraph<ModelMoves<'_, M>>,
    rule: usize,
    outcome: &mut Outcome<M>,
) -> Result<(), Undecided> {
    let (instances, roots) = marks::instances(plan.description, rule, graph)?;
    let mut worst: Option<(Prospect, Vec<u32>, usize)> = None;
    for (case, roots) in roots.iter().enumerate() {
        let reach = Reach::from(graph, roots.as_deref())?;
        let marks = Marks::of(&instances.all[case], rule, &reach, graph)?;
        if let Some((prospect, path)) = worst_state(graph, &marks, &reach)?
            && worst.as_ref().is_none_or(|it| (prospect, path.len()) < (it.0, it.1.len()))
        {
            worst = Some((prospect, path, case));
        }
    }
    let (subject, space) = (Subject::Rule(rule), &mut *graph.moves.space);
    *outcome.summary.status_mut(subject) = match worst {
        Some((Prospect::Nothing, path, case)) => {
            let _budget = plan.budget.for_retracing();
            let trace = super::take_path(plan, space, &path, subject)?;
            if panics::catch(|| (instances.all[case].goal)(trace.last_state())) != Ok(false) {
                return Err(Undecided::Unsteady(None));
            }
            outcome.record_failure(subject, trace, Cause::False(instances.cases.arguments(case)));
            return Ok(());
        }
        Some((_, path, _)) => {
            let state = space.state::<M>(path[path.len() - 1]);
            Status::Vacuous(Vacuity::OnlyPastABound(state.to_value()))
        }
        None if roots.is_empty() => Status::Vacuous(Vacuity::EmptyDomain),
        None => Status::Holds,
    };
    Ok(())
}

/// The shortest path to a state with the worst prospect, unless all can come to the goal.
fn worst_state(
    graph: &mut AnyGraph<'_>,
    marks: &Marks,
    reach: &Reach,
) -> Result<Option<(Prospect, Vec<u32>)>, Undecided> {
    let owing: Vec<_> = (0..graph.len() as u32).filter(|&it| !marks.is_goal[it as usize]).collect();
    owing.iter().try_for_each(|&state| graph.expand(state))?;
    let at_first = |&is_goal| if is_goal { Prospect::Goal } else { Prospect::Nothing };
    let mut prospects: Vec<_> = marks.is_goal.iter().map(at_first).collect();
    // A component comes after all that it leads to, so one pass carries the answer backwards.
    Components::new(graph.len()).split(graph, &owing, &mut |graph, component| {
        let edges = component.iter().flat_map(|&state| graph.edges(state));
        let of_target =
            |to| if to == OUT_OF_BOUNDS { Prospect::Bound } else { prospects[to as usize] };
        let best = edges.map(|edge| of_target(edge.to)).max().unwrap_or(Prospect::Nothing);
        component.iter().for_each(|&state| prospects[state as usize] = best);
    })?;
    let short = owing.into_iter().filter(|&state| prospects[state as usize] != Prospect::Goal);
    let worst = short.min_by_key(|&it| (prospects[it as usize], reach.depth_of(graph, it)));
    Ok(worst.map(|state| (prospects[state as usize], reach.path_to(graph, state))))
}
