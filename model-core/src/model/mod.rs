//! What a model is: actions, rules and traces. Nothing here searches.

pub(crate) mod activity;
pub(crate) mod aliasing;
pub(crate) mod call;
#[doc(hidden)]
pub(crate) mod cases;
#[doc(hidden)]
pub(crate) mod code;
pub(crate) mod description;
#[doc(hidden)]
pub(crate) mod helpers;
#[doc(hidden)]
pub(crate) mod info;
#[doc(hidden)]
pub(crate) mod interrupt;
#[doc(hidden)]
pub(crate) mod listing;
#[doc(hidden)]
pub(crate) mod mutants;
pub(crate) mod panics;
#[doc(hidden)]
pub(crate) mod parts;
pub(crate) mod real_code;
#[doc(hidden)]
pub(crate) mod refinement;
pub(crate) mod replay;
#[doc(hidden)]
pub(crate) mod source;
pub(crate) mod stack;
pub(crate) mod steps;
pub(crate) mod trace;
mod verdict;
#[doc(hidden)]
pub(crate) mod view;

pub use verdict::Verdict;

use crate::state::fields::{ALL_FIELDS, FieldSet};
use crate::state::value::Value;
use crate::state::writer::Writer;
use crate::state::{Codec, State};
use description::Description;
use listing::Listing;
use std::fmt::Debug;
use std::ops::ControlFlow;

/// `Break` ends an enumeration early.
pub type Flow = ControlFlow<()>;

/// A state graph with rules. A value of the type is one state.
///
/// [`#[model]`](macro@crate::model) on an `impl` block implements it. By hand:
///
/// ```
/// use model_core::{Description, prelude::*};
///
/// #[derive(Clone, State)]
/// struct Clock(u8);
///
/// #[derive(Clone, Debug, PartialEq, State)]
/// enum Change {
///     Advance { hours: u8 },
///     Reset,
/// }
///
/// impl Model for Clock {
///     type Action = Change;
///     type Output = ();
///
///     fn describe() -> Description<Self> {
///         Description::new("Clock")
///             .action("advance", "{hours} hours pass")
///             .action("reset", "the clock is reset")
///             .invariant("on_the_dial", "The hand stays on the dial", |clock: &Self| clock.0 < 12)
///     }
///
///     fn actions(&self) -> Vec<Change> {
///         vec![Change::Advance { hours: 1 }, Change::Advance { hours: 5 }, Change::Reset]
///     }
///
///     fn apply(&mut self, action: &Change) {
///         self.0 = match action {
///             Change::Advance { hours } => (self.0 + hours) % 12,
///             Change::Reset => 0,
///         };
///     }
/// }
///
/// assert_eq!(verify(Clock(0)).states(), 12);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a model",
    note = "put `#[model]` on its `impl` block as well as on the struct",
    note = "markers such as `#[action]` need no import, and are found only in that block"
)]
pub trait Model: State {
    /// An action with its arguments: an enum with one variant for each action.
    type Action: State + Debug + PartialEq;

    /// What an action returns.
    type Output: State;

    /// The model's name, actions and rules.
    fn describe() -> Description<Self>;

    /// The actions that are enabled in this state.
    fn actions(&self) -> Vec<Self::Action>;

    /// Takes an enabled action. The result must depend on the state and the action alone.
    fn apply(&mut self, action: &Self::Action) -> Self::Output;

    /// Whether `Output` has a variant for each action, around what that returns.
    #[doc(hidden)]
    const WRAPS_OUTPUTS: bool = false;

    /// What an action returned, without the variants around it.
    #[doc(hidden)]
    fn output_value(output: &Self::Output) -> Value {
        if Self::WRAPS_OUTPUTS { parts::own_output(output) } else { output.to_value() }
    }

    /// Those of the parts that the action is in, and then its own.
    #[doc(hidden)]
    fn arguments(action: &Self::Action) -> Vec<Value> {
        parts::own_arguments(action)
    }

