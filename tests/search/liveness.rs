//! Liveness and fairness.

use super::{assert_replays, assert_says};
use model_core::prelude::*;
use std::cell::Cell;
use std::time::Duration;

#[model]
struct Cycle {
    x: u8,
}

#[model]
impl Cycle {
    #[action(fair = weak)]
    fn step(&mut self) {
        self.x = (self.x + 1) % 3;
    }

    #[action(x in 0..3)]
    fn set(&mut self, x: u8) {
        self.x = x;
    }

    #[always_eventually]
    fn is_two(&self) -> bool {
        self.x == 2
    }
}

#[test]
fn another_action_can_keep_undoing_a_fair_one() {
    let report = Checker::new(Cycle { x: 0 }).run();
    let trace = report.assert_breaks("is_two");
    assert_replays(trace);
    assert_eq!(trace.loop_start(), Some(0));
    assert!(trace.actions().eq(&[CycleAction::Step, CycleAction::Set { x: 0 }]));
    assert_says(
        &report,
        &[
            "fairness: step (weak)",
            "again and again:",
            "The run loops forever",
            "`set(2)` is enabled all the time",
        ],
    );
}

#[model]
#[derive(Default)]
struct Writers {
    n: u8,
    done: Set<u8>,
}

#[model]
impl Writers {
    #[action(n in 1..=2, fair = weak)]
    fn write(&mut self, n: u8) {
        require!(!self.done.contains(&n));
        self.done.insert(n);
        self.n = n;
    }

    #[eventually_always]
    fn ends_up_one(&self) -> bool {
        self.n == 1
    }
}

#[test]
fn a_run_may_stop_where_nothing_fair_is_enabled_even_after_a_deadlock() {
    let report = Checker::new(Writers::default()).run();
    let trace = report.assert_breaks("ends_up_one");
    assert!(trace.actions().map(ToString::to_string).eq(["write(1)", "write(2)"]));
    assert_eq!(trace.loop_start(), Some(2));
    assert_says(&report, &["a deadlock", "and then nothing more happens", "The run stops"]);
}

#[model]
struct Store {
    #[constant]
    is_fair: bool,
    #[constant]
    can_idle: bool,
    is_full: bool,
}

#[model]
impl Store {
    #[action]
    fn write(&mut self) {
        self.is_full = true;
    }

    #[action(fair = strong)]
    fn idle(&mut self) {
        require!(self.can_idle);
    }

    #[fairness(weak)]
    fn writes(&self, _: &StoreAction) -> Option<()> {
        self.is_fair.then_some(())
    }

    #[eventually_always]
    fn ends_up_empty(&self) -> bool {
        !self.is_full
    }

    #[eventually_always]
    fn ends_up_full(&self) -> bool {
        self.is_full
    }
}

#[test]
fn an_action_that_changes_nothing_changes_no_verdict() {
    for (is_fair, can_idle) in <(bool, bool)>::values() {
        let report = Checker::new(Store { is_fair, can_idle, is_full: false }).run();
        assert_eq!(report.verdict_of("ends_up_empty"), Verdict::Broken);
        assert_eq!(
            report.verdict_of("ends_up_full"),
            if is_fair { Verdict::Holds } else { Verdict::Broken }
        );
    }
}

#[model]
pub struct Wheel {
    #[constant]
    size: u32,
    #[constant]
    bound: u32,
    n: u32,
}

#[model]
impl Wheel {
    pub fn new(size: u32) -> Self {
        Self { size, bound: size, n: 0 }
    }

    #[action(fair = weak)]
    fn turn(&mut self) {
        self.n = (self.n + 1) % self.size;
    }

    #[bound]
    fn is_inside(&self) -> bool {
        self.n <= self.bound
    }

    #[always_eventually]
    fn is_zero(&self) -> bool {
        self.n == 0
    }

    #[eventually]
    fn gets_to_a_hundred(&self) -> bool {
        self.n == 100
    }

    #[eventually(after = self.n == 150)]
    fn wraps(&self) -> bool {
        self.n == 0
    }

    #[eventually_always]
    fn stays_small(&self) -> bool {
        self.n < 200
    }
}

#[test]
fn a_wrapping_counter_holds_only_when_it_is_searched_whole() {
    let report = Checker::new(Wheel::new(101)).run();
    assert_eq!((report.states(), report.verdict_of("is_zero")), (101, Verdict::Holds));
    assert_eq!(report.verdict_of("wraps"), Verdict::Invalid);
    let report = Checker::new(Wheel::new(101)).max_depth(50).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("is_zero")),
        (Verdict::Incomplete, Verdict::Incomplete)
    );
}

