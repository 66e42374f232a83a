//! A folder for each kind of check. One may build on `exhaustive`, and knows no other.
//!
//! This file alone joins two of them: whatever a `Checker` runs can also be drawn.

pub(crate) mod conformance;
pub(crate) mod exhaustive;
mod induction;
pub(crate) mod linearizability;
pub(crate) mod logs;
pub(crate) mod mutation;
pub(crate) mod pictures;
pub(crate) mod proof;
mod simulation;

use crate::model::Model;
use crate::model::description::Description;
use exhaustive::{Checker, Report};

impl<M: Model> Checker<M> {
    #[track_caller]
    fn check_and_draw(&self, description: &Description<M>) -> Report<M> {
        let report = self.check(description);
        pictures::export_if_asked(self, description, &report);
        report
    }
}
