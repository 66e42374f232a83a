//! What a lock records of each method's code: its digest, the helpers in the block that it calls,
//! and the names from outside the block that no digest covers.

mod canonical;
mod names;
#[cfg(test)]
mod tests;

use crate::model::markers::{take_markers, take_parameter_markers};
use canonical::Function;
use names::{Block, Names};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::ext::IdentExt;
use syn::{ImplItem, ItemFn, ItemImpl, Meta};

#[derive(Debug, PartialEq)]
struct Code {
    digest: String,
    /// Each one's name and digest, however indirectly it is called.
    helpers: Vec<(String, String)>,
    unguarded: BTreeSet<String>,
}

/// A slice with a `Code` for each marked method of the block, as the user wrote it.
pub fn table(item: &ItemImpl, private: &TokenStream) -> TokenStream {
    let entries = marked_methods(item).into_iter().map(|(name, code)| {
        let Code { digest, helpers, unguarded } = code;
        let helpers = helpers.iter().map(|(name, digest)| quote!((#name, #digest)));
        quote! {
            #private::Code {
                name: #name, digest: #digest, helpers: &[#(#helpers),*], unguarded: &[#(#unguarded),*],
            }
        }
    });
    quote!(&[#(#entries),*])
}

/// The digest of a function outside any block, such as a theorem, and what it names.
///
/// `options` is what stands in its attribute's brackets.
pub fn of_function(options: TokenStream, item: &ItemFn) -> (String, BTreeSet<String>) {
    let mut member = Member::default();
    let function = Function::new(options, item.attrs.clone(), &item.sig, &item.block);
    member.add_function(&Block::default(), &function);
    (member.digest(), member.names.outside)
}

/// The name of a block's type, and one digest of all its members, in whatever order they stand.
pub fn of_block(item: &ItemImpl) -> (String, String) {
    let texts = members(item).into_values().flat_map(|member| member.texts).collect();
    let name = names::type_name(&item.self_ty).unwrap_or_default();
    (name, Member { texts, ..Member::default() }.digest())
}

/// The name of a block's type, the name and digest of each member, and what they name outside it.
pub fn of_helpers(item: &ItemImpl) -> (String, Vec<(String, String)>, Vec<String>) {
    let (members, ty) = (members(item), &item.self_ty);
    let name = names::type_name(ty).unwrap_or_else(|| canonical::text(ty.to_token_stream()));
    let outside = members.values().flat_map(|member| &member.names.outside);
    let outside = BTreeSet::from_iter(outside.map(|it| match it.strip_prefix("Self::") {
        Some(member) => format!("{name}::{member}"),
        None => it.clone(),
    }));
    let digests = members.iter().map(|(name, member)| (name.clone(), member.digest()));
    (name, digests.collect(), Vec::from_iter(outside))
}

/// A method or a constant of the block.
#[derive(Default)]
struct Member {
    /// Several, if `#[cfg]` chooses between constants of one name.
    texts: BTreeSet<String>,
    names: Names,
    is_marked: bool,
}

impl Member {
    fn add_function(&mut self, block: &Block, function: &Function) {
        self.names.add_function(block, function);
        self.texts.insert(canonical::text(function.to_token_stream()));
    }

    fn digest(&self) -> String {
        let mut hash = hmac_sha256::Hash::new();
        self.texts.iter().for_each(|text| hash.update(text));
        hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

fn marked_methods(item: &ItemImpl) -> BTreeMap<String, Code> {
    let members = members(item);
    let digests: BTreeMap<_, _> =
        members.iter().map(|(name, member)| (name, member.digest())).collect();
    let code_of = |name: &String| {
        let (mut reached, mut pending) = (BTreeSet::from([name]), vec![name]);
        while let Some(caller) = pending.pop() {
            let called = members[caller].names.members.iter();
            pending.extend(called.filter(|&callee| reached.insert(callee)));
        }
        let helpers = reached.iter().filter(|&&helper| helper != name);
        Code {
            digest: digests[name].clone(),
            helpers: helpers.map(|&helper| (helper.clone(), digests[helper].clone())).collect(),
            unguarded: reached.iter().flat_map(|&it| members[it].names.outside.clone()).collect(),
        }
    };
    let marked = members.iter().filter(|(_, member)| member.is_marked);
    marked.map(|(name, _)| (name.clone(), code_of(name))).collect()
}

fn members(item: &ItemImpl) -> BTreeMap<String, Member> {
    let block = Block::new(item);
    let mut members = BTreeMap::<String, Member>::new();
    for item in &item.items {
        let Some(name) = names::member_name(item) else { continue };
        let member = members.entry(name.unraw().to_string()).or_default();
        match item {
            ImplItem::Fn(method) => {
                let mut attributes = method.attrs.clone();
                let markers = take_markers(&mut attributes);
                let options = match markers.first().map(|(_, marker)| &marker.meta) {
                    Some(Meta::List(list)) => list.tokens.clone(),
                    _ => TokenStream::new(),
                };
                // A lock records these by name.
                let mut signature = method.sig.clone();
                take_parameter_markers(&mut signature);
                let function = Function::new(options, attributes, &signature, &method.block);
                member.is_marked = !markers.is_empty();
                member.add_function(&block, &function);
            }
            ImplItem::Const(constant) => {
                let constant = canonical::constant(constant);
                member.names.add_constant(&block, &constant);
                member.texts.insert(canonical::text(constant.to_token_stream()));
            }
            _ => {}
        }
    }
    members
}
