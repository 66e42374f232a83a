//! A model checker for `cargo test`.
//!
//! Tests check the orders of events that someone thought of. Write the events as a model's
//! actions, and what must stay true as its rules, and [`verify`] tries every order. It passes, or
//! shows the shortest way to break each rule.
//!
//! ```
//! use model_core::prelude::*;
//!
//! #[model]
//! struct Shop {
//!     stock: i32,
//!     checked: [bool; 2],
//! }
//!
//! #[model]
//! impl Shop {
//!     /// caller {c} sees an item in stock
//!     #[action(c in 0..2)]
//!     fn check(&mut self, c: usize) {
//!         self.checked[c] = self.stock > 0;
//!     }
//!
//!     /// caller {c} takes it
//!     #[action(c in 0..2)]
//!     fn take(&mut self, c: usize) {
//!         require!(self.checked[c]);
//!         self.checked[c] = false;
//!         self.stock -= 1;
//!     }
//!
//!     /// Stock never becomes negative
//!     #[invariant]
//!     fn no_oversell(&self) -> bool {
//!         self.stock >= 0
//!     }
//! }
//!
//! let report = Checker::new(Shop { stock: 1, checked: [false; 2] }).run();
//! assert_eq!(report.assert_breaks("no_oversell").len(), 4);
//! ```
//!
//! [`#[model]`](macro@model) lists the markers, [`Checker`] the settings, and [`Verdict`] what a
//! result means.
//!
//! | To | Use |
//! |---|---|
//! | Search the real code itself | [`process`] |
//! | Hold real code to the model | [`conform`], with the feature `tokio` or [`tasks`] for async code, and [`threads`] for threads |
//! | Check a real log, or a trace from Quint or Apalache | [`logs`] |
//! | See each rule fail once | [`Checker::mutate`] |
//! | Make a weaker check a change to review | [`Checker::locked`] |
//! | Draw the model | [`Checker::graph`] |
//! | Prove a function for every input | [`#[theorem]`](macro@theorem) |
#![warn(missing_docs)]

// The macros name this crate, also in its own tests.
#[cfg(test)]
extern crate self as model_core;

mod checks;
mod explore;
mod macros;
mod model;
pub mod net;
pub mod process;
mod report;
#[doc(hidden)]
mod run;
mod state;
pub mod tasks;
pub mod threads;

#[doc(hidden)]
#[path = "plumbing.rs"]
pub mod __private;

#[doc(hidden)]
#[path = "for_cli.rs"]
pub mod __cli;

// Generated code reaches a type's `Codec` through this, so that the compiler's error speaks of
// `State`. It is no API.
#[cfg_attr(doc, doc(hidden))]
#[allow(missing_docs)]
pub mod types {
    pub trait State {
        type Itself;
    }

    #[diagnostic::do_not_recommend]
    impl<T: crate::state::Codec> State for T {
        type Itself = T;
    }
}

pub use checks::conformance::{Conformance, ConformanceReport, DrivenBy, Ids, Traces, conform};
pub use checks::exhaustive::{Checker, Report, verify};
pub use checks::mutation::{MutationReport, WithBug};
pub use checks::pictures::Graph;
pub use model::description::Description;
pub use model::replay::ReplayError;
pub use model::trace::Trace;
pub use model::{Model, Verdict};
pub use run::replay::replay;
pub use state::State;
pub use state::collections::{Bag, Map, Set};
pub use state::finite::Finite;
pub use state::opaque::Opaque;

