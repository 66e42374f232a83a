//! Narrows the possible states by one thing seen at a time, and says why when none is left.

use super::wording::{Scope, gap_problem, outgrown};
use crate::explore::budget::{Budget, MAX_INITIAL_STATES, Stop};
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Flaw, Status, Subject, Vacuity};
use crate::explore::repeat::flaw_in_real_code;
use crate::explore::runs::{ModelFault, ModelPanic, Runs};
use crate::explore::tracker::{Error, LogTracker, Possible};
use crate::model::Model;
use crate::model::panics::Panic;
use crate::model::real_code;
use crate::model::refinement::Mismatch;
use crate::model::trace::Trace;
use crate::report::flaws::{flaw_problem, vacuity_problem};
use crate::report::page::Page;
use crate::report::problem::Problem;

/// A line of a log, or a state of a trace.
pub(super) trait Seen<M: Model> {
    /// The explanations that fit it. `before` has all that internal steps lead to.
    fn explain(
        &self,
        tracker: &mut LogTracker<'_, M>,
        before: &Possible,
    ) -> Result<Possible, Error<M>>;

    /// For when none fits.
    fn write_allowed(&self, page: &mut Page, tracker: &mut LogTracker<'_, M>, before: &Possible);
}

/// Why a check did not pass.
pub(super) struct Ending<M: Model> {
    pub fault: Fault,
    pub trace: Option<Trace<M>>,
}

pub(super) enum Fault {
    /// With what the model allowed.
    Mismatch(Page),
    Rules(Vec<Failure>),
    Panic(Panic),
    Undecided(Problem),
}

impl<M: Model> Ending<M> {
    pub fn undecided(problem: Problem) -> Box<Self> {
        Box::new(Self { fault: Fault::Undecided(problem), trace: None })
    }
}

pub(super) struct Follower<'a, M: Model> {
    pub runs: &'a Runs<'a, M>,
    pub budget: Budget,
    pub tracker: LogTracker<'a, M>,
    /// Right after the last thing seen. Only an initial state among them may have broken a rule.
    pub possible: Possible,
    /// The first panic of a step that was tried, and that no explanation needed.
    spared_panic: Option<Panic>,
}

impl<'a, M: Model> Follower<'a, M> {
    pub fn new(runs: &'a Runs<'a, M>, budget: Budget) -> Self {
        let tracker = LogTracker::new(runs, *budget.limits());
        Self { runs, budget, tracker, possible: Possible::default(), spared_panic: None }
    }

    pub fn begin(&mut self) -> Result<(), Box<Ending<M>>> {
        let max_states = self.budget.limits().states;
        match self.runs.starts.len() {
            0 => {
                let problem = Problem::invalid("There is no initial state");
                return Err(Ending::undecided(
                    problem.line("Give `Log::from_states` at least one."),
                ));
            }
            starts if starts > MAX_INITIAL_STATES => return Err(self.stopped(Stop::InitialStates)),
            starts if starts as u64 > max_states => {
                return Err(self.stopped(Stop::States(max_states)));
            }
            _ => {}
        }
        self.possible = self.tracker.begin().map_err(|error| self.ending(error))?;
        self.blame(self.possible.clone()).map_or(Ok(()), Err)
    }

    /// Counts one more line or state, and asks the budget.
    pub fn count(&mut self) -> Result<(), Box<Ending<M>>> {
        self.budget.usage.count += 1;
        self.budget.check().map_err(|stop| self.stopped(stop))
    }

    pub fn follow(&mut self, seen: &dyn Seen<M>) -> Result<(), Box<Ending<M>>> {
        let (before, after) = self.explain(seen).map_err(|error| self.ending(error))?;
        if after.sound().next().is_none() {
            return Err(self.diagnose(seen, &before, after));
        }
        if self.tracker.has_panic() {
            match self.tracker.take_panic(&before).map(|fault| *fault) {
                Some(ModelFault::Panic(it)) => _ = self.spared_panic.get_or_insert(it.panic),
                Some(ModelFault::Flaw(flaw)) => return Err(self.flawed(&flaw)),
                None => {}
            }
        }
        self.go_on_from(after)
    }

    /// One of them must break no rule.
    pub fn go_on_from(&mut self, mut possible: Possible) -> Result<(), Box<Ending<M>>> {
        self.tracker.settle(&mut possible).map_err(|error| self.ending(error))?;
        self.possible = possible;
        Ok(())
    }

