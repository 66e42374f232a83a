//! Finds the constants that a piece of code names, and writes the code that reads their values.
//!
//! That code stands apart from the user's and must always compile. So this passes over whatever could
//! mean something else there, or need its place for its type to be inferred, as `Type::NAME` may.

use super::canonical::macro_arguments;
use super::names::{
    LIBRARY_ROOTS, Matches, is_among, is_constant, is_debug_assertion, is_library_macro, plain,
};
use crate::tokens::mentions;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};
use syn::{Block, Expr, Item, Macro, Path, Signature, Stmt};

/// By path, a block that has a reference to the constant for its value.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, TokenStream>);

impl Constants {
    /// `whole` is all of the function, with its attributes. `options` are its domains and premise.
    pub fn add_function<'a>(
        &mut self,
        whole: &impl ToTokens,
        (signature, body): (&Signature, &Block),
        options: impl Iterator<Item = &'a Expr>,
    ) {
        let mut around = Finder::default();
        around.visit_signature(signature);
        options.for_each(|option| around.visit_expr(option));
        let (mut inside, mut imports) = (Finder::default(), Vec::new());
        inside.local.clone_from(&around.local);
        for statement in &body.stmts {
            match statement {
                Stmt::Item(Item::Use(import)) => imports.push(import),
                other => inside.visit_stmt(other),
            }
        }
        if is_plain(whole) && !signature.generics.params.iter().any(is_type_or_constant) {
            self.add(around, &quote!());
            self.add(inside, &quote!(#(#imports)*));
        }
    }

    pub fn add_constant(&mut self, constant: &syn::ImplItemConst) {
        let mut finder = Finder::default();
        finder.visit_expr(&constant.expr);
        if is_plain(constant) {
            self.add(finder, &quote!());
        }
    }

    fn add(&mut self, Finder { paths, local, has_item }: Finder, imports: &TokenStream) {
        for (name, path) in paths.into_iter().filter(|(name, _)| !local.contains(name)) {
            self.0.extend((!has_item).then(|| (name, quote!({ #imports &#path }))));
        }
    }

    /// A slice of `NamedConstant`.
    pub fn tokens(&self, private: &TokenStream) -> TokenStream {
        let (names, references) = (self.0.keys(), self.0.values());
        quote!(&[#((#names, #[allow(unused, deprecated, unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery)] || {
            use #private::{IsNoState as _, IsState as _};
            (&#private::Named(#references)).value()
        })),*])
    }
}

/// Under `cfg` a name may not exist, and under `unsafe` it may be a mutable static.
fn is_plain(code: &impl ToTokens) -> bool {
    !mentions(code, &|word: &Ident| word == "cfg" || word == "cfg_attr" || word == "unsafe")
}

/// Whether it takes expressions, and defines nothing.
fn is_known(call: &Macro) -> bool {
    is_library_macro(call) || is_debug_assertion(call)
}

fn is_type_or_constant(parameter: &syn::GenericParam) -> bool {
    !matches!(parameter, syn::GenericParam::Lifetime(_))
}

#[derive(Default)]
struct Finder {
    paths: BTreeMap<String, Path>,
    /// The names that the code itself defines.
    local: BTreeSet<String>,
    /// Any other item than a constant, which may define more of them.
    has_item: bool,
}

impl Visit<'_> for Finder {
    fn visit_expr_path(&mut self, expression: &syn::ExprPath) {
        let path = &expression.path;
        let segments: Vec<_> = path.segments.iter().map(|it| plain(&it.ident)).collect();
        let Some((last, owners)) = segments.split_last() else { return };
        let is_module = |owner: &String| !owner.contains(char::is_uppercase);
        if is_constant(last)
            && (owners == ["Self"] || owners.iter().all(is_module))
            && !is_among(LIBRARY_ROOTS, &segments[0])
            && expression.qself.is_none()
            && path.segments.iter().all(|segment| segment.arguments.is_none())
        {
            self.paths.insert(segments.join("::"), path.clone());
        }
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        call.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.local.insert(plain(&binding.ident));
        visit::visit_pat_ident(self, binding);
    }

    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Const(constant) => {
                self.local.insert(plain(&constant.ident));
                self.visit_expr(&constant.expr);
            }
            _ => self.has_item = true,
        }
    }

    fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
        self.has_item |= !is_known(&statement.mac);
        self.visit_macro(&statement.mac);
    }

    fn visit_macro(&mut self, call: &Macro) {
        if let Some(matches) = Matches::of(call) {
            matches.visit(self);
        } else if let Some(arguments) = macro_arguments(call).filter(|_| is_known(call)) {
            self.visit_expr(&arguments);
        }
    }
}
