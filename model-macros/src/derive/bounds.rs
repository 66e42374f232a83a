//! Bounds for generic types.

use crate::syntax::{ends_with, is_type_parameter};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Generics, Type, TypePath, parse_quote};

/// Adds `bound` to the type parameters that `types` hold, and `'static` to all of them.
///
/// Bounding the types themselves would send the compiler round in circles on a recursive one.
pub fn require<'a>(
    generics: &Generics,
    types: impl IntoIterator<Item = &'a Type>,
    bound: &TokenStream,
) -> Generics {
    let mut used = UsedParameters { generics, paths: Vec::new() };
    types.into_iter().for_each(|ty| used.visit_type(ty));
    let mut bounded = generics.clone();
    for path in used.paths {
        add(&mut bounded, quote!(#path: #bound));
    }
    for syn::TypeParam { ident, .. } in generics.type_params() {
        add(&mut bounded, quote!(#ident: 'static));
    }
    bounded
}

pub fn add(generics: &mut Generics, predicate: TokenStream) {
    generics.make_where_clause().predicates.push(parse_quote!(#predicate));
}

/// Finds `T`, `T::Item` and `<T as Trait>::Item`.
struct UsedParameters<'a> {
    generics: &'a Generics,
    paths: Vec<TypePath>,
}

impl Visit<'_> for UsedParameters<'_> {
    fn visit_type_path(&mut self, ty: &TypePath) {
        let is_parameter = |name: &syn::Ident| is_type_parameter(self.generics, name);
        let starts_with_parameter = match &ty.qself {
            Some(qualified) => crate::tokens::mentions(&qualified.ty, &is_parameter),
            None => ty.path.segments.first().is_some_and(|first| is_parameter(&first.ident)),
        };
        if starts_with_parameter {
            self.paths.push(ty.clone());
        } else if !ends_with(&ty.path, "PhantomData") {
            visit::visit_type_path(self, ty);
        }
    }
}
