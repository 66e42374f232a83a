//! Checks the design, and holds the service to it.

mod driver;
mod faults;
mod ledger;
mod log;
mod model;

use checkout as code;
use driver::System;
use model::Shop;
use model_core::prelude::*;
use proptest::test_runner::Config;

fn few_walks() -> Config {
    Config::with_cases(32)
}

#[test]
fn the_design_holds() {
    Checker::new(Shop::new(2)).locked("design").run().assert_holds();
}

/// With two orders, the queue has a job to pick.
#[test]
fn the_service_follows_it() {
    let report = Conformance::new(Shop::new(2)).config(few_walks()).locked("code").run(System::new);
    report.print();
    report.assert_holds();
}

#[test]
fn any_two_requests_may_overlap() {
    let check = Conformance::new(Shop::new(1)).config(few_walks()).locked("overlap");
    let report = check.run_overlapping(System::new);
    report.print();
    report.assert_holds();
}
