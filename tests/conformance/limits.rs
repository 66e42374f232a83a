//! Runs that outlast the time limit.

use model_core::prelude::*;
use proptest::test_runner::Config;
use std::time::Duration;

#[model]
struct Dial {
    turns: u8,
    /// From this many turns on, the rule has an endless domain.
    #[constant]
    wide_from: u8,
}

#[model]
impl Dial {
    #[action]
    fn turn(&mut self) -> u8 {
        self.turns = (self.turns + 1) % 4;
        self.turns
    }

    #[invariant(n in 0..if self.turns >= self.wide_from { u64::MAX } else { 1 })]
    fn is_low(&self, n: u64) -> bool {
        u64::from(self.turns) <= n.saturating_add(3)
    }
}

struct Real(u8, Duration);

impl DialDriver for Real {
    fn turn(&mut self) -> u8 {
        std::thread::sleep(self.1);
        self.0 = (self.0 + 1) % 4;
        self.0
    }

    fn observe(&mut self, state: &mut Dial) {
        state.turns = self.0;
    }
}

fn check(wide_from: u8) -> Conformance<Dial> {
    let check = Conformance::new(Dial { turns: 0, wide_from });
    check.no_saved_failures().max_time(Duration::from_millis(500))
}

#[test]
fn a_rule_that_never_ends_leaves_the_check_incomplete() {
    let report = check(0).run(|_| Real(0, Duration::ZERO));
    assert_eq!(report.verdict(), Verdict::Incomplete, "{report}");
    let text = report.to_string();
    assert!(text.contains("limit of 500 ms") && text.contains("arguments of `is_low`"), "{text}");
}

#[test]
fn a_step_whose_rule_was_cut_short_is_not_covered() {
    let report = check(3).run(|_| Real(0, Duration::ZERO));
    assert_eq!(report.verdict(), Verdict::Sampled, "{report}");
    assert!(report.to_string().contains("2 of 4 transitions"), "{report}");
}

#[test]
fn a_long_walk_ends_between_two_steps() {
    let check = check(9).config(Config::with_cases(1)).walk_length(10_000);
    let report = check.run(|_| Real(0, Duration::from_millis(5)));
    report.assert_no_failure();
    assert_eq!(report.walks(), 0, "{report}");
}
