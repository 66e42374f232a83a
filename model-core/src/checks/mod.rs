//! A folder for each kind of check. One may build on `exhaustive`, and knows no other.
//!
//! This file alone joins two of them: whatever a `Checker` runs can also be drawn.

pub(crate) mod conformance;
pub(crate) mod exhaustive;
mod induction;
pub(crate) mod linearizability;
pub(crate) mod mutation;
pub(crate) mod pictures;
pub(crate) mod proof;
mod simulation;

use crate::model::Model;
use crate::model::description::Description;
use exhaustive::{Checker, Report};

/// Checks a model from one initial state, and panics with the report unless everything holds.
///
/// It is short for `Checker::new(start).run()` followed by [`Report::assert_holds`].
#[track_caller]
pub fn verify<M: Model>(start: M) -> Report<M> {
    let report = Checker::new(start).run();
    report.assert_holds();
    report
}

impl<M: Model> Checker<M> {
    /// Runs the check. It does not panic when a rule is broken: ask the report.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`, or use `verify`"]
    #[track_caller]
    pub fn run(self) -> Report<M> {
        let description = Description::of_model();
        self.finish(&description, self.check_and_draw(&description), |lock| lock)
    }

    #[track_caller]
    fn check_and_draw(&self, description: &Description<M>) -> Report<M> {
        let report = self.check(description);
        pictures::export_if_asked(self, description, &report);
        report
    }
}
