//! Checks broken variants of a model, to see each of its rules fail.

mod check;
mod enabled;
mod mutant;
mod results;
mod rules;
mod variant;
mod with_bug;
mod wording;

pub use with_bug::WithBug;

use super::exhaustive::{Checker, Report};
use crate::model::description::Description;
use crate::model::stack::with_room;
use crate::model::trace::{AnyTrace, Trace};
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::run::finish::Locking;
use crate::run::lock::contents::Key;
use crate::run::report_methods::report_methods;
use check::{NotTried, Witnesses};
use results::Results;

impl<M: Model> Checker<M> {
    /// Checks the model, and then broken variants of it, to see each rule fail once.
    ///
    /// A variant has one change: a `require!` dropped, an `if` negated, a comparison or a `+` or
    /// `-` shifted, an action's change to one field undone, an action disabled, or a
    /// [`bug!`](crate::bug) switched on.
    ///
    /// Many variants never end, so each may have ten times the model's states plus 10,000, and
    /// four times its depth plus 50. [`max_states`](Self::max_states) and
    /// [`max_depth`](Self::max_depth) replace those limits. Variants are searched without
    /// [`symmetry`](Self::symmetry), and a simulation cannot be mutated.
    ///
    /// A [`locked`](Self::locked) run records which variants break each rule, so it also notices a
    /// weakened function outside the `#[model]` block.
    ///
    /// ```
    /// use model_core::prelude::*;
    ///
    /// #[model]
    /// struct Shop {
    ///     stock: i32,
    /// }
    ///
    /// #[model]
    /// impl Shop {
    ///     #[action]
    ///     fn sell(&mut self) {
    ///         if self.stock > 0 {
    ///             self.stock -= 1;
    ///         }
    ///     }
    ///
    ///     #[invariant]
    ///     fn no_oversell(&self) -> bool {
    ///         self.stock >= 0
    ///     }
    /// }
    ///
    /// let report = Checker::new(Shop { stock: 2 }).mutate();
    /// report.assert_holds();
    /// assert_eq!(report.variants_breaking("no_oversell"), ["sell: self.stock > 0 shifted to >="]);
    /// ```
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn mutate(self) -> MutationReport<M> {
        let description = Description::of_model();
        let unmutated = self.check_and_draw(&description);
        let (mut findings, mut traces) = (unmutated.findings.clone(), Vec::new());
        findings.rows.iter_mut().for_each(|row| row.is_named = row.source.is_some());
        let tried = match unmutated.verdict() {
            Verdict::Holds => with_room::<M, _>(|| check::mutate(&self)),
            verdict => Err(NotTried::Unmutated(verdict)),
        };
        let (results, witnesses) = match tried {
            Ok((results, witnesses)) => {
                let erased: Vec<_> =
                    witnesses.iter().map(|it| it.as_ref().map(|it| it as &dyn AnyTrace)).collect();
                wording::tried(&mut findings, &results, &erased, self.starts.len() > 1);
                (Some(results), witnesses)
            }
            Err(why) => {
                traces.clone_from(&unmutated.traces);
                wording::not_tried(&mut findings, why);
                (None, Vec::new())
            }
        };
        let report = MutationReport { findings, traces, unmutated, results, witnesses };
        let locking = self.lock.as_ref().map(|name| {
            let mut contents =
                self.lock_of(&description, &report.unmutated).with(Key::Kind, "mutation");
            for row in report.findings.rows.iter().filter(|row| row.is_named) {
                contents.add_to_rule(row.name, Key::BrokenBy, &report.variants_breaking(row.name));
            }
            let is_finished = report.results.as_ref().is_some_and(|it| !it.is_left_to_chance());
            Locking { name, is_finished, contents }
        });
        report.finish(locking)
    }
}

/// What [`Checker::mutate`] found. `Display` gives the text report, without colour.
///
/// | Verdict | When |
/// |---|---|
/// | `Holds` | The model holds, every rule was seen to fail, and each catches the bugs in its `broken_by` |
/// | `Invalid` | Some rule falls short of that, the model has no rules, or a lock disagrees |
/// | `Incomplete` | A limit on time or memory ended a variant's search |
///
/// If the model as written does not hold, no variant is tried, and the report has its verdict.
///
/// Where a method takes a `name`, that is a rule's method name. Any other name is a panic that
/// lists the known ones.
pub struct MutationReport<M: Model> {
    findings: Findings,
    /// Those of the model as written, if it is broken.
    traces: Vec<Trace<M>>,
    unmutated: Report<M>,
    /// `None` if no variant was tried.
    results: Option<Results>,
    witnesses: Witnesses<M>,
}

report_methods!(MutationReport);

impl<M: Model> MutationReport<M> {
    /// The names of the variants that break a rule, sorted.
    #[must_use]
    #[track_caller]
    pub fn variants_breaking(&self, name: &str) -> Vec<&str> {
        let rule = self.rule(name);
        self.results.as_ref().map_or(Vec::new(), |results| results.breakers(rule))
    }

    /// The trace that the report shows for a rule. It is a variant's, so it may not replay.
    ///
    /// A `#[reachable]` fails without one.
    #[must_use]
    #[track_caller]
    pub fn counterexample(&self, name: &str) -> Option<&Trace<M>> {
        self.witnesses.get(self.rule(name))?.as_ref()
    }

    /// The check of the model as written.
    #[must_use]
    pub fn unmutated(&self) -> &Report<M> {
        &self.unmutated
    }

    #[track_caller]
    fn rule(&self, name: &str) -> usize {
        let (name, rules) = (self.findings.row(name).name, &self.unmutated.summary.info.rules);
        rules.iter().position(|rule| rule.label.name == name).expect("a named row is a rule's")
    }
}
