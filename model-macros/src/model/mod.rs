//! `#[model]`, on a struct, on its `impl` block, on helpers, or on a driver.

mod ast;
mod conditions;
mod driver;
mod expand;
mod helpers;
mod markers;
mod parse;
mod parts;
mod place;
mod reads;
mod receiver;
mod recover;
mod structure;
mod writes;

pub(crate) use expand::digests::{Code, of_function as code_of_function};

use crate::errors::Errors;
use crate::tokens::{crate_path, default_crate, without_word};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Item;

pub fn attribute(arguments: &TokenStream, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let others = without_word(arguments, "driver");
    let (is_driver, arguments) = (others.is_some(), others.as_ref().unwrap_or(arguments));
    let others = without_word(arguments, "helpers").filter(|_| !is_driver);
    let (is_helpers, arguments) = (others.is_some(), others.as_ref().unwrap_or(arguments));
    let krate = errors.keep(crate_path("model", arguments)).unwrap_or_else(default_crate);
    let tokens = recover::parenthesize_fragments(tokens);
    let expansion = match recover::parse_item(tokens.clone()) {
        Ok(Item::Impl(item)) if is_driver && item.trait_.is_some() => {
            let branches = conditions::resolve_one(&item, &krate, &quote!(driver));
            branches.unwrap_or_else(|| driver::expand(item, &krate, &mut errors))
        }
        Ok(_) if is_driver => {
            let message = "`#[model(driver)]` goes on `impl …Driver for YourType`";
            errors.keep::<()>(Err(syn::Error::new(proc_macro2::Span::call_site(), message)));
            markers::strip_from_tokens(tokens)
        }
        Ok(Item::Impl(item)) if is_helpers => helpers::expand(item, &krate, &mut errors),
        Ok(_) if is_helpers => {
            let message =
                "`#[model(helpers)]` goes on an `impl` block; a type needs only `#[derive(State)]`";
            errors.keep::<()>(Err(syn::Error::new(proc_macro2::Span::call_site(), message)));
            tokens
        }
        Ok(Item::Struct(item)) => structure::expand(&item, &item.attrs, &krate),
        Ok(Item::Enum(item)) => structure::expand(&item, &item.attrs, &krate),
        Ok(Item::Impl(item)) => match conditions::resolve_one(&item, &krate, &quote!()) {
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
