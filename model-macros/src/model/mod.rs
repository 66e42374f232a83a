//! `#[model]`, on a struct or on its `impl` block.

mod ast;
mod conditions;
mod expand;
mod markers;
mod parse;
mod reads;
mod receiver;
mod recover;
mod structure;
mod writes;

pub(crate) use expand::digests::of_function as digest_of_function;

use crate::errors::Errors;
use crate::tokens::{crate_path, default_crate};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Item;

pub fn attribute(arguments: &TokenStream, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let krate = errors.keep(crate_path("model", arguments)).unwrap_or_else(default_crate);
    let tokens = recover::parenthesize_fragments(tokens);
    let expansion = match recover::parse_item(tokens.clone()) {
        Ok(Item::Struct(item)) => structure::expand(&item, &item.attrs, &krate),
        Ok(Item::Enum(item)) => structure::expand(&item, &item.attrs, &krate),
        Ok(Item::Impl(item)) => match conditions::resolve_one(&item, &krate) {
            Some(branches) => branches,
            None => expand::expand(&parse::parse(item.clone(), krate, &mut errors), &item),
        },
        Ok(_) => {
            let message = "`#[model]` goes on a struct, and on the `impl` block with its actions";
            errors.keep::<()>(Err(syn::Error::new(proc_macro2::Span::call_site(), message)));
            tokens
        }
        // The compiler reports a syntax error itself, and an editor can still complete in it.
        Err(_) => markers::strip_from_tokens(tokens),
    };
    quote!(#errors #expansion)
}
