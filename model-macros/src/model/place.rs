//! The body of a `#[part]`: one place, which can therefore be borrowed mutably too.

use crate::tokens::{local, mentions};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprReference, Member, Stmt, UnOp};

const USAGE: &str = "a part's body is one place in the state, such as `&self.tanks[t]`, \
    since the checker must also change it there";

#[derive(Default)]
pub struct Place {
    /// The fields on the way. There is at least one.
    pub path: Vec<String>,
    /// Binds the indices that read the state, before that is borrowed.
    indices: Vec<TokenStream>,
    mutable: TokenStream,
}

impl Place {
    pub fn parse(body: &Block) -> syn::Result<Self> {
        let [Stmt::Expr(only, None)] = &body.stmts[..] else {
            return Err(syn::Error::new(body.brace_token.span.join(), USAGE));
        };
        let Expr::Reference(ExprReference { mutability: None, expr, .. }) = ungrouped(only) else {
            return Err(syn::Error::new_spanned(only, USAGE));
        };
        let mut place = Self::default();
        place.mutable = place.follow(expr)?;
        if place.path.is_empty() { Err(syn::Error::new_spanned(expr, USAGE)) } else { Ok(place) }
    }

    /// Whether an index may depend on the state.
    pub fn reads_state(&self) -> bool {
        !self.indices.is_empty()
    }

    /// A body that gives the place as `&mut`.
    pub fn borrowed_mutably(&self) -> TokenStream {
        let Self { indices, mutable, .. } = self;
        quote!(#(#indices)* &mut #mutable)
    }

    fn follow(&mut self, expr: &Expr) -> syn::Result<TokenStream> {
        Ok(match ungrouped(expr) {
            Expr::Path(path) if path.path.is_ident("self") => quote!(#path),
            Expr::Field(field) => {
                let (base, member) = (self.follow(&field.base)?, &field.member);
                self.path.push(match member {
                    Member::Named(name) => name.unraw().to_string(),
                    Member::Unnamed(position) => position.index.to_string(),
                });
                quote!(#base.#member)
            }
            Expr::Index(index) if !matches!(ungrouped(&index.expr), Expr::Path(_)) => {
                let (base, argument) = (self.follow(&index.expr)?, self.index(&index.index));
                quote_spanned!(index.span()=> (*#base.__model_index(#argument)))
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let base = self.follow(&unary.expr)?;
                quote_spanned!(unary.span()=> (*#base))
            }
            other => return Err(syn::Error::new_spanned(other, USAGE)),
        })
    }

    fn index(&mut self, index: &Expr) -> TokenStream {
        if !mentions(index, &|name| name == "self") {
            return quote!(#index);
        }
        let name = local(&format!("index{}", self.indices.len()));
        let (value, argument) = match ungrouped(index) {
            Expr::Reference(_) => {
                (quote!(::std::borrow::ToOwned::to_owned(#index)), quote!(&#name))
            }
            _ => (quote!(#index), quote!(#name)),
        };
        self.indices.push(quote!(let #name = #value;));
        argument
    }
}

fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(paren) => ungrouped(&paren.expr),
        other => other,
    }
}
