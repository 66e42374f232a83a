//! Every operator and method of the subset.

use super::{Case, assert_agreement, cases};

/// Those that cannot panic share a function, since each function costs Lean some time.
macro_rules! of_any_integer {
    ($int:ty, $unsigned:ty) => {
        cases! {
            (a: $int, b: $int) -> $int {
                a + b, a - b, a * b, a / b, a % b, a << b, a >> b,
                a.div_euclid(b), a.rem_euclid(b), a.clamp(b, 9), a.saturating_div(b),
            }
            (a: $int, b: $int) -> ($int, $int, $int, $int) {
                (!a, a & b, a | b, a ^ b),
                (a.min(b), a.max(b), std::cmp::min(a, b), std::cmp::max(a, b)),
                (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.wrapping_neg()),
                (a.wrapping_div(b), a.wrapping_rem(b), a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b)),
            }
            (a: $int, b: $int) -> ($int, $int, $int, $unsigned) {
                (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a.abs_diff(b)),
            }
            (a: $int, b: $int) -> (Option<$int>, Option<$int>, Option<$int>, Option<$int>) {
                (a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_neg()),
                (a.checked_div(b), a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b)),
            }
            (a: $int, b: $int) -> (bool, bool, bool, bool, bool, bool) {
                (a == b, a != b, a < b, a <= b, a > b, a >= b),
            }
            (a: $int, b: u32) -> (Option<$int>, Option<$int>, $int, $int) {
                (a.checked_shl(b), a.checked_shr(b), a.wrapping_shl(b), a.wrapping_shr(b)),
            }
            (a: $int, b: i8) -> ($int, $int) { (a << b, a >> b) }
            (a: $int, b: u128) -> ($int, $int) { (a << b, a >> b) }
        }
    };
}

macro_rules! of_signed {
    ($int:ty, $unsigned:ty) => {
        cases! {
            (a: $int, _: ()) -> $int { -a, a.abs() }
            (a: $int, _: ()) -> (Option<$int>, $int, $int, $int, $unsigned) {
                (a.checked_abs(), a.wrapping_abs(), a.saturating_abs(), a.saturating_neg(), a.unsigned_abs()),
            }
            (a: $int, b: $unsigned) -> (Option<$int>, $int, $int) {
                (a.checked_add_unsigned(b), a.wrapping_add_unsigned(b), a.saturating_add_unsigned(b)),
                (a.checked_sub_unsigned(b), a.wrapping_sub_unsigned(b), a.saturating_sub_unsigned(b)),
            }
            (a: $unsigned, b: $int) -> (Option<$unsigned>, $unsigned, $unsigned) {
                (a.checked_add_signed(b), a.wrapping_add_signed(b), a.saturating_add_signed(b)),
            }
        }
    };
}

macro_rules! widths {
    ($($test:ident: $signed:ty, $unsigned:ty;)*) => {$(
        #[test]
        #[ignore = "needs Lean"]
        fn $test() {
            let groups = [
                of_any_integer!($signed, $unsigned),
                of_any_integer!($unsigned, $unsigned),
                of_signed!($signed, $unsigned),
            ];
            assert_agreement(&groups.into_iter().flatten().collect::<Vec<Case>>());
        }
    )*};
}

// The translation takes the width as a number, so the narrowest, the widest and one between stand
// for all.
widths! {
    operations_on_8_bits_agree: i8, u8;
    operations_on_64_bits_agree: i64, u64;
    operations_on_128_bits_agree: i128, u128;
}

#[test]
#[ignore = "needs Lean"]
fn casts_between_all_types_agree() {
    macro_rules! from_each {
        ($($ty:ty)*) => {
            cases! {$(
                (a: $ty, _: ()) -> ((i8, i16, i32, i64, i128), (u8, u16, u32, u64, u128)) {
                    (
                        (a as i8, a as i16, a as i32, a as i64, a as i128),
                        (a as u8, a as u16, a as u32, a as u64, a as u128),
                    )
                }
            )*}
        };
    }
    assert_agreement(&from_each!(bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128));
}

#[test]
#[ignore = "needs Lean"]
fn operations_on_other_types_agree() {
    type Six = (bool, bool, bool, bool, bool, bool);
    assert_agreement(&cases! {
        (a: bool, b: bool) -> Six {
            (!a, a & b, a | b, a ^ b, a && b, a || b),
            (a == b, a != b, a < b, a <= b, a > b, a >= b),
        }
        (a: Option<i8>, b: Option<i8>) -> Six {
            (a == b, a != b, a < b, a <= b, a > b, a >= b),
            (a.is_some(), a.is_none(), a == None, None < a, a <= None, a > Some(1)),
        }
        (a: (bool, i8), b: (bool, i8)) -> Six { (a == b, a != b, a < b, a <= b, a > b, a >= b) }
        (a: Option<u8>, b: u8) -> u8 { a.unwrap(), a.expect("some"), a.unwrap_or(b), a.unwrap_or(b + 1) }
        (a: i8, b: u8) -> (i64, i16, u8) { (i64::from(a), i16::from(b), u8::from(a < 0)) }
        (mut a: i8, b: i8) -> i8 {
            { a += b; a }, { a -= b; a }, { a *= b; a }, { a /= b; a }, { a %= b; a },
            { a <<= b; a }, { a >>= b; a }, { a &= b; a }, { a |= b; a }, { a ^= b; a },
        }
    });
}
