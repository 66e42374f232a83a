use model_core::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

fn next_available(current: i16) -> i16 {
    if current > 0 { current - 1 } else { current }
}

fn takes_two(current: i32) -> i32 {
    if current > 0 { current - 2 } else { current }
}

/// Reserving never makes stock negative
#[theorem(owner = "warehouse")]
fn stays_non_negative(available: i16) -> bool {
    require!(available >= 0);
    next_available(available) >= 0
}

/// Reserving never makes {available} negative
///
/// We cannot ship what we do not have.
#[theorem]
#[should_panic(expected = "\
BROKEN  Reserving never makes 1 negative             taking_two, tests/proofs/by_exhaustion.rs:28
  We cannot ship what we do not have.
  false for available = 1")]
fn taking_two(available: i32) -> bool {
    require!(available >= 0);
    takes_two(available) >= 0
}

#[theorem]
#[should_panic(expected = "false for n = -70001")]
fn the_counterexample_is_the_nearest_zero(n: i32) -> bool {
    (-70_000..=70_001).contains(&n)
}

#[theorem]
#[should_panic(expected = "false for a = 0, b = 100, c = false")]
fn arguments_that_do_not_matter_are_zero(a: i8, b: i8, c: bool) -> bool {
    let _ = (a, c);
    b.unsigned_abs() < 100
}

#[theorem]
#[should_panic(expected = "panics for a = 128, b = 128
  attempt to add with overflow, at tests/proofs/by_exhaustion.rs:")]
fn an_overflow_is_a_failure(a: u8, b: u8) -> bool {
    a + b >= a
}

#[theorem]
#[should_panic(expected = "false for n = -32768")]
fn the_last_input_is_tried(n: i16) -> bool {
    n.checked_neg().is_some()
}

#[theorem(n in u128::MAX - 9..)]
#[should_panic(expected = "false for n = 340282366920938463463374607431768211455")]
fn a_range_may_end_at_the_top_of_the_widest_type(n: u128) -> bool {
    n < u128::MAX
}

#[theorem]
#[should_panic(expected = "false for c = 'ß'")]
fn chars_need_no_domain(c: char) -> bool {
    c.to_uppercase().count() == 1
}

#[derive(Clone, Debug, PartialEq, Finite)]
enum Plan {
    Free,
    Paid,
}

#[theorem]
#[should_panic(expected = "false for plan = Some(Paid), is_late = true")]
fn finite_types_need_no_domain(plan: Option<Plan>, is_late: bool) -> bool {
    !(plan == Some(Plan::Paid) && is_late)
}

const WORDS: &[&str] = &["a", "bc"];

#[theorem(a in -3..3, b in 1..=2, c in (0..50).step_by(7), word in WORDS, by in BTreeSet::from([1, 2]))]
fn a_domain_is_any_iterator(a: i64, b: usize, c: u64, word: &str, by: u8) -> bool {
    (-3..3).contains(&a) && b > 0 && c.is_multiple_of(7) && !word.is_empty() && by < 3
}

#[theorem(n in [900, -5, 40, 3])]
#[should_panic(expected = "false for n = -5")]
fn listed_integers_are_ranked_from_zero_too(n: i64) -> bool {
    n == 3
}

#[theorem]
fn a_premise_may_bind(a: u8, b: u8) -> bool {
    require!(let Some(sum) = a.checked_add(b));
    let half = sum / 2;
    require!(half > 0);
    if a == b {
        return half == a;
    }
    half < a.max(b)
}

#[theorem]
#[should_panic(expected = "false for its only input")]
fn no_parameters_make_one_input() -> bool {
    next_available(1) == 1
}

#[theorem]
#[should_panic(expected = "INVALID a_premise_that_is_never_met")]
fn a_premise_that_is_never_met(n: i8) -> bool {
    require!(n > 5);
    require!(n < 6);
    false
}

#[theorem(n in 5..5)]
#[should_panic(expected = "`n` has no values")]
fn an_empty_domain_is_invalid(n: u8) -> bool {
    n > 0
}

#[theorem]
#[should_panic(expected = "8,589,934,592 inputs are too many to try: the limit is 4,294,967,296
  Write `#[theorem(by = lean)]`")]
fn too_many_inputs_are_refused_before_any_is_tried(_n: i32, _b: bool) -> bool {
    false
}

#[theorem]
#[should_panic(expected = "2^64 or more inputs are too many")]
fn too_many_to_count(_n: i128) -> bool {
    false
}

#[theorem(n in (0..u64::MAX).step_by(2))]
#[should_panic(expected = "`n` has too many values to list")]
fn a_long_list_is_refused(n: u64) -> bool {
    n.is_multiple_of(2)
}

#[theorem]
#[should_panic(expected = "passed when it was tried again")]
fn a_failure_must_repeat(n: u8) -> bool {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    n != 9 || HAS_FAILED.swap(true, Ordering::Relaxed)
}

mod renamed {
    use model_core as checker;

    #[checker::theorem(crate = checker, by = exhaustion)]
    #[should_panic(expected = "false for type = 255")]
    fn the_crate_may_have_another_name(r#type: u8) -> bool {
        r#type < u8::MAX
    }
}

#[test]
fn a_proof_says_how_many_inputs_it_tried() {
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "proofs::by_exhaustion::stays_non_negative", "--nocapture"]);
    let printed = String::from_utf8(test.output().unwrap().stdout).unwrap();
    assert!(printed.contains("holds   Reserving never makes stock negative"), "{printed}");
    assert!(printed.contains("65,536 inputs, of which 32,768 met the premise"), "{printed}");
}
