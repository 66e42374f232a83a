//! The real code, as a check sees it.

use crate::model::Model;

/// A model whose actions the driver `D` can take in real code.
///
/// [`#[model]`](macro@crate::model) on `impl Todo` implements it for every `D: TodoDriver`. Name it
/// in a generic test helper, or implement it for a [`Model`] that is written by hand.
///
/// A driver that lacks an action does not compile:
///
/// ```compile_fail,E0046
/// # use model_core::prelude::*;
/// #[model]
/// struct Lamp {
///     is_on: bool,
/// }
///
/// #[model]
/// impl Lamp {
///     #[action]
///     fn switch(&mut self) {
///         self.is_on = !self.is_on;
///     }
/// }
///
/// struct Bulb(bool);
///
/// impl LampDriver for Bulb {
///     fn observe(&mut self, state: &mut Lamp) {
///         state.is_on = self.0;
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{D}` is not a driver for `{Self}`",
    note = "implement the model's `…Driver` trait for it"
)]
pub trait DrivenBy<D>: Model {
    /// Takes `action` in the real system, and returns what that returned.
    fn drive(driver: &mut D, action: &Self::Action) -> Self::Output;

    /// Overwrites each field of `state` that the real system can show, whatever it held before.
    fn observe_through(driver: &mut D, state: &mut Self);
}

/// A driver without its type, so that a check is compiled once for each model.
pub(crate) trait Code<M: Model> {
    fn take(&mut self, action: &M::Action) -> M::Output;
    fn observe(&mut self, state: &mut M);
}

impl<M: DrivenBy<D>, D> Code<M> for D {
    fn take(&mut self, action: &M::Action) -> M::Output {
        M::drive(self, action)
    }

    fn observe(&mut self, state: &mut M) {
        M::observe_through(self, state);
    }
}

/// Builds a fresh system in an initial state.
pub(crate) type Make<'a, M> = &'a dyn Fn(&M) -> Box<dyn Code<M> + 'a>;
