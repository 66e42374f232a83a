//! The result of a check of linearizability, and the assertions on it.

use super::finding::{Failure, Finding};
use super::history::History;
use super::wording::{Scope, findings};
use crate::model::description::Description;
use crate::model::trace::Trace;
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::run::report_methods::report_methods;

/// What a check of linearizability found. `Display` gives the text report, without colour.
///
/// Where a method takes a `name`, that is `"linearizable"`, `"deadlock"` or `"panic"`. Any other
/// name is a panic that lists these. The first failure ends the check, and leaves the others
/// [`Incomplete`](Verdict::Incomplete).
pub struct LinearizabilityReport<M: Model> {
    findings: Findings,
    /// Always empty: a failure is shown by its calls.
    traces: [Trace<M>; 0],
    failure: Option<Box<Failure<M>>>,
    schedules: u64,
}

report_methods!(LinearizabilityReport, may be sampled);

impl<M: Model> LinearizabilityReport<M> {
    pub(super) fn new(description: &Description<M>, finding: Finding<M>, scope: Scope) -> Self {
        let (schedules, findings) =
            (scope.schedules.unwrap_or(1), findings(description, &finding, scope));
        let failure = if let Finding::Broken(failure) = finding { Some(failure) } else { None };
        Self { findings, traces: [], failure, schedules }
    }

    /// How many schedules were run. A recorded history is one.
    #[must_use]
    pub fn schedules(&self) -> u64 {
        self.schedules
    }

    /// The calls that show the failure of this name, if there is one.
    #[must_use]
    #[track_caller]
    pub fn counterexample(&self, name: &str) -> Option<&History<M>> {
        let is_broken = self.verdict_of(name) == Verdict::Broken;
        self.failure.as_ref().filter(|_| is_broken).map(|failure| &failure.history)
    }

    /// What to give `Linearizability::replay`, if a search of schedules found a failure.
    #[must_use]
    pub fn failing_schedule(&self) -> Option<&[usize]> {
        self.failure.as_ref()?.schedule.as_deref()
    }

    /// The calls that show the failure of this name. Panics with the report if there is none.
    #[track_caller]
    pub fn assert_breaks(&self, name: &str) -> &History<M> {
        match self.counterexample(name) {
            Some(history) => history,
            None => self.fail_to_break(name),
        }
    }
}
