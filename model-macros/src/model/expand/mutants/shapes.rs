//! What syntax alone says about whether code can be changed and still compile.

use crate::syntax::{any_expr, any_pattern, has_let};
use crate::tokens::mentions;
use proc_macro2::Ident;
use syn::visit::Visit;
use syn::{Block, Expr, Item, Pat, UnOp};

fn is_variable(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

/// Whether a condition gives a variable its value, which only one branch may then use.
pub fn condition_binds(condition: &Expr) -> bool {
    has_let(condition) || any_expr(condition, |inner| matches!(inner, Expr::Assign(_)))
}

pub fn pattern_binds(pattern: &Pat) -> bool {
    any_pattern(pattern, |pattern| match pattern {
        // `None` is a name too, and only the compiler knows that `N` is no variable.
        Pat::Ident(binding) => {
            let name = binding.ident.to_string();
            is_variable(&binding.ident) || !name.contains(char::is_lowercase)
        }
        other => matches!(other, Pat::Macro(_) | Pat::Verbatim(_)),
    })
}

/// Whether it may be a constant, which the compiler lets a `&'static` borrow.
pub fn is_constant(expression: &Expr) -> bool {
    !any_expr(expression, |inner| match inner {
        Expr::Path(path) => path.path.get_ident().is_some_and(is_variable),
        other => matches!(other, Expr::MethodCall(_)),
    })
}

/// How the left side of `+=` or `-=` can be accessed.
pub enum Access {
    /// Naming it a second time has no effect.
    Repeatable,
    /// It can be borrowed where it stands.
    BorrowOnce,
}

pub fn access(place: &Expr, operand: &Expr) -> Option<Access> {
    let is_plain = !any_expr(place, |inner| {
        !matches!(
            inner,
            Expr::Binary(_)
                | Expr::Cast(_)
                | Expr::Field(_)
                | Expr::Group(_)
                | Expr::Index(_)
                | Expr::Lit(_)
                | Expr::Paren(_)
                | Expr::Path(_)
                | Expr::Reference(_)
                | Expr::Tuple(_)
                | Expr::Unary(_)
        )
    });
    if is_plain {
        return Some(Access::Repeatable);
    }
    // `+=` lets its right side read what it has borrowed, and a written `&mut` does not.
    let is_read = root(place).is_some_and(|root| mentions(operand, &|name| name == root));
    (!is_read).then_some(Access::BorrowOnce)
}

/// The variable that a place is part of, unless it is reached through a call.
fn root(place: &Expr) -> Option<&Ident> {
    match place {
        Expr::Field(field) => root(&field.base),
        Expr::Group(group) => root(&group.expr),
        Expr::Index(index) => root(&index.expr),
        Expr::Paren(paren) => root(&paren.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => root(&unary.expr),
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

/// The types and traits that a method's body defines.
pub fn local_types(body: &Block, prefix: impl Iterator<Item = syn::Stmt>) -> Vec<Ident> {
    struct Names(Vec<Ident>);
    impl Visit<'_> for Names {
        fn visit_item(&mut self, item: &Item) {
            self.0.extend(match item {
                Item::Enum(item) => Some(item.ident.clone()),
                Item::Mod(item) => Some(item.ident.clone()),
                Item::Struct(item) => Some(item.ident.clone()),
                Item::Trait(item) => Some(item.ident.clone()),
                Item::Union(item) => Some(item.ident.clone()),
                _ => None,
            });
        }
    }
    let mut names = Names(Vec::new());
    names.visit_block(body);
    prefix.for_each(|statement| names.visit_stmt(&statement));
    names.0
}

pub fn is_self(expression: &Expr) -> bool {
    match expression {
        Expr::Group(group) => is_self(&group.expr),
        other => matches!(other, Expr::Path(path) if path.path.is_ident("self")),
    }
}
