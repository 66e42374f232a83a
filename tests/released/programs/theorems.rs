use crate::models::{Fate, Shape};
use crate::support::*;
use model_core as checker;
use model_core::{provable, require, theorem};

#[theorem]
fn over_whole_types(a: u8, fate: Fate, shape: Option<Shape>, flag: bool) -> bool {
    require!(let Some(next) = a.checked_add(1));
    let half = next / 2;
    require!(half > 0);
    half < next
}

#[theorem]
fn over_characters(letter: char) -> bool {
    letter.len_utf8() <= 4
}

#[checker::theorem(by = exhaustion, crate = checker, word in &["a", "bc"], n in -3..3, m in [1, 2])]
fn over_domains(word: &'static str, n: i64, m: u128) -> bool {
    word.len() as i64 + n < 5 && m > 0
}

/// Halving {n} loses nothing
#[theorem(n in 0..=10)]
#[should_panic(expected = "Halving 1 loses nothing")]
fn a_false_one_fails(n: u32) -> bool {
    n / 2 * 2 == n
}

#[theorem]
#[should_panic]
fn an_overflow_fails(n: u8) -> bool {
    n + 1 > 0
}

#[theorem]
#[should_panic]
fn an_empty_premise_fails(flag: bool) -> bool {
    require!(flag && !flag);
    true
}

type Cents = u64;
const LIMIT: i32 = 100;

#[provable]
fn transfer(from: Cents, to: Cents, amount: Cents) -> Option<(Cents, Cents)> {
    Some((from.checked_sub(amount)?, to.checked_add(amount)?))
}

#[checker::provable(crate = checker)]
fn language(a: i32, b: Option<u8>, flag: bool) -> i32 {
    let Some(small) = b else { return 0 };
    let mut sum = (a + 1 - 2) * 3 / 4 % 5;
    sum += (a << 1 >> 1) & 7 | 8 ^ !a;
    let pair = (i32::from(small), -a);
    if let Some(1..=9) = b
        && (flag || !flag && a != 0)
    {
        sum = pair.0;
    }
    match (a, b) {
        (LIMIT | i32::MAX, _) => pair.1,
        (n @ 0..10, Some(_)) if n >= 1 => sum + small as i32,
        (_, None) => 1,
        _ => std::cmp::min(a, std::cmp::max(sum, 0)),
    }
}

#[cfg_attr(test, provable)]
fn methods(a: i32, b: i32, u: u32) -> bool {
    let _ = (a.min(b), a.max(b), a.clamp(0, 9), a.abs(), a.unsigned_abs(), a.abs_diff(b));
    let _ = (a.div_euclid(b), a.rem_euclid(b));
    let _ = (a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_div(b));
    let _ = (a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b), a.checked_neg());
    let _ = (a.checked_abs(), a.checked_shl(u), a.checked_shr(u), u.checked_add_signed(a));
    let _ = (a.checked_add_unsigned(u), a.checked_sub_unsigned(u));
    let _ = (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.wrapping_div(b));
    let _ = (a.wrapping_rem(b), a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b));
    let _ = (a.wrapping_neg(), a.wrapping_abs(), a.wrapping_shl(u), a.wrapping_shr(u));
    let _ = (u.wrapping_add_signed(a), a.wrapping_add_unsigned(u), a.wrapping_sub_unsigned(u));
    let _ = (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a.saturating_div(b));
    let _ = (a.saturating_neg(), a.saturating_abs(), u.saturating_add_signed(a));
    let _ = (a.saturating_add_unsigned(u), a.saturating_sub_unsigned(u));
    let some = Some(a);
    some.is_some() && !some.is_none() && some.unwrap() == some.expect("set").min(some.unwrap_or(b))
}

#[test]
fn provable_functions_stay_ordinary() {
    assert_eq!(transfer(5, 1, 2), Some((3, 3)));
    assert_eq!((language(LIMIT, Some(1), true), methods(1, 2, 3)), (-100, true));
}

/// A transfer keeps the sum of the balances
#[theorem(by = lean, amount in 0..100, owner = "@bank")]
#[ignore = "needs Lean"]
fn by_lean(from: u64, to: u64, amount: u64) -> bool {
    require!(let Some(after) = transfer(from, to, amount));
    u128::from(after.0) + u128::from(after.1) == u128::from(from) + u128::from(to)
}

#[test]
fn a_missing_lean_fails() {
    let variables = [("MODEL_LEAN", "./missing"), ("MODEL_LEAN_SECONDS", "5")];
    in_child("theorems::a_missing_lean_fails", &variables, || assert!(panics(by_lean)));
}

/// A stand-in for Lean shows that the variables reach it.
#[cfg(unix)]
#[test]
fn the_named_lean_is_run() {
    use std::{fs, os::unix::fs::PermissionsExt};
    for (seconds, is_run) in [("5", true), ("soon", false)] {
        let variables = [("MODEL_LEAN", "./stand-in"), ("MODEL_LEAN_SECONDS", seconds)];
        in_child("theorems::the_named_lean_is_run", &variables, || {
            fs::write("stand-in", "#!/bin/sh\n: >was-run\nexit 1\n").unwrap();
            fs::set_permissions("stand-in", fs::Permissions::from_mode(0o755)).unwrap();
            assert!(panics(by_lean));
            assert_eq!(fs::exists("was-run").unwrap(), is_run);
        });
    }
}
