//! Generates the code for a `#[model]` block. This stage cannot fail.

mod actions;
pub(super) mod digests;
mod driver;
mod enums;
mod guard;
mod loops;
pub(super) mod mutants;
mod parts;
mod rules;

use super::ast::{Method, Model};
use crate::derive::bounds;
use crate::tokens::{local, source};
use enums::Enums;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

pub fn expand(model: &Model, as_written: &syn::ItemImpl) -> TokenStream {
    let Model { krate, item, .. } = model;
    let Some(name) = &model.name else { return quote!(#item) };
    let (private, self_ty) = (model.private(), &item.self_ty);
    let enums = Enums::new(model, name);
    let (definitions, action_type, output_type) =
        (enums.definitions(), &enums.action, &enums.output);
    let action_helpers = model.actions.iter().map(|action| actions::helpers(model, &enums, action));
    let rule_helpers = model.rules.iter().map(|rule| rules::helpers(model, rule));
    let parts = parts::all(model, &enums);
    let part_helpers = parts.iter().map(parts::Expander::helpers);
    let part_impls = parts.iter().map(parts::Expander::has_part);
    let (description, wraps_outputs) = (local("description"), parts::wraps_outputs(&parts));
    let joins = parts.iter().map(|part| part.join(&description));
    let stepping = actions::trait_methods(model, &enums);
    let mutants::Mutants { copies, trait_items } = mutants::expand(model, &enums);
    let action_infos = model.actions.iter().map(|action| actions::info(model, action));
    let rule_entries = model.rules.iter().map(|rule| rules::entry(model, rule));
    let driver = driver::definitions(model, &enums, name);
    // A macro cannot see another block. Two clash in this name first, so the error says the cure.
    let only_block = format_ident!(
        "{name}_takes_one_model_block__move_all_marked_methods_into_it",
        span = name.span()
    );
    let name = name.unraw().to_string();

    let generics = model_generics(model);
    let (parameters, _, bounds) = generics.split_for_impl();
    let is_state = item.generics.params.is_empty().then(|| {
        quote_spanned!(self_ty.span()=> const _: usize = <#self_ty as #private::Codec>::VARIANT_COUNT;)
    });
    let plain_parts = model.parts.iter().filter(|_| item.generics.params.is_empty());
    let are_models = plain_parts.map(|part| &part.method.output).map(
        |ty| quote_spanned!(ty.span()=> const _: bool = <#ty as #krate::Model>::WRAPS_OUTPUTS;),
    );
    let code = digests::table(as_written, &private);
    let allow = allow_lints();
    quote! {
        #item
        #[allow(dead_code, non_upper_case_globals)]
        const #only_block: () = ();
        #definitions
        #driver
        #is_state
        #(#are_models)*

        #allow
        impl #parameters #self_ty #bounds {
            #(#action_helpers)*
            #(#rule_helpers)*
            #(#part_helpers)*
        }

        #(#part_impls)*

        #copies

        #[automatically_derived]
        #allow
        impl #parameters #krate::Model for #self_ty #bounds {
            type Action = #action_type;
            type Output = #output_type;

            const WRAPS_OUTPUTS: bool = #wraps_outputs;

            fn describe() -> #krate::Description<Self> {
                let #description = #private::with_code(#private::assemble(
                    #name,
                    ::std::vec![#(#action_infos),*],
                    ::std::vec![#(#rule_entries),*],
                    |__a, __b| __a + __b,
                ), #code);
                #(let #description = #joins;)*
                #description
            }

            #stepping
            #trait_items
        }
    }
}

/// The block's generics, with what it takes for the type to be a model.
fn model_generics(model: &Model) -> syn::Generics {
    let Model { krate, item, .. } = model;
    let methods = model.variants().map(|action| &action.method);
    let rule_types = model.rules.iter().flat_map(|rule| rule.method.parameter_types());
    let types =
        methods.flat_map(|method| method.parameter_types().into_iter().chain([&method.output]));
    let mut generics =
        bounds::require(&model.generics(), types.chain(rule_types), &quote!(#krate::State));
    // `for<'a>` defers the check of this bound, so a struct without `#[model]` gives one error.
    let self_ty = &item.self_ty;
    bounds::add(&mut generics, quote!(for<'__a> #self_ty: #krate::State));
    generics
}

/// For generated code that holds copies of the user's expressions, which are linted where they stand.
fn allow_lints() -> TokenStream {
    quote! {
        #[allow(
            unused, unused_qualifications, unused_results, non_snake_case, irrefutable_let_patterns,
            private_bounds, private_interfaces, deprecated,
            clippy::all, clippy::pedantic, clippy::nursery
        )]
    }
}

fn label(method: &Method, private: &TokenStream) -> TokenStream {
    let (name, sentence, reason) = (method.name_text(), &method.docs.sentence, &method.docs.reason);
    let parameters = method.parameters.iter().map(|parameter| parameter.name.unraw().to_string());
    let source = source(private, method.name.span());
    quote! {
        #private::Label {
            name: #name, sentence: #sentence, reason: #reason, parameters: &[#(#parameters),*],
            parts: &[], source: #source,
        }
    }
}
