//! Which fields a rule may read, so that conformance can say when it compares none of them.
//!
//! Any use of a state that is not plainly `state.field`, or a call of a method in this block, counts
//! as reading every field.

use super::ast::Rule;
use super::markers::Kind;
use super::writes::plain_method;
use crate::attributes::is_inert;
use crate::tokens::{is_punct, may_use, starts_call};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::{FnArg, ItemImpl, Pat};

pub struct Reads {
    /// `None` if it may read any.
    pub fields: Option<BTreeSet<String>>,
    /// Whether it may use what the action returned.
    pub output: bool,
}

impl Reads {
    pub fn of(rule: &Rule, block: &ItemImpl) -> Self {
        let unknown = Self { fields: None, output: rule.kind == Kind::Step };
        Self::known(rule, block).unwrap_or(unknown)
    }

    fn known(rule: &Rule, block: &ItemImpl) -> Option<Self> {
        block.attrs.iter().all(is_inert).then_some(())?;
        let mut scan = Scan { block, fields: BTreeSet::new(), visited: BTreeSet::new() };
        let method = plain_method(block, &rule.method.name_text())?;
        let (body, initial) = (&method.block, &rule.options.initial);
        let premise = rule.options.premise.as_ref().map(|(premise, _)| premise);
        let domains = rule.method.parameters.iter().filter_map(|it| it.domain.as_ref());
        let code = quote!(#body; #initial; #premise; #(#domains;)*);

        let mut context = Vec::new();
        for input in method.sig.inputs.iter().skip(1).take(rule.context.len()) {
            let FnArg::Typed(input) = input else { return None };
            context.push(match &*input.pat {
                Pat::Ident(name) if name.subpat.is_none() => Some(&name.ident),
                Pat::Wild(_) => None,
                _ => return None,
            });
        }
        let of_step =
            |position: usize| *context.get(position).filter(|_| rule.kind == Kind::Step)?;
        let states: Vec<_> = [this()].into_iter().chain(of_step(0).cloned()).collect();
        let output = of_step(2).is_some_and(|output| may_use(&code, output));
        Some(Self { fields: scan.tokens(code, &states).map(|()| scan.fields), output })
    }
}

fn this() -> Ident {
    Ident::new("self", proc_macro2::Span::call_site())
}

struct Scan<'a> {
    block: &'a ItemImpl,
    fields: BTreeSet<String>,
    visited: BTreeSet<String>,
}

impl Scan<'_> {
    /// `states` are the variables that hold a state.
    fn tokens(&mut self, tokens: TokenStream, states: &[Ident]) -> Option<()> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (i, token) in tokens.iter().enumerate() {
            // One dot comes before a member, as in `.next()`, and two before the end of a range.
            let dots = tokens[..i].iter().rev().take_while(|it| is_punct(it, '.')).count();
            match token {
                TokenTree::Group(group) => self.tokens(group.stream(), states)?,
                _ if dots == 1 || !states.iter().any(|state| may_use(token, state)) => {}
                TokenTree::Ident(_) => self.use_of_state(&tokens[i + 1..])?,
                _ => return None,
            }
        }
        Some(())
    }

    fn use_of_state(&mut self, after: &[TokenTree]) -> Option<()> {
        let [dot, member, rest @ ..] = after else { return None };
        is_punct(dot, '.').then_some(())?;
        let name = match member {
            TokenTree::Ident(name) => name.unraw().to_string(),
            // `self.0.1` has one literal.
            TokenTree::Literal(index) => index.to_string().split('.').next()?.to_owned(),
            _ => return None,
        };
        if !starts_call(rest) {
            self.fields.insert(name);
        } else if self.visited.insert(name.clone()) {
            self.tokens(plain_method(self.block, &name)?.block.to_token_stream(), &[this()])?;
        }
        Some(())
    }
}
