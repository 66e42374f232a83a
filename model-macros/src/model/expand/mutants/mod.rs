//! A second copy of the actions, and of the methods that they call, with a switch at each variant.
//!
//! The user's own methods are left alone, so an ordinary check pays nothing. The copies are
//! `#[inline]`, so they become machine code only in a crate that calls `mutate`.

mod printer;
mod rewrite;
mod shapes;
mod sites;

pub(super) use shapes::local_types;
pub use sites::Sites;

use super::enums::Enums;
use super::{allow_lints, guard, model_generics, parts};
use crate::attributes::allow_mutation;
use crate::guards::{Guarded, Line};
use crate::model::ast::{Action, Model};
use crate::model::receiver;
use crate::syntax::methods;
use crate::tokens::{local, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rewrite::Rewriter;
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Attribute, ImplItemFn, Meta, Stmt, parse_quote};

pub struct Mutants {
    /// An `impl` block with the copies.
    pub copies: TokenStream,
    /// The items of `impl Model` that lead to them.
    pub trait_items: TokenStream,
}

pub fn expand(model: &Model, enums: &Enums<'_>) -> Mutants {
    let methods: Vec<_> =
        methods(&model.item.items).filter(|method| can_copy(model, method)).collect();
    let mut sites = Sites::of(&model.item);
    let mut wanted: Vec<_> =
        methods.iter().copied().filter(|method| action_of(model, method).is_some()).collect();
    let (mut copies, mut sites_of, mut callees) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(&method) = wanted.get(copies.len()) {
        let (first_site, action) = (sites.len(), action_of(model, method));
        let mut rewriter = Rewriter::new(&model.private(), method, action, &methods, &mut sites);
        copies.push(match action {
            Some(action) => copy_action(model, action, method, &mut rewriter),
            None => {
                let mut block = method.block.clone();
                rewriter.visit_block_mut(&mut block);
                copy_with_body(model, method, block.stmts)
            }
        });
        for called in rewriter.called {
            callees.push(&called.sig.ident);
            if !wanted.iter().any(|known| std::ptr::eq(*known, called)) {
                wanted.push(called);
            }
        }
        sites_of.push((&method.sig.ident, first_site..sites.len()));
    }
    for (name, own) in sites_of.into_iter().filter(|(name, _)| !callees.contains(name)) {
        if let Some(action) = model.actions.iter().position(|it| it.method.name == *name) {
            sites.confine(own, action);
        }
    }

    let generics = model_generics(model);
    let (parameters, _, bounds) = generics.split_for_impl();
    let (self_ty, allow, users) =
        (&model.item.self_ty, allow_lints(), allowed_lints(&model.item.attrs));
    let in_copies = allow_in_copies();
    let copies = quote! {
        #allow
        #(#users)*
        #in_copies
        impl #parameters #self_ty #bounds { #(#copies)* }
    };
    Mutants { copies, trait_items: trait_items(model, enums, &methods, &mut sites) }
}

/// A helper's body with its switches. What it calls decides for itself whether a copy runs.
pub fn switched_body(private: &TokenStream, method: &ImplItemFn, sites: &mut Sites) -> syn::Block {
    let mut block = method.block.clone();
    Rewriter::new(private, method, None, &[], sites).visit_block_mut(&mut block);
    block
}

/// For a copy of a whole body.
pub fn allow_in_copies() -> TokenStream {
    quote! {
        #[allow(
            warnings, unused_comparisons, unfulfilled_lint_expectations, static_mut_refs,
            unconditional_panic, arithmetic_overflow, clippy::restriction
        )]
    }
}

fn action_of<'a>(model: &'a Model, method: &ImplItemFn) -> Option<&'a Action> {
    model.actions.iter().find(|action| action.method.name == method.sig.ident)
}

/// Whether a copy under another name is sure to compile and to do the same.
fn can_copy(model: &Model, method: &ImplItemFn) -> bool {
    let signature = &method.sig;
    let same_name = methods(&model.item.items).filter(|other| other.sig.ident == signature.ident);
    let action = action_of(model, method);
    allow_mutation(&method.attrs)
        && same_name.count() == 1
        && action.is_none_or(|action| action.is_callable)
        && (signature.constness.is_none() || action.is_some())
        && signature.asyncness.is_none()
        // The copy's `impl Trait` would be another type.
        && !mentions(&signature.output, &|word| word == "impl")
}

fn copy_name(method: &Ident) -> Ident {
    format_ident!("__model_mutant_{}", method.unraw(), span = method.span())
}

