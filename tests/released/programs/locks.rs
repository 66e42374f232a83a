//! Each lock that the release wrote still agrees with its check.

use crate::models::*;
use model_core::prelude::*;

#[test]
fn model() {
    upload().locked("model").run().assert_holds();
}

#[test]
fn values() {
    Checker::new(everything()).locked("values").run().assert_holds();
}

#[test]
fn more_starts_than_are_listed() {
    let check = Checker::from_states((1..=9).map(Upload::new)).allow_unused("give_up");
    check.locked("starts").run().assert_holds();
}

#[test]
fn symmetric() {
    Checker::new(pool()).symmetry().locked("symmetric").run().assert_holds();
}

#[test]
fn simulation() {
    let report = Checker::new(EMPTY).simulate(5, 20).seed(7).locked("simulation").run();
    assert_eq!(report.verdict(), Verdict::Sampled, "{report}");
}

#[test]
fn mutation() {
    upload().locked("mutation").mutate().assert_holds();
}

#[test]
fn induction() {
    let candidates = (0..10).map(|balance| Wallet { balance });
    Checker::new(EMPTY).locked("induction").inductive(candidates).assert_holds();
}

#[test]
fn conformance() {
    // Saved failures stay on, as by default, but never land beside the pinned ones.
    let failures = concat!(env!("CARGO_TARGET_TMPDIR"), "/released-failures");
    let check = Conformance::new(EMPTY).config(walks(4, 1)).save_failures_in(failures);
    check.locked("conformance").run(ledger).assert_holds();
}

#[test]
fn conformance_in_part() {
    let check = Conformance::new(EMPTY).config(walks(4, 1)).no_saved_failures();
    let report = check.max_steps(20).walk_length(10).locked("sampled").run(ledger);
    assert_eq!(report.verdict(), Verdict::Sampled, "{report}");
}

#[test]
fn conformance_with_allowances() {
    let check = Conformance::new(SHOP).config(walks(4, 1)).no_saved_failures();
    let check =
        check.allow_unused("restock").allow_broken("no_oversell").allow_broken("never_empties");
    check.locked("allowances").run(|start| Till(start.clone())).assert_holds();
}

const FLOOR: i8 = 0;

fn take(stock: i8, count: i8) -> i8 {
    if stock >= count { stock - count } else { stock }
}

/// Taking {count} never makes stock negative
///
/// Orders would be lost.
#[theorem(count in 1..=3, owner = "@shop", locked = "theorem")]
fn theorem(stock: i8, count: i8) -> bool {
    require!(stock >= FLOOR);
    take(stock, count) >= FLOOR
}
