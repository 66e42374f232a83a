//! The checker's copy of an action's guards, which runs on `&self`.
//!
//! The rest of the body can decide the type of a variable, as `self.bits |= bit` does that of
//! `let bit = 1 << i`. So the copy has the rest too, where it is type-checked and never runs.

use super::mutants::{allow_in_copies, allowed_lints, local_types};
use crate::attributes::allow_mutation;
use crate::guards::{Guarded, Line};
use crate::model::ast::{Action, Model};
use crate::model::receiver;
use crate::syntax::{impl_header, methods};
use crate::tokens::mentions;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Item, Stmt};

/// A method that gives the position of the first guard that is not met in `body`, which is the
/// action's own or a variant's.
pub fn method(
    name: &Ident,
    model: &Model,
    action: &Action,
    body: &Guarded,
    mut_methods: &[Ident],
) -> TokenStream {
    let method = &action.method;
    let (this, names, types) =
        (method.self_token, method.parameter_names(), method.parameter_types());
    let function = methods(&model.item.items).find(|it| it.sig.ident == method.name);
    let attributes = function.map_or(&[][..], |function| &function.attrs);
    let none = quote!(::core::option::Option::None);
    let fail = |position: usize, _: &_| quote!(return ::core::option::Option::Some(#position));
    let read_only = |guards| receiver::read_only(this, guards, mut_methods);
    let alone = read_only(body.standalone_prefix(&names, fail));

    // Under an attribute macro, the rest need not compile as it is written.
    let needs_rest = allow_mutation(attributes) && action.body.rest_uses_prefix(&names);
    let lends_self = receiver::uses_bare_self(action.body.prefix_with(|_, _| quote!()));
    let code = if !needs_rest || lends_self && !may_bind_a_bare_number(&action.body) {
        quote!(#alone #none)
    } else {
        let Guarded { prefix, rest } = without_global_impls(body);
        let items = rest.iter().filter(|statement| matches!(statement, Stmt::Item(_)));
        let guards = Guarded { prefix, rest: Vec::new() }.prefix_with(fail);
        let guards = quote!(#guards #(#items)*);
        // A macro sees the variables before its definition, so it also keeps its place.
        let rest = rest.iter().filter(|statement| {
            matches!(statement, Stmt::Item(Item::Macro(_))) || !matches!(statement, Stmt::Item(_))
        });
        let (other, output) = (receiver::other_name(this.span), &method.output);
        let rest = receiver::renamed(quote!(#(#rest)*));
        let rest = quote! {
            return #none;
            let _ = || -> #output { let #other: &mut Self = ::core::unreachable!(); #rest };
        };
        if lends_self {
            // The rest needs what is lent to be `&mut`, which takes a copy of the state. The
            // guards on `&self` are there to report a change.
            let (private, guards) = (
                model.private(),
                receiver::renamed(receiver::with_shared_calls(guards, mut_methods)),
            );
            quote! {
                if false { #alone return #none; }
                let #other = &mut <Self as #private::Codec>::duplicate(#this);
                #guards #rest
            }
        } else {
            let guards = read_only(guards);
            quote!(#guards #rest)
        }
    };
    let (allow, users) =
        (allow_in_copies(), allowed_lints(&[&model.item.attrs, attributes].concat()));
    let allow = needs_rest.then(|| quote!(#allow #[allow(overflowing_literals)] #(#users)*));
    quote! {
        #allow
        fn #name(&#this, #(mut #names: #types),*) -> ::core::option::Option<usize> { #code }
    }
}

/// Only a number without a suffix compiles when nothing tells its type.
fn may_bind_a_bare_number(body: &Guarded) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_lit(&mut self, literal: &syn::Lit) {
            let is_number = matches!(literal, syn::Lit::Int(_) | syn::Lit::Float(_));
            self.0 |= is_number && literal.suffix().is_empty();
        }

        fn visit_macro(&mut self, _: &syn::Macro) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    for line in &body.prefix {
        match line {
            Line::Guard(guard) if guard.pattern.is_none() => {}
            Line::Guard(guard) => search.visit_expr(&guard.expression),
            Line::Other(statement) => search.visit_stmt(statement),
        }
    }
    search.0
}

/// An `impl` for a type from outside holds everywhere, and a second would clash with it.
fn without_global_impls(body: &Guarded) -> Guarded {
    struct Remover(Vec<Ident>);
    impl VisitMut for Remover {
        fn visit_block_mut(&mut self, block: &mut Block) {
            block.stmts.retain(|statement| match statement {
                Stmt::Item(Item::Impl(item)) => {
                    mentions(impl_header(item), &|name| self.0.contains(name))
                }
                _ => true,
            });
            visit_mut::visit_block_mut(self, block);
        }
    }
    let mut rest = Block { brace_token: Default::default(), stmts: body.rest.clone() };
    Remover(local_types(&rest, body.statements_of_prefix())).visit_block_mut(&mut rest);
    Guarded { prefix: body.prefix.clone(), rest: rest.stmts }
}
