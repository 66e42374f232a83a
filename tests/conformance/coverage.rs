//! What a pass has covered.

use super::support::*;
use model_core::prelude::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

#[test]
fn every_transition_is_taken_and_counted_as_the_checker_counts() {
    let report = check(Counter::up_to(5)).run(sound());
    report.assert_holds();
    let model = verify(Counter::up_to(5));
    assert_eq!(
        (report.states(), report.transitions(), report.depth()),
        (model.states(), model.transitions(), model.depth())
    );
    assert_eq!((report.covered_transitions(), report.walks()), (10, 16));
    assert_says(&report, "Counter: the code follows the model (all 10 transitions, 16 walks)");
    assert_says(&report, "constants: most = 5");
    assert_says(&report, "up: require!(self.count < self.most)");
}

#[test]
fn a_fault_too_deep_for_walks_is_found_by_covering() {
    let report = check(Counter::up_to(80)).run(tally(|n, _| if n == 79 { 0 } else { n + 1 }));
    assert_eq!(report.assert_breaks("mismatch").len(), 80);
}

#[test]
fn walks_find_state_that_the_model_lacks() {
    let wears_out = || tally(|n, calls| if calls >= 6 { n } else { n + 1 });
    check(Counter::up_to(1)).config(seeded(0, 0)).run(wears_out()).assert_holds();
    let report = check(Counter::up_to(1)).run(wears_out());
    assert_eq!(report.assert_breaks("mismatch").len(), 7);
    assert_says(&report, "found by a walk, with PROPTEST_RNG_SEED=0");
}

#[test]
fn a_budget_one_step_short_gives_a_sample() {
    // One start, and transitions that cost 1, 2, 2 and 3.
    check(Counter::up_to(2)).max_steps(9).run(sound()).assert_holds();
    let report = check(Counter::up_to(2)).max_steps(8).run(sound());
    assert_eq!((report.verdict(), report.covered_transitions()), (Verdict::Sampled, 3));
    report.assert_no_failure();
    assert_says(&panic_of(|| report.assert_holds()), "in a sample (3 of 4 transitions");
}

#[test]
fn a_graph_too_large_to_list_is_sampled() {
    let report = check(Counter::up_to(u32::MAX)).max_steps(100).run(sound());
    assert_eq!(report.verdict(), Verdict::Sampled);
    assert_says(&report, "of at least 99 transitions");
}

#[test]
fn a_run_with_no_step_is_invalid() {
    for report in [
        check(Counter::up_to(0)).run(sound()),
        check(Counter::up_to(3)).max_steps(0).config(seeded(0, 0)).run(sound()),
        check(Counter::up_to(3)).max_steps(0).walk_length(0).run(sound()),
        check(Counter::up_to(3)).max_time(Duration::ZERO).run(sound()),
    ] {
        assert_says(&panic_of(|| report.assert_no_failure()), "INVALID The code never took a step");
    }
    let report = Conformance::from_states([]).no_saved_failures().run(sound());
    assert_says(&report, "INVALID There is no initial state");
}

#[test]
fn each_initial_state_is_built_even_if_another_leads_to_it() {
    let starts = || (0..=3).map(|count| Counter { most: 3, count });
    let check = || Conformance::from_states(starts()).config(seeded(0, 0));
    check().run(sound()).assert_holds();
    let report = check().run(|start| sound()(&Counter { most: 3, count: start.count.min(2) }));
    let trace = report.assert_breaks("mismatch");
    assert_eq!((trace.len(), trace.last_state().count), (0, 3));
    assert_says(&report, "Before the first step:");
}

#[model]
struct Ladder {
    rung: u32,
    has_rung_bell: bool,
}

#[model]
impl Ladder {
    #[action(_grip in 0..50)]
    fn climb(&mut self, _grip: u8) {
        self.rung += 1;
    }

    #[action]
    fn ring(&mut self) {
        require!(self.rung == 10);
        self.has_rung_bell = true;
    }

    /// Low rungs only
    #[bound]
    fn is_low(&self) -> bool {
        self.rung < 3 || self.rung > 5
    }

    #[eventually]
    fn rings(&self) -> bool {
        self.has_rung_bell
    }
}

struct Climber<'a> {
    rung: u32,
    highest: &'a Cell<u32>,
    rings: &'a Cell<u32>,
}

impl LadderDriver for Climber<'_> {
    fn climb(&mut self, _grip: u8) {
        self.rung += 1;
        self.highest.set(self.highest.get().max(self.rung));
    }

    fn ring(&mut self) {
        self.rings.set(self.rings.get() + 1);
    }

    fn observe(&mut self, state: &mut Ladder) {
        state.rung = self.rung;
    }
}

fn ladder(rung: u32) -> Conformance<Ladder> {
    check(Ladder { rung, has_rung_bell: false })
}

#[test]
fn the_step_out_of_bounds_is_the_last_and_an_unused_action_is_invalid() {
    let (highest, rings) = (&Cell::new(0), &Cell::new(0));
    let make = |start: &Ladder| Climber { rung: start.rung, highest, rings };
    let report = ladder(0).run(make);
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "`ring` is never enabled");

    let report = ladder(0).allow_unused("ring").run(make);
    report.assert_holds();
    assert_eq!((report.transitions(), highest.get()), (150, 3));
    assert_says(&report, "bound: Low rungs only");
    assert_says(&report, "never taken: ring");
    assert_says(&report, "not checked against the code: rings");
    assert_eq!(report.verdict_of("rings"), Verdict::Incomplete);
    assert_says(&ladder(4).run(make), "Each one given is outside a #[bound]");
}

#[test]
fn walks_prefer_an_action_that_is_seldom_taken() {
    let (highest, rings) = (&Cell::new(0), &Cell::new(0));
    let walks = ladder(6).max_steps(0).walk_length(5).config(seeded(0, 400));
    walks.run(|start| Climber { rung: start.rung, highest, rings }).assert_no_failure();
    // Each walk has one chance. An even draw among actions takes 200, and among calls 8.
    assert!(rings.get() > 240, "{}", rings.get());
}

#[model]
struct Shop {
    stock: i32,
    waiting: u8,
}

#[model]
impl Shop {
    #[action]
    fn reserve(&mut self) -> bool {
        require!(self.waiting > 0);
        self.waiting -= 1;
        let reserved = self.stock > 0;
        self.stock -= i32::from(reserved);
        reserved
    }
}

struct CheckThenDecrement(AtomicI32);

impl ShopDriver for CheckThenDecrement {
    fn reserve(&mut self) -> bool {
        self.0.load(SeqCst) > 0 && self.0.fetch_sub(1, SeqCst) > i32::MIN
    }

    fn observe(&mut self, state: &mut Shop) {
        state.stock = self.0.load(SeqCst);
    }
}

#[test]
fn a_walk_that_reaches_a_terminal_state_ends_there() {
    let built = Cell::new(0);
    let config = proptest::test_runner::Config { max_global_rejects: 0, ..seeded(0, 20) };
    let report = check(Shop { stock: 1, waiting: 2 }).max_steps(0).config(config).run(|start| {
        built.set(built.get() + 1);
        CheckThenDecrement(start.stock.into())
    });
    assert_eq!((report.verdict(), report.walks(), built.get()), (Verdict::Sampled, 20, 20));
}
