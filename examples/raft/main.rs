//! Raft's election and log replication, and two bugs that its paper warns of.
//!
//! `cargo run --release --example raft`

mod cluster;
mod liveness;
mod node;

use cluster::{Raft, Size};
use liveness::FairRaft;
use model_core::WithBug;
use model_core::prelude::*;

const ONE_TERM: Size = Size { terms: 1, entries: 1, in_flight: 1 };
/// The least in which Figure 8 can happen.
const FOUR_TERMS: Size = Size { terms: 4, ..ONE_TERM };

fn main() {
    for size in [FOUR_TERMS, Size { terms: 2, entries: 2, in_flight: 2 }] {
        verify(Raft::new(size)).print();
        println!();
    }
    verify(FairRaft { raft: Raft::new(FOUR_TERMS) }).print();
    println!();
    for (size, bug, rule) in [
        (ONE_TERM, "forgotten_vote", "election_safety"),
        (FOUR_TERMS, "figure_8", "leader_completeness"),
    ] {
        let report = Checker::new(WithBug::new(Raft::new(size), bug)).run();
        report.print();
        println!("\n{}", report.assert_breaks(rule).sequence_diagram());
    }
}

#[cfg(test)]
const FIRST_WRITE: [&str; 5] = [
    "time_out(S1)",
    "ask(S1, S2)",
    "deliver(S1 → S2: AskVote { term: 1, last: (0, 0) })",
    "deliver(S2 → S1: Vote { term: 1 })",
    "write(S1)",
];

#[test]
fn one_term_is_safe() {
    assert_eq!(verify(Raft::new(ONE_TERM)).states(), 1_548);
}

#[test]
fn servers_are_interchangeable() {
    let report = Checker::new(Raft::new(ONE_TERM)).symmetry().run();
    report.assert_holds();
    assert!(report.states() < 1_548 / 5, "{report}");
}

#[test]
fn a_leader_that_keeps_trying_commits() {
    verify(FairRaft { raft: Raft::new(ONE_TERM) });
    let raft = replay(Raft::new(ONE_TERM), &FIRST_WRITE).unwrap().last_state().clone();
    assert!(!FairRaft { raft }.commands_are_committed(), "the rule has something to wait for");
}

#[test]
fn a_forgotten_vote_elects_two_leaders() {
    let report = Checker::new(WithBug::new(Raft::new(ONE_TERM), "forgotten_vote")).run();
    assert_eq!(report.assert_breaks("election_safety").len(), 9);
    assert_eq!(report.assert_breaks("log_matching").len(), 11);
}

/// Four terms have over a million states, so this starts part of the way there.
#[test]
fn an_old_entry_on_a_majority_is_not_yet_committed() {
    let steps = [
        "node(S1).crash",
        "time_out(S3)",
        "time_out(S3)",
        "ask(S3, S2)",
        "deliver(S3 → S2: AskVote { term: 2, last: (0, 0) })",
        "deliver(S2 → S3: Vote { term: 2 })",
        "write(S3)",
        "node(S3).crash",
        "time_out(S1)",
        "time_out(S1)",
    ];
    let steps = [&FIRST_WRITE[..], &steps].concat();
    let rival_entries = replay(Raft::new(FOUR_TERMS), &steps).unwrap().last_state().clone();
    Checker::new(rival_entries.clone()).allow_unused("write").run().assert_holds();
    let report = Checker::new(WithBug::new(rival_entries, "figure_8")).run();
    report.assert_breaks("leader_completeness");
}
