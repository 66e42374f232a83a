//! Turns a function of the subset into code that builds its tree, and refuses any other.
//!
//! Nothing is decided here by a name alone. The code that builds the tree declares each of the
//! user's variables under its own name, so rustc resolves shadowing and hygiene. And each step
//! edits a copy of the body, which is compiled but never run: it ties each literal to a slot that
//! learns its type, and makes sure that each method is the standard library's.

mod call;
mod expr;
mod operations;
mod pattern;

use crate::attributes::is_lint;
use crate::errors::Errors;
use crate::syntax::ends_with;
use crate::tokens::local;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Expr, Ident, Local, PatType, ReturnType, Signature, Stmt};

/// The user's function is linted where it stands, so the code generated from it is not.
pub(super) fn allow_lints() -> TokenStream {
    quote! {
        #[allow(warnings, overflowing_literals, arithmetic_overflow, unconditional_panic)]
        #[allow(unused, unused_qualifications, unreachable_pub)]
        #[allow(trivial_casts, trivial_numeric_casts)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
    }
}

/// Statements that end in a `Function`. A theorem's body starts with its premise.
pub(super) fn function(
    Signature { ident, output, .. }: &Signature,
    parameters: &[&PatType],
    body: &[Stmt],
    premise_length: Option<usize>,
    errors: &mut Errors,
) -> TokenStream {
    let mut lowering = Lowering {
        name: ident.unraw().to_string(),
        errors: std::mem::take(errors),
        ..Lowering::default()
    };
    let mut copy = body.to_vec();
    body.iter().for_each(|statement| lowering.visit_stmt(statement));
    let declarations: TokenStream =
        parameters.iter().map(|typed| lowering.declare(&typed.pat)).collect();
    let typed_patterns: Vec<_> = parameters
        .iter()
        .map(|PatType { pat, ty, .. }| {
            let pattern = lowering.pattern(pat);
            quote_spanned!(ty.span()=> (#pattern, <#ty as __proof::Subset>::ty()))
        })
        .collect();
    let body = lowering.block_with_premise(&mut copy, premise_length);
    *errors = lowering.errors;

    let slots = (0..lowering.slots).map(slot);
    let output = match output {
        ReturnType::Default => quote!(-> ()),
        ReturnType::Type(..) => quote!(#output),
    };
    quote! {
        use __proof::OptionMethods as _;
        #(let #slots = __proof::Slot(__proof::PhantomData);)*
        let _ = |#(#parameters),*| #output { #(#copy)* };
        #declarations
        __proof::Function { parameters: __proof::vec![#(#typed_patterns),*], body: #body }
    }
}

fn slot(index: usize) -> Ident {
    local(&format!("slot{index}"))
}

fn boxed(tree: &TokenStream) -> TokenStream {
    quote!(__proof::Box::new(#tree))
}

fn unit() -> TokenStream {
    quote!(__proof::Expr::Block(__proof::vec![]))
}

#[derive(Default)]
struct Lowering {
    /// Of the function itself.
    name: String,
    errors: Errors,
    /// The variables in scope. Any other name is a constant or a function.
    scope: Vec<Ident>,
    variables: usize,
    slots: usize,
    is_in_guard: bool,
}

/// `#[cfg]` could take out of the real function what the tree keeps.
impl Visit<'_> for Lowering {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if !is_lint(attribute) {
            self.refuse(attribute, "an attribute inside the body");
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

impl Lowering {
    fn refuse(&mut self, tokens: &dyn ToTokens, what: &str) -> TokenStream {
        self.refuse_with(tokens, what, "")
    }

    fn refuse_with(&mut self, tokens: &dyn ToTokens, what: &str, help: &str) -> TokenStream {
        let colon = if help.is_empty() { "" } else { ": " };
        let message = format!("{what} is outside the subset that Lean can prove{colon}{help}");
        self.errors.add(tokens, message);
        TokenStream::new()
    }

    fn refuse_macro(&mut self, call: &syn::Macro) -> TokenStream {
        if ends_with(&call.path, "require") {
            let message = "`require!` belongs at the top of a theorem, with only `let`s before it";
            self.errors.add(call, message);
            return TokenStream::new();
        }
        self.refuse(call, "a macro")
    }

    /// The name, if the expression is a variable.
    fn variable<'a>(&self, expr: &'a Expr) -> Option<&'a Ident> {
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = expr else { return None };
        path.get_ident().filter(|name| self.scope.contains(&name.unraw()))
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let lowered = lower(self);
        self.scope.truncate(outer);
        lowered
    }

    fn block(&mut self, block: &mut syn::Block) -> TokenStream {
        self.block_with_premise(&mut block.stmts, None)
    }

    fn block_with_premise(
        &mut self,
        statements: &mut [Stmt],
        premise_length: Option<usize>,
    ) -> TokenStream {
        let mut steps: Vec<_> =
            self.scoped(|this| statements.iter_mut().map(|s| this.statement(s)).collect());
        if let Some(length) = premise_length {
            steps.insert(length, quote!(__steps.push(__proof::Expr::PremiseMet);));
        }
        if !matches!(statements.last(), Some(Stmt::Expr(_, None))) {
            let unit = unit();
            steps.push(quote!(__steps.push(#unit);));
        }
        quote!({
            let mut __steps = __proof::vec![];
            #(#steps)*
            __proof::Expr::Block(__steps)
        })
    }

    /// Statements that add to `__steps`.
    fn statement(&mut self, statement: &mut Stmt) -> TokenStream {
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, _) => {
                let step = self.expr(expr);
                quote!(__steps.push(#step);)
            }
            Stmt::Item(item) => {
                self.refuse_with(item, "an item inside the body", "move it out of the function")
            }
            Stmt::Macro(call) => self.refuse_macro(&call.mac),
        }
    }

    fn local(&mut self, Local { pat, init, .. }: &mut Local) -> TokenStream {
        let Some(init) = init else { return self.declare(pat) };
        let otherwise = init.diverge.as_mut().map_or_else(unit, |(_, block)| self.expr(block));
        let (binding, unit) = (self.binding(pat, &mut init.expr), boxed(&unit()));
        let step = match init.diverge {
            Some(_) => {
                quote!(__proof::Expr::If(__proof::vec![__test], #unit, __otherwise.into()))
            }
            None => quote!(__test),
        };
        quote! {
            let __otherwise = #otherwise;
            #binding
            __steps.push(#step);
        }
    }

    /// Statements that bring the pattern's variables into scope, and leave the match in `__test`.
    fn binding(&mut self, pattern: &syn::Pat, value: &mut Expr) -> TokenStream {
        let value = boxed(&self.expr(value));
        let (declarations, pattern) = (self.declare(pattern), self.pattern(pattern));
        quote! {
            let __value = #value;
            #declarations
            let __test = __proof::Expr::Let(#pattern, __value);
        }
    }
}
