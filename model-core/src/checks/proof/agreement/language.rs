//! The places where a translation could read Rust differently from rustc.

use super::{assert_agreement, cases};

#[test]
#[ignore = "needs Lean"]
fn literals_get_the_types_that_rustc_infers() {
    assert_agreement(&cases! {
        (a: u8, b: i8) -> u64 {
            // With nothing else to go by, a literal is an `i32`.
            (1 << a) as u64,
            1 << a,
            { let one = 1; (one << a) as u64 },
            (if b < 0 { !0 } else { 1 } >> 1) as u64,
            (match b { 0 => -1, _ => 1 }) as u64,
            // A later use decides an earlier literal.
            { let big = 200; let sum = big + big / 4; (if sum > a { sum } else { big + 100 / a }) as u64 },
            { let mut last = None; if b > 0 { last = Some(100); } (last.unwrap_or(b) + 30) as u64 },
            3_000_000_000 as u64 + a as u64,
            !0 as u64 >> a,
            (-128 / b) as u64,
            (-(128) + b) as u64,
            (b'a' + a + 0x0f + 0b1_u8) as u64,
            200.min(a) as u64,
        }
        (a: i128, b: u128) -> (bool, bool) {
            (
                match a { -170141183460469231731687303715884105728 => true, _ => false },
                match b { 340282366920938463463374607431768211455 => true, _ => false },
            )
        }
    });
}

#[test]
#[ignore = "needs Lean"]
fn control_flow_agrees() {
    assert_agreement(&cases! {
        (a: i8, b: i8) -> bool {
            b != 0 && a / b > 1,
            b == 0 || a % b == 0,
            (b != 0) & (a / b > 1),
            a > 0 && return b > 0,
            { let _ = a + b; true },
            { if a > 0 { return true; } a - b > 0 },
        }
        (mut a: i8, b: i8) -> i8 {
            { let a = a / 2; let b = { let a = b; a / 3 }; a - b },
            { if b > 0 { let a = 1; } else if b < -2 { a = 5; } else { return a / b; } a },
            { let n = if a > 0 { return a; } else { b }; return n / 2; },
            match a { 0 => { return b; } n => n },
            { let late; if a > b { late = a } else { late = b } late },
            { a += { a = b; 1 }; a },
            a + { a = b; 1 } + a,
            { let _ = b > 0 && { a = 0; true }; a },
            { let pair = (a, { a = b; a }); pair.0 - pair.1 },
            (if a > 0 { return 1 } else { return b }, a / b).1,
            match a { i8::MIN..-3 => 1, -3 | 3 => 2, n @ -2..=2 if n * b > 2 => n, 64.. => return b, _ => a + b },
            match (a.checked_neg(), b.checked_add(100)) {
                (Some(n @ 0..), _) | (_, Some(n)) => n,
                (None, None) => 0,
                (Some(n), None) => n - 1,
            },
            match (a > 0, b) { (true, 0) => 0, (false, n) if n == a || return 7 => 1, (_, n) => { a = n; a / 2 } },
            match a.checked_div(b) { None => 0, Some(-1) => 1, Some(b) => b },
            if let Some(b) = a.checked_sub(b) && b > 0 && let Some(b) = b.checked_mul(2) { b } else { b },
            { let Some(b) = a.checked_add(b) else { return b }; b },
            { let nothing: Option<(i8, i8)> = None; match nothing { Some((n, 1)) => n / b, _ => a } },
        }
        (a: u8, b: Option<u8>) -> Option<u8> {
            Some(a.checked_add(b?)? / 2),
            { if a > 7 { b?; } Some(7 - a) },
            { let nested = if a > 1 { Some(b) } else { None }; nested? },
        }
    });
}

mod shop {
    pub const LIMIT: u8 = 100;

    #[crate::provable(crate = crate)]
    pub fn fee((amount, is_member): (u8, bool)) -> u8 {
        if is_member {
            return 0;
        }
        LIMIT / amount
    }
}

#[test]
#[ignore = "needs Lean"]
fn names_mean_what_rustc_resolves_them_to() {
    use shop::fee as charge;
    const LIMIT: u8 = 7;
    const PAIR: Option<(u8, bool)> = Some((3, true));
    #[allow(non_camel_case_types)]
    type i64 = u8;

    #[crate::provable(crate = crate)]
    fn min(min: u8, other: u8) -> u8 {
        min ^ other
    }

    macro_rules! hygienic {
        ($a:ident, $sum:expr) => {
            cases!(($a: u8, b: u8) -> u8 { { let a = b; $a - a }, $sum * b })
        };
    }
    assert_agreement(&hygienic!(a, a + 1));
    assert_agreement(&cases! {
        (a: u8, b: u8) -> u8 {
            LIMIT + shop::LIMIT + a,
            match a { LIMIT => 1, shop::LIMIT.. => 2, other => other },
            match Some((a, b > 2)) { PAIR => 1, _ => 0 },
            if a > 0 { charge((a, b > 7)) } else { shop::fee((b, false)) },
            min(a, b),
            (a as i64) + b,
        }
        (theorem: u8, r#fn: u8) -> u8 { { let (end, t0, x0, sorry) = (theorem, r#fn, 1, 2); end - t0 + x0 * sorry } }
    });
}
