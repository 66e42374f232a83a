//! Expressions other than calls.

use super::operations::{self, Binary};
use super::{Lowering, boxed, slot, unit};
use crate::syntax::under_parentheses;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Arm, BinOp, Expr, ExprBinary, ExprCast, ExprIf, Lit, Member, Pat, Type, UnOp};

impl Lowering {
    pub(super) fn expr(&mut self, expr: &mut Expr) -> TokenStream {
        if let Some(name) = self.variable(expr) {
            return quote!(__proof::Expr::Variable(#name));
        }
        if is_literal(expr) {
            return self.constant(expr, quote!(#expr));
        }
        match expr {
            Expr::Path(_) => self.constant(expr, quote_spanned!(expr.span()=> const { #expr })),
            Expr::Paren(paren) => self.expr(&mut paren.expr),
            Expr::Block(block) if block.label.is_none() => self.block(&mut block.block),
            Expr::Tuple(tuple) => self.apply(&quote!(Tuple), &mut tuple.elems),
            Expr::Field(field) => match &field.member {
                Member::Unnamed(index) => self.apply(&quote!(Field(#index)), [&mut *field.base]),
                Member::Named(name) => self.refuse(name, "a struct's field"),
            },
            Expr::Unary(unary) => match unary.op {
                UnOp::Not(_) => self.apply(&quote!(Not), [&mut *unary.expr]),
                UnOp::Neg(_) => {
                    self.apply(&operations::arithmetic("Neg", "Panic"), [&mut *unary.expr])
                }
                _ => self.refuse(unary, "a reference"),
            },
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assign(&assign.left, &quote!(None), &mut assign.right),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::If(branch) => self.branch(branch),
            Expr::Match(choice) => {
                let subject = boxed(&self.expr(&mut choice.expr));
                let arms = choice.arms.iter_mut().map(|arm| self.scoped(|this| this.arm(arm)));
                quote!(__proof::Expr::Match(#subject, __proof::vec![#(#arms),*]))
            }
            Expr::Return(exit) => {
                let value = boxed(&exit.expr.as_mut().map_or_else(unit, |value| self.expr(value)));
                quote!(__proof::Expr::Return(#value))
            }
            Expr::Try(attempt) => {
                let value = boxed(&self.expr(&mut attempt.expr));
                quote!(__proof::Expr::Try(#value))
            }
            Expr::Macro(call) => self.refuse_macro(&call.mac),
            Expr::ForLoop(it) => self.refuse(&it.for_token, "a loop"),
            Expr::While(it) => self.refuse(&it.while_token, "a loop"),
            Expr::Loop(it) => self.refuse(&it.loop_token, "a loop"),
            Expr::Reference(_) | Expr::RawAddr(_) => self.refuse(expr, "a reference"),
            Expr::Array(_) | Expr::Repeat(_) | Expr::Index(_) => self.refuse(expr, "an array"),
            Expr::Closure(_) => self.refuse(expr, "a closure"),
            Expr::Struct(_) => self.refuse(expr, "a struct"),
            Expr::Lit(_) => self.refuse(expr, "a literal of this type"),
            _ => self.refuse(expr, "this kind of expression"),
        }
    }

    /// rustc works out the value, at the type that it infers in the copy.
    fn constant(&mut self, expr: &mut Expr, value: TokenStream) -> TokenStream {
        let (slot, span) = (slot(self.slots), expr.span());
        self.slots += 1;
        *expr = Expr::Verbatim(quote_spanned!(span=> #slot.tie(#expr)));
        quote_spanned!(span=> __proof::Expr::Constant(__proof::constant(&#slot, #value)))
    }

    pub(super) fn apply<'a>(
        &mut self,
        operation: &TokenStream,
        operands: impl IntoIterator<Item = &'a mut Expr>,
    ) -> TokenStream {
        let operands = operands.into_iter().map(|operand| self.expr(operand));
        quote!(__proof::Expr::Apply(__proof::Operation::#operation, __proof::vec![#(#operands),*]))
    }

    fn binary(&mut self, ExprBinary { left, op, right, .. }: &mut ExprBinary) -> TokenStream {
        match operations::binary(op) {
            Some(Binary::Plain(operation)) => self.apply(&operation, [&mut **left, right]),
            Some(Binary::Assigning(operation)) => {
                self.assign(left, &quote!(Some(__proof::Operation::#operation)), right)
            }
            Some(Binary::StopsAt(value)) => {
                let (left, right) = (self.expr(left), boxed(&self.expr(right)));
                let known =
                    boxed(&quote!(__proof::Expr::Constant(__proof::Constant::Bool(#value))));
                let (then, otherwise) = if value { (known, right) } else { (right, known) };
                quote!(__proof::Expr::If(__proof::vec![#left], #then, #otherwise))
            }
            None => self.refuse(op, "this operator"),
        }
    }

    fn assign(&mut self, place: &Expr, operation: &TokenStream, value: &mut Expr) -> TokenStream {
        let Some(name) = self.variable(place) else {
            return self.refuse(place, "assigning to anything but a whole variable");
        };
        if self.is_in_guard {
            // rustc may run a guard once for each alternative of the pattern.
            return self.refuse(place, "assigning in a match guard");
        }
        let value = boxed(&self.expr(value));
        quote!(__proof::Expr::Assign(#name, ::core::option::Option::#operation, #value))
    }

    fn cast(&mut self, ExprCast { expr, ty, .. }: &mut ExprCast) -> TokenStream {
        if let Type::Infer(_) = **ty {
            return self.refuse_with(ty, "a cast to `_`", "name the type");
        }
        // A cast lends its type to a literal that ends the block, which it cannot do in the copy.
        if let block @ Expr::Block(_) = under_unary(expr) {
            return self.refuse_with(block, "a cast of a block", "name its value with `let`");
        }
        let target = quote_spanned!(ty.span()=> __proof::int_type::<#ty>());
        self.apply(&quote!(Cast(#target)), [&mut **expr])
    }

    fn branch(
        &mut self,
        ExprIf { cond, then_branch, else_branch, .. }: &mut ExprIf,
    ) -> TokenStream {
        let otherwise =
            boxed(&else_branch.as_mut().map_or_else(unit, |(_, branch)| self.expr(branch)));
        let (conditions, then) =
            self.scoped(|this| (this.conditions(cond), boxed(&this.block(then_branch))));
        quote!({
            let __otherwise = #otherwise;
            let mut __conditions = __proof::vec![];
            #conditions
            __proof::Expr::If(__conditions, #then, __otherwise)
        })
    }

    /// Statements that add to `__conditions`, and keep what each `let` binds in scope.
    fn conditions(&mut self, condition: &mut Expr) -> TokenStream {
        match condition {
            Expr::Binary(ExprBinary { left, op: BinOp::And(_), right, .. }) => {
                [left, right].into_iter().map(|side| self.conditions(side)).collect()
            }
            Expr::Let(test) => {
                let binding = self.binding(&test.pat, &mut test.expr);
                quote!(#binding __conditions.push(__test);)
            }
            _ => {
                let test = self.expr(condition);
                quote!(__conditions.push(#test);)
            }
        }
    }

    fn arm(&mut self, arm: &mut Arm) -> TokenStream {
        let (pattern, guard) = match &mut arm.pat {
            Pat::Guard(guarded) => (&*guarded.pat, Some(&mut guarded.guard)),
            pattern => (&*pattern, None),
        };
        if guard.is_some() {
            self.refuse_binding_alternatives(pattern);
        }
        let (declarations, pattern) = (self.declare(pattern), self.pattern(pattern));
        let was_in_guard = std::mem::replace(&mut self.is_in_guard, true);
        let guard = guard.map(|guard| self.conditions(guard));
        self.is_in_guard = was_in_guard;
        let body = self.expr(&mut arm.body);
        quote!({
            #declarations
            let __pattern = #pattern;
            let mut __conditions = __proof::vec![];
            #guard
            __proof::Arm { pattern: __pattern, guard: __conditions, body: #body }
        })
    }
}

/// What must stay in one piece to keep its meaning: `-128` is no negation of 128, and in
/// `3_000_000_000 as u64` the literal is no `i32`.
fn is_literal(expr: &Expr) -> bool {
    let is_plain = |expr: &Expr| match expr {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_) | Lit::Bool(_) | Lit::Byte(_)),
        _ => false,
    };
    match expr {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            is_plain(under_parentheses(&unary.expr))
        }
        Expr::Cast(cast) => {
            is_plain(under_unary(&cast.expr)) && !matches!(*cast.ty, Type::Infer(_))
        }
        _ => is_plain(expr),
    }
}

fn under_unary(expr: &Expr) -> &Expr {
    match under_parentheses(expr) {
        Expr::Unary(unary) => under_unary(&unary.expr),
        other => other,
    }
}
