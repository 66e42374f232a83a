//! The attributes on a model's methods, and what goes in their brackets.

use crate::errors::Errors;
use crate::tokens::{is_punct, one_line, with_stream};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, FnArg, LitStr, Meta, Pat, Signature, Token};

/// A rule's kind has the name of its variant in the runtime's `RuleKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Action,
    Invariant,
    Step,
    Reachable,
    Refines,
    Eventually,
    AlwaysEventually,
    EventuallyAlways,
    AlwaysReachable,
    Terminal,
    Bound,
    Fairness,
    View,
    Part,
}

/// Each marker's name, and the `key = …` options that it takes.
const MARKERS: [(Kind, &str, &[&str]); 14] = [
    (Kind::Action, "action", &["fair"]),
    (Kind::Invariant, "invariant", &["when", "owner", "broken_by"]),
    (Kind::Step, "step", &["when", "owner", "broken_by"]),
    (Kind::Reachable, "reachable", &["owner", "broken_by"]),
    (Kind::Refines, "refines", &["initial", "owner", "broken_by"]),
    (Kind::Eventually, "eventually", &["after", "owner", "broken_by"]),
    (Kind::AlwaysEventually, "always_eventually", &["owner", "broken_by"]),
    (Kind::EventuallyAlways, "eventually_always", &["owner", "broken_by"]),
    (Kind::AlwaysReachable, "always_reachable", &["owner", "broken_by"]),
    (Kind::Terminal, "terminal", &["owner"]),
    (Kind::Bound, "bound", &["owner"]),
    (Kind::Fairness, "fairness", &["owner"]),
    (Kind::View, "view", &[]),
    (Kind::Part, "part", &[]),
];

impl Kind {
    fn of(attribute: &Attribute) -> Option<Self> {
        MARKERS.iter().find(|(_, name, _)| attribute.path().is_ident(name)).map(|&(kind, ..)| kind)
    }

    pub fn name(self) -> &'static str {
        MARKERS[self as usize].1
    }

    pub fn takes_parameters(self) -> bool {
        !matches!(self, Self::Refines | Self::Fairness | Self::View)
    }

    fn may_be_internal(self) -> bool {
        matches!(self, Self::Action | Self::Part)
    }

    fn options(self) -> &'static [&'static str] {
        MARKERS[self as usize].2
    }

    fn usage(self) -> String {
        let domain = self.takes_parameters().then(|| "`parameter in values`".to_owned());
        let strength = (self == Self::Fairness).then(|| "`weak` or `strong`".to_owned());
        let internal = self.may_be_internal().then(|| "`internal`".to_owned());
        let options = self.options().iter().map(|option| format!("`{option} = …`"));
        let all: Vec<_> =
            domain.into_iter().chain(strength).chain(internal).chain(options).collect();
        format!(
            "`#[{}]` takes {}",
            self.name(),
            if all.is_empty() { "nothing".into() } else { all.join(", ") }
        )
    }
}

pub fn take_markers(attributes: &mut Vec<Attribute>) -> Vec<(Kind, Attribute)> {
    let markers =
        attributes.iter().filter_map(|marker| Some((Kind::of(marker)?, marker.clone()))).collect();
    attributes.retain(|attribute| Kind::of(attribute).is_none());
    markers
}

pub const PICKED: &str = "picked";
pub const ANY: &str = "any";

/// Each `#[picked]` and `#[any]`, with the pattern of its parameter.
pub fn take_parameter_markers(signature: &mut Signature) -> Vec<(Pat, Attribute)> {
    let mut markers = Vec::new();
    for input in &mut signature.inputs {
        if let FnArg::Typed(input) = input {
            let is_marker =
                |it: &mut Attribute| [PICKED, ANY].iter().any(|name| it.path().is_ident(name));
            markers
                .extend(input.attrs.extract_if(.., is_marker).map(|it| ((*input.pat).clone(), it)));
        }
    }
    markers
}

const STRENGTHS: &str = "fairness is `weak` or `strong`, without quotes";

fn strength(name: &Ident) -> syn::Result<TokenStream> {
    match &*name.to_string() {
        "weak" => Ok(quote!(Weak)),
        "strong" => Ok(quote!(Strong)),
        _ => Err(syn::Error::new_spanned(name, STRENGTHS)),
    }
}

#[derive(Default)]
pub struct Options {
    pub domains: Vec<(Ident, Expr)>,
    /// A variant of the runtime's `Fairness`.
    pub strength: Option<TokenStream>,
    /// `when` or `after`, and its text.
    pub premise: Option<(Expr, String)>,
    pub initial: Option<Expr>,
    pub owner: Option<LitStr>,
    pub broken_by: Vec<LitStr>,
    pub is_internal: bool,
}

