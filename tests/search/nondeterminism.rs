//! Hidden choices make a check `Invalid`, and no trace is shown.

use super::assert_says;
use model_core::prelude::*;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

fn coin() -> bool {
    RandomState::new().hash_one(0).is_multiple_of(2)
}

#[derive(Clone, Copy, PartialEq, State)]
enum Leak {
    None,
    Field,
    Output,
    Guard,
    Panic,
    Order,
    Rule,
}

#[model]
struct Game {
    #[constant]
    leak: Leak,
    round: u16,
    cards: HashSet<u8>,
    luck: u8,
}

#[model]
impl Game {
    fn new(leak: Leak) -> Self {
        Self { leak, round: 0, cards: (0..8).collect(), luck: 0 }
    }

    fn leaks(&self, leak: Leak) -> bool {
        self.leak == leak && coin()
    }

    #[action]
    fn wait(&mut self) {
        self.round = (self.round + 1) % 3000;
    }

    /// It is enabled in one state only, far from the start.
    #[action(card in &self.cards)]
    fn draw(&mut self, card: u8) -> bool {
        require!(self.round == 2345 && self.luck == 0 && !self.leaks(Leak::Guard));
        assert!(!self.leaks(Leak::Panic));
        let top = self.cards.iter().next().copied().filter(|_| self.leak == Leak::Order);
        self.luck = 1 + u8::from(self.leaks(Leak::Field)) + top.unwrap_or(card % 2);
        self.leaks(Leak::Output)
    }

    #[invariant]
    fn unlucky(&self) -> bool {
        thread_local!(static HAS_LIED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        if self.leak == Leak::Rule { HAS_LIED.replace(true) } else { self.luck < 2 }
    }
}

#[test]
fn a_random_number_is_invalid_and_its_action_and_field_are_named() {
    for (leak, phrase) in [
        (Leak::Field, "They differ in `luck`"),
        (Leak::Order, "They differ in `luck`"),
        (Leak::Output, "in what it returns"),
        (Leak::Panic, "whether it panics"),
    ] {
        let report = Checker::new(Game::new(leak)).run();
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert!(report.counterexample("unlucky").is_none());
        assert_says(&report, &["`draw(", "gives two results from one state", phrase]);
    }
    let report = Checker::new(Game::new(Leak::Guard)).run();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, &["`draw"]);
}

#[test]
fn a_failure_that_does_not_happen_again_is_invalid() {
    let report = Checker::new(Game::new(Leak::Rule)).run();
    assert_eq!(report.verdict_of("unlucky"), Verdict::Invalid);
    assert_says(&report, &["did not happen again"]);
}

#[test]
fn a_domain_over_a_hash_set_changes_no_figure() {
    for _ in 0..3 {
        let report = Checker::new(Game::new(Leak::None)).run();
        assert_eq!(
            (report.states(), report.transitions(), report.assert_breaks("unlucky").len()),
            (9000, 9008, 2346)
        );
    }
}
