//! The driver trait, through which a test takes the model's actions in real code.

use super::enums::{Enums, generics_used};
use super::{allow_lints, model_generics};
use crate::model::ast::{Action, Model};
use crate::tokens::local;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse_quote;

pub fn definitions(model: &Model, enums: &Enums<'_>, model_name: &Ident) -> TokenStream {
    let (krate, private, self_ty) = (&model.krate, model.private(), &model.item.self_ty);
    let (clashes, mut actions): (Vec<_>, Vec<_>) =
        model.variants().partition(|action| action.method.name_text() == "observe");
    actions.retain(|action| !action.options.is_internal);
    let name = format_ident!("{model_name}Driver");
    let errors = clashes.iter().map(|action| {
        let message = format!(
            "an action cannot be named `observe`, because `{name}::observe` reads the real \
             system's state; rename the action"
        );
        syn::Error::new_spanned(&action.method.name, message).to_compile_error()
    });

    let generics = generics_used(&model.generics(), &[self_ty]);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let doc = format!("Takes the actions of `{model_name}` in real code, for `conform`.");
    let methods: Vec<_> = actions.iter().map(|action| signature(action)).collect();

    let mut with_driver = model_generics(model);
    with_driver.params.push(parse_quote!(__D: #name #arguments));
    let (impl_parameters, _, impl_bounds) = with_driver.split_for_impl();
    let [driver, taken, state] = ["driver", "action", "state"].map(local);
    let as_driver = quote!(<__D as #name #arguments>);
    actions.retain(|action| action.is_callable);
    let arms = actions.iter().map(|action| {
        let name = &action.method.name;
        enums.call_arm(action, |given| {
            enums.output_of(action, &quote!(#as_driver::#name(#driver, #(#given),*)))
        })
    });
    let (action_type, output_type) = (&enums.action, &enums.output);
    let async_arms = actions.iter().map(|action| {
        let (name, result) = (action.method.name_text(), local("result"));
        let (ty, output) = (&action.method.output, enums.output_of(action, &quote!(#result)));
        enums.call_arm(action, |given| {
            let begun = quote!(#as_driver::__model_begin(#driver, #name, ::std::boxed::Box::new((#(#given,)*))));
            quote!(#private::restore_output(#begun, |#result: #ty| #output))
        })
    });
    // Without the feature no driver is async, and this would only cost time to compile.
    let async_methods = cfg!(feature = "tokio").then(|| quote! {
        fn drive_async<'__d>(#driver: &'__d mut __D, #taken: &#action_type) -> #private::Begun<'__d, #output_type> {
            match *#taken { #(#async_arms,)* _ => ::core::option::Option::None }
        }

        fn observe_async<'__d>(#driver: &'__d mut __D, #state: &'__d mut Self) -> #private::Begun<'__d, ()> {
            #as_driver::__model_observe(#driver, #state)
        }
    });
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

            #[doc(hidden)]
            fn __model_driver() -> ::core::option::Option<#private::DriverInfo> where Self: ::core::marker::Sized {
                ::core::option::Option::None
            }

            #[doc(hidden)]
            fn __model_begin(&mut self, _: &str, _: #private::Erased) -> #private::Begun<'_, #private::Erased> {
                ::core::option::Option::None
            }

            #[doc(hidden)]
            fn __model_observe<'__d>(&'__d mut self, _: &'__d mut dyn ::core::any::Any) -> #private::Begun<'__d, ()> {
                ::core::option::Option::None
            }
        }

        #[automatically_derived]
        #allow
        impl #impl_parameters #krate::DrivenBy<__D> for #self_ty #impl_bounds {
            fn drive(#driver: &mut __D, #taken: &#action_type) -> #output_type {
                match *#taken { #(#arms,)* _ => #private::not_driven() }
            }

            fn observe_through(#driver: &mut __D, #state: &mut Self) {
                #as_driver::observe(#driver, #state);
            }

            fn driver_info() -> ::core::option::Option<#private::DriverInfo> {
                #as_driver::__model_driver()
            }

            #async_methods
        }
    }
}

fn signature(Action { method, .. }: &Action) -> TokenStream {
    let doc = format!("Takes the action `{}` in the real system.", method.name_text());
    let (name, given) = (&method.name, method.parameters.iter().filter(|it| !it.is_picked));
    let (names, types): (Vec<_>, Vec<_>) = given.map(|it| (&it.name, &it.ty)).unzip();
    // An editor copies this signature into the user's `impl`, where `-> ()` would be linted.
    let output = method.returned().map(|ty| quote!(-> #ty));
    quote!(#[doc = #doc] fn #name(&mut self, #(#names: #types),*) #output;)
}
