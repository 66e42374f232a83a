//! What a report says when something goes wrong, and who is blamed.

use super::support::*;
use model_core::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

#[test]
fn the_rules_are_run_on_what_the_code_shows() {
    let report = check(Counter::up_to(2)).run(tally(|n, _| 2 * n + 1));
    assert_eq!(steps(report.assert_breaks("in_range")), ["up", "up"]);
    assert_says(&report, "BROKEN  The count stays in range: broken by the code");
    assert_says(&report, "count  2      3     ← differs");
    assert_eq!(report.verdict_of("mismatch"), Verdict::Broken);
    assert_eq!(report.verdict_of("panic"), Verdict::Incomplete);
    assert_says(&panic_of(|| _ = report.assert_breaks("panic")), "expected `panic` to break");
}

#[test]
fn a_misspelt_name_panics_with_the_known_ones() {
    let report = check(Counter::up_to(2)).run(sound());
    assert_says(&panic_of(|| _ = report.verdict_of("inrange")), "in_range, mismatch, panic");
    let check = || check(Counter::up_to(2));
    assert_says(&panic_of(|| _ = check().allow_broken("inrange")), "Its rules are: in_range");
    assert_says(&panic_of(|| _ = check().allow_unused("upp")), "Its actions are: up, down");
}

struct Brittle {
    count: u32,
    site: &'static str,
}

impl Brittle {
    fn pass(&self, site: &str) {
        assert!(self.count < 2 || !self.site.contains(site), "it snapped in {site}");
    }
}

impl CounterDriver for Brittle {
    fn up(&mut self) {
        self.count += 1;
        self.pass("step");
    }

    fn down(&mut self) {
        self.count -= 1;
    }

    fn observe(&mut self, state: &mut Counter) {
        self.pass("observe");
        state.count = self.count;
    }
}

impl Drop for Brittle {
    fn drop(&mut self) {
        self.pass("drop");
    }
}

#[test]
fn a_panic_in_the_code_is_a_failure_with_a_trace() {
    for (site, wanted) in [
        ("step", "the code panics: it snapped in step, at tests/conformance/failures.rs:"),
        ("observe", "`observe` panics: it snapped in observe"),
        ("drop", "dropping the driver panics: it snapped in drop"),
        ("step, then drop", "the code panics: it snapped in step"),
    ] {
        let report = check(Counter::up_to(3)).run(|_| Brittle { count: 0, site });
        assert_eq!(steps(report.assert_breaks("panic")), ["up", "up"]);
        assert_says(&report, wanted);
    }
    let report = check(Counter::up_to(3)).run(|_| -> Brittle { panic!("no database") });
    assert!(report.assert_breaks("panic").is_empty());
    assert_says(&report, "Making the driver panics: no database");
}

#[test]
fn a_failure_that_does_not_repeat_still_fails_and_says_so() {
    static UPS: AtomicU32 = AtomicU32::new(0);
    let once = tally(|n, _| n + 1 + u32::from(UPS.fetch_add(1, SeqCst) == 3));
    let report = check(Counter::up_to(3)).run(once);
    assert_eq!(report.verdict(), Verdict::Broken);
    assert_says(&report, "did not fail when they were run again");
}

static DRAWS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy, Debug, PartialEq, State)]
enum Design {
    Overfills,
    Panics,
    Draws,
}

#[model]
struct Jar {
    #[constant]
    design: Design,
    level: u32,
}

#[model]
impl Jar {
    #[action]
    fn pour(&mut self) {
        require!(self.level < 3);
        assert!(self.design != Design::Panics || self.level < 1, "it cracked");
        self.level +=
            if self.design == Design::Draws { 1 + DRAWS.fetch_add(1, SeqCst) % 2 } else { 1 };
    }

    /// The jar never overflows
    #[invariant]
    fn fits(&self) -> bool {
        self.level <= 2
    }
}

struct Glass(u32);

impl JarDriver for Glass {
    fn pour(&mut self) {
        self.0 += 1;
    }

    fn observe(&mut self, state: &mut Jar) {
        state.level = self.0;
    }
}

fn jar(design: Design) -> Conformance<Jar> {
    check(Jar { design, level: 0 })
}

#[test]
fn following_a_model_that_breaks_its_rule_is_no_pass() {
    let report = jar(Design::Overfills).run(|_| Glass(0));
    assert_eq!(report.assert_breaks("fits").len(), 3);
    assert_says(&report, "The jar never overflows: broken by the model and the code");

    let report = jar(Design::Overfills).allow_broken("fits").run(|_| Glass(0));
    report.assert_holds();
    assert_eq!(report.verdict_of("fits"), Verdict::Incomplete);
    assert_says(&report, "allowed to break: fits");
}

#[test]
fn a_model_that_panics_or_draws_numbers_is_blamed_and_the_code_is_not() {
    for steps in [0, 100] {
        let report = jar(Design::Panics).max_steps(steps).run(|_| Glass(0));
        assert_eq!(report.assert_breaks("panic").len(), 2);
        assert_says(&report, "The model panics: it cracked");
    }
    let report = jar(Design::Draws).run(|_| Glass(0));
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "`pour` gives two results from one state");
}
