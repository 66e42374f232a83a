//! Broken rules, deadlocks and panics.

use super::{assert_says, panic_message};
use model_core::prelude::*;

#[model]
struct Climb {
    #[constant]
    top: u32,
    height: u32,
}

#[model]
impl Climb {
    #[action(by in 1..=2)]
    fn up(&mut self, by: u32) {
        require!(self.height + by <= self.top);
        self.height += by;
    }

    #[invariant]
    fn below_nine(&self) -> bool {
        self.height < 9
    }

    #[invariant]
    fn below_three(&self) -> bool {
        self.height < 3
    }

    #[invariant]
    fn below_top(&self) -> bool {
        self.height < self.top
    }

    #[invariant]
    fn never_past_top(&self) -> bool {
        self.height <= self.top
    }

    #[terminal]
    fn is_at_top(&self) -> bool {
        self.height == self.top
    }
}

#[test]
fn each_rule_keeps_its_own_shortest_trace() {
    let report = Checker::new(Climb { top: 20, height: 0 }).run();
    assert_eq!(
        ["below_nine", "below_three", "below_top"].map(|rule| report.assert_breaks(rule).len()),
        [5, 2, 10]
    );
}

#[test]
fn a_search_that_goes_on_to_the_end_still_fails() {
    let report = Checker::new(Climb { top: 20, height: 0 }).run();
    assert_eq!((report.states(), report.verdict_of("never_past_top")), (21, Verdict::Holds));
    assert_says(&panic_message(|| report.assert_holds()), &["3 of 4 rules broken"]);
    assert_says(&panic_message(|| report.assert_no_failure()), &["3 of 4 rules broken"]);
    assert_says(&panic_message(|| verify(Climb { top: 20, height: 0 })), &["3 of 4 rules broken"]);
    assert_says(
        &panic_message(|| report.assert_breaks("never_past_top")),
        &["its verdict is: holds"],
    );
}

#[test]
fn a_million_states_after_a_failure_what_is_open_is_incomplete() {
    let report = Checker::new(Climb { top: 5_000_000, height: 0 }).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("below_top")),
        (Verdict::Broken, Verdict::Incomplete)
    );
    assert!((1_000_000..1_000_010).contains(&report.states()));
    assert_says(&report, &["1,000,000 states after the first failure"]);
}

#[test]
fn a_long_chain_is_found_on_a_test_threads_stack_and_folded() {
    let report = Checker::new(Climb { top: 200_000, height: 0 }).run();
    assert_eq!(report.assert_breaks("below_top").len(), 100_000);
    assert_says(&report, &["… 99,970 more steps …", "100000. up(2)"]);
    assert!(report.to_string().len() < 5000);
}

#[test]
fn a_misspelt_name_lists_the_rules() {
    let report = Checker::new(Climb { top: 2, height: 0 }).run();
    let names = [
        "no rule \"below_tree\"",
        "below_nine, below_three, below_top, never_past_top, deadlock, panic",
    ];
    assert_says(&panic_message(|| report.verdict_of("below_tree")), &names);
    assert_says(&panic_message(|| report.counterexample("below_tree")), &names);
    assert_says(&panic_message(|| report.assert_breaks("below_tree")), &names);
}

#[derive(Clone, Copy, PartialEq, State)]
enum Site {
    Action,
    Guard,
    Domain,
    Rule,
    Bound,
}

#[model]
struct Overflow {
    #[constant]
    site: Site,
    n: u8,
    is_marked: bool,
}

#[model]
impl Overflow {
    const LINE: u32 = line!() + 3;

    fn risk(&self, site: Site) -> u8 {
        if self.site == site { 252 + self.n + 1 } else { 1 }
    }

    #[action(by in [self.risk(Site::Domain).min(1)])]
    fn count(&mut self, by: u8) {
        require!(self.risk(Site::Guard) > 0 && self.n < 5);
        self.is_marked = true;
        self.risk(Site::Action);
        (self.n, self.is_marked) = (self.n + by, false);
    }

    #[action]
    fn mark(&mut self) {
        self.is_marked = self.n == 3;
    }

