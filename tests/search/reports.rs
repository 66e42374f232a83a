//! What a report says.

use super::{assert_replays, assert_says};
use model_core::prelude::*;

#[model]
struct Kitchen {
    #[constant]
    cooks: usize,
    pans: Map<&'static str, usize>,
    orders: Vec<String>,
}

#[model]
impl Kitchen {
    /// cook {cook} takes the {pan}
    #[action(cook in 0..self.cooks, pan in ["wok", "pot\u{1b}[2J\n\"lid\""])]
    fn take(&mut self, cook: usize, pan: &'static str) -> usize {
        require!(!self.pans.contains_key(pan));
        self.pans.insert(pan, cook);
        self.pans.len()
    }

    #[action(order in &self.orders)]
    fn serve(&mut self, order: String) {
        self.orders.retain(|other| *other != order);
    }

    /// Cook {cook} holds one pan
    ///
    /// A cook has one
    /// free hand.
    #[invariant(cook in 0..self.cooks)]
    fn one_pan(&self, cook: usize) -> bool {
        self.pans.values().filter(|&&holder| holder == cook).count() <= 1
    }

    /// Few orders wait
    #[bound]
    fn is_calm(&self) -> bool {
        self.orders.len() < 3
    }
}

fn kitchen() -> Kitchen {
    Kitchen { cooks: 2, pans: Map::new(), orders: vec!["soup".to_owned()] }
}

const EXPECTED: &str = r#"Kitchen: 1 of 1 rule broken, a deadlock (18 states, depth 3)
constants: cooks = 2
bound: Few orders wait                               is_calm, tests/search/reports.rs:40

BROKEN  Cook 0 holds one pan                         one_pan, tests/search/reports.rs:34
  A cook has one free hand.
  1. cook 0 takes the "wok"                          returns 1; pans +{"wok": 0}
  2. cook 0 takes the "pot\u{1b}[2J\n\"lid\""        returns 2; pans +{"pot\u{1b}[2J\n\"lid\"": 0}
  replay(start, &["take(0, \"wok\")", "take(0, \"pot\\u{1b}[2J\\n\\\"lid\\\"\")"])

BROKEN  The model never gets stuck                   deadlock
  1. cook 0 takes the "wok"                          returns 1; pans +{"wok": 0}
  2. cook 0 takes the "pot\u{1b}[2J\n\"lid\""        returns 2; pans +{"pot\u{1b}[2J\n\"lid\"": 0}
  3. serve("soup")                                   orders -"soup"
  Deadlock: no action is enabled.
    take(0, "wok"), take(0, "pot\u{1b}[2J\n\"lid\""), take(1, "wok") and 1 more: require!(!self.pans.contains_key(pan))  tests/search/reports.rs:19
    serve: no arguments to try                       tests/search/reports.rs:25
  If stopping here is intended, say so with a #[terminal] method.
  replay(start, &["take(0, \"wok\")", "take(0, \"pot\\u{1b}[2J\\n\\\"lid\\\"\")", "serve(\"soup\")"])

33 transitions: take 24, serve 9
To take these steps yourself in a browser, run `cargo model explore`."#;

#[test]
fn it_reads_like_a_bug_report_and_users_text_stays_text() {
    let report = Checker::new(kitchen()).run();
    assert_eq!(report.to_string(), EXPECTED);
    assert_replays(report.assert_breaks("deadlock"));
}

#[test]
fn with_several_starts_a_trace_says_which() {
    let report = Checker::from_states([1, 2].map(|cooks| Kitchen { cooks, ..kitchen() })).run();
    assert_says(
        &report,
        &[
            "constants: cooks = 1 or 2",
            "initial states: 2",
            "  start: Kitchen { cooks: 1, pans: {}",
        ],
    );
}

#[test]
fn a_replay_names_the_step_and_what_was_enabled() {
    let error = replay(kitchen(), &["take( 1,\"wok\" )", "take(0, \"wok\")"]).unwrap_err();
    assert_says(
        &error,
        &[
            "step 2, `take(0, \"wok\")`",
            "requires `!self.pans.contains_key(pan)`",
            "serve(\"soup\")",
        ],
    );
    assert_says(
        &replay(kitchen(), &["take(7, \"wok\")"]).unwrap_err(),
        &["step 1", "Enabled there: take(0, \"wok\")"],
    );
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Secret(u8);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("***")
    }
}

#[model]
struct Vault(#[state(opaque)] Secret);

#[model]
impl Vault {
    #[action(other in [Vault(Secret(1)), Vault(Secret(2))])]
    fn swap(&mut self, other: Self) {
        *self = other;
    }
}

#[test]
fn an_ambiguous_step_is_an_error() {
    assert_says(&replay(Vault(Secret(0)), &["swap(Vault(***))"]).unwrap_err(), &["ambiguous"]);
}

#[model]
struct Accounts([u8; 2]);

#[model]
impl Accounts {
    #[action(a in 0..2)]
    fn pay(&mut self, a: usize) {
        self.0[a] ^= 1;
    }

    /// Account {a} stays in {0, 1}
    #[invariant(a in 0..2)]
    fn stays_small(&self, a: usize) -> bool {
        self.0[a] < 2
    }
}

#[test]
fn a_rule_that_holds_names_its_parameters_without_braces() {
    let report = |first| Checker::new(Accounts([first, 0])).run();
    assert_says(&report(0), &["Account a stays in {0, 1} (for every a)"]);
    assert_says(&report(2), &["Account 0 stays in {0, 1}  "]);
}
