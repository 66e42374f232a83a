//! Makes a failing run as simple as it can be, without letting it turn into another failure.

use super::check::Context;
use super::fault::{Counterexample, Details, Error, Failed, Fault, Origin};
use super::runner::Runner;
use crate::explore::budget::{Budget, Limits};
use crate::explore::outcome::Subject;
use crate::explore::runs::{Case, Runs};
use crate::explore::shrinker::Shrinker;
use crate::model::Model;
use crate::model::activity::DriverCall;
use crate::model::interrupt::Interrupt;
use crate::model::steps::enabled;
use crate::state::Codec;
use crate::state::fields::FieldSet;
use std::ops::ControlFlow;
use std::time::Duration;

/// proptest's own default is a multiple of the cases, of which there may be none here.
const DEFAULT_PROPOSALS: u32 = 10_000;
/// For the search through all runs that are no longer than the best.
pub(super) const SEARCH_STEPS: u64 = 100_000;

/// What must stay the same while a run shrinks.
pub(super) struct Signature {
    /// The action of the failing call.
    pub action: Option<usize>,
    symptom: Symptom,
}

enum Symptom {
    Differs {
        fields: FieldSet,
        in_return: bool,
    },
    /// With the panic's line, since its message may hold the arguments.
    Panics(DriverCall, Option<String>),
    Waits(DriverCall),
    Breaks(Subject),
}

impl Signature {
    pub fn of<M: Model>(Failed { case, fault }: &Failed<M>) -> Self {
        let symptom = match fault {
            Fault::Mismatch(mismatch) | Fault::NotLinearizable(mismatch) => {
                Symptom::Differs { fields: mismatch.fields, in_return: mismatch.returned.is_some() }
            }
            Fault::Deadlock { site, .. } => Symptom::Waits(*site),
            Fault::CodePanic { site, panic, .. } => Symptom::Panics(*site, panic.location.clone()),
            Fault::SharedRules(broken) => Symptom::Breaks(broken[0].subject),
            Fault::ModelPanic(_) => Symptom::Breaks(Subject::Panic),
        };
        let mut kinds = case.trace.actions().map(Codec::variant_index);
        let last = kinds.rfind(|&kind| !case.trace.info.actions[kind].is_internal);
        Self {
            action: last.filter(|_| !matches!(symptom, Symptom::Panics(DriverCall::Drop, _))),
            symptom,
        }
    }

    pub fn fits<M: Model>(&self, failed: &Failed<M>) -> bool {
        let other = Self::of(failed);
        self.action == other.action
            && match (&self.symptom, other.symptom) {
                // One fault often spoils more fields in a long run than in a short one.
                (
                    Symptom::Differs { fields: a, in_return },
                    Symptom::Differs { fields: b, in_return: too },
                ) => a & b != 0 || *in_return && too || (*a, *in_return) == (b, too),
                (Symptom::Panics(site, line), Symptom::Panics(at, on)) => {
                    (*site, line) == (at, &on)
                }
                (Symptom::Waits(site), Symptom::Waits(at)) => *site == at,
                (Symptom::Breaks(subject), _) => {
                    matches!(&failed.fault, Fault::SharedRules(broken) if broken.iter().any(|rule| rule.subject == *subject))
                }
                _ => false,
            }
    }
}

/// What a failure is made simpler by.
pub(super) trait Simplify<M: Model> {
    fn shrink(&mut self, budget: Budget);

    /// Tries all runs in order, shortest first, and says whether none is shorter than the best.
    ///
    /// Runs that meet in one state are all tried, as the code may tell them apart. The best's own
    /// length is searched too, so that every seed ends in the same run.
    fn search(&mut self, budget: &mut Budget) -> bool;

    /// Whether the best run fails in the same way once more.
    fn repeat(&mut self) -> bool;

    fn into_best(self) -> Failed<M>;
}

