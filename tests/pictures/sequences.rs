//! Traces as sequence diagrams.

use super::cluster::{Election, Relay, Retry};
use super::models::{Counter, Fuse};
use model_core::net::Network;
use model_core::prelude::*;

const REQUEST: &str = "RequestVote { term: 1, last_index: 0, last_term: 0 }";

#[test]
fn a_message_is_drawn_where_it_arrives_is_lost_or_else_is_sent() {
    let steps = [
        "time_out(0)",
        &format!("deliver(0 → 1: {REQUEST})"),
        &format!("lose(0 → 2: {REQUEST})"),
        "restart",
    ];
    let trace = replay(Election::new(Network::unordered()), &steps).unwrap();
    let expected = "sequenceDiagram
    participant n0 as node 0
    participant n1 as node 1
    participant n2 as node 2
    Note over n0: 1. node 0 times out<br>role Follower → Candidate<br>term 0 → 1<br>voted_for None → Some(0)
    n0->>n1: 2. RequestVote { term: 1, last_index: 0,<br>last_term: 0 } arrives
    Note over n1: term 0 → 1<br>voted_for None → Some(0)
    n1--)n0: Vote { term: 1 }<br>(still in flight)
    n0-xn2: 3. RequestVote { term: 1, last_index: 0,<br>last_term: 0 } is lost<br>(sent in step 1)
    Note over n1: 4. the middle node restarts<br>voted_for Some(0) → None
";
    assert_eq!(trace.sequence_diagram(), expected);
}

#[test]
fn a_repeating_network_delivers_one_message_twice() {
    let deliver = format!("deliver(0 → 1: {REQUEST})");
    let steps = ["time_out(0)", &deliver, &deliver];
    let diagram = replay(Election::new(Network::repeating()), &steps).unwrap().sequence_diagram();
    assert_eq!(diagram.matches("n0->>n1").count(), 2, "{diagram}");
    assert!(diagram.ends_with("arrives<br>(sent in step 1)\n"), "{diagram}");
    assert!(diagram.contains("n0--)n2") && !diagram.contains("n0--)n1"), "{diagram}");
}

#[test]
fn a_loop_is_a_box_and_a_step_need_not_name_its_message() {
    let report = Checker::new(Retry::new()).run();
    let expected = "sequenceDiagram
    participant n0 as Shop
    participant n1 as Bank
    Note over n0,n1: 1. the shop opens<br>is_open → true
    loop again and again
    Note over n0: 2. the shop asks
    n0-xn1: 3. \"charge\" is lost
    end
";
    assert_eq!(report.assert_breaks("is_charged").sequence_diagram(), expected);

    let diagram = replay(Retry::new(), &["open", "ask", "read"]).unwrap().sequence_diagram();
    let end =
        "n0->>n1: 3. \"charge\"\n    Note over n1: 3. the bank reads its mail<br>bank 0 → 1\n";
    assert!(diagram.ends_with(end), "{diagram}");
}

#[test]
fn a_model_without_a_network_has_one_lane() {
    let report = Checker::new(Fuse { left: 1 }).run();
    let expected = "sequenceDiagram
    participant n0 as Fuse
    Note over n0: 1. burn<br>returns 0<br>left 1 → 0
    Note over n0: 2. burn<br>panics
";
    assert_eq!(report.assert_breaks("panic").sequence_diagram(), expected);
}

#[test]
fn a_trace_too_long_for_mermaid_loses_its_middle() {
    let report = Checker::new(Counter::new(3_000, 3_000)).run();
    let diagram = report.assert_breaks("good").sequence_diagram();
    assert!((30_000..=50_000).contains(&diagram.encode_utf16().count()));
    for part in [": 1. tick", " more steps …", ": 3000. tick"] {
        assert!(diagram.contains(part), "{part}");
    }
}

#[test]
fn users_text_cannot_add_a_line() {
    let diagram = Relay::trace(&["a\nend; loop"]).sequence_diagram();
    assert_eq!(diagram.lines().count(), 5, "{diagram}");
    assert!(diagram.contains("n0--)n1: a#92;nend#59; loop<br>"), "{diagram}");
}

#[test]
fn the_manual_shows_the_real_trace_and_its_diagram() {
    let page = std::fs::read_to_string("docs/traces.md").unwrap().replace('\r', "");
    let report = Checker::new(Election::new(Network::unordered())).run();
    let text = report.to_string();
    let steps = &text[text.find("  1. ").unwrap()..text.find("\n  ])").unwrap()];
    let diagram = report.assert_breaks("one_leader").sequence_diagram();
    for block in [format!("```text\n{steps}\n  ])\n```"), format!("```mermaid\n{diagram}```")] {
        assert!(page.contains(&block), "docs/traces.md must show:\n{block}");
    }
}
