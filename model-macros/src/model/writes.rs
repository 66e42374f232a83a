//! Which fields an action may change, so that the search need not compare the others.
//!
//! In safe code a field is reached only through `self`. Any use of `self` that is not plainly
//! `self.field`, or a call of a `&mut self` method in this block, counts as changing every field.
//! So does any macro that we do not know, since it could expand to anything.
//! Whether `self.field` can go through `DerefMut` is left to the compiler: see `ThroughDerefMut`.

use super::ast::Action;
use super::receiver::is_mut_reference;
use crate::attributes::is_inert;
use crate::syntax::methods;
use crate::tokens::{is_punct, mentions, starts_call};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::{ImplItemFn, ItemImpl};

/// Macros that only evaluate what they are given.
const KNOWN_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "bug",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "format",
    "matches",
    "panic",
    "require",
    "unreachable",
    "vec",
];

/// Those that can come before a `!` that means "not".
const KEYWORDS: &[&str] = &["if", "match", "return", "while"];

/// The names used after `self.`, or `None` if any field may change.
pub fn fields_named(action: &Action, block: &ItemImpl) -> Option<BTreeSet<String>> {
    block.attrs.iter().all(is_inert).then_some(())?;
    let mut scan = Scan { block, fields: BTreeSet::new(), visited: BTreeSet::new() };
    plain_method(block, &action.method.name_text())?;
    scan.tokens(action.body.prefix_with(|_, _| quote!()), Part::Guards)?;
    let statements = &action.body.rest;
    scan.tokens(quote!(#(#statements)*), Part::Rest)?;
    Some(scan.fields)
}

/// The method of this name in the block, unless an attribute macro may rewrite it.
pub fn plain_method<'a>(block: &'a ItemImpl, name: &str) -> Option<&'a ImplItemFn> {
    let method = methods(&block.items).find(|method| method.sig.ident.unraw() == name)?;
    method.attrs.iter().all(is_inert).then_some(method)
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// They also compile on `&self`, so `self.name` changes nothing there. A bare `self` can still
    /// lend fields to the rest, as in `let Self { queue, .. } = self`.
    Guards,
    Rest,
}

struct Scan<'a> {
    block: &'a ItemImpl,
    fields: BTreeSet<String>,
    visited: BTreeSet<String>,
}

impl Scan<'_> {
    fn tokens(&mut self, tokens: TokenStream, part: Part) -> Option<()> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (i, token) in tokens.iter().enumerate() {
            match (token, &tokens[i + 1..]) {
                (TokenTree::Ident(name), _) if name == "unsafe" || name == "macro_rules" => {
                    return None;
                }
                (TokenTree::Ident(name), _) if KEYWORDS.iter().any(|word| name == word) => {}
                (
                    TokenTree::Ident(_) | TokenTree::Group(_),
                    [bang, TokenTree::Group(given), ..],
                ) if is_punct(bang, '!') => {
                    KNOWN_MACROS.contains(&&*token.to_string()).then_some(())?;
                    // The name may be that of a user's macro, which can take `self.field` apart.
                    if part == Part::Rest && mentions(given, &|name| name == "self") {
                        return None;
                    }
                }
                (TokenTree::Group(group), _) => self.tokens(group.stream(), part)?,
                (TokenTree::Ident(name), after) if name == "self" => {
                    self.use_of_self(after, part)?
                }
                _ => {}
            }
        }
        Some(())
    }

    fn use_of_self(&mut self, after: &[TokenTree], part: Part) -> Option<()> {
        let [dot, TokenTree::Ident(name), rest @ ..] = after else { return None };
        is_punct(dot, '.').then_some(())?;
        let name = name.unraw().to_string();
        match part {
            Part::Guards => {}
            Part::Rest if starts_call(rest) => self.call(name)?,
            Part::Rest => _ = self.fields.insert(name),
        }
        Some(())
    }

    /// A `&self` method is not trusted: on `&mut self`, a trait's method of its name comes first.
    fn call(&mut self, name: String) -> Option<()> {
        let method = plain_method(self.block, &name)?;
        is_mut_reference(&method.sig)?.then_some(())?;
        if self.visited.insert(name) {
            self.tokens(method.block.to_token_stream(), Part::Rest)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::errors::Errors;
    use crate::model::parse::parse;
    use crate::tokens::default_crate;

    /// What it must not miss is tested through the search, in `tests/macros/writes.rs`.
    #[test]
    fn a_plain_action_names_only_what_it_uses_after_its_guards() {
        let block = syn::parse_quote! {
            impl Shop {
                #[action]
                fn take(&mut self) {
                    require!(self.is_open() && matches!(self.door, Door::Open));
                    if !(self.stock == 0) {
                        self.count(vec![1]);
                    }
                }

                fn count(&mut self, sold: Vec<u8>) {
                    self.sold = sold;
                }
            }
        };
        let model = parse(block, default_crate(), &mut Errors::default());
        let fields = super::fields_named(&model.actions[0], &model.item);
        assert_eq!(fields, Some(["sold", "stock"].map(String::from).into()));
    }
}
