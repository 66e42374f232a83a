//! Checks the design, sees each rule fail, holds the code to it, and draws it.

mod code;
mod driver;
mod faults;
mod model;
mod process;
mod searched;

use code::Production;
use driver::System;
use model::Outbox;
use model_core::prelude::*;
use proptest::test_runner::Config;

#[test]
fn the_design_holds() {
    let report = Checker::new(Outbox::new(3, 2)).locked("design").run();
    report.print();
    report.assert_holds();
}

#[test]
fn each_rule_is_seen_to_fail() {
    let report = Checker::new(Outbox::new(2, 2)).locked("mutation").mutate();
    report.print();
    report.assert_holds();
}

/// Each transition costs two fresh databases, so these instances are small.
#[test]
fn the_code_takes_every_step_of_the_model() {
    let check = Conformance::from_states([Outbox::new(2, 1), Outbox::new(1, 2)]).walk_length(20);
    let report =
        check.config(Config::with_cases(64)).locked("code").run(|_| System::new(Production));
    report.print();
    report.assert_holds();
}

#[test]
fn the_code_follows_a_larger_model_on_random_walks() {
    let check = Conformance::new(Outbox::new(4, 3)).max_steps(0);
    check.run(|_| System::new(Production)).assert_no_failure();
}

#[test]
fn the_code_itself_holds_in_every_order_with_a_crash_at_any_await() {
    for (orders, relays) in [(2, 1), (1, 2)] {
        verify(searched::Searched::new(Production, orders, relays)).print();
    }
}

#[test]
fn the_chart_is_current() {
    Checker::new(Outbox::new(1, 1)).graph().keep_current("README.md");
}
