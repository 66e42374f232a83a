//! Parses and validates a theorem.

use super::arguments::{Arguments, BackEnd};
use super::signature::{self, ParenthesizeGroups};
use crate::errors::Errors;
use crate::guards::Guarded;
use crate::model::{Code, code_of_function};
use crate::syntax::{plain_name, under_parentheses};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Ident, ItemFn, PatType, ReturnType, Stmt, parse_quote};

pub(super) struct Theorem {
    pub function: ItemFn,
    /// Without the domains, which have moved to `parameters`.
    pub arguments: Arguments,
    /// What a lock records of the code.
    pub code: Code,
    pub parameters: Vec<Parameter>,
    /// Up to the last `require!`, each of which has become an early `return true`.
    pub premise: Vec<Stmt>,
    pub conclusion: Vec<Stmt>,
}

pub(super) struct Parameter {
    pub name: Ident,
    pub typed: PatType,
    pub domain: Option<Expr>,
}

impl Theorem {
    pub fn parse(tokens: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let function = errors.keep(signature::parse_function(item, "#[theorem]"))?;
        let mut arguments: Arguments = errors.keep(syn::parse2(tokens.clone()))?;
        let code = code_of(tokens, function.clone());
        if let ReturnType::Default = function.sig.output {
            errors.add(&function.sig, "a theorem returns `bool`: add `-> bool`");
        }
        if let Some(test) =
            function.attrs.iter().find(|attribute| attribute.path().is_ident("test"))
        {
            errors.add(test, "a theorem is already a test: remove `#[test]`");
        }

        let typed = errors.keep(signature::parameters(&function.sig, "#[theorem]"))?;
        let mut parameters: Vec<_> =
            errors.keep(typed.into_iter().map(Parameter::new).collect())?;
        for (name, mut domain) in arguments.domains.drain(..) {
            ParenthesizeGroups.visit_expr_mut(&mut domain);
            ParameterUses { parameters: &parameters, errors }.visit_expr(&domain);
            match parameters.iter_mut().find(|parameter| parameter.name.unraw() == name.unraw()) {
                Some(parameter) => parameter.domain = Some(domain),
                None => errors.add(&name, format!("the theorem has no parameter `{name}`")),
            }
        }

        let mut premise = Vec::new();
        if arguments.back_end == Some(BackEnd::Lean) {
            premise
                .extend(parameters.iter().filter_map(|p| errors.keep(p.range_premise())).flatten());
        }
        let body = Guarded::split(&function.block.stmts, errors);
        let guards = body.prefix_with(|_, _| quote!(return true));
        premise.extend::<Vec<Stmt>>(parse_quote!(#guards));
        premise.iter_mut().for_each(|statement| ParenthesizeGroups.visit_stmt_mut(statement));
        let conclusion = body.rest;
        (errors.count() == 0).then_some(Self {
            function,
            arguments,
            code,
            parameters,
            premise,
            conclusion,
        })
    }
}

/// `#[ignore]` says when a theorem runs, not what it claims, and may depend on a feature.
fn code_of(arguments: TokenStream, mut function: ItemFn) -> Code {
    function.attrs.retain(|attribute| !attribute.path().is_ident("ignore"));
    code_of_function(arguments, &function)
}

impl Parameter {
    fn new(typed: &PatType) -> syn::Result<Self> {
        let message = "a theorem's parameter needs a plain name, for reports to show";
        let name = plain_name(&typed.pat).ok_or_else(|| Error::new_spanned(&typed.pat, message))?;
        Ok(Self { name: name.clone(), typed: typed.clone(), domain: None })
    }

    /// To Lean, `p in a..b` is the premise `a <= p && p < b`.
    fn range_premise(&self) -> syn::Result<Vec<Stmt>> {
        let name = &self.name;
        let range = match self.domain.as_ref().map(under_parentheses) {
            None => return Ok(Vec::new()),
            Some(Expr::Range(range)) => range,
            Some(other) => {
                let message = "with `by = lean`, a domain is a range such as `0..100`: \
                               use `require!` for any other";
                return Err(Error::new_spanned(other, message));
            }
        };
        let below = match range.limits {
            syn::RangeLimits::HalfOpen(_) => quote!(<),
            syn::RangeLimits::Closed(_) => quote!(<=),
        };
        let start = range.start.iter().map(|start| quote!(#name >= (#start)));
        let end = range.end.iter().map(|end| quote!(#name #below (#end)));
        Ok(start
            .chain(end)
            .map(|test| parse_quote!(let true = (#test) else { return true };))
            .collect())
    }
}

/// Domains are independent, so that the inputs can be counted before any is tried.
struct ParameterUses<'a> {
    parameters: &'a [Parameter],
    errors: &'a mut Errors,
}

impl Visit<'_> for ParameterUses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            // Its own parameter may have the same name. If not, rustc finds no such value.
            Expr::Closure(_) => {}
            Expr::Path(path) if self.parameters.iter().any(|p| path.path.is_ident(&p.name)) => {
                let message =
                    "a theorem's domain cannot use a parameter: relate them with `require!`";
                self.errors.add(path, message);
            }
            _ => visit::visit_expr(self, expr),
        }
    }
}
