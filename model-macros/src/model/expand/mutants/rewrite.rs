//! Puts a switch at each place in a method where a variant differs.
//!
//! There are no types here, so no rewrite may ask more of a type than the user's code does.

use super::copy_name;
use super::printer::{print, print_tokens};
use super::shapes::{self, Access};
use super::sites::Sites;
use crate::guards::Guard;
use crate::model::ast::Action;
use crate::syntax::{ends_with, impl_header};
use crate::tokens::{is_punct, local, mentions, with_stream};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprIf, ImplItemFn, Item, LitStr, Macro, Pat, Stmt, parse_quote,
};

/// Shifting `<` writes its operands twice, so nested ones double the code at each level.
const MAX_NESTED_COMPARISONS: usize = 4;

pub struct Rewriter<'a, 's> {
    /// The module of the switches.
    runtime: TokenStream,
    method: String,
    copyable: &'s [&'a ImplItemFn],
    local_types: Vec<Ident>,
    sites: &'s mut Sites,
    comparison_depth: usize,
    /// The methods whose copies this one's copy calls.
    pub called: Vec<&'a ImplItemFn>,
}

impl<'a, 's> Rewriter<'a, 's> {
    pub fn new(
        private: &TokenStream,
        method: &ImplItemFn,
        action: Option<&Action>,
        copyable: &'s [&'a ImplItemFn],
        sites: &'s mut Sites,
    ) -> Self {
        let prefix = action.into_iter().flat_map(|it| it.body.statements_of_prefix());
        Self {
            runtime: quote!(#private::mutants),
            method: method.sig.ident.unraw().to_string(),
            copyable,
            local_types: shapes::local_types(&method.block, prefix),
            sites,
            comparison_depth: 0,
            called: Vec::new(),
        }
    }

    /// Whether it is an `impl` that holds for the whole crate, so that a second would clash.
    pub fn is_global(&self, statement: &Stmt) -> bool {
        let Stmt::Item(Item::Impl(item)) = statement else { return false };
        !mentions(impl_header(item), &|name| self.local_types.contains(name))
    }

    pub fn visit_guard(&mut self, guard: &mut Guard) {
        let binding = guard.pattern.as_ref().map(|pattern| quote!(let #pattern =));
        let site = (!guard.pattern.as_ref().is_some_and(shapes::pattern_binds)).then(|| {
            let binding = binding.map(|binding| print_tokens(binding) + " ").unwrap_or_default();
            let text = format!("require!({binding}{}) dropped", print(&guard.expression));
            self.site(&text, guard.span)
        });
        self.visit_expr_mut(&mut guard.expression);
        let Some(site) = site else { return };
        let (runtime, value, is_true) = (&self.runtime, &guard.expression, local("is_true"));
        let is_met = match guard.pattern.take() {
            Some(pattern) => quote!(match (#value) { #pattern => true, _ => false }),
            None => quote!({ let #is_true: bool = (#value); #is_true }),
        };
        guard.expression = Expr::Verbatim(quote!(#runtime::is_switched(#site) || #is_met));
    }

    fn site(&mut self, text: &str, span: Span) -> u64 {
        self.sites.add(format!("{}: {text}", self.method), span)
    }

    fn visit_condition(&mut self, condition: &mut Expr, keyword: Span) {
        // Negating a lone `bug!` would only be that bug again.
        let is_lone_bug =
            matches!(condition, Expr::Macro(call) if ends_with(&call.mac.path, "bug"));
        let site = (!is_lone_bug && !shapes::condition_binds(condition))
            .then(|| self.site(&format!("if {} negated", print(condition)), keyword));
        self.visit_expr_mut(condition);
        if let Some(site) = site {
            let runtime = &self.runtime;
            // Still the condition of an `if`, so that a mistake in it is the same error.
            let mut truth: ExprIf = parse_quote!(if _ { true } else { false });
            *truth.cond = condition.clone();
            *condition = Expr::Verbatim(quote!(#runtime::negated_at(#site, #truth)));
        }
    }

    /// The expression with its operator switched, or `None` if only its operands are.
    fn visit_operator(&mut self, binary: &mut ExprBinary) -> Option<TokenStream> {
        let is_ordering =
            matches!(binary.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_));
        let access = shapes::access(&binary.left, &binary.right);
        let shifted = match binary.op {
            _ if shapes::is_constant(&binary.left) && shapes::is_constant(&binary.right) => None,
            _ if is_ordering && self.comparison_depth >= MAX_NESTED_COMPARISONS => None,
            BinOp::Lt(_) => Some(quote!(<=)),
            BinOp::Le(_) => Some(quote!(<)),
            BinOp::Gt(_) => Some(quote!(>=)),
            BinOp::Ge(_) => Some(quote!(>)),
            BinOp::Eq(_) => Some(quote!(!=)),
            BinOp::Ne(_) => Some(quote!(==)),
            BinOp::Add(_) => Some(quote!(-)),
            BinOp::Sub(_) => Some(quote!(+)),
            BinOp::AddAssign(_) if access.is_some() => Some(quote!(-=)),
            BinOp::SubAssign(_) if access.is_some() => Some(quote!(+=)),
            _ => None,
        };
        let site = shifted.as_ref().map(|shifted| {
            let before = print(&Expr::Binary(binary.clone()));
            let text = format!("{before} shifted to {}", print_tokens(shifted.clone()));
            self.site(&text, binary.op.span())
        });
        self.comparison_depth += usize::from(is_ordering);
        self.visit_expr_mut(&mut binary.left);
        self.visit_expr_mut(&mut binary.right);
        self.comparison_depth -= usize::from(is_ordering);

        let (site, runtime) = (site?, &self.runtime);
        let ExprBinary { left, op, right, .. } = &*binary;
        let adds = matches!(op, BinOp::Sub(_) | BinOp::SubAssign(_));
        let operand = call_in_place_of(right, quote!(#runtime::held_back_at), site);
        let shifted = placed_at(shifted?, op.span());
        Some(match (op, access) {
            (BinOp::Eq(_) | BinOp::Ne(_), _) => quote!(#runtime::negated_at(#site, #binary)),
            // A method, so that what is expected of the result does not reach the operands.
            (BinOp::Add(_) | BinOp::Sub(_), _) => {
                quote!(#runtime::Unshifted((#left) #op #operand).shifted_at(#site, #adds))
            }
            // The brackets keep `a as u8 < b` from reading as generics.
            _ if is_ordering => quote! {
                (if #runtime::is_switched(#site) { (#left) #shifted (#right) } else { #binary })
            },
            (_, Some(Access::Repeatable)) => quote!(({
                #left #op #operand;
                if #runtime::is_switched(#site) { #runtime::shifted_at(#site, #adds, &mut #left); }
            })),
            _ => quote!((*#runtime::shifted_at(#site, #adds, &mut #left) #op #operand)),
        })
    }

    /// Lets a loop that a variant has made endless be stopped.
    fn count_iterations(&self, body: &mut Block) {
        let runtime = &self.runtime;
        body.stmts.insert(0, Stmt::Item(Item::Verbatim(quote!(#runtime::count_work();))));
    }

    /// Makes a call of one of the block's methods a call of its copy.
    fn redirect(&mut self, name: &mut Ident, needs_receiver: bool) {
        let method = self.copyable.iter().find(|method| {
            method.sig.ident == *name && (!needs_receiver || method.sig.receiver().is_some())
        });
        if let Some(method) = method {
            self.called.push(method);
            *name = copy_name(name);
        }
    }

    /// What goes in the brackets of a `bug!` that can be switched on.
    fn switched_bug(&mut self, arguments: TokenStream) -> Option<TokenStream> {
        let name: LitStr = syn::parse2(arguments).ok()?;
        self.sites.add_bug(name.value(), name.span());
        Some(quote!(@site #name))
    }

    /// What a macro does with its tokens is unknown, so only `bug!`s and calls change in them.
    fn visit_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let mut done: Vec<TokenTree> = Vec::new();
        for token in tokens {
            let TokenTree::Group(group) = token else {
                done.push(token);
                continue;
            };
            let bug = match &mut done[..] {
                [.., TokenTree::Ident(name), bang] if name == "bug" && is_punct(bang, '!') => {
                    self.switched_bug(group.stream())
                }
                [.., TokenTree::Ident(this), dot, TokenTree::Ident(name)]
                    if this == "self"
                        && is_punct(dot, '.')
                        && group.delimiter() == proc_macro2::Delimiter::Parenthesis =>
                {
                    self.redirect(name, true);
                    None
                }
                _ => None,
            };
            let inside = bug.unwrap_or_else(|| self.visit_tokens(group.stream()));
            done.push(with_stream(&group, inside));
        }
        done.into_iter().collect()
    }
}

fn placed_at(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        // A `$crate` in the path to this library must still resolve where it was written.
        let is_macro_crate = matches!(&token, TokenTree::Ident(name) if name == "$crate");
        token.set_span(if is_macro_crate { token.span() } else { span });
        token
    };
    tokens.into_iter().map(place).collect()
}

/// `function(site, value)` with the span of `value`, so that a mistake in its type is the same
/// error as in the user's own method, which the compiler shows once.
fn call_in_place_of(value: &Expr, function: TokenStream, site: u64) -> TokenStream {
    let mut spans = quote!(#value).into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    let function = placed_at(function, first);
    let arguments = placed_at(quote!((#site, #value)), spans.last().unwrap_or(first));
    quote!(#function #arguments)
}

impl VisitMut for Rewriter<'_, '_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Binary(binary) => {
                if let Some(switched) = self.visit_operator(binary) {
                    *expression = Expr::Verbatim(switched);
                }
                return;
            }
            Expr::If(branch) => {
                self.visit_condition(&mut branch.cond, branch.if_token.span);
                self.visit_block_mut(&mut branch.then_branch);
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.visit_expr_mut(otherwise);
                }
                return;
            }
            Expr::Const(_) => return,
            Expr::Repeat(array) => return self.visit_expr_mut(&mut array.expr),
            Expr::ForLoop(repeated) => self.count_iterations(&mut repeated.body),
            Expr::Loop(repeated) => self.count_iterations(&mut repeated.body),
            Expr::While(repeated) => self.count_iterations(&mut repeated.body),
            Expr::MethodCall(call) if shapes::is_self(&call.receiver) => {
                self.redirect(&mut call.method, true);
            }
            Expr::Path(syn::ExprPath { qself: None, path, .. })
                if path.segments.len() == 2 && path.segments[0].ident == "Self" =>
            {
                self.redirect(&mut path.segments[1].ident, false);
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expression);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(|statement| !self.is_global(statement));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let is_bug = ends_with(&call.path, "bug");
        let bug = if is_bug { self.switched_bug(call.tokens.clone()) } else { None };
        call.tokens = bug.unwrap_or_else(|| self.visit_tokens(call.tokens.clone()));
    }

    /// Only the `if` of a match arm runs.
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        if let Pat::Guard(guarded) = pattern {
            self.visit_condition(&mut guarded.guard, guarded.if_token.span);
        }
    }

    // What is in these is, or may be, evaluated by the compiler.
    fn visit_item_mut(&mut self, _: &mut Item) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
