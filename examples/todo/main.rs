//! A todo list that saves in the background: a design with three bugs, its repair, and real code.

mod driver;
mod fate;
mod fault;
mod naive;
mod queued;
mod save_queue;
mod searched;
mod server;

use driver::App;
use fault::Fault;
use model_core::prelude::*;
use queued::Queued;
use searched::Searched;

fn main() {
    let report = Checker::new(naive::Naive::default()).run();
    report.print();
    for rule in ["saved_once", "honest_spinner", "in_order"] {
        report.assert_breaks(rule);
    }

    println!();
    verify(Queued::new(3)).print();

    println!();
    conform(Queued::new(3), |_| App::new(None)).print();

    for (fault, rule) in [
        (Fault::NoDedupe, "saved_once"),
        (Fault::NewIdEachRequest, "saved_once"),
        (Fault::TwoInFlight, "mismatch"),
        (Fault::SavedTooEarly, "honest_spinner"),
    ] {
        println!("\nWith the fault {fault:?} in the code:");
        let check = Conformance::new(Queued::new(3)).no_saved_failures();
        let report = check.run(|_| App::new(Some(fault)));
        report.print();
        report.assert_breaks(rule);
    }

    println!("\nThe real code again, searched with no design:");
    verify(Searched::new(None)).print();
}

#[test]
fn a_search_of_the_real_code_finds_each_fault() {
    verify(Searched::new(None));
    for (position, (_, rule)) in searched::FAULTS.into_iter().enumerate() {
        Checker::new(Searched::new(Some(position))).run().assert_breaks(rule);
    }
}

#[test]
fn the_repair_holds_and_each_of_its_rules_is_seen_to_fail() {
    Checker::new(Queued::new(3)).locked("todo").mutate().assert_holds();
}
