//! Reads a `#[part]` method.

use super::ast::{Action, Method, Model, Parameter, Part};
use super::markers::Options;
use super::place::Place;
use crate::errors::Errors;
use crate::guards::Guarded;
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ImplItemFn, Type, parse_quote, parse_quote_spanned};

/// The field of a part's variant, and the parameter of its driver method, for the inner action.
const ACTION: &str = "action";

impl Model {
    pub(super) fn add_part(
        &mut self,
        mut method: Method,
        function: &mut ImplItemFn,
        options: Options,
        errors: &mut Errors,
    ) {
        let Some(inner) = referent(&method.output).cloned() else {
            let usage = "a part returns a reference to another model, such as `&Tank`";
            return errors.add(&function.sig.output, usage);
        };
        if let Some(clash) = method.parameter_names().into_iter().find(|it| it.unraw() == ACTION) {
            let message =
                "a part's variant keeps the inner action under this name; rename the parameter";
            return errors.add(clash, message);
        }
        let Some(variant) = self.variant_for(&method, errors) else { return };
        let (krate, mut as_action) = (&self.krate, method.clone());
        as_action.parameters.push(Parameter {
            name: Ident::new(ACTION, Span::call_site()),
            ty: parse_quote_spanned!(inner.span()=> <#inner as #krate::Model>::Action),
            domain: None,
            is_picked: false,
            is_any: false,
        });
        as_action.output = parse_quote_spanned!(inner.span()=> <#inner as #krate::Model>::Output);
        method.output = inner;
        if !function.attrs.iter().any(|attribute| attribute.path().is_ident("inline")) {
            // It is called for every guard, also in an unoptimized build.
            function.attrs.push(parse_quote!(#[inline(always)]));
            function.attrs.push(parse_quote!(#[allow(clippy::inline_always)]));
        }
        let body = Guarded { prefix: Vec::new(), rest: Vec::new() };
        let action = Action { method: as_action, variant, body, options, is_callable: true };
        self.parts.push(Part { method, action, place: errors.keep(Place::parse(&function.block)) });
    }

    /// What comes before each of the part's sentences. Without a doc comment, that is nothing
    /// where they can be of no other part, and else the part's call.
    pub fn opening(&self, Part { method, .. }: &Part) -> String {
        let text = |it: &Method| it.output.to_token_stream().to_string();
        let alike = self.parts.iter().filter(|other| text(&other.method) == text(method));
        let placeholders = method.parameters.iter().map(|it| format!("{{{}}}", it.name.unraw()));
        match Vec::from_iter(placeholders).join(", ") {
            _ if !method.docs.sentence.is_empty() => method.docs.sentence.clone(),
            none if none.is_empty() && alike.count() == 1 => none,
            none if none.is_empty() => method.name_text(),
            arguments => format!("{}({arguments})", method.name_text()),
        }
    }
}

fn referent(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(group) => referent(&group.elem),
        Type::Reference(reference) if reference.mutability.is_none() => {
            Some(&*reference.elem).filter(|ty| !matches!(ty, Type::ImplTrait(_)))
        }
        _ => None,
    }
}
