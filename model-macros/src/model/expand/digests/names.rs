//! What a piece of code names: members of its own block, and things outside it.
//!
//! There are no types here. So any method call that could be to a member counts as one, and
//! constants are told from enum variants by their case.

use super::canonical::{Function, macro_arguments};
use crate::tokens::{flatten, is_punct, starts_call};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::visit::{self, Visit};
use syn::{Expr, ImplItem, ImplItemConst, ItemImpl, Macro, Pat, Path, Token, Type};

/// Paths that start with one of these lead to the standard library, or to this one.
pub const LIBRARY_ROOTS: &str = "std core alloc model_core bool char str f32 f64 i8 i16 i32 i64 i128 \
    isize u8 u16 u32 u64 u128 usize Arc Bag Box BTreeMap BTreeSet Default Duration HashMap HashSet \
    Map Option Rc Result Set String Vec VecDeque drop";
const LIBRARY_MACROS: &str = "assert assert_eq assert_ne bug dbg eprintln format matches panic \
    println require todo unimplemented unreachable vec";

pub fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

fn macro_name(call: &Macro) -> String {
    call.path.segments.last().map(|last| plain(&last.ident)).unwrap_or_default()
}

pub fn is_library_macro(call: &Macro) -> bool {
    is_among(LIBRARY_MACROS, &macro_name(call))
}

/// These are not among the library's macros, because locks list them as unguarded.
pub fn is_debug_assertion(call: &Macro) -> bool {
    is_among("debug_assert debug_assert_eq debug_assert_ne", &macro_name(call))
}

/// The arguments of `matches!`.
pub struct Matches {
    pub value: Expr,
    pub pattern: Pat,
    pub guard: Option<Expr>,
}

impl Matches {
    pub fn of(call: &Macro) -> Option<Self> {
        let parse = |input: ParseStream<'_>| {
            let value = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok(Self { value, pattern, guard })
        };
        call.parse_body_with(parse).ok().filter(|_| macro_name(call) == "matches")
    }

    pub fn visit(&self, visitor: &mut impl for<'a> Visit<'a>) {
        visitor.visit_expr(&self.value);
        visitor.visit_pat(&self.pattern);
        self.guard.iter().for_each(|guard| visitor.visit_expr(guard));
    }
}

pub fn member_name(item: &ImplItem) -> Option<&Ident> {
    match item {
        ImplItem::Fn(method) => Some(&method.sig.ident),
        ImplItem::Const(constant) => Some(&constant.ident),
        _ => None,
    }
}

#[derive(Default)]
pub struct Block {
    type_name: String,
    members: BTreeSet<String>,
}

impl Block {
    pub fn new(item: &ItemImpl) -> Self {
        let members = item.items.iter().filter_map(member_name).map(plain).collect();
        Self { type_name: type_name(&item.self_ty).unwrap_or_default(), members }
    }

    fn is_own_type(&self, name: &str) -> bool {
        name == "Self" || name == self.type_name
    }
}

pub fn plain(name: &Ident) -> String {
    name.unraw().to_string()
}

pub fn type_name(ty: &Type) -> Option<String> {
    match ty {
        Type::Group(group) => type_name(&group.elem),
        Type::Reference(reference) => type_name(&reference.elem),
        Type::Path(ty) => ty.path.segments.last().map(|last| plain(&last.ident)),
        _ => None,
    }
}

#[derive(Default)]
pub struct Names {
    pub members: BTreeSet<String>,
    pub outside: BTreeSet<String>,
}

impl Names {
    pub fn add_function(&mut self, block: &Block, function: &Function) {
        self.add(block, function.to_token_stream(), |finder| {
            finder.visit_signature(&function.signature);
            function.options.iter().for_each(|(_, value)| finder.visit_expr(value));
            finder.visit_block(&function.body);
        });
    }

    pub fn add_constant(&mut self, block: &Block, constant: &ImplItemConst) {
        self.add(block, constant.to_token_stream(), |finder| finder.visit_expr(&constant.expr));
    }

