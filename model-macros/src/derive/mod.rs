//! The derives.

mod ast;
pub mod bounds;
pub mod finite;
pub mod standard;
pub mod state;
mod state_enum;
mod state_struct;
mod survey;

use crate::errors::Errors;
use ast::Input;
use proc_macro2::TokenStream;
use quote::quote;

/// Several derives read the same markers, and a mistake in them is reported once.
#[derive(PartialEq)]
pub enum Reporting {
    Here,
    ByState,
}

pub fn run(
    item: proc_macro::TokenStream,
    expand: fn(&Input<'_>) -> TokenStream,
    reporting: Reporting,
) -> proc_macro::TokenStream {
    let item = syn::parse_macro_input!(item as syn::DeriveInput);
    let mut errors = Errors::default();
    let input = Input::parse(&item, &mut errors);
    // A type that is refused may have no `derive(State)`. The compiler shows equal errors once.
    let errors = (reporting == Reporting::Here || input.is_refused).then_some(errors);
    let expansion = expand(&input);
    quote!(#errors #expansion).into()
}
