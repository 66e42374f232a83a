//! The report's words, and its assertion.

use super::{assert_says, first_column, panic_message};
use model_core::prelude::*;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[model]
struct Shop {
    stock: i8,
    has_sold: bool,
}

#[model]
impl Shop {
    /// an item is sold
    #[action]
    fn sell(&mut self) {
        require!(self.stock > 0);
        self.stock = self.stock.saturating_sub(1);
        if self.stock != 100 {
            self.has_sold = true;
        }
    }

    /// Stock never becomes negative
    #[invariant]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    /// Stock is a number
    #[invariant]
    fn always_true(&self) -> bool {
        i32::from(self.stock) < 1000
    }

    #[terminal]
    fn is_sold_out(&self) -> bool {
        self.stock <= 0
    }
}

fn shop(stock: i8) -> MutationReport<Shop> {
    Checker::new(Shop { stock, has_sold: false }).mutate()
}

#[test]
fn a_rule_that_is_always_true_is_named_as_never_seen_to_fail() {
    let report = shop(1);
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_eq!(report.verdict_of("no_oversell"), Verdict::Holds);
    assert_eq!(report.verdict_of("always_true"), Verdict::Invalid);
    assert!(panic_message(|| report.assert_holds()).contains("never seen to fail"));
    assert_eq!(
        first_column(&report),
        "\
Shop: 1 of 2 rules never seen to fail (7 variants)
as written, Shop: all 2 rules hold (2 states, depth 1)

caught  Stock never becomes negative
  with sell: require!(self.stock > 0) dropped
  1. an item is sold                                 stock 1 → 0, has_sold → true
  2. an item is sold                                 stock 0 → -1

INVALID Stock is a number
  It was never seen to fail: no variant breaks it, so it may check nothing.
  Make it stricter, or write the bug that it guards against with `bug!(\"name\")` in an action.

Nothing noticed these variants:
  sell: if self.stock != 100 negated
  sell: self.stock != 100 shifted to ==
  sell: change to stock undone
  sell: change to has_sold undone

These fail the check, but break no rule:
  sell: disabled (deadlocks)

7 variants: 2 caught by a rule, 1 caught otherwise, 4 unnoticed"
    );
}

#[test]
fn a_variant_is_shown_with_its_source_line() {
    let line = include_str!("report.rs").lines().position(|line| line.contains("require!"));
    let report = shop(1).to_string();
    let shown = report.lines().find(|line| line.starts_with("  with ")).unwrap();
    assert!(shown.ends_with(&format!("tests/mutation/report.rs:{}", line.unwrap() + 1)), "{shown}");
}

#[test]
fn a_model_that_does_not_hold_gets_no_variants() {
    let report = shop(-1);
    assert_eq!(report.verdict(), Verdict::Broken);
    assert_eq!(report.unmutated().assert_breaks("no_oversell").len(), 0);
    let message = panic_message(|| report.assert_holds());
    assert!(message.contains("no variant was tried"), "{message}");
    assert!(message.contains("Stock never becomes negative"), "{message}");
}

#[test]
fn a_misspelt_rule_is_a_panic_that_lists_the_rules() {
    let message = panic_message(|| drop(shop(1).variants_breaking("oversell")));
    assert!(message.ends_with("The names are: no_oversell, always_true"), "{message}");
}

#[model]
struct Pair {
    a: u8,
    b: u8,
}

#[model]
impl Pair {
    #[action]
    fn swap(&mut self) {
        (self.a, self.b) = (self.b, self.a);
        if bug!("grows") {
            self.a = 9;
        }
        if bug!("harmless") && self.a > 5 {
            self.a = 0;
        }
    }

    #[invariant(broken_by = ["grows", "harmless", "growz"])]
    fn is_small(&self) -> bool {
        self.a < 5
    }

    #[invariant(broken_by = "grows")]
    fn differ(&self) -> bool {
        self.a != self.b || self.a == 9
    }
}

#[test]
fn a_rule_must_catch_each_bug_that_it_names() {
    let report = Checker::new(Pair { a: 0, b: 1 }).mutate();
    assert!(!report.variants_breaking("differ").is_empty());
    assert_eq!(report.verdict_of("differ"), Verdict::Invalid);
    assert_says(&report, "Pair: 3 named bugs not caught");
    assert_says(&report, "It must catch bug!(\"grows\"), which breaks only is_small.");
    assert_says(&report, "It must catch bug!(\"harmless\"), which leaves the graph the same.");
    assert_says(&report, "`broken_by` names \"growz\", but no action has that `bug!`");
    assert_says(&report, "a `bug!` needs `#[model(helpers)]`");
    assert_says(&report, "The bugs are: \"grows\", \"harmless\"");
}

#[test]
fn variants_that_leave_the_graph_the_same_are_counted_but_not_listed() {
    let report = Checker::new(Pair { a: 0, b: 1 }).mutate();
    assert_says(&report, "2 with the same graph");
    assert!(!report.to_string().contains("shifted to >="), "{report}");
}

#[model]
struct Seeded {
    n: u8,
}

static SEEDS: AtomicU8 = AtomicU8::new(1);

#[model]
impl Seeded {
    #[action]
    fn seed(&mut self) {
        static SEED: std::sync::OnceLock<u8> = std::sync::OnceLock::new();
        self.n = *SEED.get_or_init(|| SEEDS.fetch_add(1, Relaxed));
    }

    #[reachable]
    fn is_seeded(&self) -> bool {
        self.n > 0
    }
}

#[test]
fn a_copy_that_differs_from_its_action_proves_nothing() {
    let report = Checker::new(Seeded { n: 0 }).mutate();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "an unchanged copy did not do what its action does");
}

#[test]
fn a_simulation_cannot_be_mutated() {
    let report = Checker::new(Shop { stock: 1, has_sold: false }).simulate(3, 3).mutate();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "Remove `simulate`");
}
