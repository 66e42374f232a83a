//! The models for model-core, as a user would write them. Some are the tests' and examples' own.

pub mod ewd840;
#[path = "../../../examples/todo/fate.rs"]
mod fate;
pub mod mutex;
#[path = "../../../examples/todo/naive.rs"]
pub mod naive;
pub mod paxos_commit;
#[path = "../../../examples/raft"]
pub mod raft {
    pub mod cluster;
    pub mod liveness;
    pub mod node;
}
#[path = "../../../tests/classics/models/t_commit.rs"]
mod t_commit;
#[path = "../../../tests/classics/models/two_phase.rs"]
pub mod two_phase;
pub mod two_phase_arrays;
pub mod two_phase_sets;

use crate::measure::Counts;
use model_core::prelude::*;

/// Names a lock for the check.
pub const LOCK_VARIABLE: &str = "BENCHMARK_LOCK";

pub fn counts<M: Model>(mut checker: Checker<M>) -> Counts {
    if let Ok(name) = std::env::var(LOCK_VARIABLE) {
        checker = checker.locked(&name);
    }
    let report = checker.max_time(std::time::Duration::MAX).run();
    report.assert_holds();
    Counts { states: report.states(), transitions: report.transitions() }
}