impl Options {
    pub fn parse(kind: Kind, attribute: &Attribute, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        match &attribute.meta {
            Meta::Path(_) => {}
            Meta::NameValue(_) => errors.add(attribute, format!("use brackets: {}", kind.usage())),
            Meta::List(list) => {
                let text = one_line(&list.tokens);
                errors.keep(
                    list.parse_args_with(|input: ParseStream<'_>| options.read(kind, &text, input)),
                );
            }
        }
        options
    }

    fn read(&mut self, kind: Kind, text: &str, input: ParseStream<'_>) -> syn::Result<()> {
        let mut seen = Vec::new();
        while !input.is_empty() {
            let key = Ident::parse_any(input)
                .map_err(|error| syn::Error::new(error.span(), kind.usage()))?;
            let is_domain = input.peek(Token![in]);
            let is_bare = input.is_empty() || input.peek(Token![,]);
            if seen.contains(&(key.clone(), is_domain)) {
                return Err(syn::Error::new_spanned(
                    &key,
                    format!("`{key}` is given twice; remove one"),
                ));
            }
            seen.push((key.clone(), is_domain));
            if is_domain && kind.takes_parameters() {
                input.parse::<Token![in]>()?;
                let values = expect(input, &format!("list its values, as in `{key} in 0..3`"))?;
                self.domains.push((key, values));
            } else if input.peek(Token![=]) && kind.options().iter().any(|option| key == option) {
                input.parse::<Token![=]>()?;
                self.read_value(&key, text, input)?;
            } else if kind == Kind::Fairness && is_bare {
                self.strength = Some(strength(&key)?);
            } else if kind.may_be_internal() && is_bare && key == "internal" {
                self.is_internal = true;
            } else {
                return Err(syn::Error::new_spanned(key, kind.usage()));
            }
            if !input.is_empty() {
                expect::<Token![,]>(input, "put a comma before this")?;
            }
        }
        Ok(())
    }

    fn read_value(&mut self, key: &Ident, text: &str, input: ParseStream<'_>) -> syn::Result<()> {
        let bug = |input: ParseStream<'_>| {
            expect(input, "put the bug's name in quotes, as in its `bug!`")
        };
        match &*key.to_string() {
            "fair" => self.strength = Some(strength(&expect(input, STRENGTHS)?)?),
            "initial" => self.initial = Some(expect(input, "list the initial states")?),
            "owner" => self.owner = Some(expect(input, "put the owner's name in quotes")?),
            "broken_by" if input.peek(syn::token::Bracket) => {
                let names;
                syn::bracketed!(names in input);
                self.broken_by.extend(names.parse_terminated(bug, Token![,])?);
            }
            "broken_by" => self.broken_by.push(bug(input)?),
            _ => {
                let premise: Expr = expect(input, "write a condition")?;
                let text = as_written(&premise, text);
                self.premise = Some((premise, text));
            }
        }
        Ok(())
    }
}

fn expect<T: Parse>(input: ParseStream<'_>, help: &str) -> syn::Result<T> {
    input.parse().map_err(|error| syn::Error::new(error.span(), format!("{error}; {help}")))
}

/// Parsing loses the user's spacing, so this finds the expression in the `text` it came from.
fn as_written(expression: &Expr, text: &str) -> String {
    let printed = expression.to_token_stream().to_string();
    let wanted: Vec<char> = printed.chars().filter(|c| !c.is_whitespace()).collect();
    let written: Vec<_> = text.char_indices().filter(|(_, c)| !c.is_whitespace()).collect();
    let found =
        written.windows(wanted.len()).rfind(|window| window.iter().map(|(_, c)| c).eq(&wanted));
    match found {
        Some(window @ [(start, _), ..]) => {
            let (last, c) = window[window.len() - 1];
            text[*start..last + c.len_utf8()].to_owned()
        }
        _ => printed,
    }
}

/// Removes markers from an item that does not parse, or each would be an unknown attribute.
pub fn strip_from_tokens(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            kept.push(token);
            continue;
        };
        let first = group.stream().into_iter().next().map(|first| first.to_string());
        let mut names = MARKERS.iter().map(|&(_, name, _)| name).chain([PICKED, ANY]);
        let is_marker = names.any(|name| first.as_deref() == Some(name));
        if is_marker && kept.last().is_some_and(|last| is_punct(last, '#')) {
            kept.pop();
        } else {
            kept.push(with_stream(group, strip_from_tokens(group.stream())));
        }
    }
    kept.into_iter().collect()
}
