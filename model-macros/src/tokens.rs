//! Small questions about tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Path, Type, parse_quote};

pub fn default_crate() -> Path {
    parse_quote!(::model_core)
}

/// A variable of ours, which can neither hide nor be hidden by one of the user's.
pub fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// The same variable, with errors pointing at `span`.
pub fn located_at(name: &Ident, span: Span) -> Ident {
    Ident::new(&name.to_string(), name.span().located_at(span))
}

/// The variables `prefix0`, `prefix1` and so on.
pub fn numbered(prefix: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|i| local(&format!("{prefix}{i}"))).collect()
}

/// Whether any identifier in `tokens`, at any depth, `is_wanted`.
pub fn mentions(tokens: impl ToTokens, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        _ => false,
    })
}

/// Whether `tokens` may use the variable `name`, also from inside a format string.
pub fn may_use(tokens: impl ToTokens, name: &Ident) -> bool {
    let name = name.unraw();
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident.unraw() == name,
        TokenTree::Group(group) => may_use(group.stream(), &name),
        TokenTree::Literal(literal) => {
            let text = literal.to_string();
            text.contains('{') && text.contains(&name.to_string())
        }
        TokenTree::Punct(_) => false,
    })
}

pub fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

/// Whether the tokens after a method's name make it a call.
pub fn starts_call(tokens: &[TokenTree]) -> bool {
    match tokens.first() {
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Parenthesis,
        first => first.is_some_and(|turbofish| is_punct(turbofish, ':')),
    }
}

/// Opens the invisible groups that `macro_rules!` puts around its arguments.
pub fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(flatten(group.stream()));
            }
            other => flat.push(other),
        }
    }
    flat
}

/// A group with the same delimiter and span, around other tokens.
pub fn with_stream(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut copy = Group::new(group.delimiter(), tokens);
    copy.set_span(group.span());
    copy.into()
}

/// The tokens as the user spaced them, on one line. They must not have been through a parser.
pub fn one_line(tokens: &TokenStream) -> String {
    let text = tokens.to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines.join(" ").trim_end_matches(',').to_owned()
}

/// An expression for the file and line of `span`.
pub fn source(private: &TokenStream, span: Span) -> TokenStream {
    let (file, line) =
        (quote_spanned!(span=> ::core::file!()), quote_spanned!(span=> ::core::line!()));
    quote!(#private::Source { file: #file, line: #line })
}

/// An expression for an `Option`.
pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// The arguments of an attribute without the bare `word`, if that is among them.
pub fn without_word(arguments: &TokenStream, word: &str) -> Option<TokenStream> {
    let tokens: Vec<_> = arguments.clone().into_iter().collect();
    let mut list: Vec<_> = tokens.split(|token| is_punct(token, ',')).collect();
    let is_it = |it: &&[_]| matches!(it, [TokenTree::Ident(only)] if only == word);
    list.remove(list.iter().position(is_it)?);
    let others = list.into_iter().filter(|it| !it.is_empty()).map(|it| quote!(#(#it)*));
    Some(quote!(#(#others),*))
}

/// `<Type as Codec>`. If the type is no state, the error is on it, and speaks only of `State`.
pub fn as_codec(ty: &Type, krate: &Path) -> TokenStream {
    let last = ty.to_token_stream().into_iter().last().map_or(ty.span(), |last| last.span());
    let (open, close) = (quote_spanned!(ty.span()=> <), quote_spanned!(last=> >::Itself));
    quote_spanned!(ty.span()=> <#open #ty as #krate::types::State #close as #krate::__private::Codec>)
}

/// Reads the arguments of an attribute that takes only `crate = path`.
pub fn crate_path(attribute: &str, arguments: &TokenStream) -> syn::Result<Path> {
    let mut krate = default_crate();
    let parser = syn::meta::parser(|option| {
        if !option.path.is_ident("crate") || !option.input.peek(syn::Token![=]) {
            let other = if attribute == "model" { "`driver` or `helpers`, and " } else { "" };
            let usage = "`crate = path`, for a renamed dependency";
            return Err(option.error(format!("`#[{attribute}]` takes only {other}{usage}")));
        }
        let value = option.value()?;
        krate = if value.peek(syn::LitStr) {
            value.parse::<syn::LitStr>()?.parse()?
        } else {
            value.parse()?
        };
        Ok(())
    });
    parser.parse2(arguments.clone())?;
    Ok(krate)
}
