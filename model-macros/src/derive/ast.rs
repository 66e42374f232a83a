//! A struct or enum, with our markers read.

use super::bounds;
use crate::errors::Errors;
use crate::syntax::is_type_parameter;
use crate::tokens::{as_codec, default_crate, mentions, numbered};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Generics, Member, Type};

pub struct Input<'a> {
    pub item: &'a DeriveInput,
    pub krate: syn::Path,
    pub is_enum: bool,
    pub is_symmetric: bool,
    /// The type cannot be a state. It gets stubs, so that its uses are not errors too.
    pub is_refused: bool,
    /// For an enum that `#[model]` made: how many actions each of its last variants stands for. Their
    /// last field says which.
    pub nested: Vec<syn::Expr>,
    /// A struct has one. There are none if `is_refused`.
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub name: String,
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub name: String,
    pub ty: &'a Type,
    pub is_opaque: bool,
    pub is_constant: bool,
    /// `<Type as Trait>`, for the trait that encodes it. Errors point at the type.
    pub codec: TokenStream,
}

impl<'a> Input<'a> {
    pub fn parse(item: &'a DeriveInput, errors: &mut Errors) -> Self {
        let is_enum = matches!(item.data, Data::Enum(_));
        let mut input = Self {
            item,
            krate: default_crate(),
            is_enum,
            is_symmetric: false,
            is_refused: false,
            nested: Vec::new(),
            variants: Vec::new(),
        };
        for attribute in &item.attrs {
            errors.keep(input.read_marker(attribute));
        }
        if let Some(lifetime) = item.generics.lifetimes().next() {
            errors.add(lifetime, "a state cannot borrow; own the data, or use `&'static str`");
            return Self { is_refused: true, ..input };
        }
        match &item.data {
            Data::Struct(data) => {
                input.add_variant(&item.ident, quote!(Self), &data.fields, errors)
            }
            Data::Enum(data) => {
                for syn::Variant { attrs, ident, fields, .. } in &data.variants {
                    for marker in attrs.iter().filter(|attribute| is_marker(attribute)) {
                        errors
                            .add(marker, "this marker does not go on a variant; put it on a field");
                    }
                    input.add_variant(ident, quote!(Self::#ident), fields, errors);
                }
            }
            Data::Union(data) => {
                errors.add(data.union_token, "a union cannot be a state; use an enum");
                return Self { is_refused: true, ..input };
            }
        }
        input
    }

    fn read_marker(&mut self, attribute: &Attribute) -> syn::Result<()> {
        if attribute.path().is_ident("constant") {
            return Err(syn::Error::new_spanned(attribute, "`#[constant]` goes on a field"));
        }
        if !attribute.path().is_ident("state") {
            return Ok(());
        }
        attribute.parse_nested_meta(|option| {
            if option.path.is_ident("crate") {
                self.krate = option.value()?.parse()?;
            } else if option.path.is_ident("__nested") {
                self.nested.extend(option.value()?.parse::<syn::ExprArray>()?.elems);
            } else if !option.path.is_ident("symmetric") {
                return Err(option.error(
                    "a type takes `#[state(symmetric)]` or `#[state(crate = path)]`; `opaque` goes on a field",
                ));
            } else if can_be_id(&self.item.data) {
                self.is_symmetric = true;
            } else {
                return Err(option.error("a symmetric id holds one number, as in `struct Id(u8);`, or is an enum without fields"));
            }
            Ok(())
        })
    }

    fn add_variant(
        &mut self,
        name: &Ident,
        path: TokenStream,
        fields: &'a syn::Fields,
        errors: &mut Errors,
    ) {
        let fields = fields.iter().zip(fields.members());
        let fields = fields.map(|(field, member)| self.field(field, member, errors)).collect();
        self.variants.push(Variant { name: name.unraw().to_string(), path, fields });
    }

    fn field(&self, field: &'a syn::Field, member: Member, errors: &mut Errors) -> Field<'a> {
        let (mut is_opaque, mut is_constant) = (false, false);
        for attribute in field.attrs.iter().filter(|attribute| is_marker(attribute)) {
            if attribute.path().is_ident("state") {
                // The only option, so also what a misspelt one most likely means.
                is_opaque = true;
                if !attribute.parse_args::<Ident>().is_ok_and(|option| option == "opaque") {
                    errors.add(attribute, "a field takes `#[state(opaque)]` or `#[constant]`");
                }
            } else if self.is_enum {
                errors.add(
                    attribute,
                    "an enum's field cannot be constant; move it to the model's struct",
                );
            } else if attribute.meta.require_path_only().is_err() {
                errors.add(
                    attribute,
                    "`#[constant]` takes no arguments; the initial state gives its value",
                );
            } else {
                is_constant = true;
            }
        }
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let (ty, krate) = (&field.ty, &self.krate);
        let codec = match is_opaque {
            true => quote_spanned!(ty.span()=> <#ty as #krate::__private::OpaqueField>),
            false => as_codec(ty, krate),
        };
        Field { member, name, ty, is_opaque, is_constant, codec }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// A `match` on `self`. `arm` gets each variant, and its fields with their variables.
    pub fn match_self(
        &self,
        mut arm: impl FnMut(&Variant<'a>, Vec<(&Field<'a>, Ident)>) -> TokenStream,
    ) -> TokenStream {
        let arms = self.variants.iter().map(|variant| {
            let (pattern, values) = variant.pattern("field");
            let body = arm(variant, variant.fields.iter().zip(values).collect());
            quote!(#pattern => #body)
        });
        let this = self.scrutinee();
        quote!(match #this { #(#arms,)* })
    }

    /// What to `match` on. A reference to an empty enum is not empty.
    pub fn scrutinee(&self) -> TokenStream {
        match self.variants[..] {
            [] if self.is_refused => quote!(::core::unreachable!()),
            [] => quote!(*self),
            _ => quote!(self),
        }
    }

    /// The type's generics, bounded so that each field is a state.
    pub fn state_generics(&self) -> Generics {
        let krate = &self.krate;
        let plain = self.fields().filter(|field| !field.is_opaque).map(|field| field.ty);
        let mut generics = bounds::require(&self.item.generics, plain, &quote!(#krate::State));
        for Field { ty, .. } in self.fields().filter(|field| field.is_opaque) {
            if mentions(ty, &|name| is_type_parameter(&self.item.generics, name)) {
                bounds::add(&mut generics, quote!(#ty: #krate::__private::OpaqueField));
            }
        }
        generics
    }

    pub fn implement(
        &self,
        generics: &Generics,
        of: &TokenStream,
        items: &TokenStream,
    ) -> TokenStream {
        let name = &self.item.ident;
        let (parameters, arguments, bounds) = generics.split_for_impl();
        quote! {
            #[automatically_derived]
            #[allow(
                unused_variables, unused_qualifications, unreachable_patterns,
                clippy::all, clippy::pedantic, clippy::nursery
            )]
            impl #parameters #of for #name #arguments #bounds {
                #items
            }
        }
    }
}

fn is_marker(attribute: &Attribute) -> bool {
    attribute.path().is_ident("state") || attribute.path().is_ident("constant")
}

impl Variant<'_> {
    /// A pattern for it, and the variables that this binds to its fields.
    pub fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let names = numbered(prefix, self.fields.len());
        (self.build(&names), names)
    }

    pub fn build(&self, values: impl IntoIterator<Item = impl quote::ToTokens>) -> TokenStream {
        let (path, members) = (&self.path, self.fields.iter().map(|field| &field.member));
        let values = values.into_iter();
        quote!(#path { #(#members: #values),* })
    }
}

fn can_be_id(data: &Data) -> bool {
    match data {
        Data::Struct(data) => data.fields.len() == 1,
        Data::Enum(data) => {
            !data.variants.is_empty() && data.variants.iter().all(|it| it.fields.is_empty())
        }
        Data::Union(_) => false,
    }
}