    /// Offers the action at position `kind` with each list of arguments, enabled or not.
    #[doc(hidden)]
    fn candidates(
        state: &Self,
        kind: usize,
        _: &mut Listing<'_>,
        offer: &mut dyn FnMut(Self::Action) -> Flow,
    ) -> Flow {
        state
            .actions()
            .into_iter()
            .filter(|action| action.variant_index() == kind)
            .try_for_each(offer)
    }

    /// The position of the first `require!` that stops a candidate.
    #[doc(hidden)]
    fn failed_guard(_state: &Self, _action: &Self::Action) -> Option<usize> {
        None
    }

    /// Whether it has a pick or an internal action. A constant, so that no other model has the code
    /// for those compiled.
    #[doc(hidden)]
    const LEAVES_CHOICES: bool = false;

    /// Writes the arguments that the caller gives, which are those that are not picked.
    #[doc(hidden)]
    fn encode_call<W: Writer>(action: &Self::Action, out: &mut W) {
        action.encode(out);
    }

    /// Where the two methods below can be switched to differ from the model.
    #[doc(hidden)]
    const MUTATION_SITES: &'static [mutants::Site] = &[];

    #[doc(hidden)]
    fn mutant_guard(state: &Self, action: &Self::Action) -> Option<usize> {
        Self::failed_guard(state, action)
    }

    #[doc(hidden)]
    fn mutant_apply(state: &mut Self, action: &Self::Action) -> Self::Output {
        state.apply(action)
    }

    /// Takes every enabled candidate, in the order of [`candidates`](Self::candidates).
    #[doc(hidden)]
    fn take_steps<S: StepSink<Self>>(state: &Self, sink: &mut S) {
        let mut actions = state.actions();
        actions.sort_by_key(Codec::variant_index);
        for action in actions {
            if sink.must_stop() {
                return;
            }
            sink.enter_action(action.variant_index());
            let output = sink.scratch().apply(&action);
            sink.stepped(state, ALL_FIELDS, action, output);
        }
    }

    /// As [`take_steps`](Self::take_steps) for the action at position `kind` alone, which has been
    /// entered. A part's steps are taken so, to keep the order of the outer model's candidates.
    #[doc(hidden)]
    #[inline(always)]
    fn take_steps_of<S: StepSink<Self>>(state: &Self, kind: usize, sink: &mut S) {
        if Self::Action::VARIANT_COUNT == 1 {
            return Self::take_steps(state, sink);
        }
        for action in state.actions().into_iter().filter(|it| it.variant_index() == kind) {
            if sink.must_stop() {
                return;
            }
            let output = sink.scratch().apply(&action);
            sink.stepped(state, ALL_FIELDS, action, output);
        }
    }
}

/// The search, as [`Model::take_steps`] sees it.
#[doc(hidden)]
pub trait StepSink<M: Model> {
    /// Comes before the domains, guards and steps of the action at position `kind`.
    #[inline(always)]
    fn enter_action(&mut self, _kind: usize) {}

    /// A copy of the state, to take one step on.
    fn scratch(&mut self) -> &mut M;

    /// The scratch state has taken `action`, which changed at most the fields `written`.
    fn stepped(&mut self, state: &M, written: FieldSet, action: M::Action, output: M::Output);

    fn must_stop(&mut self) -> bool;
}

/// An item of a parameter's domain: the argument itself, or a reference to it.
#[diagnostic::on_unimplemented(
    message = "this domain yields `{Self}`, but the parameter is a `{T}`",
    label = "must yield `{T}` or `&{T}`"
)]
#[doc(hidden)]
pub trait Argument<T> {
    fn into_argument(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T> Argument<T> for T {
    #[inline(always)]
    fn into_argument(self) -> T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Argument<T> for &T {
    #[inline(always)]
    fn into_argument(self) -> T {
        self.clone()
    }
}
