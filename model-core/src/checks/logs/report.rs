//! The result of a check of a log, and the assertions on it.

use super::follower::Ending;
use super::wording::{Scope, add_rows, write_fault, write_notes};
use crate::model::description::Description;
use crate::model::trace::{AnyTrace, Trace};
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::run::report_methods::report_methods;

/// What a check of a [`Log`](super::Log) found. `Display` gives the text report.
///
/// `Holds` is about this one log. The verdict of a rule is `Incomplete` if another failure ended the
/// check, and for the rules that one log can't decide: liveness and `#[reachable]`.
///
/// Where a method takes a `name`, that is a rule's method name, `"mismatch"` for a line that no run
/// explains, or `"panic"`. Any other name is a panic that lists the known ones.
pub struct LogReport<M: Model> {
    findings: Findings,
    traces: Vec<Trace<M>>,
    line: Option<usize>,
    events: usize,
    skipped: usize,
}

report_methods!(LogReport, may be sampled);

impl<M: Model> LogReport<M> {
    pub(super) fn new(
        description: &Description<M>,
        ending: Option<Box<Ending<M>>>,
        scope: &Scope,
    ) -> Self {
        let (info, (fault, trace)) =
            (&description.info, ending.map(|it| (it.fault, it.trace)).unzip());
        let traces = Vec::from_iter(trace.flatten());
        let mut findings = Findings::new(info.name, Verdict::Holds, description.add);
        for (assumption, source) in &scope.assumptions {
            findings.body.columns(assumption, source);
        }
        add_rows(&mut findings, info, fault.as_ref(), scope);
        write_fault(
            &mut findings,
            info,
            fault,
            traces.first().map(|it| it as &dyn AnyTrace),
            scope,
        );
        write_notes(&mut findings, info, scope);
        let Scope { line, events, read, .. } = *scope;
        Self { findings, traces, line, events, skipped: read - events }
    }

    /// The line at which the check failed or stopped, counted from 1. In a trace, that state.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// How many of the lines that were read had an event. In a trace, every state is one.
    #[must_use]
    pub fn events(&self) -> usize {
        self.events
    }

    /// How many of the lines that were read had none.
    #[must_use]
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The last 20 steps of the run that shows the failure, if there is one. For a mismatch, that is
    /// the simplest run that explains the lines before it.
    #[must_use]
    pub fn counterexample(&self) -> Option<&Trace<M>> {
        self.traces.first()
    }

    /// The [`counterexample`](Self::counterexample). Panics with the report unless `name` is broken.
    #[track_caller]
    pub fn assert_breaks(&self, name: &str) -> &Trace<M> {
        match (self.verdict_of(name), self.counterexample()) {
            (Verdict::Broken, Some(trace)) => trace,
            _ => self.fail_to_break(name),
        }
    }
}
