//! Async drivers, one call at a time.

use super::support::{assert_says, panic_of};
use model_core::prelude::*;
use proptest::test_runner::Config;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;
use tokio::time::{Instant, sleep};

#[model]
struct Oven<T: State> {
    dish: Option<T>,
    baked: u8,
}

#[model]
impl<T: State + Finite> Oven<T> {
    #[action]
    fn start(&mut self, dish: T) -> Result<(), u8> {
        require!(self.baked < 2);
        self.dish = Some(dish);
        self.baked += 1;
        Ok(())
    }

    #[action]
    fn restart(&mut self, dish: T) -> Result<(), u8> {
        self.baked = 0;
        self.start(dish)
    }

    #[action]
    fn idle(&mut self) {}
}

#[derive(Clone, Copy, PartialEq)]
enum Cook {
    Quick,
    Panics,
    Slow,
}

struct Kitchen<T> {
    cook: Cook,
    dish: Option<T>,
    baked: Arc<AtomicU8>,
    opened: Instant,
}

#[model(driver)]
impl<T: State + Finite> OvenDriver<T> for Kitchen<T> {
    async fn start(&mut self, dish: T) -> Result<(), u8> {
        let (cook, baked) = (self.cook, Arc::clone(&self.baked));
        self.dish = Some(dish);
        tokio::spawn(async move {
            for _ in 0..300 {
                tokio::task::yield_now().await;
            }
            sleep(Duration::ZERO).await;
            tokio::spawn(async move { baked.fetch_add(1, SeqCst) });
            assert!(cook != Cook::Panics, "it burns");
        });
        if cook == Cook::Slow {
            sleep(Duration::from_secs(90)).await;
        }
        Ok(())
    }

    async fn restart(&mut self, dish: T) -> Result<(), u8> {
        self.baked.store(0, SeqCst);
        assert_eq!(self.start(dish).await, Ok(()));
        Ok(())
    }

    #[cfg(any())]
    async fn idle(&mut self) {}

    #[cfg(not(any()))]
    fn idle(&mut self) {
        assert!(self.cook == Cook::Slow || self.opened.elapsed().is_zero(), "time has passed");
    }

    fn observe(&mut self, state: &mut Oven<T>) {
        (state.dish, state.baked) = (self.dish.clone(), self.baked.load(SeqCst));
    }
}

fn check() -> Conformance<Oven<bool>> {
    let check = Conformance::new(Oven { dish: None, baked: 0 });
    check.config(Config::with_cases(2)).no_saved_failures()
}

fn kitchen(cook: Cook) -> impl Fn(&Oven<bool>) -> Kitchen<bool> {
    move |_| {
        // A timer that must not fire by itself.
        tokio::spawn(sleep(Duration::from_millis(1)));
        Kitchen { cook, dish: None, baked: Arc::default(), opened: Instant::now() }
    }
}

#[test]
fn tasks_run_until_idle_after_each_call_and_no_time_passes() {
    let report = check().run(kitchen(Cook::Quick));
    report.assert_holds();
    assert_says(report, &["may wait for 1 day on the paused clock", "calls never overlap"]);
}

#[test]
fn a_panic_in_a_task_is_a_failure_with_its_own_line() {
    let report = check().run(kitchen(Cook::Panics));
    assert_eq!(report.assert_breaks("panic").len(), 1);
    assert_says(
        report,
        &["a spawned task run, which panics: it burns, at", "tests/interop/async_drivers.rs:62"],
    );
}

#[test]
fn max_wait_tells_a_slow_call_from_a_deadlock() {
    let within = |seconds| check().max_wait(Duration::from_secs(seconds)).run(kitchen(Cook::Slow));
    within(90).assert_holds();
    assert_eq!(within(89).assert_breaks("deadlock").len(), 1);
    assert_says(within(89), &["still waits after 89 s"]);
}

#[tokio::test]
async fn inside_a_runtime_the_check_says_what_to_do() {
    let report = check().run(kitchen(Cook::Quick));
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(report, &["Replace `#[tokio::test] async fn` with `#[test] fn`"]);
}

#[test]
fn an_async_method_that_is_called_by_hand_says_so() {
    let mut kitchen =
        Kitchen { cook: Cook::Quick, dish: None, baked: Arc::default(), opened: Instant::now() };
    assert_says(panic_of(|| kitchen.start(true)), &["`start` is async"]);
}

#[model]
struct Dial(u8);

#[model]
impl Dial {
    #[action]
    fn turn(&mut self) -> u8 {
        self.0 ^= 1;
        self.0
    }

    #[action]
    fn read(&mut self) -> u8 {
        self.0
    }
}

/// Its methods have the names of the actions, and count in tens.
struct Knob(u8);

impl Knob {
    async fn turn(&mut self, by: u8) {
        self.0 ^= by;
    }

    async fn read(&self) -> u8 {
        self.0
    }
}

#[model(driver)]
impl DialDriver for Knob {
    async fn turn(&mut self) -> u8 {
        self.turn(10).await;
        self.read().await / 10
    }

    async fn read(&mut self) -> u8 {
        self.read().await / 10
    }

    async fn observe(&mut self, state: &mut Dial) {
        state.0 = self.read().await / 10;
    }
}

#[test]
fn a_service_can_be_its_own_driver() {
    let check = Conformance::new(Dial(0)).config(Config::with_cases(2)).no_saved_failures();
    check.run(|_| Knob(0)).assert_holds();
}
