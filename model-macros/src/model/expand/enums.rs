//! The action and output enums.

use super::{loops, parts};
use crate::derive::bounds;
use crate::model::ast::{Action, Model};
use crate::syntax::parameter_name;
use crate::tokens::mentions;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Generics, Type};

pub struct Enums<'a> {
    model: &'a Model,
    model_name: &'a Ident,
    pub action: Enum,
    pub output: Enum,
}

/// As tokens, it is its type.
pub struct Enum {
    name: Ident,
    generics: Generics,
}

impl ToTokens for Enum {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.generics.split_for_impl().1.to_tokens(tokens);
    }
}

impl<'a> Enums<'a> {
    pub fn new(model: &'a Model, model_name: &'a Ident) -> Self {
        let methods = || model.variants().map(|action| &action.method);
        let parameters: Vec<_> = methods().flat_map(|method| method.parameter_types()).collect();
        let outputs: Vec<_> = methods().map(|method| &method.output).collect();
        let named = |name, types| Enum { name, generics: generics_used(&model.generics(), types) };
        let action = named(format_ident!("{model_name}Action"), &parameters);
        let output = named(format_ident!("{model_name}Output"), &outputs);
        Self { model, model_name, action, output }
    }

    pub fn definitions(&self) -> TokenStream {
        let Self { model, model_name, action, output } = self;
        let (krate, private) = (&model.krate, model.private());
        let parts = parts::all(model, self);
        let counts = parts.iter().map(parts::Expander::count);
        let nested = (!parts.is_empty()).then(|| quote!(#[state(__nested = [#(#counts),*])]));
        let attributes = quote! {
            #[derive(#krate::State, #private::CloneByState, #private::DebugByState, #private::PartialEqByState)]
            #[state(crate = #krate)]
            #nested
            #[allow(dead_code, private_interfaces, private_bounds, unreachable_pub, clippy::all, clippy::pedantic)]
        };
        let action_doc = format!("An action of `{model_name}`, with its arguments.");
        let output_doc = format!("What an action of `{model_name}` returned.");
        let action_variants = model.variants().map(action_variant);
        let output_variants = model.variants().map(|Action { method, variant, .. }| {
            let doc = format!("Returned by `{}`.", method.name_text());
            let value = method.returned().map(|ty| quote!((#ty)));
            quote!(#[doc = #doc] #variant #value)
        });
        let names = model.actions.iter().map(|action| action.method.name_text());
        let display = match parts[..] {
            [] => quote!(#private::display_action(&[#(#names),*], self, __f)),
            _ => parts::display(model, self, &quote!(__f)),
        };
        let (action_name, output_name) = (&action.name, &output.name);
        let (action_parameters, _, action_bounds) = action.generics.split_for_impl();
        let (output_parameters, _, output_bounds) = output.generics.split_for_impl();
        let mut as_state = action.generics.clone();
        bounds::add(&mut as_state, quote!(for<'__a> Self: #krate::State));
        let display_bounds = as_state.where_clause;
        quote! {
            #[doc = #action_doc]
            #attributes
            pub enum #action_name #action_parameters #action_bounds { #(#action_variants),* }

            #[doc = #output_doc]
            #attributes
            pub enum #output_name #output_parameters #output_bounds { #(#output_variants),* }

            #[automatically_derived]
            impl #action_parameters ::core::fmt::Display for #action #display_bounds {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #display
                }
            }
        }
    }

    /// The action's variant, as an expression or a pattern, with these for its parameters.
    pub fn action_with(&self, action: &Action, values: &[impl ToTokens]) -> TokenStream {
        let (name, variant, fields) =
            (&self.action.name, &action.variant, action.method.parameter_names());
        quote!(#name::#variant { #(#fields: #values),* })
    }

    /// A match arm for the action. `body` gets copies of its arguments, between commas.
    pub fn arm(&self, action: &Action, body: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let by_reference: Vec<_> =
            loops::arguments(&action.method).iter().map(|name| quote!(ref #name)).collect();
        let pattern = self.action_with(action, &by_reference);
        let copies = loops::copies(self.model, &action.method);
        let body = body(quote!(#(#copies),*));
        quote!(#pattern => #body)
    }

    /// As [`arm`](Self::arm), but `body` gets only the arguments that are not picked.
    pub fn call_arm(
        &self,
        action: &Action,
        body: impl Fn(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let copies = loops::copies(self.model, &action.method).into_iter();
        let given = copies.zip(&action.method.parameters).filter(|(_, it)| !it.is_picked);
        let body = body(&Vec::from_iter(given.map(|(copy, _)| copy)));
        self.arm(action, |_| body.clone())
    }

    /// A pattern for the action that binds one of its arguments to `variable`.
    pub fn action_binding(
        &self,
        action: &Action,
        parameter: &Ident,
        variable: &Ident,
    ) -> TokenStream {
        let (name, variant) = (&self.action.name, &action.variant);
        quote!(#name::#variant { #parameter: #variable, .. })
    }

    /// The action's variant of the output enum, around `value`.
    pub fn output_with(&self, action: &Action, value: impl ToTokens) -> TokenStream {
        let (name, variant) = (&self.output.name, &action.variant);
        quote!(#name::#variant(#value))
    }

    /// The output of `call`, a call of the action.
    pub fn output_of(&self, action: &Action, call: &TokenStream) -> TokenStream {
        let (name, variant) = (&self.output.name, &action.variant);
        match action.method.returned() {
            None => quote!({ #call; #name::#variant }),
            Some(_) => self.output_with(action, call),
        }
    }
}

fn action_variant(Action { method, variant, .. }: &Action) -> TokenStream {
    let doc = format!("A call of `{}`.", method.name_text());
    let (names, types) = (method.parameter_names(), method.parameter_types());
    let fields = (!names.is_empty())
        .then(|| quote!({ #(#[doc = "The argument of this name."] #names: #types),* }));
    quote!(#[doc = #doc] #variant #fields)
}

/// The generics that `types` use, with the bounds that need no others.
pub fn generics_used(all: &Generics, types: &[&Type]) -> Generics {
    let types = quote!(#(#types)*);
    let (used, unused): (Vec<_>, Vec<_>) = all
        .params
        .iter()
        .cloned()
        .partition(|parameter| mentions(&types, &|name| *name == parameter_name(parameter)));
    let is_unknown = |name: &Ident| {
        name == "Self" || unused.iter().any(|unused| parameter_name(unused) == *name)
    };
    let mut generics = Generics { params: used.into_iter().collect(), ..Generics::default() };
    for parameter in generics.type_params_mut() {
        let bounds = std::mem::take(&mut parameter.bounds).into_iter();
        parameter.bounds = bounds.filter(|bound| !mentions(bound, &is_unknown)).collect();
    }
    let predicates = all.where_clause.iter().flat_map(|clause| &clause.predicates);
    let kept = predicates.filter(|predicate| !mentions(predicate, &is_unknown)).cloned();
    generics.make_where_clause().predicates.extend(kept);
    generics
}
