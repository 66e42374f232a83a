//! What the expansions of `#[theorem]` and `#[provable]` name.

pub use super::domain::{Every, Given, ToList};
pub use super::exhaustion::Space;
pub use super::lean::Claim;
pub use super::lean::subset::{
    Constant, OptionMethods, Slot, Subset, constant, int_type, receiver, same,
};
pub use super::lean::syntax::{
    Arithmetic, Arm, Callee, Comparison, Expr, Function, OnOverflow, Operation, Pattern,
    PlainFunction, Provable, Variable, identity,
};
pub use super::prove;
pub use super::theorem::{BackEnd, Theorem};
pub use crate::model::code::{Code, IsNoState, IsState, Named};
pub use crate::model::source::Source;
pub use std::any::TypeId;
pub use std::boxed::Box;
pub use std::marker::PhantomData;
pub use std::vec;
