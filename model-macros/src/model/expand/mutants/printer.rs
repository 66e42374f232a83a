//! Code as one line of text that depends on neither its formatting nor the compiler.
//!
//! Locks store these lines, so a change to the rules here changes every user's lock.

use crate::tokens::flatten;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt};

/// Longest first. `Spacing::Joint` is no help, since it follows the user's spacing.
const OPERATORS: [&str; 23] = [
    "..=", "<<=", ">>=", "::", "..", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>",
];
/// The words after which a value starts.
const KEYWORDS: [&str; 12] =
    ["as", "break", "else", "for", "if", "in", "let", "match", "move", "mut", "return", "while"];

pub fn print(expression: &Expr) -> String {
    let mut expression = expression.clone();
    Normalize.visit_expr_mut(&mut expression);
    print_tokens(expression.into_token_stream())
}

pub fn print_tokens(tokens: TokenStream) -> String {
    let flat = flatten(tokens);
    let mut line = Line::default();
    let mut rest = &flat[..];
    while let [first, ..] = rest {
        let mut taken = 1;
        match first {
            TokenTree::Ident(word) => line.word(&word.to_string()),
            TokenTree::Literal(literal) => line.word(&literal_text(literal)),
            TokenTree::Group(group) => line.group(group.delimiter(), &print_tokens(group.stream())),
            TokenTree::Punct(_) => {
                let marks = rest.iter().take(3).map_while(|token| match token {
                    TokenTree::Punct(mark) => Some(mark.as_char()),
                    _ => None,
                });
                let marks: String = marks.collect();
                let is_bracket = line.open_generics > 0 && marks.starts_with('>');
                let operator = OPERATORS.iter().find(|known| marks.starts_with(**known));
                taken = operator.filter(|_| !is_bracket).map_or(1, |known| known.len());
                line.mark(&marks[..taken]);
            }
        }
        rest = &rest[taken..];
    }
    line.text.trim_end_matches(',').to_owned()
}

/// Keeps text on one line, by rules that no new version of Unicode changes.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c.is_control() || matches!(c, '"' | '\\') {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn literal_text(literal: &proc_macro2::Literal) -> String {
    match syn::Lit::new(literal.clone()) {
        // By its value, since a formatter may indent the lines of a continued string.
        syn::Lit::Str(text) => format!("\"{}\"", escaped(&text.value())),
        _ => literal.to_string().replace(char::is_control, " "),
    }
}

#[derive(Default)]
struct Line {
    text: String,
    /// Whether what comes next may have a space before it.
    wants_space: bool,
    /// Whether an operator here would have a left side.
    is_after_value: bool,
    open_generics: usize,
    is_in_closure_head: bool,
}

impl Line {
    fn push(&mut self, text: &str, space_before: bool, space_after: bool) {
        if self.wants_space && space_before {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.wants_space = space_after;
    }

    fn word(&mut self, word: &str) {
        self.push(word, true, true);
        self.is_after_value = !KEYWORDS.contains(&word);
    }

    fn group(&mut self, delimiter: Delimiter, inside: &str) {
        match delimiter {
            Delimiter::Brace if inside.is_empty() => self.push("{}", true, true),
            Delimiter::Brace => self.push(&format!("{{ {inside} }}"), true, true),
            Delimiter::Bracket => self.push(&format!("[{inside}]"), !self.is_after_value, true),
            _ => self.push(&format!("({inside})"), !self.is_after_value, true),
        }
        self.is_after_value = true;
    }

    fn mark(&mut self, mark: &str) {
        let is_after_value = std::mem::take(&mut self.is_after_value);
        match mark {
            "." | "::" | ".." | "..=" => self.push(mark, !is_after_value, false),
            "," | ";" | ":" => self.push(mark, false, true),
            "!" if is_after_value => self.push(mark, false, false),
            "?" => {
                self.push(mark, false, true);
                self.is_after_value = true;
            }
            "<" if self.text.ends_with("::") || self.open_generics > 0 => {
                self.push(mark, false, false);
                self.open_generics += 1;
            }
            ">" if self.open_generics > 0 => {
                self.push(mark, false, true);
                (self.open_generics, self.is_after_value) = (self.open_generics - 1, true);
            }
            "|" if self.is_in_closure_head => {
                self.text.truncate(self.text.trim_end_matches(',').len());
                self.push(mark, false, true);
                self.is_in_closure_head = false;
            }
            "|" if !is_after_value => {
                self.push(mark, true, false);
                self.is_in_closure_head = true;
            }
            "'" | "#" => self.push(mark, true, false),
            "!" | "-" | "*" | "&" | "&&" if !is_after_value => self.push(mark, true, false),
            _ => self.push(mark, true, true),
        }
    }
}

/// Takes out the braces, commas and bars that rustfmt adds or removes as lines get longer.
struct Normalize;

impl Normalize {
    fn unwrap(body: &mut Expr) {
        while let Expr::Block(syn::ExprBlock { label: None, block, .. }) = body {
            *body = match &block.stmts[..] {
                [Stmt::Expr(only, None)]
                | [Stmt::Expr(only @ (Expr::Break(_) | Expr::Continue(_) | Expr::Return(_)), _)] => {
                    only.clone()
                }
                _ => return,
            };
        }
    }
}

impl VisitMut for Normalize {
    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        Self::unwrap(&mut closure.body);
        visit_mut::visit_expr_closure_mut(self, closure);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        Self::unwrap(&mut arm.body);
        arm.comma = Some(Default::default());
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_pat_or_mut(&mut self, pattern: &mut syn::PatOr) {
        pattern.leading_vert = None;
        visit_mut::visit_pat_or_mut(self, pattern);
    }

    fn visit_expr_paren_mut(&mut self, paren: &mut syn::ExprParen) {
        while let Expr::Paren(inner) = &*paren.expr {
            paren.expr = inner.expr.clone();
        }
        visit_mut::visit_expr_paren_mut(self, paren);
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.clear();
    }
}

#[cfg(test)]
mod tests {
    fn print(code: &str) -> String {
        super::print(&syn::parse_str(code).unwrap())
    }

    #[test]
    fn usual_code_reads_as_rustfmt_writes_it() {
        for code in [
            "self.status == Status::Sending",
            "fate != Fate::Lost && !self.applied.contains(&head)",
            "self.v[i - 1] < -*x",
            "(0..n).filter(|&i| i > 2).collect::<Vec<Vec<u8>>>().len() >= 2",
            "matches!(self.a, Some(1 | 2))",
            "a? + (b as u8)",
            "if a { 1 } else { f(x, y) }",
            "self.slot.unwrap_or_else(|| Point { x: 1 })",
        ] {
            assert_eq!(print(code), code);
        }
    }

    #[test]
    fn formatting_changes_nothing() {
        for (one, other) in [
            ("f(a,b)>-1*2||x", "f(\n a, // why\n b,\n) > - 1 * 2 || x"),
            ("v.any(|x| x > 1)", "v.any(|x| { x > 1 })"),
            (
                "match a { | A | B => { 1 } C => { return; } }",
                "match a { A | B => 1, C => return }",
            ),
            ("m!(a=-1,&&b)", "m!(a = -1, & &b,)"),
            ("s == \"a\\\n    b\"", "s == \"ab\""),
        ] {
            assert_eq!(print(one), print(other));
        }
        assert_eq!(print("s == \"a\nb\""), r#"s == "a\nb""#);
    }
}
