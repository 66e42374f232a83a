//! How a trace that is too long for one line a step is laid out.

use super::child::output_of;
use super::{assert_replays, assert_says};
use model_core::net::{Envelope, Network};
use model_core::prelude::*;
use std::collections::BTreeMap;
use std::fmt::Display;

#[track_caller]
fn assert_fits(text: &impl Display) {
    let text = text.to_string();
    assert!(text.lines().all(|line| line.chars().count() <= 100), "too wide:\n{text}");
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
struct Append {
    term: u8,
    entries: Vec<u8>,
}

#[derive(Clone, Debug, Default, State)]
struct Replica {
    current_term: u8,
    log: Vec<u8>,
}

#[model]
#[derive(Debug)]
struct Cluster {
    #[constant]
    batch: u8,
    nodes: [Replica; 3],
    net: Network<usize, Append>,
    writes: u8,
}

#[model]
impl Cluster {
    fn new(batch: u8) -> Self {
        Self { batch, nodes: Default::default(), net: Network::ordered(), writes: 0 }
    }

    /// the leader takes a write
    #[action]
    fn write(&mut self) -> bool {
        require!(self.writes == 0);
        self.nodes[0] = Replica { current_term: 1, log: vec![7] };
        self.writes += 1;
        for to in [1, 2] {
            self.net.send(0, to, Append { term: 1, entries: vec![7; self.batch.into()] });
        }
        true
    }

    /// {sent} arrives
    #[action(sent in self.net.deliverable())]
    fn deliver(&mut self, sent: Envelope<usize, Append>) {
        self.net.receive(&sent);
        self.nodes[sent.to] =
            Replica { current_term: sent.message.term, log: sent.message.entries };
    }

    /// The second node stays empty, however long the sentence may be that has to say so
    #[invariant]
    fn stays_empty(&self) -> bool {
        self.nodes[1].log.is_empty()
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.net.is_empty()
    }
}

#[test]
fn a_long_step_has_a_line_for_each_node_and_a_failure_ends_with_its_state() {
    let report = Checker::new(Cluster::new(1)).run();
    let expected = r#"
BROKEN  The second node stays empty, however long the sentence may be that has to say so
        stays_empty, tests/search/traces.rs:LINE
  1. the leader takes a write
       returns true
       nodes[0]: current_term 0 → 1, log +7
       writes 0 → 1
       sends 0 → 1, 2: Append { term: 1, entries: [7] }
  2. 0 → 1: Append { term: 1, entries: [7] } arrives
       nodes[1]: current_term 0 → 1, log +7
  the state that breaks it:
    nodes[0]: current_term = 1, log = [7]
    nodes[1]: current_term = 1, log = [7]
    nodes[2]: current_term = 0, log = []
    net = [0 → 2: Append { term: 1, entries: [7] }]
    writes = 1
  replay(start, &["write", "deliver(0 → 1: Append { term: 1, entries: [7] })"])
"#;
    assert_says(&report, &expected.split("LINE").collect::<Vec<_>>());
}

#[test]
fn messages_of_any_length_fit_and_replay() {
    for batch in (1..120).step_by(3) {
        let report = Checker::new(Cluster::new(batch)).run();
        let trace = report.assert_breaks("stays_empty");
        assert_fits(&report);
        assert_fits(trace);
        assert_replays(trace);
    }
    let report = Checker::new(Cluster::new(12)).run();
    assert_says(
        &report,
        &["  replay(start, &[\n    \"write\",\n    \"deliver(0 → 1", "\"\n  ])\n"],
    );
}

#[test]
#[ignore = "needs util-linux's `script`, for a terminal"]
fn a_report_fits_the_terminal() {
    let print = || Checker::new(Cluster::new(40)).run().print();
    for (columns, variable, fits) in [(60, "", 50..=60), (160, "", 140..=160), (160, "70", 61..=70)]
    {
        let command = format!("script -qec 'stty cols {columns}; {{}} --show-output' /dev/null");
        let variables = [("NO_COLOR", "1"), ("COLUMNS", variable)];
        let Some(output) = output_of(Some(&command), &variables, print) else { return };
        let report = &output[output.find("Cluster: ").unwrap()..output.find("explore`.").unwrap()];
        let widest = report.lines().map(|line| line.trim_end().chars().count()).max().unwrap();
        assert!(fits.contains(&widest), "{widest} columns:\n{output}");
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Session {
    user: String,
    tokens: BTreeMap<u8, &'static str>,
    last_error: Option<(u16, &'static str)>,
    is_open: bool,
}

#[model]
#[derive(Default)]
struct Server {
    #[state(opaque)]
    session: Session,
    page: String,
    inbox: Set<String>,
    terms: [u8; 2],
    votes: [u8; 2],
}

#[model]
impl Server {
    #[action]
    fn log_in(&mut self) {
        self.session.user = "a, b: {".into();
        self.session.tokens = [(1, "the first of two tokens"), (2, "the second")].into();
        self.page = format!("{0} old {0}", "-".repeat(60));
        self.inbox.insert("a letter that is long enough to be shown only once".into());
    }

    #[action(letter in &self.inbox)]
    fn read(&mut self, letter: String) {
        self.inbox.remove(&letter);
        self.session.tokens.insert(2, "new");
        self.session.is_open = true;
        self.page = self.page.replace("old", "new");
        (self.terms, self.votes) = ([1, 2], [3, 4]);
    }
}

#[test]
fn an_opaque_value_is_shown_by_what_differs_and_an_argument_once() {
    let steps = ["log_in", r#"read("a letter that is long enough to be shown only once")"#];
    let trace = replay(Server::default(), &steps).unwrap();
    let expected = r#"
  2. read("a letter that is long enough to be shown only once")
       session: tokens[2] "the second" → "new", is_open → true
       page …------- old -------… → …------- new -------…, inbox -…
       terms[0] 0 → 1, votes[0] 0 → 3
       terms[1] 0 → 2, votes[1] 0 → 4
  the last state:
"#;
    assert_says(&trace, &[expected, "  start:\n    session = Session { user: \"\""]);
    assert_fits(&trace);
}

#[model]
struct Ladder(u8);

#[model]
impl Ladder {
    #[action]
    fn climb(&mut self) {
        self.0 += 1;
    }
}

#[test]
fn many_short_steps_keep_their_lines_and_end_with_the_state() {
    let text = |steps| replay(Ladder(0), &vec!["climb"; steps]).unwrap().to_string();
    assert!(!text(10).contains("state"));
    assert_says(&text(11), &["Ladder(11)\n  the last state:\n    0 = 11\n  replay(start, &[\n"]);
}
