//! A check that proves nothing is `Invalid`.

use super::{assert_says, panic_message};
use model_core::prelude::*;

#[model]
struct Dial {
    #[constant]
    most: u8,
    n: u8,
}

#[model]
impl Dial {
    #[action]
    fn turn(&mut self) {
        self.n = (self.n + 1) % (self.most + 1);
    }

    #[action]
    fn jump(&mut self) {
        require!(self.n == 5);
        self.n = 0;
    }

    #[invariant(i in 2..self.most)]
    fn has_domain(&self, i: u8) -> bool {
        i < self.most
    }

    #[invariant(i in 0..9, when = self.n == 3 && i == 0)]
    fn has_premise(&self, i: u8) -> bool {
        i == 0
    }

    /// The dial shows {i}
    #[reachable(i in 0..5)]
    fn shows(&self, i: u8) -> bool {
        self.n == i
    }

    #[reachable]
    fn shows_one(&self) -> bool {
        self.n == 1
    }

    #[bound]
    fn is_on_the_dial(&self) -> bool {
        self.n <= self.most
    }
}

fn dial(most: u8) -> Checker<Dial> {
    Checker::new(Dial { most, n: 0 })
}

#[test]
fn each_rule_must_check_something() {
    let verdicts = |most| {
        let report = dial(most).run();
        ["has_domain", "has_premise", "shows"]
            .map(|rule| report.verdict_of(rule) == Verdict::Invalid)
    };
    assert_eq!([2, 3, 4].map(verdicts), [[true; 3], [false, false, true], [false; 3]]);
    assert_says(
        &dial(2).run(),
        &[
            "never have a value",
            "`self.n == 3 && i == 0` is never true",
            "INVALID The dial shows 3",
        ],
    );
}

#[test]
fn an_unused_action_must_be_declared() {
    dial(5).run().assert_holds();
    assert_eq!(dial(4).run().verdict(), Verdict::Invalid);
    assert_says(
        &dial(4).run(),
        &["`jump` is never enabled", "require!(self.n == 5)", ".allow_unused(\"jump\")"],
    );
    dial(4).allow_unused("jump").run().assert_holds();
    assert_says(&panic_message(|| dial(4).allow_unused("jmp")), &["Its actions are: turn, jump"]);
}

#[test]
fn never_is_said_only_after_a_finished_search() {
    let report = dial(5).max_states(2).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("shows")),
        (Verdict::Incomplete, Verdict::Incomplete)
    );
    assert_eq!(report.verdict_of("shows_one"), Verdict::Holds);
}

#[test]
fn a_model_must_start_and_move() {
    for (checker, phrase) in [
        (dial(0), "No step changes the state"),
        (Checker::from_states([]), "There is no initial state"),
        (Checker::new(Dial { most: 5, n: 6 }), "outside a #[bound]"),
    ] {
        let report = checker.run();
        assert_eq!(
            (report.verdict(), report.verdict_of("deadlock")),
            (Verdict::Invalid, Verdict::Invalid)
        );
        assert_says(&report, &[phrase]);
    }
}

#[model]
struct Fuse(bool);

#[model]
impl Fuse {
    #[action]
    fn blow(&mut self) {
        require!(!self.0);
        self.0 = true;
    }

    #[terminal]
    fn is_whole(&self) -> bool {
        !self.0
    }

    #[terminal(spare in 0..0)]
    fn has_used_each(&self, spare: u8) -> bool {
        spare > 0
    }
}

#[test]
fn a_later_terminal_with_no_values_hides_no_deadlock() {
    let report = Checker::new(Fuse(false)).run();
    assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
    assert_says(&report, &["has_used_each", "never have a value"]);
}
