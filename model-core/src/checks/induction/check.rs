//! Takes one step from each candidate, and says what that proves.

use crate::checks::exhaustive::{Method, Report};
use crate::explore::budget::Stop;
use crate::explore::judge::meets_all;
use crate::explore::outcome::{Error, Status, Subject};
use crate::explore::plan::Plan;
use crate::explore::repeat::{REPEATS, repeat_step};
use crate::explore::state_set::StateSet;
use crate::explore::stepper::Stepper;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::steps::Attempt;
use crate::model::{Model, Verdict};
use crate::report::problem::Problem;
use crate::report::steps::{brief, changed};
use crate::report::words::{count, number};

const SETTING: &str =
    "induction: one step from each candidate, reachable or not; deadlock is not checked";
const DOUBT: &str = "This start meets the invariants, but it may be unreachable. If it is, add an invariant that rules it out.";

#[derive(Default)]
struct Induction {
    /// How many were listed. `None` until the initial states have passed.
    candidates: Option<u64>,
    /// The candidates that meet the invariants and the bounds.
    admitted: StateSet,
    /// The first reason why the steps prove nothing.
    gap: Option<Problem>,
}

pub(super) fn check<M: Model>(
    plan: &Plan<'_, M>,
    candidates: &mut dyn Iterator<Item = M>,
) -> Report<M> {
    let mut stepper = Stepper::new(plan.description, plan.budget.continued());
    let mut induction = Induction::default();
    let ending = induction.check_all(plan, &mut stepper, candidates);
    let Induction { candidates, admitted, mut gap } = induction;
    let (summary, ledger) = (&mut stepper.outcome.summary, &stepper.judge.ledger);
    summary.states = admitted.len() as u64;
    ledger.note_stop(summary);

    summary.decide_open(|subject| match subject {
        Subject::Rule(rule) if !plan.description.info.rules[rule].kind.needs_search() => None,
        _ => (subject != Subject::Panic).then_some(Status::NotChecked),
    });
    // Each rule is kept on the assumption of all invariants, so one failure leaves all open.
    let is_sound = gap.is_none() && summary.flaws.is_empty() && stepper.outcome.traces.is_empty();
    match ending {
        Err(error) => summary.end_with(error),
        Ok(()) if is_sound && stepper.has_moved => {
            ledger.settle(summary, true);
            ledger.find_unused(summary, plan.may_be_unused);
        }
        Ok(()) if is_sound => {
            let problem = Problem::invalid("No step changes a candidate");
            gap = Some(problem.line("Look at the guards, and at the candidates."));
        }
        Ok(()) => {}
    }
    if gap.is_some() {
        summary.void_passes();
    }

    let method = Method {
        setting: Some(SETTING.to_owned()),
        problem: gap,
        shows_start: candidates.is_some(),
        caveat: candidates.map(|_| DOUBT),
        why_not_checked: |_| "induction cannot decide it",
        why_open: "induction proves all of its rules or none",
        ..Method::SEARCH
    };
    let mut report = Report::new(plan, stepper.outcome, method);
    let mut them = "the invariants";
    if report.verdict() == Verdict::Holds {
        (report.findings.summary, them) = ("the invariants are inductive".to_owned(), "them");
    }
    report.findings.size = candidates.map_or("no candidate was tried".to_owned(), |all| {
        format!("{} of {} meet {them}", number(report.states()), count(all, "candidate"))
    });
    report
}

impl Induction {
    fn check_all<M: Model>(
        &mut self,
        plan: &Plan<'_, M>,
        stepper: &mut Stepper<'_, M>,
        candidates: &mut dyn Iterator<Item = M>,
    ) -> Result<(), Error> {
        if plan.description.info.rules_of(RuleKind::Invariant).is_empty() {
            let cure = "Induction has nothing to assume or to keep. Add an #[invariant].";
            self.gap = Some(Problem::invalid("The model has no invariant").line(cure));
            return Ok(());
        }
        let inside = stepper.check_starts(plan)?;
        if inside.is_empty() || !stepper.outcome.traces.is_empty() {
            return Ok(());
        }
        let (listed, budget) = (self.candidates.insert(0), &mut stepper.budget);
        for candidate in candidates {
            if *listed == budget.limits().states {
                return Err(Stop::States(*listed).into());
            }
            *listed += 1;
            if meets_assumptions(plan.description, &candidate)? {
                self.admitted.insert(&candidate)?;
            }
            budget.usage.count = *listed;
            budget.check_memory(self.admitted.memory())?;
        }
        if self.admitted.len() == 0 {
            let cure = "List every state that meets them within the bounds, the initial ones too.";
            self.gap = Some(Problem::invalid("No candidate meets the invariants").line(cure));
        }
        for start in inside.into_iter().map(|position| &plan.starts[position]) {
            if self.gap.is_none() && !self.admitted.contains(start)? {
                let problem = Problem::invalid("An initial state is not among the candidates")
                    .line(format!("start: {}", brief(&start.to_value())));
                self.gap = Some(problem.line("No step from it was checked. List it."));
            }
        }
        for number in 0..self.admitted.len() as u32 {
            stepper.budget.usage.count = number.into();
            self.check_steps(plan.description, stepper, &self.admitted.get(number))?;
        }
        Ok(())
    }

    fn check_steps<M: Model>(
        &mut self,
        description: &Description<M>,
        stepper: &mut Stepper<'_, M>,
        state: &M,
    ) -> Result<(), Error> {
        // Shows the judge which premises and domains are met.
        stepper.judge.check_state(state);
        stepper.record_failures(state, None)?;
        stepper.budget.check()?;
        let expanded = stepper.expand(state, |stepper, attempt, is_inside| {
            if let Attempt::Taken(step) = &attempt
                && is_inside
                && !self.admitted.contains(&step.next)?
            {
                stepper.judge.check_state(&step.next);
                if self.gap.is_none() && meets_assumptions(description, &step.next)? {
                    repeat_step(&description.info, state, step, REPEATS)?;
                    let (before, call) = (state.to_value(), description.info.call(&step.action));
                    self.gap = Some(Problem::invalid("A step leaves the candidates").lines([
                        &format!("from: {}", brief(&before)),
                        &format!("step: {call}: {}", changed(&before, &step.next.to_value())),
                        "Where it leads meets the invariants, but no step from there was checked.",
                        "List that state too, or stop short of it with a #[bound].",
                    ]));
                }
            }
            Ok(stepper.record_failures(state, Some(&attempt))?)
        });
        expanded.map(drop)
    }
}

/// A rule that panics is not met. If a step leads to such a state, the judge reports it.
fn meets_assumptions<M: Model>(description: &Description<M>, state: &M) -> Result<bool, Stop> {
    Ok(meets_all(description, RuleKind::Invariant, state)?
        && meets_all(description, RuleKind::Bound, state)?)
}
