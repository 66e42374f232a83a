//! An enum's code is the position of its variant, in as few bits as can be, then its fields.

use super::ast::{Field, Input, Variant};
use super::state::required_methods;
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::quote;

pub fn methods(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let [out, decoder, other] = ["out", "input", "other"].map(local);
    let kind = quote!(::core::any::TypeId::of::<Self>());
    let count = input.variants.len();
    let width = u64::from(count.next_power_of_two().ilog2());
    let tags: Vec<_> = (0..count as u64).collect();
    let paths: Vec<_> = input.variants.iter().map(|variant| &variant.path).collect();

    let (encode, same, inline) = if input.fields().next().is_none() {
        let tag = |value: TokenStream| quote!(match *#value { #(#paths { .. } => #tags,)* });
        let (own_tag, other_tag) = (tag(quote!(self)), tag(quote!(#other)));
        let same = if count == 0 { quote!(true) } else { quote!((#own_tag) == (#other_tag)) };
        let encode = if count == 0 {
            quote!()
        } else if input.is_symmetric {
            quote!(#private::Writer::variant_id(#out, #kind, #own_tag, #width))
        } else {
            quote!(#private::Writer::bits(#out, #own_tag, #width))
        };
        (encode, same, quote!(#[inline(always)]))
    } else {
        let mut tags = tags.iter();
        let encode = input.match_self(|_, fields| {
            let tag = tags.next();
            let fields = fields.iter().map(|(field, value)| field.encode(value, private));
            quote!({ #private::Writer::bits(#out, #tag, #width); #(#fields)* })
        });
        let sames = input.variants.iter().map(|variant| {
            let ((left, lefts), (right, rights)) =
                (variant.pattern("left"), variant.pattern("right"));
            let codecs = variant.fields.iter().map(|field| &field.codec);
            quote!((#left, #right) => true #(&& #codecs::same(#lefts, #rights))*)
        });
        let same = quote!(match (self, #other) { #(#sames,)* _ => false });
        (encode, same, quote!(#[inline]))
    };

    let mut decodes: Vec<_> = input
        .variants
        .iter()
        .map(|variant| variant.build(variant.fields.iter().map(Field::decode)))
        .collect();
    let last = decodes.pop().unwrap_or_else(|| quote!(::core::unreachable!()));
    let decode = quote!(match #decoder.bits(#width) { #(#tags => #decodes,)* _ => #last });
    let required = required_methods(private, &inline, [encode, decode, same]);
    let positions = positions(input, private);
    let renaming = local("renaming");
    let rename = input.is_symmetric.then(|| quote! {
        #[inline]
        fn rename(&mut self, #renaming: &#private::Renaming) {
            let position = #private::Codec::variant_index(self) as u64;
            *self = match #renaming.number_for(#kind, position) { #(#tags => #decodes,)* _ => #last };
        }
    });
    quote!(#positions #required #rename)
}

/// `VARIANT_COUNT` and `variant_index`, in which a part's actions each count.
fn positions(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let (this, counts, inner) = (input.scrutinee(), &input.nested, local("inner"));
    let plain = input.variants.len().saturating_sub(counts.len());
    let arms = input.variants.iter().enumerate().map(|(position, Variant { path, fields, .. })| {
        match position.checked_sub(plain).zip(fields.last()) {
            None => quote!(#path { .. } => #position),
            Some((part, Field { member, codec, .. })) => {
                let (earlier, count) = (&counts[..part], &counts[part]);
                quote!(#path { #member: #inner, .. } => (const { #plain #(+ #earlier)* })
                    + #private::parts::position_among(#codec::variant_index(#inner), #count))
            }
        }
    });
    quote! {
        const VARIANT_COUNT: usize = #plain #(+ #counts)*;

        #[inline(always)]
        fn variant_index(&self) -> usize {
            match #this { #(#arms,)* }
        }
    }
}
