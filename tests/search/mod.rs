//! What a search must get right, with the faults seen in other checkers among it.

mod advice;
mod child;
mod constants;
mod every_kind;
mod failures;
mod limits;
mod liveness;
mod locked_mutation;
mod nondeterminism;
mod process;
mod refinement;
mod replay;
mod reports;
mod simulation;
mod stalls;
mod symmetry;
mod traces;
mod vacuity;
mod weak_todo;
mod wide;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
fn assert_says(report: &impl Display, phrases: &[&str]) {
    let text = report.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

#[track_caller]
fn panic_message<T>(run: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).err().expect("it should panic");
    *payload.downcast::<String>().expect("the panic should have a message")
}

/// The steps in a trace's `replay` line, as a user would paste them.
fn replay_line(trace: &impl Display) -> Vec<String> {
    // Rust skips a line break after a backslash, and the indent that follows.
    let text: String = trace.to_string().split("\\\n").map(str::trim_start).collect();
    let (_, steps) = text.split_once("replay(start, &").expect("there should be a replay line");
    serde_json::from_str(steps.strip_suffix(')').unwrap()).unwrap()
}

#[track_caller]
fn assert_replays<M: model_core::Model + std::fmt::Debug>(trace: &model_core::Trace<M>) {
    let steps = replay_line(trace);
    let steps: Vec<_> = steps.iter().map(String::as_str).collect();
    let replayed = model_core::replay(trace.states().next().unwrap().clone(), &steps).unwrap();
    assert_eq!(format!("{:?}", replayed.last_state()), format!("{:?}", trace.last_state()));
}
