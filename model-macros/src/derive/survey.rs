//! `Codec::survey`, which visits the types that a value can hold and notes those that are models.

use super::ast::{Field, Input};
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Member, Type, TypePath};

/// Generic types that are no models, and that are too common to ask of.
const CONTAINERS: &str =
    "Arc Bag Box BTreeMap BTreeSet HashMap HashSet Map Option Rc Result Set Vec VecDeque";

pub fn method(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let survey = local("survey");
    let note = |ty: TokenStream, name: String| quote!(#survey.model::<#ty>(<#private::parts::IsModel<#ty>>::YES, #name););
    let fields = input.fields().map(|Field { name, ty, codec, is_opaque, .. }| {
        if *is_opaque {
            return quote!(#codec::survey(#survey, #name););
        }
        // A generic type may be a model only under more bounds than its own derive has.
        let mut generic = GenericTypes(Vec::new());
        generic.visit_type(ty);
        let notes: Vec<_> =
            generic.0.into_iter().map(|(ty, name)| note(quote!(#ty), name)).collect();
        match notes[..] {
            [] => quote!(#survey.field(#name, #codec::survey);),
            _ => quote!(#survey.field(#name, |#survey| { #(#notes)* #codec::survey(#survey) });),
        }
    });
    let name = input.item.ident.unraw().to_string();
    let (itself, members) = (note(quote!(Self), name.clone()), members(input));
    let inside = (!input.is_symmetric && input.fields().next().is_some()).then(|| {
        quote! {
            use #private::parts::IsNoModel as _;
            #survey.derived(::core::any::TypeId::of::<Self>(), |#survey| { #itself #(#fields)* });
        }
    });
    quote! {
        #[allow(unused_imports, clippy::items_after_statements)]
        fn survey(#survey: &mut #private::Survey) {
            #survey.named(#name, &[#(#members),*]);
            #inside
        }
    }
}

/// The names that a type gives to fields and variants, by which a lock knows one that was renamed.
fn members(input: &Input<'_>) -> BTreeSet<String> {
    let variants = input.variants.iter().filter(|_| input.is_enum).map(|it| it.name.clone());
    let fields = input.fields().filter(|field| matches!(field.member, Member::Named(_)));
    variants.chain(fields.map(|field| field.name.clone())).collect()
}

/// Those that a type is, or holds through containers, with their names.
struct GenericTypes<'a>(Vec<(&'a TypePath, String)>);

impl<'a> Visit<'a> for GenericTypes<'a> {
    fn visit_type(&mut self, ty: &'a Type) {
        match ty {
            Type::Path(path) if path.qself.is_none() => {
                let Some(last) = path.path.segments.last() else { return };
                let name = last.ident.unraw().to_string();
                if CONTAINERS.split(' ').any(|container| container == name) {
                    visit::visit_type(self, ty);
                } else if !last.arguments.is_none() {
                    self.0.push((path, name));
                }
            }
            Type::Array(array) => self.visit_type(&array.elem),
            Type::Group(_) | Type::Paren(_) | Type::Slice(_) | Type::Tuple(_) => {
                visit::visit_type(self, ty)
            }
            _ => {}
        }
    }
}
