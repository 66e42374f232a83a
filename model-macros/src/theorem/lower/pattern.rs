//! Patterns.
//!
//! A name in a pattern is a constant if it starts with a capital, and otherwise a new variable.
//! Where that guess is wrong, the code written for it does not compile.

use super::{Lowering, boxed};
use crate::syntax::ends_with;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Lit, Pat, PatIdent, PatOr, RangeLimits, UnOp};

impl Lowering {
    /// Statements that bring the pattern's variables into scope.
    pub(super) fn declare(&mut self, pattern: &Pat) -> TokenStream {
        let mut declarations = TokenStream::new();
        for name in Bindings::of(pattern).names {
            let number = self.variables;
            self.variables += 1;
            self.scope.push(name.unraw());
            // With `@`, a constant of this name is an error rather than a pattern.
            declarations.extend(quote!(let #name @ _ = __proof::Variable(#number);));
        }
        declarations
    }

    /// rustc tries the guard with the variables of each alternative in turn.
    pub(super) fn refuse_binding_alternatives(&mut self, pattern: &Pat) {
        if let Some(alternatives) = Bindings::of(pattern).alternatives {
            let what = "a guard on alternatives that bind variables";
            self.refuse_with(alternatives, what, "give each an arm of its own");
        }
    }

    /// Its variables must have been declared.
    pub(super) fn pattern(&mut self, pattern: &Pat) -> TokenStream {
        match pattern {
            Pat::Wild(_) => quote!(__proof::Pattern::Any),
            Pat::Paren(paren) => self.pattern(&paren.pat),
            Pat::Type(typed) => self.pattern(&typed.pat),
            Pat::Ident(binding) if binding.by_ref.is_some() => self.refuse(binding, "a reference"),
            Pat::Ident(binding @ PatIdent { ident, subpat, .. }) if is_binding(binding) => {
                let inner = subpat.as_ref().map_or_else(
                    || quote!(__proof::Pattern::Any),
                    |(_, inner)| self.pattern(inner),
                );
                quote!(__proof::Pattern::Bind(#ident, __proof::Box::new(#inner)))
            }
            Pat::Ident(binding) if binding.mutability.is_some() || binding.subpat.is_some() => {
                self.refuse(&binding.ident, "a variable whose name starts with a capital")
            }
            Pat::Ident(PatIdent { ident, .. }) if ident == "None" => {
                quote_spanned!(ident.span()=> {
                    // Compiles only if this is `Option`'s own `None`.
                    let (#ident | ::core::option::Option::Some(())) = ::core::option::Option::None;
                    __proof::Pattern::None
                })
            }
            Pat::Ident(PatIdent { ident, .. }) => compare_constant(&quote!(Eq), ident),
            Pat::Path(path) => compare_constant(&quote!(Eq), path),
            Pat::Lit(literal) => self.compare(&quote!(Eq), &Expr::Lit(literal.clone())),
            Pat::Range(range) => {
                let below =
                    if let RangeLimits::Closed(_) = range.limits { quote!(Le) } else { quote!(Lt) };
                let start = range.start.as_ref().map(|start| self.compare(&quote!(Ge), start));
                let ends = start
                    .into_iter()
                    .chain(range.end.as_ref().map(|end| self.compare(&below, end)));
                quote!(__proof::Pattern::AllOf(__proof::vec![#(#ends),*]))
            }
            Pat::Or(or) => {
                let cases = or.cases.iter().map(|case| self.pattern(case));
                quote!(__proof::Pattern::OneOf(__proof::vec![#(#cases),*]))
            }
            Pat::Tuple(tuple) => {
                let items = tuple.elems.iter().map(|item| self.pattern(item));
                quote!(__proof::Pattern::Tuple(__proof::vec![#(#items),*]))
            }
            // The value is of the subset, whose only variant with fields is `Option`'s.
            Pat::TupleStruct(variant)
                if variant.elems.len() == 1 && ends_with(&variant.path, "Some") =>
            {
                let inner = boxed(&self.pattern(&variant.elems[0]));
                quote!(__proof::Pattern::Some(#inner))
            }
            Pat::Rest(_) => {
                self.refuse_with(pattern, "`..` in a pattern", "write `_` for each field")
            }
            _ => self.refuse(pattern, "this kind of pattern"),
        }
    }

    fn compare(&mut self, comparison: &TokenStream, with: &Expr) -> TokenStream {
        if let Some(bits) = integer_literal(with) {
            let comparison = quote!(__proof::Comparison::#comparison);
            return quote!(__proof::Pattern::CompareLiteral(#comparison, #bits));
        }
        match with {
            Expr::Group(group) => self.compare(comparison, &group.expr),
            Expr::Path(_) | Expr::Lit(syn::ExprLit { lit: Lit::Bool(_) | Lit::Byte(_), .. }) => {
                compare_constant(comparison, with)
            }
            _ => self.refuse(with, "this kind of pattern"),
        }
    }
}

fn compare_constant(comparison: &TokenStream, constant: &dyn ToTokens) -> TokenStream {
    let value = quote_spanned!(constant.span()=> __proof::Subset::to_constant(const { #constant }));
    quote!(__proof::Pattern::Compare(__proof::Comparison::#comparison, #value))
}

/// Sign-extended.
fn integer_literal(expr: &Expr) -> Option<u128> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => {
            int.base10_parse().ok().or_else(|| int.base10_parse().ok().map(i128::cast_unsigned))
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            integer_literal(&unary.expr).map(u128::wrapping_neg)
        }
        _ => None,
    }
}

fn is_binding(binding: &PatIdent) -> bool {
    !binding.ident.unraw().to_string().starts_with(char::is_uppercase)
}

#[derive(Default)]
struct Bindings<'a> {
    names: Vec<&'a Ident>,
    /// An or-pattern that binds some of them.
    alternatives: Option<&'a PatOr>,
}

impl<'a> Bindings<'a> {
    fn of(pattern: &'a Pat) -> Self {
        let mut bindings = Self::default();
        bindings.visit_pat(pattern);
        bindings
    }
}

impl<'a> Visit<'a> for Bindings<'a> {
    fn visit_pat_ident(&mut self, binding: &'a PatIdent) {
        if is_binding(binding) {
            self.names.push(&binding.ident);
        }
        visit::visit_pat_ident(self, binding);
    }

    fn visit_pat_or(&mut self, or: &'a PatOr) {
        let before = self.names.len();
        visit::visit_pat_or(self, or);
        if self.names.len() > before {
            self.alternatives = Some(or);
        }
    }

    /// An annotation binds nothing, whatever is inside it.
    fn visit_type(&mut self, _: &'a syn::Type) {}
}
