//! Locks and users' tests depend on the walks that a seed gives.

use crate::models::*;
use crate::support::steps;
use model_core::prelude::*;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRunner};

#[test]
fn of_a_simulation() {
    let counts = [0, 1, 2, u64::MAX].map(|seed| {
        let starts = (0..3).map(|balance| Wallet { balance });
        let report = Checker::from_states(starts).simulate(20, 50).seed(seed).run();
        (report.states(), report.transitions())
    });
    assert_eq!(counts, [(1020, 4673), (1020, 4674), (1020, 4620), (1020, 4656)]);

    // These walks end early, so their lengths show the choices too.
    let counts = [0, 1, 2, u64::MAX].map(|seed| {
        let report = upload().simulate(20, 50).seed(seed).run();
        (report.states(), report.transitions(), report.depth())
    });
    assert_eq!(counts, [(180, 240, 16), (220, 300, 24), (174, 231, 18), (156, 204, 12)]);
}

pub fn calls(check: Conformance<Wallet>) -> Vec<String> {
    let log = Log::default();
    let check = check.max_steps(0).walk_length(8).no_saved_failures();
    check.run(|start| log.ledger(start)).assert_no_failure();
    log.runs()
}

#[test]
fn of_a_conformance_check() {
    let of = |seed| {
        let config = Config { rng_algorithm: RngAlgorithm::ChaCha, ..walks(3, seed) };
        calls(Conformance::from_states([EMPTY, Wallet { balance: 3 }]).config(config))
    };
    assert_eq!(
        of(1),
        ["+1 +2 +1 -2 +2 -2 +1 +1", "+1 -2 -3 -3 +2 -2 +1 -3", "-2 -1 -2 +2 -2 -2 -3 -1"]
    );
    assert_eq!(
        of(42),
        ["+1 -2 -3 +1 +1 -3 -2 -3", "+2 -1 +2 +1 -2 +2 -2 -1", "-2 +2 -1 +1 -3 +1 +1 -3"]
    );
}

#[test]
fn of_traces() {
    let of = |seed| {
        let traces = Conformance::new(EMPTY).walk_length(6).traces();
        let mut runner =
            TestRunner::new(Config { rng_algorithm: RngAlgorithm::ChaCha, ..walks(1, seed) });
        [(); 3].map(|()| steps(&traces.new_tree(&mut runner).unwrap().current()))
    };
    assert_eq!(
        of(1),
        ["deposit(1) withdraw(1)", "deposit(1) withdraw(1)", "withdraw(1) withdraw(3) withdraw(1)"]
    );
    assert_eq!(
        of(42),
        [
            "deposit(1) deposit(2) deposit(1) withdraw(2) deposit(1)",
            "deposit(2) deposit(1) deposit(1) withdraw(3) deposit(1) deposit(1)",
            "deposit(2) deposit(1) withdraw(2) withdraw(2) withdraw(1)"
        ]
    );
}
