//! Symmetric ids, and replacing them with others.

use std::any::TypeId;

/// The number inside a `#[state(symmetric)]` id.
#[diagnostic::on_unimplemented(
    message = "a symmetric id must hold an unsigned integer, not `{Self}`",
    label = "use `u8`, `u16`, `u32`, `u64` or `usize`"
)]
pub trait IdNumber: Copy {
    fn widen(self) -> u64;
    fn narrow(number: u64) -> Self;
}

macro_rules! id_numbers {
    ($($int:ty)*) => {$(
        impl IdNumber for $int {
            #[inline(always)]
            fn widen(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn narrow(number: u64) -> Self {
                number as Self
            }
        }
    )*};
}
id_numbers!(u8 u16 u32 u64 usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Id {
    pub kind: TypeId,
    pub number: u64,
}

impl Id {
    /// `highest` has the highest id of each type so far.
    pub fn raise_highest(self, highest: &mut Vec<Self>) {
        match highest.iter_mut().find(|known| known.kind == self.kind) {
            Some(known) => known.number = known.number.max(self.number),
            None => highest.push(self),
        }
    }
}

/// New numbers for some ids. The others keep theirs.
#[derive(Clone, Default)]
pub struct Renaming(pub(crate) Vec<(Id, u64)>);

impl Renaming {
    #[inline(always)]
    pub fn number_for(&self, kind: TypeId, number: u64) -> u64 {
        let id = Id { kind, number };
        self.0.iter().find(|(old, _)| *old == id).map_or(number, |&(_, new)| new)
    }
}
