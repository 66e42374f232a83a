//! `#[model(driver)]`, on a user's `impl …Driver for T`.
//!
//! The trait's methods are not async, and this macro can't see the model. So the async ones move to
//! a trait of their own, and the model reaches them by name, with their types erased.

use super::expand::digests;
use crate::errors::Errors;
use crate::tokens::{local, numbered};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprAwait, FnArg, ImplItem, ImplItemFn, ItemImpl, Path, Signature, parse_quote};

pub fn expand(mut item: ItemImpl, krate: &Path, errors: &mut Errors) -> TokenStream {
    let private = quote!(#krate::__private);
    let (name, digest) = digests::of_block(&item);
    let mut methods = Vec::new();
    for member in &mut item.items {
        if let ImplItem::Fn(method) = member
            && method.sig.asyncness.is_some()
        {
            let signature = Signature { asyncness: None, ..without_patterns(&method.sig) };
            let name = signature.ident.unraw().to_string();
            let mut stand_in: ImplItemFn =
                parse_quote!(#signature { #private::not_awaited(#name) });
            // So that an error about the method points at the user's.
            stand_in.block.brace_token = method.block.brace_token;
            methods.push(std::mem::replace(method, stand_in));
        }
    }
    let is_async = !methods.is_empty();
    item.items.push(parse_quote! {
        fn __model_driver() -> ::core::option::Option<#private::DriverInfo> {
            ::core::option::Option::Some(#private::DriverInfo { name: #name, digest: #digest, is_async: #is_async })
        }
    });
    if !is_async {
        return quote!(#item);
    } else if !cfg!(feature = "tokio") {
        let cure = "an async driver runs on tokio; in Cargo.toml, give model-core `features = [\"tokio\"]`";
        errors.add(methods[0].sig.asyncness, cure);
        return quote!(#item);
    }
    item.items.extend(entries(&methods, &private));
    let moved = moved(&item, methods);
    quote!(const _: () = { #moved #item };)
}

fn without_patterns(signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    for input in &mut signature.inputs {
        if let FnArg::Typed(input) = input {
            *input.pat = parse_quote!(_);
        }
    }
    signature
}

fn moved_name(method: &Ident) -> Ident {
    format_ident!("__model_async_{}", method.unraw(), span = method.span())
}

/// The methods through which a check starts a call.
fn entries(methods: &[ImplItemFn], private: &TokenStream) -> Vec<ImplItem> {
    let [wanted, arguments, state] = ["method", "arguments", "state"].map(local);
    let (observe, actions): (Vec<_>, Vec<_>) =
        methods.iter().map(|method| &method.sig).partition(|it| it.ident == "observe");
    let arms = actions.iter().map(|Signature { ident, inputs, .. }| {
        let (text, name) = (ident.unraw().to_string(), moved_name(ident));
        let values = numbered("argument", inputs.len().saturating_sub(1));
        quote!(#text => {
            let (#(#values,)*) = #private::restore_type(#arguments);
            #private::erase_output(Self::#name(self, #(#values),*))
        })
    });
    let begin = parse_quote! {
        fn __model_begin(&mut self, #wanted: &str, #arguments: #private::Erased) -> #private::Begun<'_, #private::Erased> {
            match #wanted { #(#arms)* _ => ::core::option::Option::None }
        }
    };
    let observe = observe.first().map(|signature| {
        let name = moved_name(&signature.ident);
        parse_quote! {
            fn __model_observe<'__a>(&'__a mut self, #state: &'__a mut dyn ::core::any::Any) -> #private::Begun<'__a, ()> {
                ::core::option::Option::Some(::std::boxed::Box::pin(Self::#name(self, #state.downcast_mut()?)))
            }
        }
    });
    std::iter::once(begin).chain(observe).collect()
}

/// The async methods, under new names.
fn moved(item: &ItemImpl, mut methods: Vec<ImplItemFn>) -> TokenStream {
    let names: Vec<_> = methods.iter().map(|method| method.sig.ident.clone()).collect();
    for method in &mut methods {
        let others = names.iter().filter(|&name| *name != method.sig.ident).collect();
        CallsOfOthers(others).visit_block_mut(&mut method.block);
        method.sig.ident = moved_name(&method.sig.ident);
    }
    let signatures = methods.iter().map(|method| without_patterns(&method.sig));
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    let ItemImpl { attrs, self_ty, .. } = item;
    quote! {
        #[allow(warnings)]
        trait __ModelAsync #parameters #bounds { #(#signatures;)* }

        #(#attrs)*
        impl #parameters __ModelAsync #arguments for #self_ty #bounds { #(#methods)* }
    }
}

/// Lets `self.other(…).await` find a method that has moved.
struct CallsOfOthers<'a>(Vec<&'a Ident>);

impl VisitMut for CallsOfOthers<'_> {
    fn visit_expr_await_mut(&mut self, awaited: &mut ExprAwait) {
        if let Expr::MethodCall(call) = &mut *awaited.base
            && matches!(&*call.receiver, Expr::Path(receiver) if receiver.path.is_ident("self"))
            && self.0.contains(&&call.method)
        {
            call.method = moved_name(&call.method);
        }
        visit_mut::visit_expr_await_mut(self, awaited);
    }
}
