//! Lean terms over `Bool` and `BitVec`, each named once so that shared parts stay shared.

use crate::checks::proof::integer::IntType;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;

/// A term of type `Bool`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bit {
    Known(bool),
    Term(usize),
}

pub(super) const TRUE: Bit = Bit::Known(true);
pub(super) const FALSE: Bit = Bit::Known(false);

/// A term of type `BitVec`, with the Rust type that says how to read it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Int {
    term: usize,
    pub ty: IntType,
}

impl fmt::Display for Bit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(value) => write!(f, "{value}"),
            Self::Term(term) => write!(f, "t{term}"),
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.term)
    }
}

#[derive(Default)]
pub(crate) struct Circuit {
    /// The number of each term, by its type and definition.
    terms: RefCell<HashMap<String, usize>>,
    /// The width of `x0`, `x1` and so on.
    pub input_widths: Vec<u32>,
}

impl Circuit {
    pub fn term_count(&self) -> usize {
        self.terms.borrow().len()
    }

    /// A `let` for each term, in order.
    pub fn definitions(&self) -> String {
        let terms = self.terms.borrow();
        let mut ordered: Vec<_> = terms.iter().map(|(text, term)| (term, text)).collect();
        ordered.sort_unstable();
        ordered.into_iter().map(|(term, text)| format!("let t{term} : {text}; ")).collect()
    }

    fn define(&self, text: String) -> usize {
        let mut terms = self.terms.borrow_mut();
        let next = terms.len();
        *terms.entry(text).or_insert(next)
    }

    pub fn bit(&self, term: fmt::Arguments<'_>) -> Bit {
        Bit::Term(self.define(format!("Bool := {term}")))
    }

    pub fn int(&self, ty: IntType, term: fmt::Arguments<'_>) -> Int {
        Int { term: self.define(format!("BitVec {} := {term}", ty.width)), ty }
    }

    pub fn input_int(&mut self, ty: IntType) -> Int {
        self.input_widths.push(ty.width);
        self.int(ty, format_args!("x{}", self.input_widths.len() - 1))
    }

    pub fn input_bit(&mut self) -> Bit {
        let input = self.input_int(IntType { width: 1, is_signed: false });
        self.is(input, 1)
    }

    pub fn literal(&self, ty: IntType, bits: u128) -> Int {
        self.int(ty, format_args!("{}#{}", ty.truncate(bits), ty.width))
    }

    pub fn not(&self, a: Bit) -> Bit {
        match a {
            Bit::Known(value) => Bit::Known(!value),
            Bit::Term(_) => self.bit(format_args!("!{a}")),
        }
    }

    pub fn and(&self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ => self.bit(format_args!("{a} && {b}")),
        }
    }

    pub fn or(&self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, other) | (other, FALSE) => other,
            _ => self.bit(format_args!("{a} || {b}")),
        }
    }

    pub fn xor(&self, a: Bit, b: Bit) -> Bit {
        self.bit(format_args!("Bool.xor {a} {b}"))
    }

    pub fn select_bit(&self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        self.or(self.and(condition, then), self.and(self.not(condition), otherwise))
    }

    pub fn select(&self, condition: Bit, then: Int, otherwise: Int) -> Int {
        match condition {
            TRUE => then,
            FALSE => otherwise,
            _ if then == otherwise => then,
            _ => self.int(then.ty, format_args!("bif {condition} then {then} else {otherwise}")),
        }
    }

    /// `a OPERATOR b`, of the type of `a`.
    pub fn infix(&self, a: Int, operator: &str, b: Int) -> Int {
        self.int(a.ty, format_args!("{a} {operator} {b}"))
    }

    pub fn equal(&self, a: Int, b: Int) -> Bit {
        self.bit(format_args!("{a} == {b}"))
    }

    pub fn is(&self, a: Int, bits: u128) -> Bit {
        self.equal(a, self.literal(a.ty, bits))
    }

    pub fn less(&self, a: Int, b: Int) -> Bit {
        let function = if a.ty.is_signed { "slt" } else { "ult" };
        self.bit(format_args!("BitVec.{function} {a} {b}"))
    }

    pub fn is_negative(&self, a: Int) -> Bit {
        if a.ty.is_signed { self.less(a, self.literal(a.ty, 0)) } else { FALSE }
    }

    /// `a as ty`
    pub fn cast(&self, a: Int, ty: IntType) -> Int {
        if ty.width == a.ty.width {
            return Int { ty, ..a };
        }
        let extends_sign = a.ty.is_signed && ty.width > a.ty.width;
        let function = if extends_sign { "signExtend" } else { "setWidth" };
        self.int(ty, format_args!("BitVec.{function} {} {a}", ty.width))
    }
}
