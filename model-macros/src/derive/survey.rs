//! `Codec::survey`, which visits the types that a value can hold and notes those that are models.

use super::ast::{Field, Input};
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Type, TypePath};

/// Generic types that are no models, and that are too common to ask of.
const CONTAINERS: &str =
    "Arc Bag Box BTreeMap BTreeSet HashMap HashSet Map Option Rc Result Set Vec VecDeque";

pub fn method(input: &Input<'_>, private: &TokenStream) -> Option<TokenStream> {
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
    let itself = note(quote!(Self), input.item.ident.unraw().to_string());
    (!input.is_symmetric && input.fields().next().is_some()).then(|| {
        quote! {
            #[allow(unused_imports)]
            fn survey(#survey: &mut #private::Survey) {
                use #private::parts::IsNoModel as _;
                #survey.derived(::core::any::TypeId::of::<Self>(), |#survey| { #itself #(#fields)* });
            }
        }
    })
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
