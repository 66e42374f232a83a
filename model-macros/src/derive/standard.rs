//! `Clone`, `Debug` and `PartialEq` by way of `State`.
//!
//! With std's derives, a field that is not a state could be reported once for each of them.

use super::ast::{Field, Input};
use super::bounds;
use proc_macro2::TokenStream;
use quote::quote;

pub fn clone(input: &Input<'_>) -> TokenStream {
    let copy = input.match_self(|variant, fields| {
        let copy =
            |(Field { codec, .. }, value): (&Field<'_>, _)| quote!(#codec::duplicate(#value));
        variant.build(fields.into_iter().map(copy))
    });
    let method = quote!(#[inline] fn clone(&self) -> Self { #copy });
    input.implement(&input.state_generics(), &quote!(::core::clone::Clone), &method)
}

pub fn debug(input: &Input<'_>) -> TokenStream {
    let krate = &input.krate;
    let method = quote! {
        fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            ::core::fmt::Debug::fmt(&#krate::__private::Codec::to_value(self), __f)
        }
    };
    input.implement(&as_state(input), &quote!(::core::fmt::Debug), &method)
}

pub fn partial_eq(input: &Input<'_>) -> TokenStream {
    let krate = &input.krate;
    let method = quote!(fn eq(&self, __other: &Self) -> bool { #krate::__private::Codec::same(self, __other) });
    input.implement(&as_state(input), &quote!(::core::cmp::PartialEq), &method)
}

fn as_state(input: &Input<'_>) -> syn::Generics {
    let (mut generics, krate) = (input.item.generics.clone(), &input.krate);
    bounds::add(&mut generics, quote!(for<'__a> Self: #krate::State));
    generics
}
