//! Decides liveness rules on the states that a search stored.
//!
//! A rule is broken by a fair run that ends by going round some states forever, or by staying in
//! one. So each rule marks the part of the graph in which such a run could end, and that part is
//! searched for a fair component. Steps are taken again only for the states in it.

mod advice;
mod components;
mod graph;
mod hints;
mod lasso;
mod marks;
mod moves;
mod reachability;
mod region;
pub(crate) mod wording;

pub(super) use advice::advise;

use crate::explore::outcome::{Cause, Flaw, Outcome, PanicSite, Status, Subject, Summary, Vacuity};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::model::Model;
use crate::model::info::RuleKind;
use crate::model::trace::Trace;
use graph::{FairGraph, Undecided};
use lasso::Lasso;
use marks::Marks;
use moves::{Assumed, ModelMoves};
use region::Reach;

/// Whether any liveness rule is still to be decided.
pub(super) fn is_open(summary: &Summary) -> bool {
    let is_open = |rule| matches!(summary.status(Subject::Rule(rule)), Status::Open);
    let mut rules = summary.info.rules.iter().enumerate();
    summary.stop.is_none() && rules.any(|(rule, info)| info.kind.is_liveness() && is_open(rule))
}

/// Gives each liveness rule its status. `space` must be whole.
pub(super) fn check<M: Model>(plan: &Plan<'_, M>, space: &mut Space, outcome: &mut Outcome<M>) {
    let info = &plan.description.info;
    let moves = ModelMoves::new(plan.description, space, Assumed::Declared);
    let mut graph = FairGraph::new(moves, plan.budget.continued());
    let mut dead_end = None;
    for rule in (0..info.rules.len()).filter(|&rule| info.rules[rule].kind.is_liveness()) {
        let subject = Subject::Rule(rule);
        match decide(plan, &mut graph, rule, &mut dead_end, outcome) {
            Ok(()) => {}
            Err(Undecided::Limit(stop)) => return outcome.summary.stop = Some(stop),
            Err(Undecided::Unsteady(flaw)) => {
                return outcome.summary.add_flaw(flaw.unwrap_or(Flaw::Unrepeatable(subject)));
            }
            Err(Undecided::Panic { rule: culprit, state, panic }) => {
                let _budget = plan.budget.for_retracing();
                let trace = match graph.moves.space.trace_to(plan, state, Subject::Panic) {
                    Ok(trace) => trace,
                    Err(error) => return outcome.summary.end_with(error),
                };
                let cause = Cause::Panic { site: PanicSite::Rule(culprit), panic };
                if outcome
                    .counterexample(Subject::Panic)
                    .is_none_or(|known| known.len() > trace.len())
                {
                    outcome.record_failure(Subject::Panic, trace.clone(), cause.clone());
                }
                if culprit == rule {
                    outcome.record_failure(subject, trace, cause);
                }
            }
        }
    }
}

/// `dead_end` remembers the first state from which every fair run leaves the bounds.
fn decide<M: Model>(
    plan: &Plan<'_, M>,
    graph: &mut FairGraph<ModelMoves<'_, M>>,
    rule: usize,
    dead_end: &mut Option<Option<u32>>,
    outcome: &mut Outcome<M>,
) -> Result<(), Undecided> {
    let kind = plan.description.info.rules[rule].kind;
    if kind == RuleKind::AlwaysReachable {
        return reachability::decide(plan, graph, rule, outcome);
    }
    let (instances, roots) = marks::instances(plan.description, rule, graph)?;
    let mut shortest: Option<(usize, Lasso)> = None;
    let mut had_premise = false;
    for (case, roots) in roots.iter().enumerate() {
        let reach = Reach::from(graph, roots.as_deref())?;
        let marks = Marks::of(&instances.all[case], rule, &reach, graph)?;
        had_premise |= marks.is_premise.as_ref().is_none_or(|states| states.contains(&true));
        if let Some(lasso) = region::find_lasso(graph, kind, &marks, &reach)?
            && shortest.as_ref().is_none_or(|(_, known)| lasso.len() < known.len())
        {
            shortest = Some((case, lasso));
        }
    }
    if let Some((case, lasso)) = shortest {
        let _budget = plan.budget.for_retracing();
        let trace = take_again(plan, &mut graph.moves, &lasso, Subject::Rule(rule))?;
        let instance = &instances.all[case];
        let cause = hints::explain(kind, instance, instances.cases.arguments(case), &trace);
        outcome.record_failure(Subject::Rule(rule), trace, cause.ok_or(Undecided::Unsteady(None))?);
        return Ok(());
    }
    if dead_end.is_none() && outcome.summary.cut_steps > 0 {
        *dead_end = Some(region::first_without_fair_future(graph)?);
    }
    *outcome.summary.status_mut(Subject::Rule(rule)) = match dead_end.flatten() {
        _ if roots.is_empty() => Status::Vacuous(Vacuity::EmptyDomain),
        _ if !had_premise => Status::Vacuous(Vacuity::PremiseNeverTrue),
        Some(state) => {
            Status::Vacuous(Vacuity::NoFairRun(graph.moves.space.state::<M>(state).to_value()))
        }
        None => Status::Holds,
    };
    Ok(())
}

fn take_again<M: Model>(
    plan: &Plan<'_, M>,
    moves: &mut ModelMoves<'_, M>,
    lasso: &Lasso,
    subject: Subject,
) -> Result<Trace<M>, Undecided> {
    let mut trace = take_path(plan, moves.space, &lasso.stem, subject)?;
    trace.loop_start = Some(trace.len());
    for edge in &lasso.cycle {
        let fairness = &mut moves.fairness;
        let counts_alike = |state: &M, action: &M::Action| {
            fairness.label(state, action).is_ok_and(|label| label == edge.label)
        };
        moves.space.extend(plan, &mut trace, edge.to, subject, counts_alike)?;
    }
    Ok(trace)
}

fn take_path<M: Model>(
    plan: &Plan<'_, M>,
    space: &mut Space,
    path: &[u32],
    subject: Subject,
) -> Result<Trace<M>, Undecided> {
    let mut trace = space.trace_to(plan, path[0], subject)?;
    for &state in &path[1..] {
        space.extend(plan, &mut trace, state, subject, |_, _| true)?;
    }
    Ok(trace)
}