/// The user's `#[allow]`s and `#[expect]`s, all as the former.
pub(super) fn allowed_lints(attributes: &[Attribute]) -> Vec<Attribute> {
    let as_allow = |attribute: &Attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("allow") || list.path.is_ident("expect") => {
            let lints = &list.tokens;
            Some(parse_quote!(#[allow(#lints)]))
        }
        _ => None,
    };
    attributes.iter().filter_map(as_allow).collect()
}

fn copy_with_body(model: &Model, method: &ImplItemFn, body: Vec<Stmt>) -> TokenStream {
    let (private, call) = (model.private(), local("call"));
    let (mut signature, allow) = (method.sig.clone(), allowed_lints(&method.attrs));
    (signature.ident, signature.constness) = (copy_name(&signature.ident), None);
    // The user's braces, since their edition decides when the last temporaries are dropped.
    let mut block = syn::Block { brace_token: method.block.brace_token, stmts: body };
    block.stmts.insert(0, parse_quote!(let #call = #private::mutants::enter_call();));
    quote!(#[inline] #(#allow)* #signature #block)
}

/// Two methods: the action's guard, and the action.
fn copy_action(
    model: &Model,
    action: &Action,
    function: &ImplItemFn,
    rewriter: &mut Rewriter<'_, '_>,
) -> TokenStream {
    let (private, method) = (model.private(), &action.method);
    let Guarded { mut prefix, mut rest } = action.body.clone();
    prefix.retain(|line| !matches!(line, Line::Other(statement) if rewriter.is_global(statement)));
    rest.retain(|statement| !rewriter.is_global(statement));
    for line in &mut prefix {
        match line {
            Line::Guard(guard) => rewriter.visit_guard(guard),
            Line::Other(statement) => rewriter.visit_stmt_mut(statement),
        }
    }
    rest.iter_mut().for_each(|statement| rewriter.visit_stmt_mut(statement));
    let body = Guarded { prefix, rest };

    let mut mut_methods = receiver::methods_on_mut_self(&model.item.items);
    mut_methods.extend(mut_methods.iter().map(copy_name).collect::<Vec<_>>());
    let guard = guard::method(&guard_name(action), model, action, &body, &mut_methods);
    let prefix = body.prefix_with(|_, guard| method.panic_at(guard, &private));
    let prefix = receiver::with_shared_calls(prefix, &mut_methods);
    let statements = [Stmt::Item(syn::Item::Verbatim(prefix))].into_iter().chain(body.rest);
    let (copy, allow) =
        (copy_with_body(model, function, statements.collect()), allowed_lints(&function.attrs));
    quote! {
        #[inline]
        #(#allow)*
        #guard

        #copy
    }
}

fn guard_name(action: &Action) -> Ident {
    action.method.helper("variant_guard")
}

fn trait_items(
    model: &Model,
    enums: &Enums<'_>,
    copied: &[&ImplItemFn],
    sites: &mut Sites,
) -> TokenStream {
    let (krate, private) = (&model.krate, model.private());
    let [state, taken] = ["state", "action"].map(local);
    let (mut applies, mut guards) = (Vec::new(), Vec::new());
    for action in &model.actions {
        let method = &action.method;
        if !copied.iter().any(|copied| copied.sig.ident == method.name) {
            continue;
        }
        let (copy, guard) = (copy_name(&method.name), guard_name(action));
        let apply = |all| enums.output_of(action, &quote!(Self::#copy(#state, #all)));
        applies.push(enums.arm(action, apply));
        guards.push(enums.arm(action, |all| quote!(Self::#guard(#state, #all))));
    }
    for part in parts::all(model, enums) {
        applies.push(part.apply_arm(&quote!(#state), "mutant_apply"));
        guards.push(part.guard_arm(&state, "mutant_guard"));
    }
    let sites = sites.take_table(&private);
    let (action_type, output_type) = (&enums.action, &enums.output);
    quote! {
        const MUTATION_SITES: &'static [#private::mutants::Site] = #sites;

        #[inline]
        fn mutant_guard(#state: &Self, #taken: &#action_type) -> ::core::option::Option<usize> {
            match *#taken { #(#guards,)* _ => <Self as #krate::Model>::failed_guard(#state, #taken) }
        }

        #[inline]
        fn mutant_apply(#state: &mut Self, #taken: &#action_type) -> #output_type {
            match *#taken { #(#applies,)* _ => <Self as #krate::Model>::apply(#state, #taken) }
        }
    }
}
