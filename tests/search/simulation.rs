//! `Checker::simulate`

use super::liveness::Wheel;
use super::{assert_replays, assert_says, panic_message};
use model_core::prelude::*;
use std::time::Duration;

/// Far too large to search, even to the depth of its failure.
#[model]
struct Tills {
    #[constant]
    limit: u32,
    noise: [u32; 20],
    sold: u32,
}

#[model]
impl Tills {
    fn new(limit: u32) -> Self {
        Self { limit, noise: [0; 20], sold: 0 }
    }

    #[action(i in 0..20)]
    fn browse(&mut self, i: usize) {
        self.noise[i] += 1;
    }

    #[action]
    fn sell(&mut self) {
        self.sold += 1;
    }

    #[invariant]
    fn within_limit(&self) -> bool {
        self.sold <= self.limit
    }

    #[step]
    fn one_more_fits(&self, next: &Self) -> bool {
        next.sold == self.sold || self.sold < self.limit + 1
    }
}

#[test]
fn the_best_result_is_sampled() {
    let report = Checker::new(Tills::new(100)).simulate(5, 40).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("within_limit")),
        (Verdict::Sampled, Verdict::Sampled)
    );
    assert_eq!((report.states(), report.depth()), (205, 40));
    report.assert_no_failure();
    assert_says(
        &panic_message(|| report.assert_holds()),
        &["5 random walks of up to 40 steps, seed 0"],
    );
    assert_eq!(Checker::new(Tills::new(100)).simulate(0, 40).run().verdict(), Verdict::Invalid);
}

#[test]
fn a_failure_is_shrunk_and_a_seed_repeats_its_walks() {
    let walk = |seed| Checker::new(Tills::new(14)).max_states(500).simulate(3, 80).seed(seed).run();
    for seed in 0..3 {
        let report = walk(seed);
        assert_eq!(
            ["within_limit", "one_more_fits"].map(|rule| report.assert_breaks(rule).len()),
            [15, 16]
        );
        assert_replays(report.assert_breaks("one_more_fits"));
        assert_eq!(report.to_string(), walk(seed).to_string());
    }
}

#[test]
fn a_liveness_rule_is_listed_as_not_checked() {
    let report = Checker::new(Wheel::new(101)).simulate(2, 300).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("is_zero")),
        (Verdict::Sampled, Verdict::Incomplete)
    );
    assert_says(&report, &["not checked: is_zero"]);
}

#[test]
fn advice_is_about_walks() {
    let checker = || Checker::new(Tills::new(u32::MAX - 1));
    let report = checker().max_time(Duration::ZERO).simulate(u64::MAX, 10).run();
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(&report, &["fewer or shorter walks"]);
    assert_says(&checker().simulate(0, 10).run(), &["No walk changed the state", "more walks"]);
}
