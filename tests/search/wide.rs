//! Domains too wide to list, and values too large to keep.

use super::assert_says;
use model_core::prelude::*;
use model_core::threads::History;
use std::ops::RangeInclusive;
use std::time::Duration;

const SHORT: Duration = Duration::from_millis(100);

/// A bit, and one rule with an endless domain.
macro_rules! with_rule {
    ($module:ident, #[$marker:ident] $($rule:tt)*) => {
        mod $module {
            use super::*;

            #[model]
            struct Bit(u64);

            #[model]
            impl Bit {
                #[action]
                fn flip(&mut self) {
                    require!(self.0 < 1);
                    self.0 ^= 1;
                }

                #[$marker(n in 0..u64::MAX)]
                $($rule)*

                #[terminal]
                fn is_set(&self) -> bool {
                    true
                }
            }

            #[test]
            fn a_limit_ends_the_rule_and_leaves_it_open() {
                let report = Checker::new(Bit(0)).max_time(SHORT).max_memory(1 << 20).run();
                assert_eq!(report.verdict(), Verdict::Incomplete, "{report}");
            }
        }
    };
}

with_rule!(
    invariant,
    #[invariant]
    fn rule(&self, n: u64) -> bool {
        self.0 <= n + 1
    }
);
with_rule!(
    reachable,
    #[reachable]
    fn rule(&self, n: u64) -> bool {
        self.0 <= n + 1
    }
);
with_rule!(
    eventually,
    #[eventually]
    fn rule(&self, n: u64) -> bool {
        self.0 <= n + 1
    }
);
with_rule!(
    bound,
    #[bound]
    fn rule(&self, n: u64) -> bool {
        self.0 <= n + 1
    }
);
with_rule!(
    terminal,
    #[terminal]
    fn rule(&self, n: u64) -> bool {
        self.0 <= n + 1
    }
);
with_rule!(
    step,
    #[step]
    fn rule(&self, next: &Self, n: u64) -> bool {
        next.0 <= n + 1
    }
);

#[model]
struct Dial(u8);

#[model]
impl Dial {
    #[action]
    fn turn(&mut self) {
        self.0 = (self.0 + 1) % 4;
    }

    #[invariant]
    fn is_low(&self) -> bool {
        self.0 < 2
    }

    #[reachable(n in 0..if self.0 == 2 { u64::MAX } else { 1 })]
    fn is_near(&self, n: u64) -> bool {
        n < 9
    }
}

#[test]
fn a_wide_rule_is_named_and_hides_no_failure_beside_it() {
    let report = Checker::new(Dial(0)).max_memory(1 << 20).run();
    assert_eq!(report.assert_breaks("is_low").len(), 2);
    assert_says(&report, &["its limit of 1 MiB", "going through the arguments of `is_near`"]);
    let report = Checker::new(Dial(0)).max_memory(1 << 20).simulate(1, 9).run();
    assert_eq!(report.assert_breaks("is_low").len(), 2);
}

const AMOUNTS: RangeInclusive<u128> = 0..=u128::MAX;

#[model]
#[derive(Default)]
pub struct Register(u64);

#[model]
impl Register {
    #[action(value in 2..u64::MAX)]
    fn write(&mut self, value: u64) -> u64 {
        std::mem::replace(&mut self.0, value)
    }

    #[action(note in ["a, (b".to_owned()], amount in AMOUNTS, change in i64::MIN..=-1)]
    fn pay(&mut self, note: String, amount: u128, change: i64) {
        self.0 = note.len() as u64 + (amount % 2) as u64 + change.unsigned_abs();
    }

    #[action(value in (0..u64::MAX).map(|n| n * 2))]
    fn write_even(&mut self, value: u64) {
        self.0 = value;
    }
}

#[test]
fn replay_finds_arguments_without_listing_a_range() {
    let pay = format!(r#"pay("a, (b", {}, -7)"#, u128::MAX);
    let steps = ["write(18000000000000000000)", "write_even(10)", &pay];
    let trace = replay(Register(0), &steps).unwrap();
    assert!(trace.states().map(|it| it.0).eq([0, 18_000_000_000_000_000_000, 10, 13]));
    for outside in ["write(1)", "write(x)", r#"pay("a, (b", 1, 0)"#] {
        assert_says(&replay(Register(0), &[outside]).unwrap_err(), &["is not enabled"]);
    }
}

#[test]
fn replay_gives_up_on_a_wide_domain_that_is_no_range() {
    let odd = || panic!("{}", replay(Register(0), &["write_even(1)"]).unwrap_err());
    let Some(output) = super::child::output_of(None, &[("MODEL_MAX_SECONDS", "0")], odd) else {
        return;
    };
    assert_says(&output, &["`write_even(1)`, was not found within the time limit"]);
}

#[test]
fn a_recorded_call_is_looked_up_in_a_range() {
    for (value, verdict) in [(u64::MAX - 1, Verdict::Holds), (u64::MAX, Verdict::Broken)] {
        let history = History::new();
        history.record(0, RegisterAction::Write { value }, || RegisterOutput::Write(0));
        assert_eq!(history.check(Register(0)).verdict(), verdict);
    }
}

#[model]
struct Counter {
    count: u64,
    #[constant]
    stride: u64,
}

#[model]
impl Counter {
    #[action]
    fn add(&mut self) {
        self.count = self.stride - self.count;
    }

    #[refines(initial = (0..u64::MAX).map(Register))]
    fn as_register(&self) -> Register {
        Register(self.count)
    }
}

#[test]
fn an_abstract_model_is_listed_only_as_far_as_need_be() {
    let verdict = |count, stride, time| {
        Checker::new(Counter { count, stride }).max_time(time).run().verdict()
    };
    assert_eq!(verdict(2, 5, Duration::from_secs(60)), Verdict::Holds);
    // No early step of the register writes 1, and no early start is this high.
    assert_eq!(verdict(2, 3, SHORT), Verdict::Incomplete);
    assert_eq!(verdict(u64::MAX, u64::MAX, SHORT), Verdict::Incomplete);
}

#[model]
struct Hollow(bool);

#[model]
impl Hollow {
    #[action(a in 0..u64::MAX, b in a..a)]
    fn never(&mut self, a: u64, b: u64) {
        self.0 = a == b;
    }
}

#[test]
fn a_wide_domain_around_an_empty_one_is_no_deadlock() {
    let checker = Checker::new(Hollow(false)).max_time(SHORT);
    assert_eq!(checker.clone().run().verdict(), Verdict::Incomplete);
    assert_eq!(checker.simulate(1, 1).run().verdict(), Verdict::Incomplete);
}

#[model]
struct Store {
    #[state(opaque)]
    page: Vec<u8>,
}

#[model]
impl Store {
    #[action]
    fn count(&mut self) {
        let next = (u16::from_le_bytes([self.page[0], self.page[1]]) + 1) % 2_000;
        self.page[..2].copy_from_slice(&next.to_le_bytes());
    }
}

#[test]
fn opaque_values_count_as_memory() {
    let checker = Checker::new(Store { page: vec![0; 4096] }).max_memory(1 << 20);
    for report in [checker.clone().run(), checker.simulate(1, u64::MAX).run()] {
        assert_says(&report, &["its limit of 1 MiB"]);
        assert!((100..300).contains(&report.states()), "{report}");
    }
}
