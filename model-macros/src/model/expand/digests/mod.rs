//! What a lock records of each method's code: its digest, the helpers in the block that it calls,
//! the names from outside the block that no digest covers, and the constants among those.

mod canonical;
mod constants;
mod names;
#[cfg(test)]
mod tests;
mod variables;

use crate::model::markers::{take_markers, take_parameter_markers};
use canonical::Function;
use constants::Constants;
use names::{Block, Names};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::ext::IdentExt;
use syn::{ImplItem, ItemFn, ItemImpl, Meta};

#[derive(Debug)]
pub struct Code {
    digest: String,
    form: String,
    /// Each one's name and digest, however indirectly it is called.
    helpers: Vec<(String, String)>,
    unguarded: BTreeSet<String>,
    constants: Constants,
}

impl Code {
    /// Of `own`, which uses these `helpers`.
    fn new(own: &Member, helpers: &[(&String, &Member)]) -> Self {
        let all = || helpers.iter().map(|(_, helper)| *helper).chain([own]);
        let unguarded: BTreeSet<_> = all().flat_map(|it| it.names.outside.clone()).collect();
        let mut constants: BTreeMap<_, _> = all().flat_map(|it| it.constants.0.clone()).collect();
        constants.retain(|name, _| unguarded.contains(name));
        Self {
            digest: digest(&own.texts),
            form: digest(all().flat_map(|it| &it.numbered_texts)),
            helpers: helpers.iter().map(|&(name, it)| (name.clone(), digest(&it.texts))).collect(),
            unguarded,
            constants: Constants(constants),
        }
    }

    /// Of all the members of a block, in whatever order they stand.
    fn of_all(members: &BTreeMap<String, Member>) -> Self {
        Self::new(&Member::default(), &Vec::from_iter(members))
    }

    /// The library's `Code`, as a constant expression.
    pub fn tokens(&self, name: &str, private: &TokenStream) -> TokenStream {
        let Self { digest, form, helpers, unguarded, constants } = self;
        let helpers = helpers.iter().map(|(name, digest)| quote!((#name, #digest)));
        let constants = constants.tokens(private);
        quote! {
            #private::Code {
                name: #name, digest: #digest, form: #form, helpers: &[#(#helpers),*],
                unguarded: &[#(#unguarded),*], constants: #constants,
            }
        }
    }
}

/// A slice with a `Code` for each marked method of the block, as the user wrote it.
pub fn table(item: &ItemImpl, private: &TokenStream) -> TokenStream {
    let entries = marked_methods(item).into_iter().map(|(name, code)| code.tokens(&name, private));
    quote!(const { &[#(#entries),*] })
}

/// For a function outside any block, such as a theorem.
///
/// `options` is what stands in its attribute's brackets.
pub fn of_function(options: TokenStream, item: &ItemFn) -> Code {
    let mut member = Member { is_marked: true, ..Member::default() };
    let function = Function::new(options, item.attrs.clone(), &item.sig, &item.block);
    member.add_function(&Block::default(), &function, &item.block);
    Code::new(&member, &[])
}

/// The digest and the form of all of a block.
pub fn of_block(item: &ItemImpl) -> (String, String) {
    let members = members(item);
    (digest(members.values().flat_map(|member| &member.texts)), Code::of_all(&members).form)
}

/// The fields of the library's `Block` that a lock records.
pub fn of_helpers(item: &ItemImpl, private: &TokenStream) -> TokenStream {
    let Code { form, helpers, unguarded, mut constants, .. } = Code::of_all(&members(item));
    let ty = &item.self_ty;
    let name = names::type_name(ty).unwrap_or_else(|| canonical::text(ty.to_token_stream()));
    let unguarded =
        BTreeSet::from_iter(unguarded.into_iter().map(|it| match it.strip_prefix("Self::") {
            Some(member) => format!("{name}::{member}"),
            None => it,
        }));
    // They are read outside the block.
    let is_parameter = |path: &str| item.generics.const_params().any(|it| it.ident == path);
    constants.0.retain(|path, _| !path.starts_with("Self::") && !is_parameter(path));
    let digests = helpers.iter().map(|(name, digest)| quote!((#name, #digest)));
    let constants = constants.tokens(private);
    quote! {
        name: #name, digests: &[#(#digests),*], form: #form, unguarded: &[#(#unguarded),*],
        constants: #constants,
    }
}

/// A method or a constant of the block.
#[derive(Default)]
struct Member {
    /// Several, if `#[cfg]` chooses between constants of one name.
    texts: BTreeSet<String>,
    /// Those with their variables numbered.
    numbered_texts: BTreeSet<String>,
    names: Names,
    constants: Constants,
    is_marked: bool,
}

impl Member {
    /// `body` is as the user wrote it.
    fn add_function(&mut self, block: &Block, function: &Function, body: &syn::Block) {
        self.names.add_function(block, function);
        let options = function.options.iter().map(|(_, value)| value);
        self.constants.add_function(function, (&function.signature, body), options);
        self.texts.insert(canonical::text(function.to_token_stream()));
        self.numbered_texts.insert(variables::numbered_text(function, self.is_marked));
    }
}

fn digest<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    let mut hash = hmac_sha256::Hash::new();
    texts.into_iter().for_each(|text| hash.update(text));
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn marked_methods(item: &ItemImpl) -> BTreeMap<String, Code> {
    let members = members(item);
    let code_of = |name: &String| {
        let (mut reached, mut pending) = (BTreeSet::from([name]), vec![name]);
        while let Some(caller) = pending.pop() {
            let called = members[caller].names.members.iter();
            pending.extend(called.filter(|&callee| reached.insert(callee)));
        }
        let helpers = members.iter().filter(|&(it, _)| it != name && reached.contains(it));
        Code::new(&members[name], &Vec::from_iter(helpers))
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
                member.add_function(&block, &function, &method.block);
            }
            ImplItem::Const(constant) => {
                member.constants.add_constant(constant);
                let constant = canonical::constant(constant);
                member.names.add_constant(&block, &constant);
                member.texts.insert(canonical::text(constant.to_token_stream()));
                member.numbered_texts.clone_from(&member.texts);
            }
            _ => {}
        }
    }
    members
}