    fn add(&mut self, block: &Block, tokens: TokenStream, visit: impl FnOnce(&mut Outside<'_>)) {
        self.find_members(block, tokens);
        let states = BTreeSet::from(["self".to_owned()]);
        let mut finder = Outside { block, locals: states.clone(), states, found: BTreeSet::new() };
        visit(&mut finder);
        self.outside.extend(finder.found.difference(&finder.locals).cloned());
    }

    /// Goes by tokens, so that no macro's syntax can hide a call.
    fn find_members(&mut self, block: &Block, tokens: TokenStream) {
        let flat = flatten(tokens);
        for (position, token) in flat.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.find_members(block, group.stream()),
                TokenTree::Ident(name) if block.members.contains(&plain(name)) => {
                    let is_member = match &flat[..position] {
                        [.., dot] if is_punct(dot, '.') => starts_call(&flat[position + 1..]),
                        [.., owner, a, b] if is_punct(a, ':') && is_punct(b, ':') => {
                            is_punct(owner, '>') || block.is_own_type(&owner.to_string())
                        }
                        _ => false,
                    };
                    if is_member {
                        self.members.insert(plain(name));
                    }
                }
                _ => {}
            }
        }
    }
}

struct Outside<'a> {
    block: &'a Block,
    locals: BTreeSet<String>,
    /// The variables that are known to be of the block's type.
    states: BTreeSet<String>,
    found: BTreeSet<String>,
}

impl Outside<'_> {
    fn note_path(&mut self, path: &Path) {
        let segments: Vec<_> = path.segments.iter().map(|segment| plain(&segment.ident)).collect();
        let is_outside = match &segments[..] {
            [.., owner, last] if self.block.is_own_type(owner) && !is_variant(last) => {
                !self.block.members.contains(last)
            }
            [first, ..] if is_among(LIBRARY_ROOTS, first) => false,
            [.., last] => !is_variant(last),
            [] => false,
        };
        if is_outside {
            self.found.insert(segments.join("::"));
        }
    }

    /// In a macro with its own syntax, only constants can be recognized, by their case.
    fn note_constants(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.note_constants(group.stream()),
                TokenTree::Ident(name) if is_constant(&plain(&name)) => {
                    self.found.insert(plain(&name));
                }
                _ => {}
            }
        }
    }
}

pub fn is_constant(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn is_variant(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !is_constant(name)
}

impl Visit<'_> for Outside<'_> {
    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        let mut whole = path.path.clone();
        if let Some(owner) = path.qself.as_ref().filter(|owner| owner.position == 0)
            && let Type::Path(ty) = &*owner.ty
        {
            whole.segments = ty.path.segments.iter().cloned().chain(whole.segments).collect();
        }
        self.note_path(&whole);
        visit::visit_expr_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let method = plain(&call.method);
        if let Expr::Path(receiver) = &*call.receiver
            && receiver.path.get_ident().is_some_and(|name| self.states.contains(&plain(name)))
            && !self.block.members.contains(&method)
            && method != "clone"
        {
            self.found.insert(format!("Self::{method}"));
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = plain(&pattern.ident);
        let names = if is_constant(&name) { &mut self.found } else { &mut self.locals };
        names.insert(name);
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_pat_type(&mut self, typed: &syn::PatType) {
        if let Pat::Ident(binding) = &*typed.pat
            && type_name(&typed.ty).is_some_and(|name| self.block.is_own_type(&name))
        {
            self.states.insert(plain(&binding.ident));
        }
        visit::visit_pat_type(self, typed);
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.locals.insert(plain(&function.sig.ident));
        visit::visit_item_fn(self, function);
    }

    fn visit_item_const(&mut self, constant: &syn::ItemConst) {
        self.locals.insert(plain(&constant.ident));
        visit::visit_item_const(self, constant);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let name = macro_name(call);
        if !is_library_macro(call) {
            self.found.insert(format!("{name}!"));
        }
        if name == "cfg" {
            return;
        } else if let Some(matches) = Matches::of(call) {
            return matches.visit(self);
        }
        match macro_arguments(call) {
            Some(arguments) => self.visit_expr(&arguments),
            None => self.note_constants(call.tokens.clone()),
        }
    }
}
