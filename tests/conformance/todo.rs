//! The todo example's real code.

#[path = "../../examples/todo/driver.rs"]
mod driver;
#[path = "../../examples/todo/fault.rs"]
mod fault;
#[path = "../../examples/todo/save_queue.rs"]
mod save_queue;
#[path = "../../examples/todo/server.rs"]
mod server;

use super::support::*;
use crate::{fate, queued};
use driver::App;
use fault::Fault;
use queued::Queued;

#[test]
fn the_save_queue_conforms() {
    let report = check(Queued::new(3)).run(|_| App::new(None));
    report.assert_holds();
    assert_eq!(report.compared_fields(), ["queue", "status", "applied"]);
}

/// Under 30 seeds, both with the graph covered first and with walks alone.
fn assert_minimum(fault: Fault, rule: &str, minimum: &[&str]) {
    for seed in 0..30 {
        for max_steps in [100_000, 0] {
            let check = check(Queued::new(3)).config(seeded(seed, 256)).max_steps(max_steps);
            let report = check.run(|_| App::new(Some(fault)));
            assert_eq!(steps(report.assert_breaks(rule)), minimum, "seed {seed}: {report}");
        }
    }
}

const SAVED_TWICE: [&str; 4] = ["change", "deliver(AnswerLost)", "retry", "deliver(Saved)"];

#[test]
fn no_deduplication_is_caught() {
    assert_minimum(Fault::NoDedupe, "saved_once", &SAVED_TWICE);
}

#[test]
fn a_new_id_for_each_request_is_caught() {
    assert_minimum(Fault::NewIdEachRequest, "saved_once", &SAVED_TWICE);
}

#[test]
fn two_requests_in_flight_are_caught() {
    assert_minimum(Fault::TwoInFlight, "mismatch", &["change", "change", "deliver(Saved)"]);
}

#[test]
fn a_status_that_says_saved_too_early_is_caught() {
    assert_minimum(Fault::SavedTooEarly, "honest_spinner", &["change", "change", "deliver(Saved)"]);
}
