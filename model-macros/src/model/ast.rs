//! A `#[model]` block, with its markers read.

use super::markers::{Kind, Options};
use super::place::Place;
use crate::derive::bounds;
use crate::docs::Docs;
use crate::guards::{Guard, Guarded};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Expr, Generics, ItemImpl, Path, Token, Type};

pub struct Model {
    pub krate: Path,
    /// The user's block without our markers. Its actions' guards panic.
    pub item: ItemImpl,
    /// `None` if the block cannot be a model at all.
    pub name: Option<Ident>,
    pub actions: Vec<Action>,
    pub rules: Vec<Rule>,
    pub parts: Vec<Part>,
}

/// What actions and rules have in common.
#[derive(Clone)]
pub struct Method {
    pub name: Ident,
    /// The user's own, so that their expressions can see it in the methods that we add.
    pub self_token: Token![self],
    pub docs: Docs,
    /// Those that range over a domain.
    pub parameters: Vec<Parameter>,
    /// With `Self` spelt out.
    pub output: Type,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Ident,
    /// With `Self` spelt out.
    pub ty: Type,
    /// Without one, the type is `Finite`.
    pub domain: Option<Expr>,
    pub is_picked: bool,
    pub is_any: bool,
}

pub struct Action {
    pub method: Method,
    pub variant: Ident,
    pub body: Guarded,
    pub options: Options,
    /// After a mistake in its signature, an action keeps its variants but is never called.
    pub is_callable: bool,
}

pub struct Rule {
    pub method: Method,
    pub kind: Kind,
    /// The names of the references before the parameters: the next state, the action, the output.
    pub context: Vec<(Ident, Type)>,
    pub options: Options,
    /// The text of its block. Empty where the compiler has none.
    pub body: String,
}

pub struct Part {
    /// Its output is the part's model.
    pub method: Method,
    /// How the enums and the driver see it: as an action whose last argument is the part's.
    pub action: Action,
    /// `None` after a mistake in the body.
    pub place: Option<Place>,
}

impl Model {
    /// What has a variant in the enums. The parts come last.
    pub fn variants(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().chain(self.parts.iter().map(|part| &part.action))
    }

    /// The block's generics, with what it takes for each part to be a model.
    pub fn generics(&self) -> Generics {
        let (mut generics, krate) = (self.item.generics.clone(), &self.krate);
        for ty in self.parts.iter().map(|part| &part.method.output) {
            // `for<'a>` defers the check of this bound, so a part that is no model gives one error.
            bounds::add(&mut generics, quote!(for<'__a> #ty: #krate::Model));
        }
        generics
    }

    pub fn private(&self) -> TokenStream {
        let krate = &self.krate;
        quote!(#krate::__private)
    }
}

impl Method {
    /// What the action does when it is called although `guard` is not met.
    pub fn panic_at(&self, guard: &Guard, private: &TokenStream) -> TokenStream {
        let (name, text) = (self.name_text(), &guard.text);
        quote!(#private::disabled(#name, #text))
    }

    pub fn name_text(&self) -> String {
        self.name.unraw().to_string()
    }

    /// The name of a method that we add for this one.
    pub fn helper(&self, job: &str) -> Ident {
        format_ident!("__model_{job}_{}", self.name.unraw(), span = proc_macro2::Span::call_site())
    }

    /// `output`, unless it is `()`.
    pub fn returned(&self) -> Option<&Type> {
        Some(&self.output).filter(|ty| !matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty()))
    }

    pub fn parameter_names(&self) -> Vec<&Ident> {
        self.parameters.iter().map(|parameter| &parameter.name).collect()
    }

    pub fn parameter_types(&self) -> Vec<&Type> {
        self.parameters.iter().map(|parameter| &parameter.ty).collect()
    }
}
