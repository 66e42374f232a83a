//! A canonical form of code, whatever its layout and comments.
//!
//! rustfmt changes more than white space: it adds and removes commas, braces and semicolons, and
//! sorts imports. Digests in users' locks depend on this form, so it must never change.

use crate::attributes::is_left_out_of_digests;
use crate::tokens::is_punct;
use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Arm, Attribute, Block, Expr, ImplItemConst, Item, Lit, Macro, MacroDelimiter, Pat, Signature,
    Stmt, Token, UseTree, Visibility,
};

/// Options of a marker that digests leave out. A lock records those that matter as text.
const UNDIGESTED_OPTIONS: [&str; 6] = ["owner", "broken_by", "fair", "by", "locked", "crate"];

/// A function, with the domains and premises from its marker.
#[derive(Clone)]
pub struct Function {
    /// Sorted. A key is a parameter followed by `in`, or an option followed by `=`.
    pub options: Vec<(String, Expr)>,
    attributes: Vec<Attribute>,
    pub signature: Signature,
    pub body: Block,
}

impl Function {
    pub fn new(
        marker_options: TokenStream,
        attributes: Vec<Attribute>,
        signature: &Signature,
        body: &Block,
    ) -> Self {
        // Options that do not parse are a compile error already.
        let mut options = read_options.parse2(marker_options).unwrap_or_default();
        options.sort_by(|(a, _), (b, _)| a.cmp(b));
        options.iter_mut().for_each(|(_, value)| Normalize.visit_expr_mut(value));
        let (mut signature, mut body) = (signature.clone(), body.clone());
        Normalize.visit_signature_mut(&mut signature);
        Normalize.visit_block_mut(&mut body);
        Self { options, attributes, signature, body }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { options, attributes, signature, body } = self;
        let options = options.iter().map(|(key, value)| quote!(#key (#value)));
        tokens.extend(quote!(#(#options)* #(#attributes)* #signature #body));
    }
}

fn read_options(input: ParseStream<'_>) -> syn::Result<Vec<(String, Expr)>> {
    let mut options = Vec::new();
    while !input.is_empty() {
        let key = Ident::parse_any(input)?.unraw().to_string();
        if input.parse::<Option<Token![in]>>()?.is_some() {
            options.push((format!("{key} in"), input.parse()?));
        } else if input.parse::<Option<Token![=]>>()?.is_some() {
            let value = input.parse()?;
            if !UNDIGESTED_OPTIONS.contains(&&*key) {
                options.push((format!("{key} ="), value));
            }
        }
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(options)
}

pub fn constant(constant: &ImplItemConst) -> ImplItemConst {
    let mut constant = ImplItemConst { vis: Visibility::Inherited, ..constant.clone() };
    Normalize.visit_impl_item_const_mut(&mut constant);
    constant
}

/// The arguments of a macro that takes expressions, as a list or as `item; count`.
pub fn macro_arguments(call: &Macro) -> Option<Expr> {
    let tokens = &call.tokens;
    syn::parse2(quote!([#tokens])).ok()
}

/// Undoes the choices that a formatter makes.
struct Normalize;

impl VisitMut for Normalize {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        match expression {
            // Printing puts in brackets wherever precedence needs them.
            Expr::Group(group) => *expression = (*group.expr).clone(),
            Expr::Paren(outer)
                if outer.attrs.is_empty() && matches!(*outer.expr, Expr::Paren(_)) =>
            {
                *expression = (*outer.expr).clone();
            }
            Expr::Closure(closure) if matches!(closure.output, syn::ReturnType::Default) => {
                remove_braces(&mut closure.body);
            }
            _ => {}
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        visit_mut::visit_arm_mut(self, arm);
        remove_braces(&mut arm.body);
        arm.comma = Some(Default::default());
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        visit_mut::visit_pat_mut(self, pattern);
        if let Pat::Or(cases) = pattern {
            cases.leading_vert = None;
        }
    }

    fn visit_where_clause_mut(&mut self, clause: &mut syn::WhereClause) {
        visit_mut::visit_where_clause_mut(self, clause);
        clause.predicates = std::mem::take(&mut clause.predicates).into_iter().collect();
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        let mut imports = Vec::new();
        block.stmts.retain_mut(|statement| match statement {
            Stmt::Item(Item::Use(import)) if import.attrs.is_empty() => {
                let root = if import.leading_colon.is_some() { "::" } else { "" };
                list_imports(root, &import.tree, &mut imports);
                false
            }
            Stmt::Expr(Expr::Verbatim(tokens), _) => !tokens.is_empty(),
            Stmt::Expr(Expr::ForLoop(_) | Expr::While(_), semicolon) => {
                *semicolon = None;
                true
            }
            _ => true,
        });
        if let Some(Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), semicolon)) =
            block.stmts.last_mut()
        {
            *semicolon = None;
        }
        if !imports.is_empty() {
            imports.sort();
            block.stmts.insert(0, Stmt::Item(Item::Verbatim(quote!(use #(#imports)*;))));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        call.delimiter = MacroDelimiter::Paren(Default::default());
        let Some(mut arguments) = macro_arguments(call) else { return };
        self.visit_expr_mut(&mut arguments);
        match arguments {
            Expr::Array(list) => {
                let list: Punctuated<_, Token![,]> = list.elems.into_iter().collect();
                call.tokens = quote!(#list);
            }
            Expr::Repeat(syn::ExprRepeat { expr, len, .. }) => call.tokens = quote!(#expr; #len),
            _ => {}
        }
    }
}

fn remove_braces(body: &mut Expr) {
    while let Expr::Block(syn::ExprBlock { attrs, label: None, block }) = body
        && let ([], [Stmt::Expr(only, None)]) = (&attrs[..], &block.stmts[..])
    {
        *body = only.clone();
    }
}

fn list_imports(prefix: &str, tree: &UseTree, imports: &mut Vec<String>) {
    match tree {
        UseTree::Path(path) => {
            list_imports(&format!("{prefix}{}::", path.ident), &path.tree, imports);
        }
        UseTree::Group(group) => {
            group.items.iter().for_each(|item| list_imports(prefix, item, imports));
        }
        leaf => imports.push(format!("{prefix}{}", text(leaf.to_token_stream()))),
    }
}

/// The tokens, each followed by a space, less last commas and inert attributes.
pub fn text(tokens: TokenStream) -> String {
    let mut text = String::new();
    write_tokens(tokens, &mut text);
    text
}

fn write_tokens(tokens: TokenStream, text: &mut String) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        rest = after;
        match token {
            TokenTree::Punct(punct) => match (punct.as_char(), after) {
                (',', []) => continue,
                (',', [next, ..]) if is_punct(next, '>') => continue,
                ('#', [body, after @ ..]) if is_inert(body) => {
                    rest = after;
                    continue;
                }
                ('#', [bang, body, after @ ..]) if is_punct(bang, '!') && is_inert(body) => {
                    rest = after;
                    continue;
                }
                (other, _) => text.push(other),
            },
            TokenTree::Ident(ident) => text.push_str(&ident.unraw().to_string()),
            TokenTree::Literal(literal) => text.push_str(&literal_text(literal)),
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("( ", ')'),
                    Delimiter::Brace => ("{ ", '}'),
                    Delimiter::Bracket => ("[ ", ']'),
                    Delimiter::None => {
                        write_tokens(group.stream(), text);
                        continue;
                    }
                };
                text.push_str(open);
                write_tokens(group.stream(), text);
                text.push(close);
            }
        }
        text.push(' ');
    }
}

fn is_inert(attribute_body: &TokenTree) -> bool {
    let TokenTree::Group(group) = attribute_body else { return false };
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket
        && first.is_some_and(|name| is_left_out_of_digests(&name.to_string()))
}

/// By value, since a string's continued lines are indented with the code.
fn literal_text(literal: &Literal) -> String {
    match Lit::new(literal.clone()) {
        Lit::Str(text) => format!("\"{}:{}", text.value().len(), text.value()),
        Lit::Int(number) => format!("{}{}", number.base10_digits(), number.suffix()),
        _ => literal.to_string(),
    }
}
