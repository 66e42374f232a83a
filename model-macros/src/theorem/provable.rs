//! `#[provable]`: the function as it was, and a type of the same name that holds its tree.

use super::arguments::Library;
use super::{lower, signature};
use crate::attributes::is_inert;
use crate::errors::Errors;
use crate::tokens::crate_path;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Ident, ItemFn};

pub(crate) fn provable(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let function = match signature::parse_function(item.clone(), "#[provable]") {
        Ok(function) => function,
        Err(error) => return error.into_compile_error().into_iter().chain(item).collect(),
    };
    let mut errors = Errors::default();
    let library = Library(errors.keep(crate_path("provable", &arguments)));
    let name = &function.sig.ident;
    // After an error the type is still there, so that callers add no errors of their own.
    let (identity, tree) = match tree(&function, &mut errors) {
        Some(tree) if errors.count() == 0 => (quote!(__proof::identity(&#name)), tree),
        _ => (quote!(::core::unreachable!()), quote!(::core::unreachable!())),
    };
    if function.sig.receiver().is_some() {
        return quote!(#errors #function);
    }
    let (visibility, import, allow_lints) = (&function.vis, library.import(), lower::allow_lints());
    // The same name, but one that lints see as the macro's.
    let mut type_name: Ident = name.clone();
    type_name.set_span(name.span().resolved_at(Span::call_site()));
    quote! {
        #errors
        #function

        #[doc(hidden)]
        #[allow(non_camel_case_types, missing_debug_implementations, missing_copy_implementations)]
        #allow_lints
        #visibility enum #type_name {}

        #allow_lints
        const _: () = {
            #import
            #[diagnostic::do_not_recommend]
            impl __proof::Provable for #type_name {
                fn identity() -> __proof::TypeId { #identity }
                fn function() -> __proof::Function { #tree }
            }
        };
    }
}

fn tree(function: &ItemFn, errors: &mut Errors) -> Option<TokenStream> {
    for attribute in &function.attrs {
        // `#[cfg]` keeps or removes the function as a whole.
        if !is_inert(attribute) && !attribute.path().is_ident("cfg") {
            let message = "this attribute could change the function after it is translated: \
                           put it above `#[provable]`";
            errors.add(attribute, message);
        }
    }
    let parameters = errors.keep(signature::parameters(&function.sig, "#[provable]"))?;
    Some(lower::function(&function.sig, &parameters, &function.block.stmts, None, errors))
}
