//! The result of a conformance check, and the assertions on it.

use super::coverage::Coverage;
use super::decoys::Comparison;
use crate::model::trace::Trace;
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::run::report_methods::report_methods;

/// What a [`Conformance`](crate::Conformance) check found. `Display` gives the text report.
///
/// The verdict is `Holds` only if the code took every transition. That of a rule is `Incomplete` if
/// another failure ended the check, and for the rules that are not checked here: liveness,
/// `#[reachable]`, and those that may be broken.
///
/// Where a method takes a `name`, that is a rule's method name, `"mismatch"` for any difference
/// between model and code, or `"panic"`; with an async driver `"deadlock"`, and where calls overlap
/// `"linearizable"`. Any other name is a panic that lists the known ones.
///
/// Where the model has picks or internal actions, the counts are of the situations that the code
/// was seen to reach, and of the calls in them.
pub struct ConformanceReport<M: Model> {
    pub(super) findings: Findings,
    pub(super) traces: Vec<Trace<M>>,
    pub(super) coverage: Coverage,
}

report_methods!(ConformanceReport, may be sampled);

impl<M: Model> ConformanceReport<M> {
    /// How many of the model's states were listed, within the bounds and the budget.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.coverage.states
    }

    /// How many transitions from those states were listed.
    #[must_use]
    pub fn transitions(&self) -> u64 {
        self.coverage.transitions
    }

    /// The most steps that any of those states is from its nearest initial state.
    #[must_use]
    pub fn depth(&self) -> u64 {
        self.coverage.depth
    }

    /// How many of those transitions the code took before the walks began.
    #[must_use]
    pub fn covered_transitions(&self) -> u64 {
        self.coverage.covered
    }

    /// How many random walks the code took.
    #[must_use]
    pub fn walks(&self) -> u64 {
        self.coverage.walks
    }

    /// In how many schedules two calls ran at once.
    #[cfg(feature = "tokio")]
    #[must_use]
    pub fn schedules(&self) -> u64 {
        self.coverage.overlap.as_ref().map_or(0, |overlap| overlap.schedules)
    }

    /// The fields that `observe` was seen to overwrite whole, every time.
    #[must_use]
    pub fn compared_fields(&self) -> Vec<&str> {
        self.coverage.fields_with(Comparison::Whole).collect()
    }

    /// The simplest failing run that was found, with the model's states.
    #[must_use]
    pub fn counterexample(&self) -> Option<&Trace<M>> {
        self.traces.first()
    }

    /// The run in which the code breaks a rule. Panics with the report if it does not.
    #[track_caller]
    pub fn assert_breaks(&self, name: &str) -> &Trace<M> {
        match (self.verdict_of(name), self.counterexample()) {
            (Verdict::Broken, Some(trace)) => trace,
            _ => self.fail_to_break(name),
        }
    }
}
