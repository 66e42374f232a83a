//! Loops over a method's parameters.

use crate::model::ast::{Method, Model, Parameter};
use crate::tokens::{as_codec, local, located_at, may_use, numbered};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, RangeLimits, Type};

/// The variables that hold the arguments inside the loops.
pub fn arguments(method: &Method) -> Vec<Ident> {
    numbered("argument", method.parameters.len())
}

/// An expression for a copy of each argument.
pub fn copies(model: &Model, method: &Method) -> Vec<TokenStream> {
    let copy = |(parameter, argument): (&Parameter, Ident)| {
        let codec = as_codec(&parameter.ty, &model.krate);
        quote!(#codec::duplicate(&#argument))
    };
    method.parameters.iter().zip(arguments(method)).map(copy).collect()
}

/// Gives the user's names to copies of those of the first `count` arguments that `user_code` uses.
pub fn bind_for(model: &Model, method: &Method, count: usize, user_code: &Expr) -> TokenStream {
    let named = method.parameter_names().into_iter().zip(copies(model, method)).take(count);
    let used = named.filter(|(name, _)| may_use(user_code, name));
    used.map(|(name, copy)| quote!(let #name = #copy;)).collect()
}

/// The variable of a `Listing`, which may narrow the ranges.
pub struct Listing<'a> {
    pub variable: &'a Ident,
    /// An expression for the value, if any, that an `#[any]` parameter has in place of its sample.
    pub given: &'a dyn Fn(usize) -> TokenStream,
}

/// Runs `body` for each list of arguments, and `loop_prologue` at the top of every loop.
pub fn for_each(
    model: &Model,
    method: &Method,
    listing: Option<&Listing<'_>>,
    loop_prologue: &TokenStream,
    body: TokenStream,
) -> TokenStream {
    let (krate, private) = (&model.krate, model.private());
    let [item, items, next, end] = ["item", "items", "next", "end"].map(local);
    let nest = |inner,
                (position, (Parameter { ty, domain, is_any, .. }, argument)): (
        usize,
        (&Parameter, Ident),
    )| {
        let given = listing.filter(|_| *is_any).map(|listing| (listing.given)(position));
        let Some(domain) = domain else {
            let values = quote_spanned!(ty.span()=> <#ty as #krate::Finite>::each());
            return quote!(for #argument in #values { #loop_prologue #inner });
        };
        let bindings = bind_for(model, method, position, domain);
        let narrow = listing.map(|Listing { variable, .. }| {
            quote!(#private::Domain(&mut #items).narrow(#variable, #position);)
        });
        // Unoptimized, a range's iterator costs more than most guards do.
        if let Some((from, to)) = integer_range(ty, domain).filter(|_| given.is_none()) {
            let narrow = narrow.map(|narrow| {
                quote!(let mut #items = #next..#end; #narrow let (mut #next, #end) = (#items.start, #items.end);)
            });
            return quote!({
                #bindings
                let (mut #next, #end): (#ty, #ty) = (#from, #to);
                #narrow
                while #next < #end {
                    let #argument = #next;
                    #next += 1;
                    #loop_prologue
                    #inner
                }
            });
        }
        // Spanned so that a domain of the wrong type is what the error points at.
        let spanned_item = located_at(&item, domain.span());
        let convert =
            quote_spanned!(domain.span()=> #private::Argument::<#ty>::into_argument(#spanned_item));
        // As a method call, a domain that is no iterator gives one error for all its loops.
        let iterator = quote_spanned!(domain.span()=> (#domain).into_iter());
        if let Some(given) = given {
            let values =
                quote!(#private::or_sample::<#ty>(#given, #iterator.map(|#item| #convert)));
            return quote!({ #bindings for #argument in #values { #loop_prologue #inner } });
        }
        let body = quote!({ let #argument: #ty = #convert; #loop_prologue #inner });
        match narrow {
            None => quote!({ #bindings for #item in #iterator #body }),
            // Unlike a `let`, a `match` keeps the domain's temporaries alive.
            Some(narrow) => {
                quote!({ #bindings match #iterator { mut #items => { #narrow for #item in #items #body } } })
            }
        }
    };
    method.parameters.iter().zip(arguments(method)).enumerate().rfold(body, nest)
}

fn integer_range<'a>(ty: &Type, domain: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
    const INTEGERS: [&str; 10] =
        ["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"];
    let (Type::Path(ty), Expr::Range(range)) = (ty, domain) else { return None };
    let is_integer = INTEGERS.iter().any(|name| ty.path.is_ident(name));
    (is_integer && matches!(range.limits, RangeLimits::HalfOpen(_))).then_some(())?;
    Some((range.start.as_ref()?, range.end.as_ref()?))
}
