//! `#[derive(State)]`: what structs and enums have in common.

use super::ast::{Field, Input};
use super::{bounds, state_enum, state_struct, survey};
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

pub fn expand(input: &Input<'_>) -> TokenStream {
    let krate = &input.krate;
    let private = quote!(#krate::__private);
    let coding = if input.is_symmetric && !input.is_refused && !input.is_enum {
        symmetric_id(input, &private)
    } else if input.is_enum || input.is_refused {
        state_enum::methods(input, &private)
    } else {
        state_struct::methods(input, &private)
    };
    let (to_value, rename) = (to_value(input, &private), rename(input, &private));
    let (survey, fingerprint) = (survey::method(input, &private), fingerprint(input, &private));
    let mut generics = input.state_generics();
    if !generics.params.is_empty() {
        bounds::add(&mut generics, quote!(Self: ::core::clone::Clone + 'static));
    }
    input.implement(
        &generics,
        &quote!(#private::Codec),
        &quote!(#coding #to_value #fingerprint #rename #survey),
    )
}

impl Field<'_> {
    pub fn encode(&self, value: impl ToTokens, private: &TokenStream) -> TokenStream {
        let (codec, out) = (&self.codec, local("out"));
        let encode = quote!(#codec::encode(#value, #out));
        if self.is_constant {
            quote!(#private::Writer::constant(#out, |#out| #encode);)
        } else {
            quote!(#encode;)
        }
    }

    /// The decoder that has this field next.
    pub fn input(&self) -> TokenStream {
        let input = local("input");
        if self.is_constant { quote!(&mut #input.constant()) } else { quote!(#input) }
    }

    pub fn decode(&self) -> TokenStream {
        let (codec, input) = (&self.codec, self.input());
        quote!(#codec::decode(#input))
    }
}

/// `encode`, `decode` and `same` with these bodies, which can use `out`, `input` and `other`.
pub fn required_methods(
    private: &TokenStream,
    inline: &TokenStream,
    [encode, decode, same]: [TokenStream; 3],
) -> TokenStream {
    let [out, input, other] = ["out", "input", "other"].map(local);
    quote! {
        #inline
        fn encode<__W: #private::Writer>(&self, #out: &mut __W) { #encode }

        #inline
        fn decode(#input: &mut #private::Decoder<'_>) -> Self { #decode }

        #inline
        fn same(&self, #other: &Self) -> bool { #same }
    }
}

fn to_value(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let shape = if input.is_enum { quote!(Variant) } else { quote!(Struct) };
    let value = input.match_self(|variant, fields| {
        let fields = fields.iter().map(|(field, value)| {
            let Field { name, codec, is_constant, .. } = field;
            quote!(#private::Field { name: #name, value: #codec::to_value(#value), is_constant: #is_constant })
        });
        let name = &variant.name;
        quote!(#private::Value::#shape(#private::Record { name: #name, fields: ::std::vec![#(#fields),*] }))
    });
    quote!(fn to_value(&self) -> #private::Value { #value })
}

fn fingerprint(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let keyed = |name: &str, inner: TokenStream| quote!(#private::keyed(const { #private::key(#name) }, #inner));
    let fingerprint = input.match_self(|variant, fields| {
        let fields = fields.iter().map(|(Field { name, codec, .. }, value)| {
            keyed(name, quote!(#codec::fingerprint(#value)))
        });
        let sum = quote!(0u64 #(.wrapping_add(#fields))*);
        if input.is_enum { keyed(&variant.name, sum) } else { sum }
    });
    quote!(#[inline] fn fingerprint(&self) -> u64 { #fingerprint })
}

fn rename(input: &Input<'_>, private: &TokenStream) -> Option<TokenStream> {
    let renaming = local("renaming");
    let renames = input.match_self(|_, fields| {
        let fields = fields.iter().filter(|(field, _)| !field.is_opaque);
        let renames =
            fields.map(|(Field { codec, .. }, value)| quote!(#codec::rename(#value, #renaming);));
        quote!({ #(#renames)* })
    });
    let may_hold_ids = !input.is_symmetric && input.fields().next().is_some();
    may_hold_ids.then(|| quote!(fn rename(&mut self, #renaming: &#private::Renaming) { #renames }))
}

fn symmetric_id(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let Field { member, ty, .. } = &input.variants[0].fields[0];
    let number = quote_spanned!(ty.span()=> <#ty as #private::IdNumber>);
    let kind = quote!(::core::any::TypeId::of::<Self>());
    let [out, input, other, renaming] = ["out", "input", "other", "renaming"].map(local);
    let encode = quote!(#private::Writer::id(#out, #kind, #number::widen(self.#member)););
    let decode = quote!(Self { #member: #number::narrow(#input.number()) });
    let same = quote!(#number::widen(self.#member) == #number::widen(#other.#member));
    let required = required_methods(private, &quote!(#[inline(always)]), [encode, decode, same]);
    quote! {
        #required

        fn rename(&mut self, #renaming: &#private::Renaming) {
            self.#member = #number::narrow(#renaming.number_for(#kind, #number::widen(self.#member)));
        }
    }
}
