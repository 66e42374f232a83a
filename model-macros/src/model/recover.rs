//! Input that needs care before it is parsed: pieces from `macro_rules!`, and half-typed code.

use crate::tokens::with_stream;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, ImplItem, Item, Stmt};

/// Puts real brackets around an `$expression` that has an operator.
///
/// The compiler ignores the invisible ones in what a macro returns, so `$a * 2` would become
/// `1 + 2 * 2`.
pub fn parenthesize_fragments(tokens: TokenStream) -> TokenStream {
    // Tokens that are not rebuilt keep the user's spacing, which reports show.
    if !has_fragment(&tokens) {
        return tokens;
    }
    let parenthesize = |token| match token {
        TokenTree::Group(group) => {
            let inside = parenthesize_fragments(group.stream());
            if group.delimiter() == Delimiter::None && has_operator(&inside) {
                Group::new(Delimiter::Parenthesis, inside).into()
            } else {
                with_stream(&group, inside)
            }
        }
        other => other,
    };
    tokens.into_iter().map(parenthesize).collect()
}

fn has_fragment(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| {
        matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::None || has_fragment(&group.stream()))
    })
}

fn has_operator(tokens: &TokenStream) -> bool {
    match syn::parse2(tokens.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_)) => true,
        Ok(Expr::Unary(unary)) => !matches!(*unary.expr, Expr::Lit(_)),
        _ => false,
    }
}

/// Parses an item, even with a syntax error in a method's body, which the compiler reports.
pub fn parse_item(tokens: TokenStream) -> syn::Result<Item> {
    syn::parse2(tokens.clone()).or_else(|error| with_broken_bodies(tokens).ok_or(error))
}

fn with_broken_bodies(tokens: TokenStream) -> Option<Item> {
    let mut head: Vec<_> = tokens.into_iter().collect();
    let TokenTree::Group(items) = head.pop()? else { return None };
    let mut broken = Vec::new();
    let set_aside = |token| match token {
        TokenTree::Group(body)
            if body.delimiter() == Delimiter::Brace
                && Block::parse_within.parse2(body.stream()).is_err() =>
        {
            broken.push(body.stream());
            with_stream(&body, quote!(__broken!();))
        }
        other => other,
    };
    head.push(with_stream(&items, items.stream().into_iter().map(set_aside).collect()));
    let mut block: syn::ItemImpl = syn::parse2(head.into_iter().collect()).ok()?;
    let mut broken = broken.into_iter();
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item
            && matches!(&method.block.stmts[..], [Stmt::Macro(call)] if call.mac.path.is_ident("__broken"))
        {
            method.block.stmts = statements_until_error.parse2(broken.next()?).ok()?;
        }
    }
    broken.next().is_none().then_some(Item::Impl(block))
}

/// The statements that parse, and then the other tokens as they are.
fn statements_until_error(input: ParseStream<'_>) -> syn::Result<Vec<Stmt>> {
    let mut statements = Vec::new();
    while input.fork().parse::<Stmt>().is_ok() {
        statements.push(input.parse()?);
    }
    statements.push(Stmt::Expr(Expr::Verbatim(input.parse()?), None));
    Ok(statements)
}
