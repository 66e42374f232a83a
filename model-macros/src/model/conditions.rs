//! `#[cfg]` and `#[cfg_attr]` on methods.
//!
//! An attribute macro sees them unevaluated. So for one condition at a time, the block is handed
//! back twice, for the compiler to pick one. Nothing after this needs to know about conditions.

use crate::syntax::methods;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, ImplItem, ItemImpl, Path, Token, parse_quote};

/// `None` once no method has a condition. `word` is what else stood in the attribute's brackets.
pub fn resolve_one(item: &ItemImpl, krate: &Path, word: &TokenStream) -> Option<TokenStream> {
    let (condition, _) =
        methods(&item.items).flat_map(|method| &method.attrs).find_map(conditional)?;
    let [if_true, if_false] = [true, false].map(|is_true| assume(item, &condition, is_true));
    Some(quote! {
        #[cfg(#condition)]
        #[#krate::model(crate = #krate, #word)]
        #if_true

        #[cfg(not(#condition))]
        #[#krate::model(crate = #krate, #word)]
        #if_false
    })
}

/// The condition, and for `cfg_attr` the attributes that depend on it.
fn conditional(attribute: &Attribute) -> Option<(TokenStream, Option<Vec<syn::Meta>>)> {
    if attribute.path().is_ident("cfg") {
        return Some((attribute.meta.require_list().ok()?.tokens.clone(), None));
    }
    if !attribute.path().is_ident("cfg_attr") {
        return None;
    }
    let parts = attribute.parse_args_with(|input: syn::parse::ParseStream<'_>| {
        let condition = match input.parse::<Option<syn::LitBool>>()? {
            Some(literal) => literal.into_token_stream(),
            None => input.parse::<syn::Meta>()?.into_token_stream(),
        };
        input.parse::<Token![,]>()?;
        let attributes = Punctuated::<syn::Meta, Token![,]>::parse_terminated(input)?;
        Ok((condition, Some(attributes.into_iter().collect())))
    });
    parts.ok()
}

fn assume(item: &ItemImpl, condition: &TokenStream, is_true: bool) -> ItemImpl {
    let mut item = item.clone();
    item.items.retain_mut(|item| {
        let ImplItem::Fn(method) = item else { return true };
        let mut is_kept = true;
        for attribute in std::mem::take(&mut method.attrs) {
            match conditional(&attribute)
                .filter(|(own, _)| own.to_string() == condition.to_string())
            {
                None => method.attrs.push(attribute),
                Some((_, None)) => is_kept &= is_true,
                Some((_, Some(metas))) if is_true => {
                    method
                        .attrs
                        .extend(metas.iter().map(|meta| -> Attribute { parse_quote!(#[#meta]) }));
                }
                Some(_) => {}
            }
        }
        is_kept
    });
    item
}
