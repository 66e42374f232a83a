//! Rust's integer arithmetic, with its overflows, in Lean's bit-vector operations.

use super::circuit::{Bit, Circuit, FALSE, Int};
use super::syntax::{Arithmetic, OnOverflow};
use super::value::Value;
use crate::checks::proof::integer::IntType;

/// All that the plain, checked, wrapping and saturating forms of an operation are made from.
struct Overflowing {
    wrapped: Int,
    overflows: Bit,
    /// Whether the exact result, if it overflows, lies below the type's range.
    is_below: Bit,
    divides_by_zero: Bit,
}

impl Overflowing {
    fn new(wrapped: Int, overflows: Bit, is_below: Bit) -> Self {
        Self { wrapped, overflows, is_below, divides_by_zero: FALSE }
    }
}

impl Circuit {
    /// The result, and whether the operation panics. `Neg` and `Abs` ignore `b`.
    pub fn arithmetic(
        &self,
        operation: Arithmetic,
        form: OnOverflow,
        a: Int,
        b: Int,
    ) -> (Value, Bit) {
        let Overflowing { wrapped, overflows, is_below, divides_by_zero } =
            self.overflowing(operation, a, b);
        let fails = self.or(overflows, divides_by_zero);
        match form {
            OnOverflow::Panic => (Value::Int(wrapped), fails),
            OnOverflow::Checked => {
                (Value::Option(self.not(fails), Value::Int(wrapped).into()), FALSE)
            }
            OnOverflow::Wrapping => (Value::Int(wrapped), divides_by_zero),
            OnOverflow::Saturating => {
                let [min, max] = [a.ty.min_bits(), a.ty.max_bits()].map(|n| self.literal(a.ty, n));
                let saturated = self.select(overflows, self.select(is_below, min, max), wrapped);
                (Value::Int(saturated), divides_by_zero)
            }
        }
    }

    pub fn wrapping_abs(&self, a: Int) -> Int {
        self.select(self.is_negative(a), self.infix(self.literal(a.ty, 0), "-", a), a)
    }

    fn overflowing(&self, operation: Arithmetic, a: Int, b: Int) -> Overflowing {
        match operation {
            Arithmetic::Add => {
                let overflows = self.sum_overflows("add", "+", a, b);
                Overflowing::new(self.infix(a, "+", b), overflows, self.is_negative(b))
            }
            Arithmetic::Sub => {
                let overflows = self.sum_overflows("sub", "-", a, b);
                Overflowing::new(self.infix(a, "-", b), overflows, self.not(self.is_negative(b)))
            }
            Arithmetic::Mul => {
                let is_below = self.xor(self.is_negative(a), self.is_negative(b));
                Overflowing::new(self.infix(a, "*", b), self.overflows("mul", a, b), is_below)
            }
            Arithmetic::Neg => self.overflowing(Arithmetic::Sub, self.literal(a.ty, 0), a),
            Arithmetic::Abs => {
                Overflowing::new(self.wrapping_abs(a), self.is(a, a.ty.min_bits()), FALSE)
            }
            Arithmetic::Div => self.division(a, b, self.quotient(a, b)),
            Arithmetic::Rem => self.division(a, b, self.remainder(a, b)),
            Arithmetic::DivEuclid => {
                let [one, minus_one] = [1, u128::MAX].map(|n| self.literal(a.ty, n));
                let quotient = self.quotient(a, b);
                let moved =
                    self.infix(quotient, "+", self.select(self.is_negative(b), one, minus_one));
                let must_move = self.is_negative(self.remainder(a, b));
                self.division(a, b, self.select(must_move, moved, quotient))
            }
            Arithmetic::RemEuclid => {
                let remainder = self.remainder(a, b);
                let moved = self.infix(remainder, "+", self.wrapping_abs(b));
                self.division(a, b, self.select(self.is_negative(remainder), moved, remainder))
            }
            Arithmetic::Shl => self.shift(b, a.ty, |by| self.infix(a, "<<<", by)),
            Arithmetic::Shr => self.shift(b, a.ty, |by| self.by_sign(a, "sshiftRight'", ">>>", by)),
        }
    }

    fn overflows(&self, operation: &str, a: Int, b: Int) -> Bit {
        let sign = if a.ty.is_signed { 's' } else { 'u' };
        self.bit(format_args!("BitVec.{sign}{operation}Overflow {a} {b}"))
    }

    fn sum_overflows(&self, operation: &str, operator: &str, a: Int, b: Int) -> Bit {
        if a.ty == b.ty {
            return self.overflows(operation, a, b);
        }
        let wide = IntType { width: a.ty.width + 2, is_signed: true };
        let exact = self.infix(self.cast(a, wide), operator, self.cast(b, wide));
        self.not(self.equal(exact, self.cast(self.cast(exact, a.ty), wide)))
    }

    /// Rounds towards zero.
    fn quotient(&self, a: Int, b: Int) -> Int {
        self.by_sign(a, "sdiv", "/", b)
    }

    /// Has the sign of `a`.
    fn remainder(&self, a: Int, b: Int) -> Int {
        self.by_sign(a, "srem", "%", b)
    }

    /// Lean has a function for the signed form of an operation, and an operator for the unsigned.
    fn by_sign(&self, a: Int, function: &str, operator: &str, b: Int) -> Int {
        if a.ty.is_signed {
            self.int(a.ty, format_args!("BitVec.{function} {a} {b}"))
        } else {
            self.infix(a, operator, b)
        }
    }

    /// `MIN / -1` overflows, and Rust says the same of `MIN % -1`.
    fn division(&self, a: Int, b: Int, wrapped: Int) -> Overflowing {
        let is_extreme = self.and(self.is(a, a.ty.min_bits()), self.is(b, u128::MAX));
        let overflows = self.and(Bit::Known(a.ty.is_signed), is_extreme);
        Overflowing { wrapped, overflows, is_below: FALSE, divides_by_zero: self.is(b, 0) }
    }

    /// Only the amount can overflow: lost bits do not count. Read as unsigned, a negative amount
    /// is at least 128, and so too large for every type.
    fn shift(&self, amount: Int, ty: IntType, shifted: impl Fn(Int) -> Int) -> Overflowing {
        let amount = self.cast(amount, IntType { is_signed: false, ..amount.ty });
        let largest = self.literal(amount.ty, (ty.width - 1).into());
        let wrapped = shifted(self.cast(self.infix(amount, "&&&", largest), ty));
        Overflowing::new(wrapped, self.less(largest, amount), FALSE)
    }
}
