//! Rules that nothing the driver shows could break.

use super::support::*;
use model_core::prelude::*;

#[model]
#[derive(Default)]
struct Shop {
    #[constant]
    spare: u8,
    is_paid: bool,
    jobs: u8,
    is_corrupt: bool,
}

fn is_sound(shop: &Shop) -> bool {
    shop.is_paid || shop.jobs == 0
}

#[model]
impl Shop {
    #[action]
    fn webhook(&mut self) -> bool {
        (self.is_paid, self.jobs) = (true, 1);
        true
    }

    fn extra_jobs(&self) -> u8 {
        self.jobs.saturating_sub(1)
    }

    fn owes(&self) -> bool {
        !self.is_paid
    }

    #[invariant]
    fn ships_once(&self) -> bool {
        self.extra_jobs() <= self.spare
    }

    #[invariant]
    fn by_a_helper(&self) -> bool {
        self.jobs == 0 || !self.owes()
    }

    #[invariant]
    fn by_a_function(&self) -> bool {
        is_sound(self)
    }

    #[invariant(when = self.is_paid)]
    fn by_its_premise(&self) -> bool {
        self.jobs == 1
    }

    #[invariant(n in 0..=u8::from(self.is_paid))]
    fn by_its_domain(&self, n: u8) -> bool {
        n <= self.jobs
    }

    #[invariant]
    fn by_what_the_model_never_changes(&self) -> bool {
        !self.is_corrupt
    }

    #[step]
    fn keeps_jobs(&self, next: &Self, _: &ShopAction, _output: &ShopOutput) -> bool {
        next.jobs >= self.jobs
    }

    #[step]
    fn by_the_next_state(&self, next: &Self) -> bool {
        (0..next.jobs).next().is_some() && next.is_paid
    }

    #[step]
    fn by_the_output(&self, _: &Self, _: &ShopAction, output: &ShopOutput) -> bool {
        *output == ShopOutput::Webhook(true)
    }
}

/// Ships again on every call.
struct Code(u8, fn(u8, &mut Shop));

impl ShopDriver for Code {
    fn webhook(&mut self) -> bool {
        self.0 += 1;
        true
    }

    fn observe(&mut self, state: &mut Shop) {
        (self.1)(self.0, state);
    }
}

#[test]
fn a_rule_that_reads_nothing_compared_is_listed() {
    let report = check(Shop::default()).run(|_| Code(0, |jobs, state| state.is_paid = jobs > 0));
    report.assert_holds();
    let last_line = report.to_string().lines().last().map(str::to_owned);
    assert_eq!(last_line.unwrap(), "not checked against the code: ships_once, keeps_jobs");

    let report = check(Shop::default()).run(|_| Code(0, |jobs, state| state.jobs = jobs.min(1)));
    assert!(!report.to_string().contains("not checked"), "{report}");

    let report = check(Shop::default()).run(|_| Code(0, |jobs, state| state.jobs = jobs));
    assert_eq!(report.assert_breaks("ships_once").len(), 2);
}