    fn explain(&mut self, seen: &dyn Seen<M>) -> Result<(Possible, Possible), Error<M>> {
        let mut before = self.possible.clone();
        self.tracker.close(&mut before)?;
        let after = seen.explain(&mut self.tracker, &before)?;
        Ok((before, after))
    }

    fn diagnose(
        &mut self,
        seen: &dyn Seen<M>,
        before: &Possible,
        after: Possible,
    ) -> Box<Ending<M>> {
        let info = self.tracker.info();
        if let Some(gap) = after.gap {
            return Ending::undecided(gap_problem(info, gap));
        }
        let panicked = self.tracker.take_panic(before);
        // Following what has broken a rule only names the failure better, so a limit may end it.
        self.tracker.follow_broken();
        let with_broken = self.explain(seen).map_or(after, |(_, with_broken)| with_broken);
        if let Some(ending) = self.blame(with_broken) {
            return ending;
        } else if let Some(fault) = panicked {
            return self.ending(Error::Model(info.clone(), fault));
        }
        let _budget = self.budget.for_retracing();
        let mut allowed = Page::default();
        seen.write_allowed(&mut allowed, &mut self.tracker, before);
        let trace = Some(self.tracker.trace(before.simplest()));
        Box::new(Ending { fault: Fault::Mismatch(allowed), trace })
    }

    /// The rules that the simplest explanation breaks, if there are some and all break one.
    fn blame(&self, mut possible: Possible) -> Option<Box<Ending<M>>> {
        let (blamed, mut broken) = self.tracker.keep_sound(&mut possible).err()?;
        let mut unsure = None;
        broken.retain(|Failure { subject, cause }| match (subject, cause) {
            (
                &Subject::Rule(rule),
                Cause::Refinement(Mismatch {
                    sampled: Some(action),
                    before: Some(from),
                    after,
                    ..
                }),
            ) => {
                let step = Box::new([from.clone(), after.clone()]);
                unsure = Some((rule, Vacuity::OnlyASample { action, step }));
                false
            }
            _ => true,
        });
        Some(match unsure.filter(|_| broken.is_empty()) {
            Some((rule, why)) => {
                Ending::undecided(vacuity_problem(self.tracker.info(), rule, &why))
            }
            None => Box::new(Ending {
                fault: Fault::Rules(broken),
                trace: Some(self.tracker.trace(blamed)),
            }),
        })
    }

    pub fn ending(&self, error: Error<M>) -> Box<Ending<M>> {
        match error {
            Error::Stop(stop, rule) => {
                let multiplier = self.tracker.multiplier();
                Ending::undecided(outgrown(self.tracker.info(), stop, rule, multiplier))
            }
            Error::Model(_, fault) => match *fault {
                ModelFault::Flaw(flaw) => self.flawed(&flaw),
                ModelFault::Panic(ModelPanic { trace, panic }) => {
                    Box::new(Ending { fault: Fault::Panic(panic), trace: Some(trace) })
                }
            },
            Error::TooMany(_) => unreachable!("a log has a limit that can be set"),
        }
    }

    pub fn stopped(&self, stop: Stop) -> Box<Ending<M>> {
        self.ending(Error::Stop(stop, None))
    }

    /// After the last line.
    pub fn test_real_code(&self) -> Result<(), Box<Ending<M>>> {
        let flaw = flaw_in_real_code::<M>(&self.budget).map_err(|stop| self.stopped(stop))?;
        flaw.map_or(Ok(()), |flaw| Err(self.flawed(&flaw)))
    }

    fn flawed(&self, flaw: &Flaw) -> Box<Ending<M>> {
        Ending::undecided(flaw_problem(self.tracker.info(), flaw))
    }

    /// Notes what a pass would not cover.
    pub fn sum_up(&mut self, scope: &mut Scope) {
        let (info, ledger) = (self.tracker.info(), self.tracker.ledger());
        let is_idle = |&rule: &usize| {
            !info.rules[rule].kind.needs_search()
                && matches!(ledger.final_status(info, rule), Status::Vacuous(_))
        };
        scope.idle_rules = info.claims().filter(is_idle).collect();
        scope.assumptions = real_code::assumptions();
        scope.spared_panic = self.spared_panic.take();
    }
}
