//! `Checker::inductive`.

use model_core::Report;
use model_core::prelude::*;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

/// Goes round 0, 2, 4, 6.
#[model]
struct Dial {
    at: u8,
    #[constant]
    variation: Variation,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
enum Variation {
    Plain,
    /// Without the invariant that makes the other one inductive.
    Weak,
    /// It does not wrap round, so it outgrows any list.
    Endless,
    Bounded,
    Stuck,
    Jumpy,
    Random,
}
use Variation::{Bounded, Endless, Jumpy, Plain, Random, Stuck, Weak};

#[model]
impl Dial {
    /// the dial turns
    #[action]
    fn turn(&mut self) {
        static TURNS: AtomicU8 = AtomicU8::new(0);
        require!(self.variation != Stuck);
        self.at = match self.variation {
            Endless | Bounded => self.at + 2,
            Jumpy if self.at == 10 => 0,
            Random => TURNS.fetch_add(2, Relaxed) % 4,
            _ => (self.at + 2) % 8,
        };
    }

    /// It never shows five
    #[invariant]
    fn never_five(&self) -> bool {
        self.at != 5
    }

    #[invariant]
    fn is_even(&self) -> bool {
        self.variation == Weak || self.at.is_multiple_of(2)
    }

    #[step]
    fn moves_by_two(&self, next: &Self) -> bool {
        (self.at + 2) % 8 == next.at % 8 || self.variation == Random
    }

    #[reachable]
    fn shows_seven(&self) -> bool {
        self.at == 7
    }

    #[bound]
    fn is_small(&self) -> bool {
        self.variation != Bounded || self.at < 8
    }
}

fn dial(variation: Variation, at: u8) -> Dial {
    Dial { at, variation }
}

fn check(variation: Variation, start: u8, all: impl IntoIterator<Item = u8>) -> Report<Dial> {
    Checker::new(dial(variation, start)).inductive(all.into_iter().map(|at| dial(variation, at)))
}

#[track_caller]
fn assert_report<M: Model>(report: &Report<M>, verdict: Verdict, words: &str) {
    assert!(report.verdict() == verdict && report.to_string().contains(words), "{report}");
}

#[test]
fn inductive_invariants_hold_and_the_other_rules_are_not_claimed() {
    let report = check(Plain, 0, (0..12).chain(0..2));
    let heading = "Dial: the invariants are inductive (6 of 14 candidates meet them)";
    assert_report(&report, Verdict::Holds, heading);
    assert_report(&report, Verdict::Holds, "(induction cannot decide it)");
    assert_eq!((report.states(), report.transitions()), (6, 6));
    assert_eq!(report.verdict_of("never_five"), Verdict::Holds);
    assert_eq!(report.verdict_of("shows_seven"), Verdict::Incomplete);
    assert_eq!(report.verdict_of("deadlock"), Verdict::Incomplete);
}

#[test]
fn a_true_invariant_that_is_not_inductive_breaks_in_one_step() {
    assert_eq!(Checker::new(dial(Weak, 0)).run().verdict_of("never_five"), Verdict::Holds);
    let report = check(Weak, 0, 0..8);
    let trace = report.assert_breaks("never_five");
    assert_eq!(trace.states().map(|dial| dial.at).collect::<Vec<_>>(), [3, 5]);
    assert_report(&report, Verdict::Broken, "start: Dial { at: 3");
    assert_report(&report, Verdict::Broken, "may be unreachable");
    assert_eq!(report.verdict_of("is_even"), Verdict::Incomplete, "it assumed the broken one");
}

#[test]
fn an_initial_state_must_meet_the_invariants() {
    let report = check(Plain, 1, 0..8);
    assert!(report.assert_breaks("is_even").is_empty());
    assert!(!report.to_string().contains("may be unreachable"), "{report}");
}

#[test]
fn step_rules_and_panics_are_checked_from_unreachable_candidates() {
    check(Jumpy, 0, 0..8).assert_holds();
    assert_eq!(check(Jumpy, 0, 0..12).assert_breaks("moves_by_two").len(), 1);
    let report = check(Plain, 0, 0..=255);
    assert_eq!(report.assert_breaks("panic").last_state().at, 254);
}

#[test]
fn the_candidates_must_hold_the_start_and_what_steps_lead_to() {
    let report = check(Plain, 8, 0..8);
    assert_report(&report, Verdict::Invalid, "An initial state is not among the candidates");
    let report = check(Endless, 0, 0..8);
    assert_report(&report, Verdict::Invalid, "step: turn: at 6 → 8");
    assert_eq!(report.verdict_of("never_five"), Verdict::Invalid);
    assert_report(&check(Bounded, 0, 0..20), Verdict::Holds, "4 transitions (1 out of bounds)");
}

#[test]
fn a_check_of_nothing_is_invalid() {
    assert_report(&check(Plain, 0, [1, 3]), Verdict::Invalid, "No candidate meets the invariants");
    assert_report(&check(Plain, 0, []), Verdict::Invalid, "No candidate meets the invariants");
    assert_report(&check(Stuck, 0, 0..8), Verdict::Invalid, "No step changes a candidate");
    let report = Checker::from_states([]).inductive([dial(Plain, 0)]);
    assert_report(&report, Verdict::Invalid, "There is no initial state");
}

#[test]
fn a_random_action_is_invalid() {
    assert_report(&check(Random, 0, 0..8), Verdict::Invalid, "gives two results from one state");
}

#[test]
fn each_limit_makes_it_incomplete() {
    let (checker, all) = (Checker::new(dial(Plain, 0)), || (0..8).map(|at| dial(Plain, at)));
    checker.clone().max_states(8).inductive(all()).assert_holds();
    for (checker, method) in [
        (checker.clone().max_states(7), "max_states"),
        (checker.clone().max_time(Duration::from_millis(1)), "max_time"),
        (checker.max_memory(100), "max_memory"),
    ] {
        let report = checker.inductive(all().cycle());
        assert_report(&report, Verdict::Incomplete, method);
        assert_eq!(report.verdict_of("never_five"), Verdict::Incomplete);
    }
}

#[model]
struct Lawless(bool);

#[model]
impl Lawless {
    #[action]
    fn flip(&mut self) {
        self.0 = !self.0;
    }
}

#[test]
fn a_model_without_an_invariant_is_invalid() {
    let report = Checker::new(Lawless(false)).inductive([false, true].map(Lawless));
    assert_report(&report, Verdict::Invalid, "The model has no invariant");
}

#[model]
struct Cursor {
    at: usize,
}

#[model]
impl Cursor {
    #[action]
    fn advance(&mut self) {
        self.at = (self.at + 1) % 2;
    }

    #[action]
    fn leap(&mut self) {
        require!(self.at > 1);
    }

    #[invariant]
    fn reads_a_digit(&self) -> bool {
        b"01"[self.at].is_ascii_digit()
    }
}

#[test]
fn a_candidate_in_which_an_invariant_panics_does_not_meet_it() {
    let (checker, all) = (Checker::new(Cursor { at: 0 }), || (0..4).map(|at| Cursor { at }));
    let report = checker.clone().inductive(all());
    assert_report(&report, Verdict::Invalid, "`leap` is never enabled");
    assert_report(&checker.allow_unused("leap").inductive(all()), Verdict::Holds, "2 of 4");
}
