//! A function's text with its variables numbered, so that renaming one changes nothing.
//!
//! Two functions that differ in meaning must differ here too. So where it is not certain what a name
//! refers to, the name stays. Digests in users' locks depend on this form, so it must never change.

use super::canonical::{self, Function, macro_arguments};
use super::names::{Matches, is_library_macro, plain};
use crate::tokens::mentions;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, FnArg, Item, Local, Macro, Pat, Stmt};

const PREFIX: &str = "__variable_";

/// Other code names the parameters of a marked method, so `keeps_parameters` is for those.
pub fn numbered_text(function: &Function, keeps_parameters: bool) -> String {
    let hides_scopes = |word: &Ident| {
        let word = word.to_string();
        matches!(&*word, "cfg" | "cfg_attr" | "macro_rules") || word.contains(PREFIX)
    };
    let (mut function, mut scopes) = (function.clone(), Scopes::default());
    if !mentions(&function, &hides_scopes) {
        for (_, value) in &mut function.options {
            scopes.within(|scopes| scopes.visit_expr_mut(value));
        }
        for parameter in function.signature.inputs.iter_mut().filter(|_| !keeps_parameters) {
            if let FnArg::Typed(parameter) = parameter {
                scopes.bind(&mut parameter.pat);
            }
        }
        scopes.visit_block_mut(&mut function.body);
    }
    canonical::text(function.to_token_stream()) + &scopes.kept.join(" ")
}

#[derive(Default)]
struct Scopes {
    /// The innermost comes last.
    variables: Vec<(String, Ident)>,
    count: usize,
    /// The variables whose names matter, each with its number.
    kept: Vec<String>,
}

impl Scopes {
    fn within(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        visit(self);
        self.variables.truncate(outer);
    }

    fn bind(&mut self, pattern: &mut Pat) {
        Binder { first: self.variables.len(), scopes: self }.visit_pat_mut(pattern);
    }

    fn number_of(&self, name: &str) -> Option<&Ident> {
        self.variables.iter().rev().find(|(known, _)| known == name).map(|(_, number)| number)
    }

    fn keep(&mut self, name: &str) {
        self.kept.extend(self.number_of(name).map(|number| format!("{name}={number}")));
    }

    /// Keeps the names in strings, which a format may capture, and if `is_unread` all others too.
    fn keep_names_in(&mut self, tokens: TokenStream, is_unread: bool) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.keep_names_in(group.stream(), is_unread),
                TokenTree::Ident(name) if is_unread => self.keep(&plain(&name)),
                TokenTree::Literal(literal) => {
                    let syn::Lit::Str(text) = syn::Lit::new(literal) else { continue };
                    let text = text.value();
                    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
                    words.filter(|_| text.contains('{')).for_each(|word| self.keep(word));
                }
                _ => {}
            }
        }
    }
}

impl VisitMut for Scopes {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Path(path) if path.qself.is_none() => {
                let name = path.path.get_ident().map(plain);
                if let Some(number) = name.and_then(|name| self.number_of(&name)) {
                    path.path = number.clone().into();
                }
            }
            // What it binds lasts to the end of the `if`, `while`, arm or block around it.
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.bind(&mut test.pat);
            }
            Expr::If(choice) => {
                self.within(|scopes| {
                    scopes.visit_expr_mut(&mut choice.cond);
                    scopes.visit_block_mut(&mut choice.then_branch);
                });
                choice.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            Expr::While(repeat) => self.within(|scopes| scopes.visit_expr_while_mut(repeat)),
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.within(|scopes| {
                    scopes.bind(&mut repeat.pat);
                    scopes.visit_block_mut(&mut repeat.body);
                });
            }
            Expr::Closure(closure) => self.within(|scopes| {
                closure.inputs.iter_mut().for_each(|input| scopes.bind(input));
                scopes.visit_expr_mut(&mut closure.body);
            }),
            Expr::Verbatim(tokens) => self.keep_names_in(tokens.clone(), true),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        self.within(|scopes| {
            scopes.bind(&mut arm.pat);
            scopes.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        // An item or an import may hide any variable from outside its block.
        if block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            self.variables.clone().iter().for_each(|(name, _)| self.keep(name));
        }
        self.within(|scopes| visit_mut::visit_block_mut(scopes, block));
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_local_mut(&mut self, local: &mut Local) {
        local.init.iter_mut().for_each(|value| self.visit_local_init_mut(value));
        self.bind(&mut local.pat);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.keep_names_in(call.tokens.clone(), false);
        if let Some(Matches { mut value, mut pattern, mut guard }) = Matches::of(call) {
            self.visit_expr_mut(&mut value);
            self.within(|scopes| {
                scopes.bind(&mut pattern);
                guard.iter_mut().for_each(|guard| scopes.visit_expr_mut(guard));
            });
            let guard = guard.iter();
            call.tokens = quote!(#value, #pattern #(if #guard)*);
        } else if let Some(mut arguments) = macro_arguments(call).filter(|_| is_library_macro(call))
        {
            self.visit_expr_mut(&mut arguments);
            call.tokens = arguments.into_token_stream();
        } else {
            self.keep_names_in(call.tokens.clone(), true);
        }
    }
}

/// Numbers the variables of one pattern.
struct Binder<'a> {
    scopes: &'a mut Scopes,
    /// Where they begin. The cases of an `|` bind the same ones.
    first: usize,
}

impl VisitMut for Binder<'_> {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        let (name, Scopes { variables, count, .. }) = (plain(&binding.ident), &mut *self.scopes);
        // Any other may be a variant or a constant.
        if !name.contains(char::is_uppercase) {
            let known = variables[self.first..].iter().find(|(known, _)| *known == name);
            binding.ident = known.map_or(format_ident!("{PREFIX}{count}"), |it| it.1.clone());
            *count += 1;
            variables.push((name, binding.ident.clone()));
        }
        visit_mut::visit_pat_ident_mut(self, binding);
    }

    fn visit_pat_guard_mut(&mut self, guarded: &mut syn::PatGuard) {
        self.visit_pat_mut(&mut guarded.pat);
        self.scopes.visit_expr_mut(&mut guarded.guard);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        self.visit_pat_mut(&mut field.pat);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.scopes.keep_names_in(call.tokens.clone(), true);
    }
}
