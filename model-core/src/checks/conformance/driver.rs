//! The real code, as a check sees it.

#[cfg(feature = "tokio")]
use super::overlap::Overlappable;
use super::plumbing::{Begun, DriverInfo};
use crate::model::Model;
use crate::model::panics::{self, Panic};
use std::time::Duration;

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

    #[doc(hidden)]
    fn driver_info() -> Option<DriverInfo> {
        None
    }

    #[doc(hidden)]
    fn drive_async<'a>(_driver: &'a mut D, _action: &Self::Action) -> Begun<'a, Self::Output> {
        None
    }

    #[doc(hidden)]
    fn observe_async<'a>(_driver: &'a mut D, _state: &'a mut Self) -> Begun<'a, ()> {
        None
    }
}

/// A driver without its type, so that a check is compiled once for each model. No method panics.
pub(super) trait Code<M: Model> {
    fn take(&mut self, action: &M::Action) -> Result<M::Output, Mishap>;
    fn observe(&mut self, state: &mut M) -> Result<(), Mishap>;
    fn close(self: Box<Self>) -> Result<(), Mishap>;

    #[cfg(feature = "tokio")]
    fn overlappable(&mut self) -> Option<&mut dyn Overlappable<M>> {
        None
    }
}

/// Why a call into the code gave no result.
#[cfg_attr(not(feature = "tokio"), allow(dead_code))]
pub(super) enum Mishap {
    Panic(Box<Panic>),
    PanicInTask(Box<Panic>),
    /// It still waited after this long on the paused clock.
    Deadlock(Duration),
}

impl From<Panic> for Mishap {
    fn from(panic: Panic) -> Self {
        Self::Panic(Box::new(panic))
    }
}

/// Builds a fresh system in an initial state.
pub(super) type Make<'a, M> = &'a dyn Fn(&M) -> Result<Box<dyn Code<M> + 'a>, Mishap>;

/// A driver that needs no runtime.
pub(super) struct Plain<D>(pub D);

impl<M: DrivenBy<D>, D> Code<M> for Plain<D> {
    fn take(&mut self, action: &M::Action) -> Result<M::Output, Mishap> {
        panics::catch(|| M::drive(&mut self.0, action)).map_err(Mishap::from)
    }

    fn observe(&mut self, state: &mut M) -> Result<(), Mishap> {
        panics::catch(|| M::observe_through(&mut self.0, state)).map_err(Mishap::from)
    }

    fn close(self: Box<Self>) -> Result<(), Mishap> {
        panics::catch(|| drop(self)).map_err(Mishap::from)
    }
}