/// It has the time limit to itself.
pub(super) fn simplify<M: Model>(
    context: &Context<'_, M>,
    mut work: impl Simplify<M>,
    origin: Origin,
) -> Counterexample<M> {
    let (config, mut limits) = (&context.settings.config, *context.budget.limits());
    if config.max_shrink_time > 0 {
        limits.time = Duration::from_millis(config.max_shrink_time.into());
    }
    let budget = context.budget.restarted_with(limits);
    let proposals = match config.max_shrink_iters {
        u32::MAX => DEFAULT_PROPOSALS,
        proposals => proposals,
    };
    let is_shortest = proposals > 0 && {
        work.shrink(budget.continued().allowing(proposals.into(), "shrinking step"));
        work.search(&mut budget.continued().allowing(SEARCH_STEPS, "shrinking step"))
    };
    // It has run to its end once, so it needs no limit.
    let _budget = budget.restarted_with(Limits { time: Duration::MAX, ..limits });
    let is_repeatable = work.repeat();
    let Failed { case, fault } = work.into_best();
    let is_shortest = is_shortest || case.trace.is_empty();
    Counterexample {
        trace: case.trace,
        origin,
        details: Details { fault, is_shortest, is_repeatable, timeline: None },
    }
}

pub(super) fn minimize<M: Model>(
    context: &Context<'_, M>,
    runner: &mut Runner<'_, '_, M>,
    best: Failed<M>,
    origin: Origin,
) -> Counterexample<M> {
    simplify(
        context,
        Minimizer { runs: context.runs, runner, signature: Signature::of(&best), best },
        origin,
    )
}

struct Minimizer<'a, 'b, 'c, M: Model> {
    runs: &'a Runs<'a, M>,
    runner: &'a mut Runner<'b, 'c, M>,
    signature: Signature,
    best: Failed<M>,
}

enum SearchEnd {
    Found,
    OutOfBudget,
}

impl<M: Model> Minimizer<'_, '_, '_, M> {
    /// Keeps `case`, cut at its failure, if that is the same failure.
    fn improves(&mut self, case: &Case<M>) -> bool {
        match self.runner.run(case, 0, Interrupt::default()) {
            Err(Error::Failed(failed)) if self.signature.fits(&failed) => self.best = *failed,
            _ => return false,
        }
        true
    }

    fn extend(
        &mut self,
        case: &mut Case<M>,
        length: usize,
        budget: &mut Budget,
    ) -> ControlFlow<SearchEnd> {
        let left = length - case.trace.len();
        if !budget.spend(if left == 0 { length.max(1) } else { 1 }) {
            return ControlFlow::Break(SearchEnd::OutOfBudget);
        }
        if left == 0 && self.improves(case) {
            return ControlFlow::Break(SearchEnd::Found);
        }
        if left == 0 || !self.runs.is_inside(case.trace.last_state()) {
            return ControlFlow::Continue(());
        }
        for kind in 0..M::Action::VARIANT_COUNT {
            if left == 1 && self.signature.action.is_some_and(|failing| failing != kind) {
                continue;
            }
            let Ok(calls) = enabled(case.trace.last_state(), kind) else { continue };
            for action in calls.actions {
                if case.take(action).is_ok() {
                    self.extend(case, length, budget)?;
                    case.trace.steps.pop();
                }
            }
            if !calls.is_whole {
                return ControlFlow::Break(SearchEnd::OutOfBudget);
            }
        }
        ControlFlow::Continue(())
    }
}

impl<M: Model> Simplify<M> for Minimizer<'_, '_, '_, M> {
    fn shrink(&mut self, mut budget: Budget) {
        let mut shrinker = Shrinker::new(self.best.case.clone());
        while budget.spend(1)
            && let Some(case) = shrinker.propose(self.runs)
        {
            if self.improves(&case) {
                shrinker.accept(self.best.case.clone());
            }
        }
    }

    fn search(&mut self, budget: &mut Budget) -> bool {
        let longest = self.best.case.trace.len();
        for length in 0..=longest {
            let flow = (0..self.runs.starts.len())
                .try_for_each(|start| self.extend(&mut self.runs.begin(start), length, budget));
            match flow {
                ControlFlow::Break(SearchEnd::Found) => return true,
                // The last run may have been cut short.
                ControlFlow::Continue(()) if budget.check().is_ok() => {}
                _ => return length == longest,
            }
        }
        true
    }

    fn repeat(&mut self) -> bool {
        self.improves(&self.best.case.clone())
    }

    fn into_best(self) -> Failed<M> {
        self.best
    }
}
