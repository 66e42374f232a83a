//! Checks that the invariants are inductive: true at the start, and kept by every step from every
//! candidate state that meets them.
//!
//! That carries over to the reachable states only if those are all candidates, so the initial
//! states must be listed, and so must whatever a step leads to.

mod check;

use super::exhaustive::{Checker, Report};
use crate::model::Model;
use crate::model::description::Description;
use crate::model::stack::run_check;

impl<M: Model> Checker<M> {
    /// Checks that the invariants are inductive, in place of a search.
    ///
    /// The initial states must meet the invariants, and every step from every candidate that
    /// meets them must keep them, whether that candidate is reachable or not. A counterexample is
    /// that one step. `#[step]` and `#[refines]` rules and panics are checked on the same steps.
    /// Deadlock, `#[reachable]` and liveness are not checked.
    ///
    /// The check is [`Invalid`](crate::Verdict::Invalid) if an initial state is not a candidate,
    /// or if a step leads to a state that meets the invariants and the bounds, and is not one.
    ///
    /// [`max_states`](Self::max_states) limits the candidates. [`max_depth`](Self::max_depth),
    /// [`symmetry`](Self::symmetry) and [`simulate`](Self::simulate) have no effect.
    ///
    /// ```
    /// use model_core::prelude::*;
    ///
    /// #[model]
    /// struct Pairs {
    ///     left: i8,
    /// }
    ///
    /// #[model]
    /// impl Pairs {
    ///     #[action]
    ///     fn take_two(&mut self) {
    ///         require!(self.left > 0);
    ///         self.left -= 2;
    ///     }
    ///
    ///     #[invariant]
    ///     fn never_negative(&self) -> bool {
    ///         self.left >= 0
    ///     }
    /// }
    ///
    /// // True in every reachable state, but only because `left` is even.
    /// let report = Checker::new(Pairs { left: 4 }).inductive((-4..=4).map(|left| Pairs { left }));
    /// assert_eq!(report.assert_breaks("never_negative").last_state().left, -1);
    /// ```
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn inductive(mut self, candidates: impl IntoIterator<Item = M>) -> Report<M> {
        let description = Description::of_model();
        let budget = self.budget(&description);
        let plan = self.plan(&description, &budget);
        let report = run_check::<M, _>(|| check::check(&plan, &mut candidates.into_iter()));
        self.strategy = None;
        self.finish(&description, report, |lock| lock.step_by_step("induction"))
    }
}
