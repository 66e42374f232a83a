//! Decides safety on one state of each orbit. Fairness can tell ids apart, so liveness gets a
//! second search, of the full graph.

mod asymmetry;

use super::liveness;
use super::report::Report;
use super::strategy::Strategy;
use super::wording::Method;
use crate::explore::bfs::search;
use crate::explore::budget::Stop;
use crate::explore::outcome::{Error, Flaw, Outcome, Status, Subject};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::model::Model;
use crate::report::problem::Problem;
use crate::run::lock::contents::{Key, Lock};
use crate::state::canonical::canonical_code;

const SETTING: &str = "symmetry: states that differ only by their symmetric ids count as one";
const SECOND_SEARCH: &str = "Liveness rules need every state, so they get a second search, without symmetry. That is the one that stopped.";

pub(super) struct Symmetry;

impl<M: Model> Strategy<M> for Symmetry {
    fn check(&self, plan: &Plan<'_, M>, _: u64) -> Report<M> {
        let mut method = Method { setting: Some(SETTING.to_owned()), ..Method::SEARCH };
        let (mut outcome, orbits) = search(&Plan { symmetry: Some(canonical_code), ..*plan });
        if let Some(orbits) = orbits {
            method.problem = test_symmetry(plan, &orbits, &mut outcome);
            if orbits.is_whole && liveness::is_open(&outcome.summary) {
                decide_on_full_graph(plan, &mut outcome);
                method.advice_on = |_| Some(SECOND_SEARCH);
            }
        }
        Report::new(plan, outcome, method)
    }

    fn record(&self, lock: Lock, _: u64) -> Lock {
        lock.with(Key::Symmetry, "assumed")
    }
}

fn test_symmetry<M: Model>(
    plan: &Plan<'_, M>,
    orbits: &Space,
    Outcome { summary, traces }: &mut Outcome<M>,
) -> Option<Problem> {
    // A trace that does not replay is what an asymmetric model gives, so look for that cause too.
    let is_unsteady = |flaw: &Flaw| flaw.voids_traces() && !matches!(flaw, Flaw::Unrepeatable(_));
    let is_out_of_time = matches!(summary.stop, Some(Stop::Time(_))) && traces.is_empty();
    if is_out_of_time || summary.flaws.iter().any(is_unsteady) {
        return None;
    }
    match asymmetry::find_asymmetry(plan, orbits) {
        Ok(None) => {}
        Ok(Some(problem)) => {
            summary.flaws.clear();
            summary.statuses.fill(Status::Void);
            return Some(problem);
        }
        Err(Error::Flaw(flaw)) => summary.add_flaw(*flaw),
        Err(Error::Stop(stop)) => {
            summary.stop.get_or_insert(stop);
            let passes = summary.statuses.iter_mut().filter(|it| matches!(it, Status::Holds));
            passes.for_each(|status| *status = Status::Open);
        }
    }
    None
}

fn decide_on_full_graph<M: Model>(plan: &Plan<'_, M>, outcome: &mut Outcome<M>) {
    let (Outcome { summary: full, traces }, space) = search(plan);
    // The test of symmetry is a sample, so the orbits can have hidden a failure.
    for subject in Subject::all(&plan.description.info) {
        if let Status::Broken { trace, cause } = full.status(subject)
            && outcome.counterexample(subject).is_none()
        {
            outcome.record_failure(subject, traces[*trace].clone(), cause.clone());
        }
    }
    if let Some(mut space) = space.filter(|space| space.is_whole) {
        liveness::check(plan, &mut space, outcome);
    } else {
        (outcome.summary.stop, outcome.summary.growth) = (full.stop, full.growth);
        full.flaws.into_iter().for_each(|flaw| outcome.summary.add_flaw(flaw));
    }
}
