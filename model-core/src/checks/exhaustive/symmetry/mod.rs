//! Decides safety on one state of each orbit. What can depend on which id is which, as fairness can,
//! gets a second search, of the full graph.

mod asymmetry;
mod witnesses;

use super::liveness;
use super::report::Report;
use super::strategy::Strategy;
use super::wording::Method;
use crate::explore::bfs::search;
use crate::explore::budget::{Limits, Stop};
use crate::explore::outcome::{Error, Flaw, Outcome, Status, Subject, Summary};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::model::Model;
use crate::report::problem::Problem;
use crate::run::lock::contents::{Key, Lock};
use crate::state::canonical::canonicalize;
use crate::state::shape::Shape;
use asymmetry::Sample;

const SETTING: &str = "symmetry: states that differ only by their symmetric ids count as one";
const FOR_LIVENESS: &str = "Liveness rules need every state, so they get a second search, without symmetry. That is the one that stopped.";
const FOR_LOPSIDED: &str = "The initial states or a rule single out an id, so the rules left open get a second search, without symmetry. That is the one that stopped.";

/// A full graph this small is always searched, so that its verdicts rest on no sample.
const SMALL_GRAPH: u64 = 10_000;

pub(super) struct Symmetry;

impl<M: Model> Strategy<M> for Symmetry {
    fn check(&self, plan: &Plan<'_, M>, _: u64) -> Report<M> {
        if Shape::of::<M>().has_real_code {
            let mut outcome = Outcome::new(plan.description);
            outcome.summary.add_flaw(Flaw::SymmetryOfRealCode);
            return Report::new(plan, outcome, Method::SEARCH);
        }
        let mut method = Method { setting: Some(SETTING.to_owned()), ..Method::SEARCH };
        let reduced = Plan { symmetry: Some(canonicalize), ..*plan };
        let (mut outcome, orbits) = search(&reduced);
        let Some(orbits) = orbits else { return Report::new(plan, outcome, method) };
        let is_whole = orbits.is_whole;
        match test_symmetry(&reduced, orbits, &mut outcome) {
            Err(problem) => method.problem = Some(problem),
            Ok(_) if !is_whole || outcome.summary.stop.is_some() => {}
            Ok(lopsided) => {
                let summary = &mut outcome.summary;
                let needs_liveness = liveness::is_open(summary);
                if reopen(summary, &lopsided) || needs_liveness {
                    method.advice_on = match needs_liveness {
                        true => |_| Some(FOR_LIVENESS),
                        false => |_| Some(FOR_LOPSIDED),
                    };
                    if let Some(full) = search_full_graph(plan, &mut outcome) {
                        let summary = &mut outcome.summary;
                        (summary.stop, summary.growth) = (full.stop, full.growth);
                    }
                } else if summary.states <= SMALL_GRAPH {
                    let limits = *plan.budget.limits();
                    let states = limits.states.min(SMALL_GRAPH);
                    let budget = &plan.budget.continued_with(Limits { states, ..limits });
                    search_full_graph(&Plan { budget, ..*plan }, &mut outcome);
                }
            }
        }
        Report::new(plan, outcome, method)
    }

    fn record(&self, lock: Lock, _: u64) -> Lock {
        lock.with(Key::Symmetry, "assumed")
    }
}

/// Returns the rules of which the orbits cannot say whether they checked anything.
fn test_symmetry<M: Model>(
    plan: &Plan<'_, M>,
    mut orbits: Space,
    Outcome { summary, traces }: &mut Outcome<M>,
) -> Result<Vec<usize>, Problem> {
    // A trace that does not replay is what an asymmetric model gives, so look for that cause too.
    let is_unsteady = |flaw: &Flaw| flaw.voids_traces() && !matches!(flaw, Flaw::Unrepeatable(_));
    let is_used_up =
        matches!(summary.stop, Some(Stop::Time(_) | Stop::Memory(_))) && traces.is_empty();
    if is_used_up || summary.flaws.iter().any(is_unsteady) {
        return Ok(Vec::new());
    }
    let lopsided = match asymmetry::sample(plan, &orbits) {
        Ok(Sample::Asymmetric(problem)) => {
            summary.flaws.clear();
            summary.statuses.fill(Status::Void);
            return Err(problem);
        }
        Ok(Sample::Symmetric { highest, lopsided }) if orbits.is_whole && orbits.len() > 0 => {
            witnesses::doubtful(plan, &mut orbits, highest)
                .map(|doubtful| doubtful.into_iter().chain(lopsided).collect())
        }
        Ok(Sample::Symmetric { .. }) => Ok(Vec::new()),
        Err(error) => Err(error),
    };
    Ok(lopsided.unwrap_or_else(|error| {
        match error {
            Error::Flaw(flaw) => summary.add_flaw(*flaw),
            Error::Stop(stop) => {
                summary.stop.get_or_insert(stop);
                let passes = summary.statuses.iter_mut().filter(|it| matches!(it, Status::Holds));
                passes.for_each(|status| *status = Status::Open);
            }
        }
        Vec::new()
    }))
}

/// Says whether any of the rules had a verdict to withdraw.
fn reopen(summary: &mut Summary, rules: &[usize]) -> bool {
    let mut any = false;
    for &rule in rules {
        let status = summary.status_mut(Subject::Rule(rule));
        if matches!(status, Status::Holds | Status::Vacuous(_)) {
            (*status, any) = (Status::Open, true);
        }
    }
    any
}

/// Its verdicts replace those of the orbits. Returns its summary if it did not finish.
fn search_full_graph<M: Model>(plan: &Plan<'_, M>, outcome: &mut Outcome<M>) -> Option<Summary> {
    let (Outcome { summary: mut full, traces }, space) = search(plan);
    for subject in Subject::all(&plan.description.info) {
        match full.status(subject).clone() {
            Status::Open => {}
            _ if outcome.counterexample(subject).is_some() => {}
            // The test of symmetry is a sample, so the orbits can have hidden a failure.
            Status::Broken { trace, cause } => {
                outcome.record_failure(subject, traces[trace].clone(), cause);
            }
            status => *outcome.summary.status_mut(subject) = status,
        }
    }
    let space = space.filter(|space| space.is_whole);
    if space.is_some() {
        outcome.summary.flaws.retain(Flaw::voids_traces);
    }
    full.flaws.drain(..).for_each(|flaw| outcome.summary.add_flaw(flaw));
    let Some(mut space) = space else { return Some(full) };
    if liveness::is_open(&outcome.summary) {
        liveness::check(plan, &mut space, outcome);
        liveness::advise(plan, &mut space, outcome);
    }
    None
}
