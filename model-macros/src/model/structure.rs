//! `#[model]` on a struct: derives, less those that the user has written beneath it.

use crate::syntax::ends_with;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

pub fn expand(item: &impl ToTokens, attributes: &[Attribute], krate: &Path) -> TokenStream {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let derived: Vec<Path> = lists
        .filter_map(|list| {
            list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
        })
        .flatten()
        .collect();
    let is_derived = |name| derived.iter().any(|path| ends_with(path, name));
    let ours = [
        ("State", quote!(#krate::State)),
        ("Clone", quote!(#krate::__private::CloneByState)),
        ("Debug", quote!(#krate::__private::DebugByState)),
    ];
    let missing: Vec<_> =
        ours.into_iter().filter(|(name, _)| !is_derived(name)).map(|(_, path)| path).collect();
    // `#[state]` must come after a derive that knows it, which may be one of the user's.
    let mut item: syn::DeriveInput = syn::parse_quote!(#item);
    item.attrs.push(syn::parse_quote!(#[state(crate = #krate)]));
    quote!(#[derive(#(#missing),*)] #item)
}
