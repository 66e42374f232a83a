//! `self` in an action's guards, which run on `&mut self` in the method and on `&self` in the
//! checker's copy.

use crate::syntax::methods;
use crate::tokens::{is_punct, starts_call, with_stream};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use std::cell::Cell;
use syn::ext::IdentExt;
use syn::{ImplItem, ReceiverKind, Signature, Token};

/// `Some(true)` for `&mut self`, `Some(false)` for `&self`, and otherwise `None`.
pub fn is_mut_reference(signature: &Signature) -> Option<bool> {
    match &signature.receiver()?.kind {
        ReceiverKind::Reference(_, _, mutability) => Some(mutability.is_some()),
        _ => None,
    }
}

pub fn methods_on_mut_self(items: &[ImplItem]) -> Vec<Ident> {
    let on_mut_self = methods(items).filter(|method| is_mut_reference(&method.sig) == Some(true));
    on_mut_self.map(|method| method.sig.ident.unraw()).collect()
}

/// For the method: calls go through `&*self`, so that they resolve as in the copy.
pub fn with_shared_calls(guards: TokenStream, mut_methods: &[Ident]) -> TokenStream {
    replace_receivers(guards, &|this, after| receiver(this, after, mut_methods))
}

/// For the copy: `self` gets a name that explains the compiler's error when a guard changes it.
pub fn read_only(this: Token![self], guards: TokenStream, mut_methods: &[Ident]) -> TokenStream {
    let renamed = |span| Ident::new("self_is_read_only_until_the_last_require", span);
    let guards = replace_receivers(guards, &|this, after| {
        receiver(&renamed(this.span()), after, mut_methods)
    });
    let name = renamed(this.span);
    quote!(let (#name,) = (#this,); #guards)
}

/// A variable that stands for `self` where the method's own is a `&self`.
pub fn other_name(span: Span) -> Ident {
    Ident::new("__self", span)
}

/// With [`other_name`] for each `self`.
pub fn renamed(code: TokenStream) -> TokenStream {
    replace_self(code, &|this, _| other_name(this.span()).into_token_stream())
}

/// Whether `self` is used other than as `self.`, so that it matters what kind of reference it is.
pub fn uses_bare_self(code: TokenStream) -> bool {
    let is_used = Cell::new(false);
    replace_self(code, &|_, after| {
        is_used.set(is_used.get() || after_dot(after).is_none());
        quote!()
    });
    is_used.get()
}

fn after_dot(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    tokens.split_first().filter(|(dot, _)| is_punct(dot, '.')).map(|(_, after)| after)
}

/// `(&*this)` before a call and `(*this)` before a field.
///
/// Its type and place are the same in the method and the copy, so a mistake gives two equal errors,
/// which the compiler shows once. The operators are marked as ours, so that clippy passes over them.
fn receiver(this: &Ident, after_dot: &[TokenTree], mut_methods: &[Ident]) -> TokenStream {
    let ours = Span::call_site().located_at(this.span());
    let operators = match after_dot {
        [TokenTree::Ident(name), rest @ ..] if starts_call(rest) => {
            if mut_methods.contains(&name.unraw()) {
                // Calling a `&mut self` method here is an error, which only the copy should report.
                return quote!(#this);
            }
            quote_spanned!(ours=> &*)
        }
        _ => quote_spanned!(ours=> *),
    };
    quote_spanned!(this.span()=> (#operators #this))
}

/// Replaces the `self` of each `self.`, given the tokens after the dot.
fn replace_receivers(
    tokens: TokenStream,
    replacement: &dyn Fn(&Ident, &[TokenTree]) -> TokenStream,
) -> TokenStream {
    replace_self(tokens, &|this, after| match after_dot(after) {
        Some(after) => replacement(this, after),
        None => quote!(#this),
    })
}

/// Replaces each `self` that is a value, given the tokens after it. Nested items have their own.
fn replace_self(
    tokens: TokenStream,
    replacement: &dyn Fn(&Ident, &[TokenTree]) -> TokenStream,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut is_in_item = false;
    let replace = |(i, token): (usize, &TokenTree)| match (token, &tokens[i + 1..]) {
        // The module, in `self::item` and in `use module::{self}`.
        (TokenTree::Ident(this), [colon, ..]) if this == "self" && is_punct(colon, ':') => {
            quote!(#this)
        }
        (TokenTree::Group(_), _) if ends_with_path_separator(&tokens[..i]) => quote!(#token),
        (TokenTree::Ident(this), after) if this == "self" => replacement(this, after),
        (TokenTree::Group(group), _) if !is_in_item => {
            with_stream(group, replace_self(group.stream(), replacement)).into()
        }
        _ => {
            match token {
                TokenTree::Ident(word) => {
                    is_in_item |= word == "impl" || word == "trait" || word == "mod"
                }
                TokenTree::Group(body) => is_in_item = body.delimiter() != Delimiter::Brace,
                _ => {}
            }
            token.clone().into()
        }
    };
    tokens.iter().enumerate().map(replace).collect()
}

fn ends_with_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., first, second] if is_punct(first, ':') && is_punct(second, ':'))
}