#[test]
fn a_bound_that_leaves_no_fair_run_is_invalid() {
    let report = Checker::new(Wheel { bound: 3, ..Wheel::new(10) }).run();
    assert_eq!(report.verdict_of("gets_to_a_hundred"), Verdict::Invalid);
    assert_says(&report, &["No fair run fits inside the bound", "`require!`"]);
}

#[test]
fn a_long_loop_needs_no_deep_stack() {
    let report = Checker::new(Wheel::new(50_000)).run();
    assert_eq!(report.verdict_of("wraps"), Verdict::Holds);
    assert_eq!(report.assert_breaks("stays_small").len(), 50_200);
}

#[model]
struct Retry {
    is_sending: bool,
    is_saved: bool,
}

#[model]
impl Retry {
    #[action(fair = weak)]
    fn send(&mut self) {
        require!(!self.is_saved);
        self.is_sending = true;
    }

    #[action]
    fn deliver(&mut self, is_lost: bool) {
        require!(self.is_sending);
        (self.is_sending, self.is_saved) = (false, !is_lost);
    }

    #[fairness(weak)]
    fn gets_through(&self, action: &RetryAction) -> Option<()> {
        (*action == RetryAction::Deliver { is_lost: false }).then_some(())
    }

    #[eventually(after = self.is_sending)]
    fn gets_saved(&self) -> bool {
        self.is_saved
    }

    #[always_eventually(n in 0..0)]
    fn has_no_instance(&self, n: u8) -> bool {
        n > 0
    }

    #[always_eventually]
    fn panics(&self) -> bool {
        u8::from(!self.is_saved) - 1 == 0
    }
}

#[test]
fn a_lose_and_retry_loop_suggests_strong_fairness() {
    let report = Checker::new(Retry { is_sending: false, is_saved: false }).run();
    assert!(report.assert_breaks("gets_saved").actions().map(ToString::to_string).eq([
        "send",
        "deliver(true)",
        "send"
    ]));
    assert_says(
        &report,
        &[
            "`self.is_sending` is true after step 1",
            "`deliver(false)` is enabled again and again",
            "make `gets_through` strong",
        ],
    );
    assert_eq!(report.verdict_of("has_no_instance"), Verdict::Invalid);
    assert_eq!((report.assert_breaks("panics").len(), report.assert_breaks("panic").len()), (2, 2));
}

#[model]
struct Latch(bool);

#[model]
impl Latch {
    #[action]
    fn close(&mut self) {
        self.0 = true;
    }

    #[fairness(weak)]
    fn closes(&self, _action: &LatchAction) -> Option<u8> {
        Some(u8::from(self.0) - 1)
    }

    #[eventually]
    fn is_closed(&self) -> bool {
        self.0
    }
}

#[test]
fn a_panic_in_a_fairness_method_is_named_as_what_leaves_a_rule_open() {
    let report = Checker::new(Latch(false)).run();
    assert_eq!(report.assert_breaks("panic").len(), 0);
    assert_eq!(report.verdict_of("is_closed"), Verdict::Incomplete);
    assert_says(&report, &["`closes` panics", "which runs are fair is unknown"]);
}

// Counts the steps that are taken once the search is over, and liveness has begun.
thread_local!(static LATE_STEPS: Cell<Option<u32>> = const { Cell::new(None) });

#[model]
struct Fan(bool);

#[model]
impl Fan {
    #[action(_choice in 0..5000, fair = weak)]
    fn open(&mut self, _choice: u32) {
        require!(!self.0);
        if let Some(steps) = LATE_STEPS.get() {
            LATE_STEPS.set(Some(steps + 1));
            std::thread::sleep(Duration::from_millis(1));
        }
        self.0 = true;
    }

    #[eventually]
    fn is_open(&self) -> bool {
        LATE_STEPS.set(LATE_STEPS.get().or(Some(0)));
        self.0
    }

    #[terminal]
    fn is_done(&self) -> bool {
        self.0
    }
}

#[test]
fn the_time_limit_ends_liveness_among_the_steps_of_one_state() {
    let report = Checker::new(Fan(false)).max_time(Duration::from_millis(300)).run();
    assert_eq!(report.verdict_of("is_open"), Verdict::Incomplete);
    assert!(LATE_STEPS.get() < Some(5000));
}
