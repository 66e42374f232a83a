//! The macros of `model-core`. Depend on that crate, which re-exports and documents them.
//!
//! Each parses its item into a small tree, reports every mistake at once, and then expands what
//! is left, so that one mistake gives one error and the rest of the item still compiles.

mod attributes;
mod derive;
mod docs;
mod errors;
mod guards;
mod model;
mod syntax;
mod theorem;
mod tokens;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn model(arguments: TokenStream, item: TokenStream) -> TokenStream {
    model::attribute(&arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn theorem(arguments: TokenStream, item: TokenStream) -> TokenStream {
    theorem::theorem(arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn provable(arguments: TokenStream, item: TokenStream) -> TokenStream {
    theorem::provable(arguments.into(), item.into()).into()
}

#[proc_macro_derive(State, attributes(state, constant))]
pub fn state(item: TokenStream) -> TokenStream {
    derive::run(item, derive::state::expand, derive::Reporting::Here)
}

#[proc_macro_derive(Finite, attributes(state))]
pub fn finite(item: TokenStream) -> TokenStream {
    derive::run(item, derive::finite::expand, derive::Reporting::ByState)
}

#[doc(hidden)]
#[proc_macro_derive(CloneByState, attributes(state))]
pub fn clone_by_state(item: TokenStream) -> TokenStream {
    derive::run(item, derive::standard::clone, derive::Reporting::ByState)
}

#[doc(hidden)]
#[proc_macro_derive(DebugByState, attributes(state))]
pub fn debug_by_state(item: TokenStream) -> TokenStream {
    derive::run(item, derive::standard::debug, derive::Reporting::ByState)
}

#[doc(hidden)]
#[proc_macro_derive(PartialEqByState, attributes(state))]
pub fn partial_eq_by_state(item: TokenStream) -> TokenStream {
    derive::run(item, derive::standard::partial_eq, derive::Reporting::ByState)
}
