//! A struct's code is its fields' codes, in order.

use super::ast::{Field, Input, Variant};
use super::state::required_methods;
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::quote;

/// The bits of a `FieldSet`. The last stands for all fields from there on.
const SLOTS: usize = 64;

pub fn methods(input: &Input<'_>, private: &TokenStream) -> TokenStream {
    let [decoder, other] = ["input", "other"].map(local);
    let variant = &input.variants[0];
    let fields = &variant.fields;
    let (decode_into, restore) = (decode_into(fields), restore(fields));
    let decode = variant.build(fields.iter().map(Field::decode));
    let bodies = [encode(fields, private), decode, same(fields)];
    let required = required_methods(private, &quote!(#[inline]), bodies);
    let (by_field, stored) = (by_field(fields, private), stored(variant, private));
    quote! {
        #required

        #[inline]
        fn decode_into(&mut self, #decoder: &mut #private::Decoder<'_>) { #decode_into }

        #[inline]
        fn restore(&mut self, #other: &Self) { #restore }

        #by_field
        #stored
    }
}

/// The methods that take a set of fields.
fn by_field(fields: &[Field<'_>], private: &TokenStream) -> TokenStream {
    let [out, other, set, changed, patch] =
        ["out", "other", "fields", "changed", "patch"].map(local);
    let slots = groups(fields);
    let positions: Vec<_> = (0..slots.len()).collect();
    let bits: Vec<_> = positions.iter().map(|position| 1u64 << position).collect();

    let names = fields.iter().map(|field| &field.name);
    let fingerprints = fields.iter().enumerate().map(|(position, Field { member, codec, .. })| quote!(#out[#position] = #codec::fingerprint(&self.#member);));
    let sames = slots.iter().map(|slot| same(slot));
    let encodes = slots.iter().map(|slot| encode(slot, private));
    let restores = slots.iter().map(|slot| restore(slot));
    let constants = slots.iter().map(|slot| changed_constant(slot));
    quote! {
        const MAY_HAVE_CONSTANTS: bool = true;

        const FIELD_NAMES: &'static [&'static str] = &[#(#names),*];

        #[inline]
        fn fingerprint_fields(&self, #out: &mut [u64]) { #(#fingerprints)* }

        #[inline(always)]
        fn changed_fields(&self, #other: &Self, #set: u64) -> u64 {
            #[allow(unused_mut)]
            let mut #changed = 0;
            #(if #set & #bits != 0 && !(#sames) { #changed |= #bits; })*
            #changed
        }

        #[inline(always)]
        fn encode_fields<__W: #private::Writer>(&self, #set: u64, #patch: &mut #private::PlainPatch<'_, __W>) {
            #(if #set & #bits != 0 { let #out = #patch.replace(#positions); #encodes })*
        }

        #[inline(always)]
        fn restore_fields(&mut self, #other: &Self, #set: u64) {
            #(if #set & #bits != 0 { #restores })*
        }

        #[inline(always)]
        fn changed_constant(&self, #other: &Self, #set: u64) -> ::core::option::Option<&'static str> {
            #(if #set & #bits != 0 { #constants })*
            ::core::option::Option::None
        }
    }
}

/// The fields that each bit of a `FieldSet` stands for.
fn groups<'f, 'a>(fields: &'f [Field<'a>]) -> Vec<&'f [Field<'a>]> {
    let (single, last) = fields.split_at(fields.len().min(SLOTS - 1));
    single.chunks(1).chain((!last.is_empty()).then_some(last)).collect()
}

/// The methods that work on a stored code. A group of fields that is no ordinary field has one
/// slot, and its plain code.
fn stored(variant: &Variant<'_>, private: &TokenStream) -> TokenStream {
    let [out, decoder, other, set, patch, loader, slot] =
        ["out", "input", "other", "fields", "patch", "loader", "slot"].map(local);
    let (mut widths, mut stores, mut decodes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut loads, mut commits) = (Vec::new(), Vec::new());
    for group in groups(&variant.fields) {
        if let [Field { member, codec, is_constant: false, is_opaque: false, .. }] = group {
            widths.push(quote!(#codec::SLOTS));
            stores.push(quote!(#codec::store_as_field(&self.#member, #out, #slot);));
            decodes
                .push(quote!((#codec::decode_as_field(#decoder, #slot), #slot += #codec::SLOTS).0));
            loads.push(quote!(#codec::load_as_field(&mut self.#member, &mut #other.#member, #loader, #slot);));
            commits.push(
                quote!(#codec::commit_as_field(&mut self.#member, &#other.#member, #patch, #slot);),
            );
            continue;
        }
        let (decode, encode) = (decode_into(group), encode(group, private));
        let (same, restore) = (same(group), restore(group));
        let copies = group.iter().map(|Field { member, codec, .. }| quote!(#codec::restore(&mut #other.#member, &self.#member);));
        widths.push(quote!(1));
        decodes
            .extend(group.iter().map(Field::decode).map(|decode| quote!((#decode, #slot += 1).0)));
        loads.push(quote!(if #loader.start_if_changed(#slot) { let #decoder = &mut #loader.input; #decode #(#copies)* }));
        commits.push(quote!(if !(#same) {
            let #out = #patch.replace(#slot);
            #encode
            if #patch.is_within_limits() { #restore }
        }));
        stores.push(encode);
    }
    let (bits, decode) =
        ((0..widths.len()).map(|position| 1u64 << position), variant.build(decodes));
    let allow = quote!(#[allow(unused_mut)]);
    quote! {
        const SLOTS_OF_FIELDS: ::core::option::Option<usize> = ::core::option::Option::Some(0 #(+ #widths)*);

        #[inline]
        #allow
        fn store_fields(&self, #out: &mut #private::Encoder, mut #slot: usize) {
            #(#stores #slot += #widths;)*
        }

        #[inline]
        #allow
        fn decode_fields(#decoder: &mut #private::Decoder<'_>, mut #slot: usize) -> Self { #decode }

        #[inline]
        #allow
        fn load_fields(&mut self, #other: &mut Self, #loader: &mut #private::Loader<'_>, mut #slot: usize) {
            #(#loads #slot += #widths;)*
        }

        #[inline(always)]
        #allow
        fn commit_fields(&mut self, #other: &Self, #set: u64, #patch: &mut #private::Patch<'_>, mut #slot: usize) {
            #(if #set & #bits != 0 { #commits } #slot += #widths;)*
        }
    }
}

fn encode(fields: &[Field<'_>], private: &TokenStream) -> TokenStream {
    let encode =
        |field @ Field { member, .. }: &Field<'_>| field.encode(quote!(&self.#member), private);
    fields.iter().map(encode).collect()
}

fn decode_into(fields: &[Field<'_>]) -> TokenStream {
    let decode = |field @ Field { member, codec, .. }: &Field<'_>| {
        let input = field.input();
        quote!(#codec::decode_into(&mut self.#member, #input);)
    };
    fields.iter().map(decode).collect()
}

fn same(fields: &[Field<'_>]) -> TokenStream {
    let other = local("other");
    let sames = fields
        .iter()
        .map(|Field { member, codec, .. }| quote!(#codec::same(&self.#member, &#other.#member)));
    quote!(true #(&& #sames)*)
}

fn restore(fields: &[Field<'_>]) -> TokenStream {
    let other = local("other");
    let restore = |Field { member, codec, .. }: &Field<'_>| quote!(#codec::restore(&mut self.#member, &#other.#member););
    fields.iter().map(restore).collect()
}

fn changed_constant(fields: &[Field<'_>]) -> TokenStream {
    let [other, found] = ["other", "found"].map(local);
    let some = quote!(::core::option::Option::Some);
    let check = |Field { member, name, codec, is_constant, is_opaque, .. }: &Field<'_>| {
        let pair = quote!(&self.#member, &#other.#member);
        match (is_constant, is_opaque) {
            (true, _) => quote!(if !#codec::same(#pair) { return #some(#name); }),
            (false, true) => quote!(),
            (false, false) => {
                quote!(if let #found @ #some(_) = #codec::changed_constant(#pair, !0) { return #found; })
            }
        }
    };
    fields.iter().map(check).collect()
}