    #[invariant]
    fn is_fine(&self) -> bool {
        self.risk(Site::Rule) > 0
    }

    #[invariant]
    fn unmarked(&self) -> bool {
        !self.is_marked
    }

    #[bound]
    fn is_inside(&self) -> bool {
        self.risk(Site::Bound) > 0
    }
}

#[test]
fn an_overflow_anywhere_is_broken_with_its_line_and_the_steps_before() {
    for (site, steps, culprit) in [
        (Site::Action, 4, "The last step"),
        (Site::Guard, 4, "The last step"),
        (Site::Domain, 3, "Listing the arguments of `count`"),
        (Site::Rule, 3, "`is_fine`"),
        (Site::Bound, 3, "`is_inside`"),
    ] {
        let report = Checker::new(Overflow { site, n: 0, is_marked: false }).run();
        let trace = report.assert_breaks("panic");
        assert_eq!((trace.len(), trace.last_state().n), (steps, 3));
        let message = format!(
            "{culprit} panics: attempt to add with overflow, at tests/search/failures.rs:{}",
            Overflow::LINE
        );
        assert_says(&report, &[&message]);
        let expected = if site == Site::Rule { Verdict::Broken } else { Verdict::Incomplete };
        assert_eq!(report.verdict_of("is_fine"), expected);
        if site != Site::Bound {
            // The state's other action is still taken, and not on what the panic left behind.
            assert_eq!(
                report.assert_breaks("unmarked").actions().last(),
                Some(&OverflowAction::Mark)
            );
        }
    }
}

#[model]
struct Fork {
    at: u8,
}

#[model]
impl Fork {
    #[action(to in match self.at { 0 => vec![1, 2], 1 => vec![9], _ => vec![self.at] })]
    fn go(&mut self, to: u8) {
        self.at = to;
    }

    #[invariant]
    fn is_low(&self) -> bool {
        self.at < 2
    }

    #[invariant]
    fn not_nine(&self) -> bool {
        self.at != 9
    }

    #[step]
    fn always_moves(&self, next: &Self, action: &ForkAction, output: &ForkOutput) -> bool {
        *action == ForkAction::Go { to: next.at } && *output == ForkOutput::Go && next.at != self.at
    }

    #[bound]
    fn is_inside(&self) -> bool {
        self.at < 9
    }
}

#[test]
fn a_state_out_of_bounds_is_checked_but_not_counted_and_is_no_shortcut() {
    let report = Checker::new(Fork { at: 0 }).run();
    assert_eq!(
        (report.states(), report.transitions(), report.verdict_of("deadlock")),
        (3, 4, Verdict::Holds)
    );
    assert_eq!(report.assert_breaks("not_nine").len(), 2);
    assert_eq!(report.assert_breaks("is_low").len(), 1);
    assert_eq!(report.assert_breaks("always_moves").len(), 2);
    assert_eq!(Checker::new(Fork { at: 9 }).run().assert_breaks("not_nine").len(), 0);
}

#[model]
struct Drift {
    #[constant]
    limit: u8,
    n: u8,
}

#[model]
impl Drift {
    #[action]
    fn step(&mut self) {
        self.n += 1;
        self.limit += u8::from(self.n == 100);
    }

    #[invariant]
    fn is_small(&self) -> bool {
        self.n < 2
    }
}

#[test]
fn a_changed_constant_wins_over_a_broken_rule() {
    let report = Checker::new(Drift { limit: 1, n: 0 }).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("is_small")),
        (Verdict::Invalid, Verdict::Invalid)
    );
    assert_says(&report, &["`step` changes the constant `limit`"]);
}

#[model]
struct Shares(u8);

#[model]
impl Shares {
    #[action(share in [2, 0].into_iter().map(|parts: u8| 6 / parts))]
    fn take(&mut self, share: u8) {
        self.0 = share;
    }

    #[invariant]
    fn takes_nothing(&self) -> bool {
        self.0 == 0
    }
}

#[test]
fn a_step_replays_although_its_domain_panics_after_it() {
    let report = Checker::new(Shares(0)).run();
    report.assert_breaks("panic");
    super::assert_replays(report.assert_breaks("takes_nothing"));
}