/// Makes a struct a state, and its `impl` block a [`Model`].
///
/// On the struct it implements [`State`](trait@State), `Clone` and `Debug`, less those derived
/// beneath it, and takes the field markers of [`derive(State)`](derive@State).
///
/// On the `impl` block it reads these markers. The methods stay ordinary methods. The first line
/// of a doc comment is the sentence that reports show, with each `{parameter}` filled in.
///
/// | Marker | Method | Meaning |
/// |---|---|---|
/// | `#[action]` | `fn(&mut self, …)` | One atomic step, guarded by [`require!`] |
/// | `#[invariant]`, `#[invariant(when = …)]` | `fn(&self, …) -> bool` | True in every state |
/// | `#[step]`, `#[step(when = …)]` | `fn(&self, next: &Self, …) -> bool` | True of every step; may also take the action, then the output |
/// | `#[reachable]` | `fn(&self, …) -> bool` | True in some state |
/// | `#[terminal]` | `fn(&self) -> bool` | Stopping here is no deadlock |
/// | `#[bound]` | `fn(&self) -> bool` | Where it is false, rules are checked but the search goes no further |
/// | `#[eventually]`, `#[eventually(after = …)]` | `fn(&self, …) -> bool` | Becomes true in every fair run |
/// | `#[always_eventually]` | `fn(&self, …) -> bool` | Is true again and again |
/// | `#[eventually_always]` | `fn(&self, …) -> bool` | Ends up true for good |
/// | `#[always_reachable]` | `fn(&self, …) -> bool` | From every state, some run makes it true |
/// | `#[fairness(weak)]`, `#[fairness(strong)]` | `fn(&self, &…Action) -> Option<K>` | Steps with one key form a fair group; `#[action(fair = …)]` does it for each list of arguments |
/// | `#[refines(initial = …)]` | `fn(&self) -> Abstract` | Every step is a step of that model, or none |
/// | `#[view]` | `fn(&self) -> Label` | The label under which a state is drawn |
/// | `#[part]`, `#[part(internal)]` | `fn(&self, …) -> &Other` | That model's actions and rules join this one's. The body is one place, such as `&self.tanks[t]` |
///
/// A parameter ranges over the values given as `#[action(name in values)]`, or else over its
/// [`Finite`](trait@Finite) type. For `impl Todo`, the macro also defines the enums `TodoAction`
/// and `TodoOutput`, with a variant for each action, and the trait `TodoDriver` for [`conform`].
///
/// These say what the real code decides. The search takes no notice of them.
///
/// | Marker | Meaning |
/// |---|---|
/// | `#[picked]` on a parameter | The code picks it, so the driver's method leaves it out |
/// | `#[action(internal)]` | The code takes it by itself, so the driver has no method for it |
/// | `#[any]` on a parameter | Its domain is only a sample; a recorded step may have any value |
///
/// `#[model(helpers)]` on any other `impl` block gives its methods mutation variants, a working
/// [`bug!`], and a digest in the lock of each check that calls them.
///
/// `#[model(driver)]` on `impl TodoDriver for T` puts a digest of the block in the check's lock.
/// With the feature `tokio`, its methods may then be `async fn`.
///
/// A rule may name an `owner = "…"` for its [lock](Checker::locked), and in `broken_by = "…"` the
/// [`bug!`] that it must catch.
///
/// If the dependency is renamed, write `#[model(crate = new_name)]`.
pub use model_macros::model;

/// Implements [`State`](trait@State) for a struct or an enum, which must also be `Clone`.
///
/// | Marker | On | Meaning |
/// |---|---|---|
/// | `#[constant]` | a struct's field | A parameter of the model: shown in reports, and never changed by an action |
/// | `#[state(opaque)]` | a field | Any `Clone + Eq + Hash + Debug` type. Values that are `==` count as one |
/// | `#[state(symmetric)]` | `struct Id(u8)`, or an enum without fields | Interchangeable ids. Number them from 0, without gaps |
/// | `#[state(crate = path)]` | the type | Where a renamed dependency is |
pub use model_macros::State;

/// Implements [`Finite`](trait@Finite) for a struct or an enum whose fields are all `Finite`.
///
/// If the dependency is renamed, add `#[state(crate = new_name)]`.
pub use model_macros::Finite;

/// Makes a test that proves a function true for every input, or shows one for which it is not.
///
/// ```test_harness
/// use model_core::prelude::*;
///
/// /// Taking one never makes stock negative
/// #[theorem]
/// fn stays_non_negative(stock: i16) -> bool {
///     require!(stock > 0);
///     stock - 1 >= 0
/// }
/// ```
///
/// | Argument | Meaning |
/// |---|---|
/// | none | Calls the function on every input, of which there may be 2³² |
/// | `by = lean` | Proves it with Lean 4 instead. What it calls must be [`#[provable]`](macro@provable) |
/// | `name in values` | A parameter's values. Otherwise its type is an integer, `char` or [`Finite`](trait@Finite) |
/// | `owner = "…"` | Who must approve a change to it |
/// | `crate = path` | Where a renamed dependency is |
///
/// A panic or an overflow is a failure, and so is a premise ([`require!`]) that no input meets.
pub use model_macros::theorem;

/// Lets a [`#[theorem(by = lean)]`](macro@theorem) call this free function, which is not changed.
///
/// It may use fixed-width integers, `bool`, tuples, `Option`, `let`, `if`, `match`, `return`, `?`,
/// operators, casts, `min`, `max`, and the checked, wrapping and saturating methods. Anything
/// outside the subset is a compile error.
///
/// If the dependency is renamed, write `#[provable(crate = new_name)]`.
pub use model_macros::provable;

/// The iterators and entries of [`Set`], [`Map`] and [`Bag`].
pub mod collections {
    pub use crate::state::collections::{bag, map, set};
}

/// Checks the record of a real run against a model.
pub mod logs {
    pub use crate::checks::logs::{Event, Log, LogReport};
}

/// The atomics, locks and channels for code that [`threads::Linearizability`] checks.
#[cfg(feature = "shuttle")]
pub use shuttle;

/// What a model needs: `use model_core::prelude::*;`
pub mod prelude {
    pub use crate::{Bag, Finite, Map, Set, State};
    pub use crate::{Checker, Graph, Report, Trace, Verdict, replay, verify};
    pub use crate::{Conformance, ConformanceReport, conform};
    pub use crate::{Model, MutationReport, bug, require};
    pub use model_macros::{model, provable, theorem};
}
