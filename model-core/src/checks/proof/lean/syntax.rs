//! A function of the subset, as the macros hand it over. rustc has checked its types.

use super::subset::{Constant, Type};
use crate::checks::proof::integer::IntType;
use std::any::TypeId;

/// Implemented by a type that `#[provable]` names after the function, so that one `use` brings
/// both into scope.
#[diagnostic::on_unimplemented(
    message = "Lean can follow a call only to a `#[provable]` function",
    label = "put `#[provable]` on this function"
)]
pub trait Provable {
    /// The [`identity`] of the function.
    fn identity() -> TypeId;
    fn function() -> Function;
}

/// Stands in for the type of a function that is not `#[provable]`.
pub enum PlainFunction {}

/// Each function has a type of its own.
pub fn identity<F: 'static>(_function: &F) -> TypeId {
    TypeId::of::<F>()
}

pub struct Function {
    pub parameters: Vec<(Pattern, Type)>,
    pub body: Expr,
}

pub struct Callee {
    pub(super) name: &'static str,
    pub(super) identity: TypeId,
    /// `None` if the name is one function's as a value, and another's as a type.
    pub(super) function: Option<fn() -> Function>,
}

impl Callee {
    pub fn new<P: Provable>(name: &'static str, identity: TypeId) -> Self {
        Self { name, identity, function: (identity == P::identity()).then_some(P::function) }
    }
}

/// One binding. A binding that shadows another has another number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable(pub usize);

pub enum Expr {
    Constant(Constant),
    Variable(Variable),
    /// Evaluates all operands, from left to right.
    Apply(Operation, Vec<Expr>),
    Call(Callee, Vec<Expr>),
    /// Has the value of its last expression.
    Block(Vec<Expr>),
    /// Binds the pattern's variables, and says whether it matched.
    Let(Pattern, Box<Expr>),
    /// Conditions joined by `&&`, and the two branches.
    If(Vec<Expr>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    /// `x = …`, or with an operation `x += …`.
    Assign(Variable, Option<Operation>, Box<Expr>),
    Return(Box<Expr>),
    /// `…?`
    Try(Box<Expr>),
    /// The point just after a theorem's last `require!`.
    PremiseMet,
}

pub struct Arm {
    pub pattern: Pattern,
    /// Conditions joined by `&&`.
    pub guard: Vec<Expr>,
    pub body: Expr,
}

pub enum Pattern {
    Any,
    Bind(Variable, Box<Pattern>),
    /// The value stands in this relation to the constant.
    Compare(Comparison, Constant),
    /// The same with an integer literal, sign-extended, which takes the type of the value.
    CompareLiteral(Comparison, u128),
    Tuple(Vec<Pattern>),
    Some(Box<Pattern>),
    None,
    AllOf(Vec<Pattern>),
    OneOf(Vec<Pattern>),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Arithmetic(Arithmetic, OnOverflow),
    Compare(Comparison),
    Not,
    And,
    Or,
    Xor,
    Min,
    Max,
    Clamp,
    AbsDiff,
    UnsignedAbs,
    Cast(IntType),
    Tuple,
    Field(usize),
    Some,
    IsSome,
    IsNone,
    Unwrap,
    UnwrapOr,
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// The operations that can overflow. `Add` and `Sub` also take operands that differ in sign.
#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    DivEuclid,
    RemEuclid,
    Neg,
    Abs,
    Shl,
    Shr,
}

#[derive(Clone, Copy)]
pub enum OnOverflow {
    Panic,
    Checked,
    Wrapping,
    Saturating,
}
