//! Seeded random walks, for a model too large to search. They can find a failure, never rule one out.

mod shrink;
mod walks;

use super::exhaustive::{Checker, Method, Report, Strategy};
use crate::explore::budget::Stop;
use crate::explore::outcome::{Status, Subject};
use crate::explore::plan::Plan;
use crate::explore::stepper::Stepper;
use crate::model::Model;
use crate::model::info::RuleKind;
use crate::report::problem::Problem;
use crate::report::words::count;
use crate::run::lock::contents::{Key, Lock};
use std::sync::Arc;
use walks::{Simulation, Walker};

impl<M: Model> Checker<M> {
    /// Takes this many random walks of up to this many steps, instead of visiting every state.
    ///
    /// A failure is shrunk. Without one the verdict is [`Sampled`](crate::Verdict::Sampled), which
    /// [`Report::assert_no_failure`] accepts. Liveness rules are not checked. Of the limits, only
    /// [`max_time`](Self::max_time) and [`max_memory`](Self::max_memory) end the walks.
    pub fn simulate(mut self, walks: u64, steps: u64) -> Self {
        self.strategy = Some(Arc::new(Simulation { walks, steps }));
        self
    }
}

impl<M: Model> Strategy<M> for Simulation {
    fn check(&self, plan: &Plan<'_, M>, seed: u64) -> Report<M> {
        let mut walker = Walker::new(plan, seed);
        let ending = walker.walk_all(plan, *self);
        let Stepper { judge, mut outcome, has_moved, .. } = walker.stepper;
        let (summary, info) = (&mut outcome.summary, &*plan.description.info);
        let is_idle = ending.is_ok() && summary.initial_states > 0 && !has_moved;
        let is_undecided = |rule: usize| match info.rules[rule].kind {
            RuleKind::Reachable => !matches!(judge.ledger.final_status(info, rule), Status::Holds),
            kind => kind.is_liveness(),
        };
        summary.decide_open(|subject| match subject {
            _ if ending.is_err() => None,
            Subject::Rule(rule) if is_undecided(rule) => Some(Status::NotChecked),
            _ => Some(Status::Sampled),
        });
        judge.ledger.note_stop(summary);
        // The walks may have used all of their time, so shrinking has its own.
        let (budget, mut errors) = (plan.budget.restarted(), Vec::from_iter(ending.err()));
        for (subject, walk) in walker.failures {
            match shrink::shrink(&Plan { budget: &budget, ..*plan }, subject, walk) {
                Ok((trace, cause)) => outcome.record_failure(subject, trace, cause),
                Err(error) => {
                    *outcome.summary.status_mut(subject) = Status::Open;
                    errors.push(error);
                }
            }
        }
        let summary = &mut outcome.summary;
        errors.into_iter().for_each(|error| summary.end_with(error));
        if is_idle {
            summary.void_passes();
        }
        Report::new(plan, outcome, self.method(seed, is_idle))
    }

    /// The counts of random walks say nothing of the model, so they are left out.
    fn record(&self, lock: Lock, seed: u64) -> Lock {
        (lock.with(Key::Search, "sampled").without(&[Key::States, Key::Transitions]))
            .with_effort("walks", self.walks)
            .with_effort("steps in a walk", self.steps)
            .with_setting("seed", seed)
    }
}

impl Simulation {
    fn method(self, seed: u64, is_idle: bool) -> Method {
        let (walks, steps) = (count(self.walks, "random walk"), count(self.steps, "step"));
        Method {
            setting: Some(format!(
                "simulation: {walks} of up to {steps}, seed {seed}; a state counts each time it is visited"
            )),
            problem: is_idle.then(|| {
                Problem::invalid("No walk changed the state")
                    .line("Take more walks, or look at the guards and at the initial states.")
            }),
            advice_on: |stop| {
                matches!(stop, Stop::Time(_) | Stop::Memory(_) | Stop::SystemMemory)
                    .then_some("Or give `Checker::simulate` fewer or shorter walks.")
            },
            why_not_checked: |kind| {
                if kind.is_liveness() { "walks cannot decide it" } else { "no walk reached it" }
            },
            ..Method::SEARCH
        }
    }
}
