//! Makes a failing run as simple as it can be, without letting it turn into another failure.

use super::fault::{Counterexample, Error, Failed, Fault, Site};
use super::runner::Runner;
use crate::explore::budget::{Budget, Limits};
use crate::explore::outcome::Subject;
use crate::explore::runs::{Case, Runs};
use crate::explore::shrinker::Shrinker;
use crate::model::Model;
use crate::model::interrupt::Interrupt;
use crate::model::steps::enabled;
use crate::model::trace::Trace;
use crate::state::Codec;
use crate::state::fields::FieldSet;
use proptest::test_runner::Config;
use std::ops::ControlFlow;
use std::time::Duration;

/// proptest's own default is a multiple of the cases, of which there may be none here.
const DEFAULT_PROPOSALS: u32 = 10_000;
/// For the search through all runs that are no longer than the best.
const SEARCH_STEPS: u64 = 100_000;

/// What must stay the same while a run shrinks.
struct Signature {
    /// The action of the failing step.
    action: Option<usize>,
    symptom: Symptom,
}

enum Symptom {
    Differs {
        fields: FieldSet,
        in_return: bool,
    },
    /// With the panic's line, since its message may hold the arguments.
    Panics(Site, Option<String>),
    Breaks(Subject),
}

impl Signature {
    fn of<M: Model>(Failed { case, fault }: &Failed<M>) -> Self {
        let symptom = match fault {
            Fault::Mismatch(mismatch) => {
                Symptom::Differs { fields: mismatch.fields, in_return: mismatch.returned.is_some() }
            }
            Fault::CodePanic { site, panic } => Symptom::Panics(*site, panic.location.clone()),
            Fault::SharedRules(broken) => Symptom::Breaks(broken[0].subject),
            Fault::ModelPanic(_) => Symptom::Breaks(Subject::Panic),
        };
        let last = case.trace.actions().next_back().map(Codec::variant_index);
        Self {
            action: last.filter(|_| !matches!(symptom, Symptom::Panics(Site::Drop, _))),
            symptom,
        }
    }

    fn fits<M: Model>(&self, failed: &Failed<M>) -> bool {
        let other = Self::of(failed);
        self.action == other.action
            && match (&self.symptom, other.symptom) {
                // One fault often spoils more fields in a long run than in a short one.
                (
                    Symptom::Differs { fields: a, in_return },
                    Symptom::Differs { fields: b, in_return: too },
                ) => a & b != 0 || *in_return && too,
                (Symptom::Panics(site, line), Symptom::Panics(at, on)) => {
                    (*site, line) == (at, &on)
                }
                (Symptom::Breaks(subject), _) => {
                    matches!(&failed.fault, Fault::SharedRules(broken) if broken.iter().any(|rule| rule.subject == *subject))
                }
                _ => false,
            }
    }
}

pub(super) fn minimize<M: Model>(
    runs: &Runs<'_, M>,
    runner: &mut Runner<'_, M>,
    failed: Failed<M>,
    config: &Config,
    mut budget: Budget,
) -> (Counterexample, Trace<M>) {
    if config.max_shrink_time > 0 {
        let time = Duration::from_millis(config.max_shrink_time.into());
        budget = budget.continued_with(Limits { time, ..*budget.limits() });
    }
    let proposals = match config.max_shrink_iters {
        u32::MAX => DEFAULT_PROPOSALS,
        proposals => proposals,
    };
    let mut work = Minimizer { runs, runner, signature: Signature::of(&failed), best: failed };
    let mut is_shortest = work.best.case.trace.is_empty();
    if proposals > 0 {
        work.shrink(budget.continued().allowing(proposals.into(), "shrinking step"));
        is_shortest = work.search(&mut budget.continued().allowing(SEARCH_STEPS, "shrinking step"));
    }
    // It has run to its end once, so it needs no limit.
    let _budget = budget.restarted_with(Limits { time: Duration::MAX, ..*budget.limits() });
    let again = work.best.case.clone();
    let is_repeatable = work.improves(&again);
    (Counterexample { fault: work.best.fault, is_shortest, is_repeatable }, work.best.case.trace)
}

struct Minimizer<'a, 'b, M: Model> {
    runs: &'a Runs<'a, M>,
    runner: &'a mut Runner<'b, M>,
    signature: Signature,
    best: Failed<M>,
}

enum SearchEnd {
    Found,
    OutOfBudget,
}

impl<M: Model> Minimizer<'_, '_, M> {
    /// Keeps `case`, cut at its failure, if that is the same failure.
    fn improves(&mut self, case: &Case<M>) -> bool {
        match self.runner.run(case, Interrupt::default()) {
            Err(Error::Failed(failed)) if self.signature.fits(&failed) => self.best = *failed,
            _ => return false,
        }
        true
    }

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

    /// Tries all runs in order, shortest first, and says whether none is shorter than the best.
    ///
    /// Runs that meet in one state are all tried, as the code may tell them apart. The best's own
    /// length is searched too, so that every seed ends in the same run.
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
