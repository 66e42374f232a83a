//! `#[model(helpers)]`, on an `impl` block whose methods a model calls.
//!
//! No caller can be rewritten, so each method begins by asking whether its copy, which has the
//! switches of the mutation variants, is to run in its place.

use super::expand::digests;
use super::expand::mutants::{Sites, allow_in_copies, switched_body};
use super::markers::{take_markers, take_parameter_markers};
use crate::errors::Errors;
use crate::tokens::{local, mentions};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ImplItem, ImplItemFn, Item, ItemImpl, Path, Stmt, parse_quote};

pub fn expand(mut item: ItemImpl, krate: &Path, errors: &mut Errors) -> TokenStream {
    let private = quote!(#krate::__private);
    for method in methods_mut(&mut item) {
        let markers = take_markers(&mut method.attrs).into_iter().map(|(_, marker)| marker);
        let of_parameters = take_parameter_markers(&mut method.sig).into_iter().map(|(_, it)| it);
        if let Some(marker) = markers.chain(of_parameters).next() {
            errors.add(marker, "helpers take no markers; move this method to the `#[model]` block");
        }
    }
    let described = digests::of_helpers(&item, &private);
    let (mut sites, mut tables) = (Sites::of(&item), Vec::new());
    let allow = allow_in_copies();
    // A `const fn` can't read a thread-local.
    for method in methods_mut(&mut item).filter(|method| method.sig.constness.is_none()) {
        let (position, call) = (tables.len(), local("call"));
        // Unoptimized, `get` costs half as much again.
        let enter = quote!(!::core::matches!(__MODEL_IS_OPEN.try_with(::core::cell::Cell::get), ::core::result::Result::Ok(true)) && #private::helpers::enter(&__MODEL_HELPERS, #position));
        let prologue = if can_copy(method) {
            let (mut body, output) =
                (switched_body(&private, method, &mut sites), &method.sig.output);
            body.stmts.insert(0, parse_quote!(let #call = #private::mutants::enter_call();));
            quote! {
                #allow
                #[allow(unused, unused_qualifications, unused_results, clippy::all, clippy::pedantic, clippy::nursery)]
                if #enter { return #private::helpers::run_copy(move || #output #body); };
            }
        } else {
            quote!(let _ = #enter;)
        };
        method.block.stmts.insert(0, Stmt::Item(Item::Verbatim(prologue)));
        if can_copy(method) {
            method.attrs.push(parse_quote!(#[allow(clippy::items_after_statements)]));
        }
        tables.push(sites.take_table(&private));
    }
    quote! {
        const _: () = {
            ::std::thread_local! {
                static __MODEL_IS_OPEN: ::core::cell::Cell<bool> = const { ::core::cell::Cell::new(false) };
            }
            static __MODEL_HELPERS: #private::helpers::Block = #private::helpers::Block {
                #described
                is_open: &__MODEL_IS_OPEN,
                sites: &[#(#tables),*],
            };
            let _ = &__MODEL_HELPERS;

            #item
        };
    }
}

fn methods_mut(item: &mut ItemImpl) -> impl Iterator<Item = &mut ImplItemFn> {
    item.items.iter_mut().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(method),
        _ => None,
    })
}

fn can_copy(method: &ImplItemFn) -> bool {
    // A future outlives the step that made it, and the copy's `impl Trait` would be another type.
    method.sig.asyncness.is_none()
        && !mentions(&method.sig.output, &|word| word == "impl")
        && !method.attrs.iter().any(|attribute| attribute.path().is_ident("forbid"))
}
