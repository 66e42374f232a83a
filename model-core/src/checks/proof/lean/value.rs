//! Rust values whose parts are Lean terms, and the operations on them.

use super::circuit::{Bit, Circuit, FALSE, Int, TRUE};
use super::subset::{Constant, Type};
use super::syntax::{Comparison, Operation};
use crate::checks::proof::integer::IntType;

#[derive(Clone)]
pub(crate) enum Value {
    /// A value that no run reads: that of a `return`, or what is inside a `None`. Whatever is
    /// computed from it is never read either.
    Absent,
    Bool(Bit),
    Int(Int),
    Tuple(Vec<Value>),
    /// Whether it is `Some`, and what it then holds.
    Option(Bit, Box<Value>),
}

impl Value {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    pub fn none() -> Self {
        Self::Option(FALSE, Box::new(Self::Absent))
    }

    pub fn bit(&self) -> Bit {
        match self {
            Self::Bool(bit) => *bit,
            Self::Absent => FALSE,
            _ => ill_typed(),
        }
    }
}

pub(super) fn ill_typed() -> ! {
    unreachable!("rustc has checked the types")
}

impl Circuit {
    /// Makes inputs in the order that [`Type::read`] takes them.
    pub fn input(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.input_bit()),
            Type::Int(ty) => Value::Int(self.input_int(*ty)),
            Type::Tuple(types) => Value::Tuple(types.iter().map(|ty| self.input(ty)).collect()),
            Type::Option(ty) => Value::Option(self.input_bit(), self.input(ty).into()),
        }
    }

    pub fn constant(&self, constant: &Constant) -> Value {
        match constant {
            Constant::Bool(value) => Value::Bool(Bit::Known(*value)),
            Constant::Int(ty, bits) => Value::Int(self.literal(*ty, *bits)),
            Constant::Tuple(items) => {
                Value::Tuple(items.iter().map(|c| self.constant(c)).collect())
            }
            Constant::Option(Some(item)) => Value::Option(TRUE, self.constant(item).into()),
            Constant::Option(None) => Value::none(),
        }
    }

    pub fn merge(&self, condition: Bit, then: &Value, otherwise: &Value) -> Value {
        match (then, otherwise) {
            (Value::Absent, only) | (only, Value::Absent) => only.clone(),
            (Value::Bool(a), Value::Bool(b)) => Value::Bool(self.select_bit(condition, *a, *b)),
            (Value::Int(a), Value::Int(b)) => Value::Int(self.select(condition, *a, *b)),
            (Value::Tuple(a), Value::Tuple(b)) => {
                Value::Tuple(a.iter().zip(b).map(|(a, b)| self.merge(condition, a, b)).collect())
            }
            (Value::Option(a_is_some, a), Value::Option(b_is_some, b)) => Value::Option(
                self.select_bit(condition, *a_is_some, *b_is_some),
                self.merge(condition, a, b).into(),
            ),
            _ => ill_typed(),
        }
    }

    pub fn compare(&self, comparison: Comparison, a: &Value, b: &Value) -> Bit {
        match comparison {
            Comparison::Eq => self.same(a, b),
            Comparison::Ne => self.not(self.same(a, b)),
            Comparison::Lt => self.before(a, b),
            Comparison::Le => self.not(self.before(b, a)),
            Comparison::Gt => self.before(b, a),
            Comparison::Ge => self.not(self.before(a, b)),
        }
    }

    fn same(&self, a: &Value, b: &Value) -> Bit {
        match (a, b) {
            (Value::Absent, _) | (_, Value::Absent) => FALSE,
            (Value::Bool(a), Value::Bool(b)) => self.not(self.xor(*a, *b)),
            (Value::Int(a), Value::Int(b)) => self.equal(*a, *b),
            (Value::Tuple(a), Value::Tuple(b)) => {
                a.iter().zip(b).fold(TRUE, |all, (a, b)| self.and(all, self.same(a, b)))
            }
            (Value::Option(a_is_some, a), Value::Option(b_is_some, b)) => {
                let if_some = self.and(*b_is_some, self.same(a, b));
                self.select_bit(*a_is_some, if_some, self.not(*b_is_some))
            }
            _ => ill_typed(),
        }
    }

    fn before(&self, a: &Value, b: &Value) -> Bit {
        match (a, b) {
            (Value::Absent, _) | (_, Value::Absent) => FALSE,
            (Value::Bool(a), Value::Bool(b)) => self.and(self.not(*a), *b),
            (Value::Int(a), Value::Int(b)) => self.less(*a, *b),
            (Value::Tuple(a), Value::Tuple(b)) => a.iter().zip(b).rfold(FALSE, |rest, (a, b)| {
                self.or(self.before(a, b), self.and(self.same(a, b), rest))
            }),
            (Value::Option(a_is_some, a), Value::Option(b_is_some, b)) => {
                self.and(*b_is_some, self.or(self.not(*a_is_some), self.before(a, b)))
            }
            _ => ill_typed(),
        }
    }

    /// The result, and whether the operation panics.
    pub fn apply(&self, operation: Operation, operands: &[Value]) -> (Value, Bit) {
        match (operation, operands) {
            _ if operands.iter().any(|operand| matches!(operand, Value::Absent)) => {
                (Value::Absent, FALSE)
            }
            (Operation::Arithmetic(operation, form), &[Value::Int(a)]) => {
                self.arithmetic(operation, form, a, a)
            }
            (Operation::Arithmetic(operation, form), &[Value::Int(a), Value::Int(b)]) => {
                self.arithmetic(operation, form, a, b)
            }
            (Operation::Clamp, &[Value::Int(a), Value::Int(min), Value::Int(max)]) => {
                let clamped =
                    self.select(self.less(a, min), min, self.select(self.less(max, a), max, a));
                (Value::Int(clamped), self.less(max, min))
            }
            (Operation::Unwrap, [Value::Option(is_some, item)]) => {
                ((**item).clone(), self.not(*is_some))
            }
            _ => (self.apply_total(operation, operands), FALSE),
        }
    }

    /// For the operations that cannot panic.
    fn apply_total(&self, operation: Operation, operands: &[Value]) -> Value {
        use {Operation as Op, Value as V};
        let unsigned = |a: Int| V::Int(self.cast(a, IntType { is_signed: false, ..a.ty }));
        match (operation, operands) {
            (Op::Compare(comparison), [a, b]) => V::Bool(self.compare(comparison, a, b)),
            (Op::Not, &[V::Bool(a)]) => V::Bool(self.not(a)),
            (Op::And, &[V::Bool(a), V::Bool(b)]) => V::Bool(self.and(a, b)),
            (Op::Or, &[V::Bool(a), V::Bool(b)]) => V::Bool(self.or(a, b)),
            (Op::Xor, &[V::Bool(a), V::Bool(b)]) => V::Bool(self.xor(a, b)),
            (Op::Not, &[V::Int(a)]) => V::Int(self.int(a.ty, format_args!("~~~{a}"))),
            (Op::And, &[V::Int(a), V::Int(b)]) => V::Int(self.infix(a, "&&&", b)),
            (Op::Or, &[V::Int(a), V::Int(b)]) => V::Int(self.infix(a, "|||", b)),
            (Op::Xor, &[V::Int(a), V::Int(b)]) => V::Int(self.infix(a, "^^^", b)),
            (Op::Min, [a, b]) => self.merge(self.before(b, a), b, a),
            (Op::Max, [a, b]) => self.merge(self.before(b, a), a, b),
            (Op::AbsDiff, &[V::Int(a), V::Int(b)]) => {
                unsigned(self.select(self.less(a, b), self.infix(b, "-", a), self.infix(a, "-", b)))
            }
            (Op::UnsignedAbs, &[V::Int(a)]) => unsigned(self.wrapping_abs(a)),
            (Op::Cast(ty), &[V::Int(a)]) => V::Int(self.cast(a, ty)),
            (Op::Cast(ty), &[V::Bool(a)]) => {
                V::Int(self.select(a, self.literal(ty, 1), self.literal(ty, 0)))
            }
            (Op::Tuple, items) => V::Tuple(items.to_vec()),
            (Op::Field(index), [V::Tuple(items)]) => items[index].clone(),
            (Op::Some, [item]) => V::Option(TRUE, item.clone().into()),
            (Op::IsSome, [V::Option(is_some, _)]) => V::Bool(*is_some),
            (Op::IsNone, [V::Option(is_some, _)]) => V::Bool(self.not(*is_some)),
            (Op::UnwrapOr, [V::Option(is_some, item), other]) => self.merge(*is_some, item, other),
            _ => ill_typed(),
        }
    }
}
