//! Checks the history of every schedule of a few threads, and decides what that proves.

use super::observer::{misfit, unrepeatable};
use super::pass::{Pass, Trial};
use crate::checks::linearizability::finding::{Cause, Failure, Finding};
use crate::checks::linearizability::history::Operation;
use crate::checks::linearizability::order::{Answer, nothing_compared};
use crate::checks::linearizability::wording::write_refusals;
use crate::explore::budget::{Budget, Limits};
use crate::model::{Model, Verdict};
use crate::report::problem::Problem;
use crate::state::Codec;
use shuttle::scheduler::{DfsScheduler, RandomScheduler, ReplayScheduler, Schedule};
use std::sync::Arc;
use std::time::Duration;

/// A depth-first search that is cut short has varied only the ends of its schedules, so this many
/// random ones follow it. They can find a failure, but never make a pass.
const SAMPLES: u64 = 1_000;
const SEED: u64 = 1;
const USE_SHUTTLE: &str = "Shuttle switches threads only at its own atomics, locks and channels. \
    If the code still uses std's, take them from `model_core::shuttle::sync`.";

#[derive(Clone)]
pub(super) struct Settings {
    pub max_schedules: u64,
    /// The positions of the actions whose calls need meet no scheduling point.
    pub may_be_uninterrupted: Vec<usize>,
    pub only_schedule: Option<Vec<usize>>,
}

impl<M, C> Trial<M, C>
where
    M: Model<Action: Send + Sync, Output: Send> + Send + Sync,
    C: Send + Sync + 'static,
{
    /// Also returns how many schedules were run.
    pub(super) fn check(self, settings: &Settings, budget: &Budget) -> (Finding<M>, u64) {
        let trial = Arc::new(self);
        let budget = budget.continued().allowing(settings.max_schedules, "schedule");
        match (trial.flaw_in_calls(), &settings.only_schedule) {
            (Some(problem), _) => (Finding::Undecided(problem), 0),
            (None, Some(schedule)) => (trial.replay(schedule, budget), 1),
            (None, None) => trial.search(settings, budget),
        }
    }

    /// What would be wrong with the calls whatever the code did.
    fn flaw_in_calls(&self) -> Option<Problem> {
        if self.threads.iter().filter(|calls| !calls.is_empty()).count() < 2 {
            let cure = "Call `thread` once for each thread, with the calls that it makes.";
            return Some(Problem::invalid("Fewer than two threads make calls").line(cure));
        }
        let lanes = self.threads.iter().chain([&self.afterwards]).enumerate();
        let all_at_once = lanes.flat_map(|(thread, actions)| {
            let began = if thread < self.threads.len() { 0 } else { 2 };
            let ended = Some(began + 1);
            let call = move |action| Operation { thread, action, began, ended, output: None };
            actions.iter().cloned().map(call)
        });
        let answer = self.specification.find_order(&all_at_once.collect::<Vec<_>>());
        let Answer::Rejected(Cause::NoOrder(dead_end)) = answer else { return None };
        let mut problem = Problem::invalid("The model allows these calls in no order").line(
            "Change the calls or the initial state. The order that gets furthest stops here:",
        );
        write_refusals(&mut problem.details, &dead_end.refusals);
        Some(problem)
    }

    fn search(self: &Arc<Self>, settings: &Settings, budget: Budget) -> (Finding<M>, u64) {
        let clock = budget.continued();
        let mut pass = self.pass(|| DfsScheduler::new(None, false), budget);
        let is_cut = pass.notes.halt.as_ref().is_some_and(|it| it.verdict == Verdict::Incomplete);
        if is_cut && !pass.notes.is_stuck {
            let Limits { time, .. } = *clock.limits();
            let time = time.saturating_sub(clock.elapsed()).max(time / 10);
            let budget = clock.restarted_with(Limits { time, ..*clock.limits() });
            let budget = budget.allowing(SAMPLES.min(settings.max_schedules), "schedule");
            let sampler = || RandomScheduler::new_from_seed(SEED, SAMPLES as usize);
            let mut sample = self.pass(sampler, budget);
            if let Finding::Broken(_) = sample.finding {
                sample.notes.schedules += pass.notes.schedules;
                pass = sample;
            }
        }
        let finding = match pass.finding {
            Finding::Holds => {
                self.vacuity(settings, &pass).map_or(Finding::Holds, Finding::Undecided)
            }
            Finding::Broken(failure) if !self.recurs(&failure, &clock) => {
                Finding::Undecided(unrepeatable())
            }
            finding => finding,
        };
        (finding, pass.notes.schedules)
    }

    fn vacuity(&self, settings: &Settings, pass: &Pass<M>) -> Option<Problem> {
        let is_called =
            |kind| self.threads.iter().flatten().any(|call| call.variant_index() == kind);
        let actions = self.specification.info.actions.iter().enumerate();
        let uninterrupted: Vec<_> = actions
            .filter(|&(kind, _)| is_called(kind) && !pass.notes.was_interrupted[kind])
            .filter(|(kind, _)| !settings.may_be_uninterrupted.contains(kind))
            .map(|(_, action)| action.label.name)
            .collect();
        if !pass.notes.was_interrupted.contains(&true) {
            Some(nothing_interrupted())
        } else if !uninterrupted.is_empty() {
            let headline =
                format!("No call of `{}` was ever interrupted", uninterrupted.join("` or `"));
            let cure = "If a call shares nothing that changes, say so with `allow_uninterrupted`.";
            Some(Problem::invalid(headline).lines([USE_SHUTTLE, cure]))
        } else {
            (!pass.notes.is_telling).then(nothing_compared)
        }
    }

    fn recurs(self: &Arc<Self>, failure: &Failure<M>, budget: &Budget) -> bool {
        let budget = budget.restarted_with(Limits { time: Duration::MAX, ..*budget.limits() });
        let schedule = failure.schedule.as_deref().unwrap_or_default();
        match self.replay(schedule, budget) {
            Finding::Broken(again) => {
                again.cause.name() == failure.cause.name()
                    && again.history.is_same(&failure.history)
            }
            _ => false,
        }
    }

    fn replay(self: &Arc<Self>, choices: &[usize], budget: Budget) -> Finding<M> {
        let schedule = Schedule::new_from_task_ids(SEED, choices.iter().copied());
        let scheduler = || {
            let mut scheduler = ReplayScheduler::new_from_schedule(schedule);
            scheduler.set_allow_incomplete();
            scheduler
        };
        let pass = self.pass(scheduler, budget);
        match pass.finding {
            Finding::Holds if pass.notes.choices.len() < choices.len() => {
                Finding::Undecided(misfit())
            }
            Finding::Holds if !pass.notes.was_interrupted.contains(&true) => {
                Finding::Undecided(nothing_interrupted())
            }
            Finding::Holds => Finding::Replayed,
            finding => finding,
        }
    }
}

fn nothing_interrupted() -> Problem {
    Problem::invalid("No call was ever interrupted").line(USE_SHUTTLE)
}
