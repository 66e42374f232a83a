//! One trait for all of Rust's integer types.

use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    pub(crate) width: u32,
    pub(crate) is_signed: bool,
}

impl IntType {
    pub(crate) fn truncate(self, bits: u128) -> u128 {
        bits & (u128::MAX >> (128 - self.width))
    }

    pub(crate) fn min_bits(self) -> u128 {
        u128::from(self.is_signed) << (self.width - 1)
    }

    pub(crate) fn max_bits(self) -> u128 {
        self.truncate(!self.min_bits())
    }
}

pub trait Integer: Copy + Ord + Debug + Send + Sync + 'static {
    const TYPE: IntType;
    const ZERO: Self;
    const MIN: Self;
    const MAX: Self;

    /// Sign-extended.
    fn to_bits(self) -> u128;

    fn from_bits(bits: u128) -> Self;

    /// Whether `test` is true of `first..=last`, which must not be empty.
    fn all(first: Self, last: Self, test: &mut impl FnMut(Self) -> bool) -> bool;

    fn magnitude(self) -> u128 {
        if self < Self::ZERO { self.to_bits().wrapping_neg() } else { self.to_bits() }
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Integer for $int {
            const TYPE: IntType = IntType { width: Self::BITS, is_signed: Self::MIN != 0 };
            const ZERO: Self = 0;
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            fn to_bits(self) -> u128 {
                self as u128
            }

            fn from_bits(bits: u128) -> Self {
                bits as Self
            }

            // The inner loop of exhaustion. It is usually compiled without optimization, where
            // an iterator or a generic `+` would cost several calls for each value.
            #[inline(always)]
            fn all(first: Self, last: Self, test: &mut impl FnMut(Self) -> bool) -> bool {
                let mut value = first;
                while value < last {
                    if !test(value) {
                        return false;
                    }
                    value += 1;
                }
                test(last)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
