//! `#[model(driver)]`, on a user's `impl …Driver for T`.
//!
//! The trait's methods are not async, and this macro can't see the model. So the async ones move to
//! a trait of their own, and the model reaches them by name, with their types erased.

use super::expand::digests;
use crate::errors::Errors;
use crate::tokens::{is_punct, local, numbered, starts_call, with_stream};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{FnArg, ImplItem, ImplItemFn, Item, ItemImpl, Path, Signature, Stmt, parse_quote};

pub fn expand(mut item: ItemImpl, krate: &Path, errors: &mut Errors) -> TokenStream {
    let private = quote!(#krate::__private);
    let (digest, form) = digests::of_block(&item);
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
            ::core::option::Option::Some(#private::DriverInfo { digest: #digest, form: #form, is_async: #is_async })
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
    let mut moved_names: Vec<_> = methods.iter().map(|method| method.sig.ident.clone()).collect();
    // A method that calls one of its own name shows that the type has such an inherent one.
    let forwarding = methods.iter().filter(|it| calls(it.block.to_token_stream(), &it.sig.ident));
    let inherent: Vec<_> = forwarding.map(|method| method.sig.ident.clone()).collect();
    moved_names.retain(|name| !inherent.contains(name));
    for method in &mut methods {
        let statements = &method.block.stmts;
        let body = redirect_calls(quote!(#(#statements)*), &moved_names, &inherent);
        method.block.stmts = vec![Stmt::Item(Item::Verbatim(body))];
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

/// Whether `tokens` have `self.name(…)` or `Type::name(self…)`.
fn calls(tokens: TokenStream, name: &Ident) -> bool {
    let tokens = Vec::from_iter(tokens);
    let is_call = |three: &[TokenTree]| match three {
        [this, dot, TokenTree::Ident(it)] if is_self(this) && is_punct(dot, '.') => it == name,
        [colon, TokenTree::Ident(it), TokenTree::Group(arguments)] if is_punct(colon, ':') => {
            let arguments = Vec::from_iter(arguments.stream());
            let first = arguments.split(|token| is_punct(token, ',')).next();
            it == name && matches!(first, Some([this]) if is_self(this))
        }
        _ => false,
    };
    let is_called =
        |(at, three)| is_call(three) && (!is_self(&tokens[at]) || starts_call(&tokens[at + 3..]));
    tokens.windows(3).enumerate().any(is_called)
        || tokens.iter().any(|it| matches!(it, TokenTree::Group(it) if calls(it.stream(), name)))
}

fn is_self(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(it) if it == "self")
}

/// Keeps `self.name(…)` from finding the stand-in of an async method. It goes by tokens, so that it
/// works inside macros.
fn redirect_calls(tokens: TokenStream, moved: &[Ident], inherent: &[Ident]) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [TokenTree::Group(group), ..] => {
                tokens[at] = with_stream(group, redirect_calls(group.stream(), moved, inherent));
            }
            [this, dot, TokenTree::Ident(name), rest @ ..]
                if is_self(this) && is_punct(dot, '.') && starts_call(rest) =>
            {
                if moved.contains(name) {
                    tokens[at + 2] = moved_name(name).into();
                } else if inherent.contains(name) {
                    // From the value, one that takes `&self` comes before the trait's.
                    tokens[at] = Group::new(Delimiter::Parenthesis, quote!(*#this)).into();
                }
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}
