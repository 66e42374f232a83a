//! The types that Lean can reason about, and the helpers that make rustc vouch for a translation.
//!
//! A macro sees only names. So it emits a second copy of each body, which never runs, with these
//! helpers wrapped around its parts. The copy compiles only if each name means what the macro took
//! it to mean, and it lets rustc infer the type of each literal.

use crate::checks::proof::integer::{IntType, Integer};
use std::fmt;
use std::marker::PhantomData;

#[derive(Clone, Debug)]
pub enum Type {
    Bool,
    Int(IntType),
    Tuple(Vec<Type>),
    Option(Box<Type>),
}

impl Type {
    /// Builds a value from one number for each integer, `bool` and `Option` in it.
    pub(crate) fn read(&self, numbers: &mut impl Iterator<Item = u128>) -> Constant {
        let mut next = || numbers.next().expect("a number for each input");
        match self {
            Self::Bool => Constant::Bool(next() != 0),
            Self::Int(ty) => Constant::Int(*ty, ty.truncate(next())),
            Self::Tuple(types) => {
                Constant::Tuple(types.iter().map(|ty| ty.read(numbers)).collect())
            }
            Self::Option(ty) => {
                let is_some = next() != 0;
                Constant::Option(is_some.then_some(Box::new(ty.read(numbers))))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    /// The bits above the type's width are zero.
    Int(IntType, u128),
    Tuple(Vec<Constant>),
    Option(Option<Box<Constant>>),
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(ty, bits) if *bits > ty.max_bits() => {
                write!(f, "-{}", ty.truncate(bits.wrapping_neg()))
            }
            Self::Int(_, bits) => write!(f, "{bits}"),
            Self::Tuple(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
            }
            Self::Option(Some(value)) => write!(f, "Some({value})"),
            Self::Option(None) => f.write_str("None"),
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is outside the subset that Lean can prove",
    label = "not a fixed-width integer, `bool`, tuple or `Option`",
    note = "a proof by exhaustion takes any type"
)]
pub trait Subset: Copy {
    fn ty() -> Type;
    fn to_constant(self) -> Constant;
    /// `constant` must be of this type.
    fn from_constant(constant: &Constant) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "Lean can prove this only for a fixed-width integer, and not for `{Self}`"
)]
pub trait FixedWidth: Integer {
    /// `Self`, but unknown for as long as `Self` is just "some integer".
    type Known;
}

#[diagnostic::on_unimplemented(message = "`{Self}` has no such method of its own")]
pub trait Signed: FixedWidth {}

#[diagnostic::on_unimplemented(message = "`{Self}` has no such method of its own")]
pub trait Unsigned: FixedWidth {}

macro_rules! integers {
    ($sign:ident: $($int:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Subset for $int {
            fn ty() -> Type {
                Type::Int(Self::TYPE)
            }

            fn to_constant(self) -> Constant {
                Constant::Int(Self::TYPE, Self::TYPE.truncate(self.to_bits()))
            }

            fn from_constant(constant: &Constant) -> Self {
                let Constant::Int(_, bits) = constant else { unreachable!("not an integer") };
                Self::from_bits(*bits)
            }
        }

        #[diagnostic::do_not_recommend]
        impl FixedWidth for $int {
            type Known = Self;
        }

        #[diagnostic::do_not_recommend]
        impl $sign for $int {}
    )*};
}

integers!(Signed: i8 i16 i32 i64 i128);
integers!(Unsigned: u8 u16 u32 u64 u128);

#[diagnostic::do_not_recommend]
impl Subset for bool {
    fn ty() -> Type {
        Type::Bool
    }

    fn to_constant(self) -> Constant {
        Constant::Bool(self)
    }

    fn from_constant(constant: &Constant) -> Self {
        *constant == Constant::Bool(true)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Subset> Subset for Option<T> {
    fn ty() -> Type {
        Type::Option(Box::new(T::ty()))
    }

    fn to_constant(self) -> Constant {
        Constant::Option(self.map(|value| Box::new(value.to_constant())))
    }

    fn from_constant(constant: &Constant) -> Self {
        let Constant::Option(value) = constant else { unreachable!("not an option") };
        value.as_deref().map(T::from_constant)
    }
}

macro_rules! tuples {
    ($(($($index:tt $item:ident)*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($item: Subset),*> Subset for ($($item,)*) {
            fn ty() -> Type {
                Type::Tuple(vec![$($item::ty()),*])
            }

            fn to_constant(self) -> Constant {
                Constant::Tuple(vec![$(self.$index.to_constant()),*])
            }

            #[allow(unused_variables, clippy::unused_unit, reason = "for `()`")]
            fn from_constant(constant: &Constant) -> Self {
                let Constant::Tuple(items) = constant else { unreachable!("not a tuple") };
                ($($item::from_constant(&items[$index]),)*)
            }
        }
    )*};
}

tuples! {
    () (0 A) (0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D) (0 A 1 B 2 C 3 D 4 E)
    (0 A 1 B 2 C 3 D 4 E 5 F) (0 A 1 B 2 C 3 D 4 E 5 F 6 G) (0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H)
}

/// Carries the type of a literal or a constant from the copy to the tree.
pub struct Slot<T>(pub PhantomData<T>);

impl<T> Slot<T> {
    pub fn tie(&self, value: T) -> T {
        value
    }
}

pub fn constant<T: Subset>(_: &Slot<T>, value: T) -> Constant {
    value.to_constant()
}

pub fn int_type<T: FixedWidth>() -> IntType {
    T::TYPE
}

/// Compiles only if both are the same function.
pub fn same<F: Copy>(written: &F, _meant: &F) -> F {
    *written
}

/// Each wraps a receiver, and compiles only if the method is then the standard library's.
///
/// An inherent method wins over a trait's, but only once the integer's type is known.
pub mod receiver {
    use super::{FixedWidth, Signed, Unsigned};

    pub fn integer<T: FixedWidth>(_: T) -> T::Known {
        unreachable!("the copy never runs")
    }

    pub fn signed<T: Signed>(value: T) -> T::Known {
        integer(value)
    }

    pub fn unsigned<T: Unsigned>(value: T) -> T::Known {
        integer(value)
    }

    /// For `Ord`'s methods, which another trait can only make ambiguous.
    pub fn ordered<T: FixedWidth>(value: T) -> T {
        value
    }

    pub fn option<T>(value: Option<T>) -> Option<T> {
        value
    }
}

/// `Option`'s own methods take `&self`, so a user's trait that takes `self` would win over them.
/// With this one in scope too, such a call is ambiguous.
#[allow(clippy::wrong_self_convention)]
pub trait OptionMethods: Sized {
    fn is_some(self) -> bool {
        unreachable!("the copy never runs")
    }

    fn is_none(self) -> bool {
        unreachable!("the copy never runs")
    }
}

impl<T> OptionMethods for Option<T> {}
