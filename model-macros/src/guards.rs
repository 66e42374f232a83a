//! The `require!`s at the top of a function.

use crate::errors::Errors;
use crate::syntax::{ends_with, has_let, impl_header};
use crate::tokens::{may_use, mentions, one_line};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, Macro, Pat, Stmt, Token};

#[derive(Clone)]
pub struct Guard {
    attributes: Vec<Attribute>,
    macro_path: syn::Path,
    /// For `require!(let PATTERN = …)`.
    pub pattern: Option<Pat>,
    pub expression: Expr,
    pub text: String,
    pub span: Span,
}

impl Guard {
    /// A statement that runs `otherwise`, which must diverge, unless the guard is met.
    pub fn or_else(&self, otherwise: &TokenStream) -> TokenStream {
        let Self { attributes, macro_path, expression, .. } = self;
        let pattern =
            self.pattern.as_ref().map_or_else(|| quote!(true), |pattern| quote!((#pattern)));
        let annotation = self.pattern.is_none().then(|| quote!(: bool));
        // The empty call keeps the user's import of the macro in use.
        quote! {
            #macro_path!(@guard);
            #(#attributes)*
            let #pattern #annotation = (#expression) else { #otherwise };
        }
    }
}

#[derive(Clone)]
pub enum Line {
    Guard(Box<Guard>),
    /// A `let` or an item.
    Other(Box<Stmt>),
}

/// A body split after the last of its leading `require!`s.
#[derive(Clone)]
pub struct Guarded {
    pub prefix: Vec<Line>,
    pub rest: Vec<Stmt>,
}

impl Guarded {
    /// A `require!` that is left in `rest` reports itself when it expands.
    pub fn split(statements: &[Stmt], errors: &mut Errors) -> Self {
        let may_lead = |statement: &&Stmt| {
            as_require(statement).is_some() || matches!(statement, Stmt::Local(_) | Stmt::Item(_))
        };
        let leading = &statements[..statements.iter().take_while(may_lead).count()];
        let end = leading.iter().rposition(|statement| as_require(statement).is_some());
        let (prefix, rest) = statements.split_at(end.map_or(0, |last| last + 1));
        let line = |statement: &Stmt| match as_require(statement) {
            Some((attributes, call)) => errors.keep(parse_guard(attributes, call)).map(Line::Guard),
            None => Some(Line::Other(Box::new(statement.clone()))),
        };
        Self { prefix: prefix.iter().filter_map(line).collect(), rest: rest.to_vec() }
    }

    pub fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.prefix.iter().filter_map(|line| match line {
            Line::Guard(guard) => Some(&**guard),
            Line::Other(_) => None,
        })
    }

    /// The prefix, running `otherwise(position, guard)` at a guard that is not met.
    pub fn prefix_with(&self, otherwise: impl Fn(usize, &Guard) -> TokenStream) -> TokenStream {
        expand_lines(self.prefix.iter(), otherwise)
    }

    /// As `prefix_with`, for use without the rest of the body.
    ///
    /// It leaves out a `let` such as `let mut sent = Vec::new()`, which has nothing to do with the
    /// guards or with `inputs`, since only the rest may say what its type is. It keeps the items
    /// of the rest, since they are in scope in the whole body.
    pub fn standalone_prefix(
        &self,
        inputs: &[&Ident],
        otherwise: impl Fn(usize, &Guard) -> TokenStream,
    ) -> TokenStream {
        let lines = expand_lines(self.needed_lines(inputs), otherwise);
        // An `impl` for a type from outside holds everywhere, and a second would clash with it.
        let is_local = |name: &Ident| {
            self.rest.iter().any(|statement| match statement {
                Stmt::Item(syn::Item::Struct(item)) => item.ident == *name,
                Stmt::Item(syn::Item::Enum(item)) => item.ident == *name,
                Stmt::Item(syn::Item::Trait(item)) => item.ident == *name,
                _ => false,
            })
        };
        let is_visible = |statement: &&Stmt| match statement {
            _ if self.prefix.is_empty() => false,
            Stmt::Item(syn::Item::Impl(item)) => mentions(impl_header(item), &is_local),
            other => matches!(other, Stmt::Item(_)),
        };
        let items = self.rest.iter().filter(is_visible);
        quote!(#lines #(#items)*)
    }

    fn needed_lines(&self, inputs: &[&Ident]) -> impl Iterator<Item = &Line> {
        let mut known: Vec<Ident> = inputs.iter().copied().cloned().collect();
        known.push(Ident::new("self", Span::call_site()));
        let is_needed = move |(position, line): &(usize, &Line)| {
            let bound = line.bindings();
            let is_let =
                matches!(line, Line::Other(statement) if matches!(**statement, Stmt::Local(_)));
            let is_needed = !is_let
                || self.prefix[position + 1..].iter().any(|later| later.uses_any(&bound))
                || line.uses_any(&known);
            if is_needed {
                known.extend(bound);
            }
            is_needed
        };
        self.prefix.iter().enumerate().filter(is_needed).map(|(_, line)| line)
    }

    /// Whether the rest may have a say in the types of `standalone_prefix`.
    pub fn rest_uses_prefix(&self, inputs: &[&Ident]) -> bool {
        let rest = &self.rest;
        let rest = quote!(#(#rest)*);
        self.needed_lines(inputs).flat_map(Line::bindings).any(|name| may_use(&rest, &name))
    }

    /// The `let`s and items among the guards.
    pub fn statements_of_prefix(&self) -> impl Iterator<Item = Stmt> {
        self.prefix.iter().filter_map(|line| match line {
            Line::Other(statement) => Some((**statement).clone()),
            Line::Guard(_) => None,
        })
    }

    /// Reports each `return` and `?` that would leave the function before its last guard.
    pub fn refuse_early_exits(&self, errors: &mut Errors) {
        let mut exits = EarlyExits(errors);
        for line in &self.prefix {
            match line {
                Line::Guard(guard) => exits.visit_expr(&guard.expression),
                Line::Other(statement) => exits.visit_stmt(statement),
            }
        }
    }
}

struct EarlyExits<'a>(&'a mut Errors);

impl Visit<'_> for EarlyExits<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        const MESSAGE: &str = "an action cannot return before its last `require!`; \
             write `require!(let PATTERN = value)`, or move this below the guards";
        match expression {
            Expr::Return(exit) => self.0.add(exit, MESSAGE),
            Expr::Try(exit) => self.0.add(exit.question_token, MESSAGE),
            Expr::Closure(_) | Expr::Async(_) => {}
            _ => syn::visit::visit_expr(self, expression),
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

fn expand_lines<'a>(
    lines: impl Iterator<Item = &'a Line>,
    otherwise: impl Fn(usize, &Guard) -> TokenStream,
) -> TokenStream {
    let mut positions = 0..;
    let expand = |line: &Line| match line {
        Line::Guard(guard) => {
            guard.or_else(&otherwise(positions.next().unwrap_or_default(), guard))
        }
        Line::Other(statement) => quote!(#statement),
    };
    lines.map(expand).collect()
}

impl Line {
    fn uses_any(&self, names: &[Ident]) -> bool {
        let tokens = match self {
            Self::Guard(guard) => quote::ToTokens::to_token_stream(&guard.expression),
            Self::Other(statement) => quote!(#statement),
        };
        names.iter().any(|name| may_use(&tokens, name))
    }

    /// Its variables, or the macro that it defines, which can use variables too.
    fn bindings(&self) -> Vec<Ident> {
        struct Names(Vec<Ident>);
        impl Visit<'_> for Names {
            fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
                self.0.push(pattern.ident.clone());
                syn::visit::visit_pat_ident(self, pattern);
            }
        }
        let mut names = Names(Vec::new());
        match self {
            Self::Guard(guard) => guard.pattern.iter().for_each(|pattern| names.visit_pat(pattern)),
            Self::Other(statement) => match &**statement {
                Stmt::Local(local) => names.visit_pat(&local.pat),
                Stmt::Item(syn::Item::Macro(definition)) => {
                    names.0.extend(definition.ident.clone())
                }
                _ => {}
            },
        }
        names.0
    }
}

fn as_require(statement: &Stmt) -> Option<(&[Attribute], &Macro)> {
    let (attributes, call) = match statement {
        Stmt::Macro(statement) => (&statement.attrs, &statement.mac),
        Stmt::Expr(Expr::Macro(expression), _) => (&expression.attrs, &expression.mac),
        _ => return None,
    };
    ends_with(&call.path, "require").then_some((attributes, call))
}

fn parse_guard(attributes: &[Attribute], call: &Macro) -> syn::Result<Box<Guard>> {
    const USAGE: &str = "write `require!(condition)` or `require!(let PATTERN = value)`";
    if call.tokens.is_empty() {
        return Err(syn::Error::new_spanned(call, format!("this guard has no condition; {USAGE}")));
    }
    let (pattern, expression) = call.parse_body_with(|input: ParseStream<'_>| {
        let mut pattern = None;
        if input.parse::<Option<Token![let]>>()?.is_some() {
            pattern = Some(Pat::parse_multi_with_leading_vert(input)?);
            input.parse::<Token![=]>()?;
        }
        let expression: Expr = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        if !input.is_empty() {
            let extra: TokenStream = input.parse()?;
            return Err(syn::Error::new_spanned(
                extra,
                format!("a guard takes one condition; {USAGE}"),
            ));
        }
        Ok((pattern, expression))
    })?;
    if let Expr::Binary(chain) = &expression
        && matches!(chain.op, syn::BinOp::And(_))
        && (pattern.is_some() || has_let(&expression))
    {
        let message = "a `let` cannot be joined with `&&`; give each part a `require!` of its own";
        return Err(syn::Error::new_spanned(chain.op, message));
    }
    Ok(Box::new(Guard {
        attributes: attributes.to_vec(),
        macro_path: call.path.clone(),
        pattern,
        expression,
        text: one_line(&call.tokens),
        span: call.path.span(),
    }))
}
