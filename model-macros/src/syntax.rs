//! Small questions about parsed code.

use proc_macro2::{Ident, TokenStream};
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, GenericParam, Generics, ImplItem, ImplItemFn, ItemImpl, Pat, Path, Type};

/// Defines a function that says whether a node, or any of its kind inside it, `is_wanted`.
macro_rules! any_node {
    ($name:ident, $node:ty, $visit:ident) => {
        pub fn $name(root: &$node, is_wanted: fn(&$node) -> bool) -> bool {
            struct Finder(fn(&$node) -> bool, bool);
            impl Visit<'_> for Finder {
                fn $visit(&mut self, node: &$node) {
                    self.1 |= self.0(node);
                    visit::$visit(self, node);
                }
            }
            let mut finder = Finder(is_wanted, false);
            finder.$visit(root);
            finder.1
        }
    };
}
any_node!(any_expr, Expr, visit_expr);
any_node!(any_pattern, Pat, visit_pat);
any_node!(any_type, Type, visit_type);

pub fn methods(items: &[ImplItem]) -> impl Iterator<Item = &ImplItemFn> {
    items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(method),
        _ => None,
    })
}

pub fn ends_with(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

pub fn is_type_parameter(generics: &Generics, name: &Ident) -> bool {
    generics.type_params().any(|known| known.ident == *name)
}

pub fn parameter_name(parameter: &GenericParam) -> Ident {
    match parameter {
        GenericParam::Type(parameter) => parameter.ident.clone(),
        GenericParam::Const(parameter) => parameter.ident.clone(),
        GenericParam::Lifetime(parameter) => parameter.lifetime.ident.clone(),
    }
}

/// The type and the trait that an `impl` is for.
pub fn impl_header(item: &ItemImpl) -> TokenStream {
    let (ty, implemented) = (&item.self_ty, item.trait_.as_ref().map(|(path, _)| path));
    quote::quote!(#ty #implemented)
}

/// The name, if the pattern only binds one, by value.
pub fn plain_name(pattern: &Pat) -> Option<&Ident> {
    let Pat::Ident(binding) = pattern else { return None };
    (binding.by_ref.is_none() && binding.subpat.is_none()).then_some(&binding.ident)
}

/// Whether any of the conditions joined by `&&` is a `let`.
pub fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(chain) if matches!(chain.op, BinOp::And(_)) => {
            has_let(&chain.left) || has_let(&chain.right)
        }
        Expr::Group(group) => has_let(&group.expr),
        other => matches!(other, Expr::Let(_)),
    }
}

pub fn under_parentheses(expr: &Expr) -> &Expr {
    if let Expr::Paren(paren) = expr { under_parentheses(&paren.expr) } else { expr }
}
