//! What counts as a rule failing.

use super::assert_says;
use model_core::prelude::*;

#[model]
struct Dial {
    at: u8,
}

#[model]
impl Dial {
    #[action]
    fn turn(&mut self) {
        self.at = (self.at + 1) % 3;
    }
}

#[model]
struct Rotor {
    halves: u8,
}

#[model]
impl Rotor {
    #[action(fair = weak)]
    fn turn(&mut self) {
        self.halves = (self.halves + if bug!("skips") { 4 } else { 1 }) % 6;
    }

    #[refines(initial = [Dial { at: 0 }], broken_by = "skips")]
    fn is_a_dial(&self) -> Dial {
        Dial { at: self.halves / 2 }
    }

    #[eventually(n in 1..3)]
    fn gets_to(&self, n: u8) -> bool {
        self.halves == n
    }

    #[always_eventually]
    fn comes_round(&self) -> bool {
        self.halves == 5
    }

    #[reachable(n in 0..6)]
    fn visits(&self, n: u8) -> bool {
        self.halves == n
    }
}

#[test]
fn refinement_liveness_and_reachability_are_seen_to_fail() {
    let report = Checker::new(Rotor { halves: 0 }).mutate();
    report.assert_holds();
    assert_eq!(report.variants_breaking("is_a_dial"), ["bug!(\"skips\")"]);
    assert_says(&report, "The last step is no step of the abstract model.");
    for rule in ["gets_to", "comes_round", "visits"] {
        assert!(report.variants_breaking(rule).contains(&"bug!(\"skips\")"), "{report}");
    }
    assert!(report.counterexample("comes_round").unwrap().loop_start().is_some());
    assert!(report.counterexample("visits").is_none());
}

#[model]
struct Settling {
    left: u8,
}

#[model]
impl Settling {
    #[action]
    fn settle(&mut self) {
        self.left = if self.left == 0 { u8::from(bug!("restless")) } else { self.left - 1 };
    }

    #[fairness(weak)]
    fn goes_on(&self, _: &SettlingAction) -> Option<()> {
        Some(())
    }

    #[eventually_always(broken_by = "restless")]
    fn rests(&self) -> bool {
        self.left == 0
    }
}

#[test]
fn fairness_groups_hold_for_variants_too() {
    let report = Checker::new(Settling { left: 2 }).mutate();
    report.assert_holds();
    assert_eq!(report.counterexample("rests").unwrap().states().map(|it| it.left).min(), Some(0));
}

#[model]
struct Stack {
    items: Vec<u8>,
    top: usize,
}

#[model]
impl Stack {
    #[action]
    fn advance(&mut self) {
        require!(self.top < 1);
        self.top += 1;
    }

    #[invariant]
    fn top_is_small(&self) -> bool {
        self.items[self.top] < 10
    }

    #[invariant(when = self.top == 1)]
    fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.top == 1
    }
}

#[test]
fn a_panic_a_deadlock_or_a_lost_premise_counts_for_no_rule() {
    let report = Checker::new(Stack { items: vec![1, 2], top: 0 }).mutate();
    assert_says(&report, "Stack: 2 of 2 rules never seen to fail");
    assert_says(&report, "advance: require!(self.top < 1) dropped (panics)");
    assert_says(&report, "advance: disabled (deadlocks)");
    assert_says(&report, "advance: change to top undone (makes the check invalid)");
    assert_eq!(report.verdict_of("top_is_small"), Verdict::Invalid);
}

#[test]
fn a_model_without_rules_does_not_pass() {
    let report = Checker::new(Dial { at: 0 }).mutate();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "it has no rules");
}

#[model]
struct Torch {
    is_on: bool,
}

#[model]
impl Torch {
    #[action]
    fn press(&mut self) {
        self.is_on = !self.is_on;
    }

    #[reachable]
    fn lights(&self) -> bool {
        self.is_on
    }

    #[view]
    fn label(&self) -> bool {
        self.is_on
    }

    #[reachable]
    fn is_dark(&self) -> bool {
        !self.is_on
    }
}

#[test]
fn each_rule_has_its_variants_sorted() {
    let report = Checker::new(Torch { is_on: false }).mutate();
    let breakers = ["press: change to is_on undone", "press: disabled"];
    assert_eq!(report.variants_breaking("lights"), breakers);
    assert!(report.variants_breaking("is_dark").is_empty());
}
