//! The driver trait, through which a test takes the model's actions in real code.

use super::enums::{Enums, generics_used};
use super::{allow_lints, model_generics};
use crate::model::ast::{Action, Model};
use crate::tokens::local;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse_quote;

pub fn definitions(model: &Model, enums: &Enums<'_>, model_name: &Ident) -> TokenStream {
    let (krate, self_ty) = (&model.krate, &model.item.self_ty);
    let (clashes, actions): (Vec<_>, Vec<_>) =
        model.actions.iter().partition(|action| action.method.name_text() == "observe");
    let name = format_ident!("{model_name}Driver");
    let errors = clashes.iter().map(|action| {
        let message = format!(
            "an action cannot be named `observe`, because `{name}::observe` reads the real \
             system's state; rename the action"
        );
        syn::Error::new_spanned(&action.method.name, message).to_compile_error()
    });

    let generics = generics_used(&model.item.generics, &[self_ty]);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let doc = format!("Takes the actions of `{model_name}` in real code, for `conform`.");
    let methods = actions.iter().map(|action| signature(action));

    let mut with_driver = model_generics(model);
    with_driver.params.push(parse_quote!(__D: #name #arguments));
    let (impl_parameters, _, impl_bounds) = with_driver.split_for_impl();
    let [driver, taken, state] = ["driver", "action", "state"].map(local);
    let as_driver = quote!(<__D as #name #arguments>);
    let arms = actions.iter().filter(|action| action.is_callable).map(|action| {
        let name = &action.method.name;
        enums.arm(action, |all| enums.output_of(action, &quote!(#as_driver::#name(#driver, #all))))
    });
    let (action_type, output_type) = (&enums.action, &enums.output);
    let allow = allow_lints();
    quote! {
        #(#errors)*

        #[doc = #doc]
        #allow
        #[allow(unreachable_pub)]
        pub trait #name #parameters #bounds {
            #(#methods)*

            /// Overwrites each field that the real system can show, whatever it held before.
            fn observe(&mut self, state: &mut #self_ty);
        }

        #[automatically_derived]
        #allow
        impl #impl_parameters #krate::DrivenBy<__D> for #self_ty #impl_bounds {
            fn drive(#driver: &mut __D, #taken: &#action_type) -> #output_type {
                match *#taken { #(#arms,)* _ => ::core::unreachable!() }
            }

            fn observe_through(#driver: &mut __D, #state: &mut Self) {
                #as_driver::observe(#driver, #state);
            }
        }
    }
}

fn signature(Action { method, .. }: &Action) -> TokenStream {
    let doc = format!("Takes the action `{}` in the real system.", method.name_text());
    let (name, names, types) = (&method.name, method.parameter_names(), method.parameter_types());
    // An editor copies this signature into the user's `impl`, where `-> ()` would be linted.
    let output = method.returned().map(|ty| quote!(-> #ty));
    quote!(#[doc = #doc] fn #name(&mut self, #(#names: #types),*) #output;)
}
