//! Swaps `+` and `-` without asking anything of their types.
//!
//! A trait bound, even one chosen by autoref, stops some models from compiling: the choice is made
//! before inference has finished. So the user's operator stays, and types are looked at when it
//! runs. Its right side is held back and replaced by zero, and then applied the other way round.

use super::{BOARD, SiteId, is_switched};
use std::any::Any;
use std::cell::Cell;

thread_local! {
    static HELD_BACK: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// The right side of an operator.
pub fn held_back_at<T>(site: SiteId, mut operand: T) -> T {
    if is_switched(site) {
        let held = as_number(&mut operand).map(Number::replace_with_zero);
        note_fit(held.is_some());
        HELD_BACK.set(held);
    }
    operand
}

/// Adds or subtracts what was held back.
pub fn shifted_at<T: ?Sized>(site: SiteId, adds: bool, result: &mut T) -> &mut T {
    if is_switched(site) {
        let both = as_number(result).zip(HELD_BACK.take());
        note_fit(both.is_some_and(|(result, operand)| result.apply(adds, &*operand)));
    }
    result
}

/// The result of an operator whose right side may have been held back.
pub struct Unshifted<T>(pub T);

impl<T> Unshifted<T> {
    pub fn shifted_at(mut self, site: SiteId, adds: bool) -> T {
        shifted_at(site, adds, &mut self.0);
        self.0
    }
}

fn note_fit(fits: bool) {
    if !fits {
        BOARD.with(|board| board.is_misfit.set(true));
    }
}

trait Number {
    fn replace_with_zero(&mut self) -> Box<dyn Any>;

    /// `false` if the operand is of another type.
    fn apply(&mut self, adds: bool, operand: &dyn Any) -> bool;
}

macro_rules! numbers {
    ($($($ty:ty)* => $add:expr, $subtract:expr;)*) => {
        $($(
            impl Number for $ty {
                fn replace_with_zero(&mut self) -> Box<dyn Any> {
                    Box::new(std::mem::take(self))
                }

                fn apply(&mut self, adds: bool, operand: &dyn Any) -> bool {
                    let Some(&operand) = operand.downcast_ref::<Self>() else { return false };
                    let operation: fn(Self, Self) -> Option<Self> =
                        if adds { $add } else { $subtract };
                    *self = operation(*self, operand).expect("the shifted operator overflows");
                    true
                }
            }
        )*)*

        /// `Any` would ask for `T: 'static`, which an operand such as `&str` is not.
        fn as_number<T: ?Sized>(value: &mut T) -> Option<&mut dyn Number> {
            $($(
                let value = match castaway::cast!(value, &mut $ty) {
                    Ok(number) => return Some(number),
                    Err(value) => value,
                };
            )*)*
            let _ = value;
            None
        }
    };
}

numbers! {
    u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize => Self::checked_add, Self::checked_sub;
    f32 f64 => |a, b| Some(a + b), |a, b| Some(a - b);
}
