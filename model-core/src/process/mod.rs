//! Real code as a value in the state, so that the search tries every order of the code itself.
//!
//! Only the code's surroundings are modelled: a fake database or network, called its *world*. A
//! [`Process`] is an async function that reaches its world through an [`Io`]. A [`Replayed`] is any
//! other deterministic object, such as a protocol node.
//!
//! ```
//! use model_core::prelude::*;
//! use model_core::process::{Io, Process, Step};
//!
//! async fn buy(shelf: Io<i32>, (): ()) {
//!     if shelf.step("reads the stock", |stock| *stock).await > 0 {
//!         shelf.step("takes an item", |stock| *stock -= 1).await;
//!     }
//! }
//!
//! #[model]
//! struct Shop {
//!     stock: i32,
//!     buyers: Vec<Process<i32>>,
//! }
//!
//! #[model]
//! impl Shop {
//!     /// buyer {b} {step}
//!     #[action(b in 0..self.buyers.len(), step in self.buyers[b].steps(&self.stock))]
//!     fn run(&mut self, b: usize, step: Step) {
//!         self.buyers[b].take(step, &mut self.stock);
//!     }
//!
//!     #[invariant]
//!     fn no_oversell(&self) -> bool {
//!         self.stock >= 0
//!     }
//!
//!     #[terminal]
//!     fn is_over(&self) -> bool {
//!         self.buyers.iter().all(Process::is_finished)
//!     }
//! }
//!
//! let report = Checker::new(Shop { stock: 1, buyers: vec![Process::new(buy, ()); 2] }).run();
//! assert_eq!(report.assert_breaks("no_oversell").len(), 4);
//! ```
//!
//! Such code is decided by the answers that it has had, so that history is its state. It is run, from
//! the start, only when a history is new. It must therefore repeat itself, and have no effect but
//! through its steps.

mod claims;
mod datum;
mod function;
mod history;
mod io;
#[cfg(feature = "tokio")]
mod on_tokio;
mod program;
mod replayed;
mod sequential;
mod step;
mod tables;
mod variant;
mod wording;

pub use io::Io;
pub use replayed::{Machine, Replayed};
pub use sequential::Process;
pub use step::Step;

/// What a type that wraps a `History` has besides its own methods. It needs a method `shown`.
macro_rules! history_value {
    ([$($generics:tt)*] $wrapper:ty) => {
        const _: () = {
            use crate::state::opaque::OpaqueField;
            use crate::state::{Codec, decoder::Decoder, shape::Survey, value::Value, writer::Writer};
            use std::{fmt, hash, marker::PhantomData};

            impl<$($generics)*> Codec for $wrapper {
                const IS_WORTH_NUMBERING: bool = false;

                #[inline]
                fn encode<Out: Writer>(&self, out: &mut Out) {
                    out.opaque(&self.history);
                }

                fn decode(input: &mut Decoder<'_>) -> Self {
                    Self { history: OpaqueField::decode(input), types: PhantomData }
                }

                #[inline]
                fn same(&self, other: &Self) -> bool {
                    self == other
                }

                fn to_value(&self) -> Value {
                    match crate::model::real_code::shows_arguments() {
                        true => Value::Atom(format!("real code({})", self.history.program.arguments.value())),
                        false => self.shown(),
                    }
                }

                fn survey(survey: &mut Survey) {
                    survey.real_code();
                }
            }

            impl<$($generics)*> Clone for $wrapper {
                #[inline]
                fn clone(&self) -> Self {
                    Self { history: self.history.clone(), types: PhantomData }
                }
            }

            impl<$($generics)*> PartialEq for $wrapper {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    self.history == other.history
                }
            }

            impl<$($generics)*> Eq for $wrapper {}

            impl<$($generics)*> hash::Hash for $wrapper {
                fn hash<H: hash::Hasher>(&self, state: &mut H) {
                    self.history.hash(state);
                }
            }

            impl<$($generics)*> fmt::Debug for $wrapper {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    self.shown().fmt(f)
                }
            }
        };
    };
}
use history_value;
