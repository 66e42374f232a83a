//! The result of a check, and the assertions on it.

use super::wording::{Method, findings};
use crate::explore::outcome::{Outcome, Status, Summary};
use crate::explore::plan::Plan;
use crate::explore::repeat::{nothing_shared, real_code_flaws, test_real_code};
use crate::model::description::Check;
use crate::model::trace::{Trace, erased};
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::report::limits::adjustable;
use crate::run::report_methods::report_methods;

const WHILE_TESTING_CLAIMS: &str = "Every state was found. The limit came while the real code's checkpoints and views were tested.";

/// What a check found. `Display` gives the text report, without colour.
///
/// Where a method takes a `name`, that is a rule's method name, `"deadlock"` or `"panic"`. Any
/// other name is a panic that lists the known ones.
pub struct Report<M: Model> {
    pub(crate) findings: Findings,
    pub(crate) traces: Vec<Trace<M>>,
    pub(crate) summary: Summary,
}

report_methods!(Report, may be sampled);

impl<M: Model> Report<M> {
    pub(crate) fn new(plan: &Plan<'_, M>, outcome: Outcome<M>, mut method: Method) -> Self {
        let (Outcome { mut summary, traces }, description) = (outcome, plan.description);
        let cut_at = summary.stop.and_then(adjustable).map(|_| summary.states);
        if let Err(limit) = test_real_code(&traces) {
            if summary.stop.is_none() {
                summary.stop = Some(limit.into());
                method.advice_on = |_| Some(WHILE_TESTING_CLAIMS);
            }
            let passes = summary.statuses.iter_mut();
            passes
                .filter(|it| matches!(it, Status::Holds | Status::Sampled))
                .for_each(|it| *it = Status::Open);
        }
        match nothing_shared() {
            Ok(()) => real_code_flaws().into_iter().for_each(|flaw| summary.add_flaw(flaw)),
            Err(flaw) => {
                // Any other flaw may be its doing.
                summary.flaws.clear();
                summary.add_flaw(flaw);
            }
        }
        method.shows_start |= plan.starts.len() > 1;
        let refined =
            description.checks.iter().enumerate().filter_map(|(rule, check)| match check {
                Check::Refinement(mapping) => Some((rule, mapping.abstract_model())),
                _ => None,
            });
        let refined: Vec<_> = refined.collect();
        let mut findings = findings(&summary, &erased(&traces), method, &refined, description.add);
        findings.note_real_code(cut_at);
        Self { findings, traces, summary }
    }

    /// How many distinct states were found within the bounds.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.summary.states
    }

    /// How many times an action was enabled, with some arguments, in one of those states.
    #[must_use]
    pub fn transitions(&self) -> u64 {
        self.summary.transitions()
    }

    /// The most steps that any of those states is from its nearest initial state.
    #[must_use]
    pub fn depth(&self) -> u64 {
        self.summary.depth
    }

    /// The shortest way to break a rule, if it is broken.
    #[must_use]
    #[track_caller]
    pub fn counterexample(&self, name: &str) -> Option<&Trace<M>> {
        self.findings.row(name).trace.map(|trace| &self.traces[trace])
    }

    /// The shortest way to break a rule. Panics with the report if it is not broken.
    #[track_caller]
    pub fn assert_breaks(&self, name: &str) -> &Trace<M> {
        match self.counterexample(name) {
            Some(trace) => trace,
            None => self.fail_to_break(name),
        }
    }
}
