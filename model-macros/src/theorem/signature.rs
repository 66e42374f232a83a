//! What both attributes ask of a function.

use crate::attributes::is_lint;
use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, ExprParen, FnArg, Item, ItemFn, PatType, Safety, Signature, Type, token};

pub(super) fn parse_function(item: TokenStream, attribute: &str) -> syn::Result<ItemFn> {
    match syn::parse2(item)? {
        Item::Fn(mut function) => {
            ParenthesizeGroups.visit_item_fn_mut(&mut function);
            Ok(function)
        }
        other => Err(Error::new_spanned(other, format!("`{attribute}` goes on a function"))),
    }
}

/// A `$fragment` from `macro_rules!` is grouped invisibly, and rustc may ignore that grouping in
/// what a macro hands back. With parentheses, rustc and the translation read the same expression.
pub(super) struct ParenthesizeGroups;

impl VisitMut for ParenthesizeGroups {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr
            && group.attrs.is_empty()
        {
            *expr = match &*group.expr {
                inner @ (Expr::Lit(_) | Expr::Path(_) | Expr::Paren(_))
                    if !is_negative_literal(inner) =>
                {
                    inner.clone()
                }
                _ => Expr::Paren(ExprParen {
                    attrs: Vec::new(),
                    paren_token: token::Paren::default(),
                    expr: group.expr.clone(),
                }),
            };
        }
    }

    /// The ends of a range pattern are expressions too, but take no parentheses.
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if !matches!(pattern, syn::Pat::Range(_)) {
            visit_mut::visit_pat_mut(self, pattern);
        }
    }
}

fn is_negative_literal(expr: &Expr) -> bool {
    quote::quote!(#expr).to_string().starts_with('-')
}

/// The parameters of a plain free function.
pub(super) fn parameters<'a>(
    signature: &'a Signature,
    attribute: &str,
) -> syn::Result<Vec<&'a PatType>> {
    let refuse = |tokens: &dyn quote::ToTokens, what: &str| {
        Error::new_spanned(tokens, format!("a `{attribute}` function cannot {what}"))
    };
    if let Some(keyword) = &signature.asyncness {
        return Err(refuse(keyword, "be `async`"));
    }
    if let Safety::Unsafe(keyword) = &signature.safety {
        return Err(refuse(keyword, "be `unsafe`"));
    }
    if !signature.generics.params.is_empty() {
        return Err(refuse(&signature.generics, "be generic"));
    }
    let typed = |input: &'a FnArg| match input {
        FnArg::Receiver(receiver) => {
            Err(refuse(receiver, "take `self`: move the logic to a free function"))
        }
        FnArg::Typed(typed) if matches!(*typed.ty, Type::ImplTrait(_)) => {
            Err(refuse(&typed.ty, "be generic"))
        }
        FnArg::Typed(typed) => match typed.attrs.iter().find(|attribute| !is_lint(attribute)) {
            Some(attribute) => Err(refuse(attribute, "have this attribute on a parameter")),
            None => Ok(typed),
        },
    };
    signature.inputs.iter().map(typed).collect()
}
