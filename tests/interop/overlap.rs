//! Two calls at once.

use super::support::assert_says;
use model_core::prelude::*;
use proptest::test_runner::Config;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Mutex as StdMutex};
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::task::{coop, yield_now};
use tokio::time::{sleep, timeout};

#[model]
struct Counter(u8);

#[model]
impl Counter {
    #[action(caller in 0..2)]
    fn add(&mut self, caller: u8) -> u8 {
        require!(self.0 < 2 && caller < 2);
        self.0 += 1;
        self.0
    }

    #[action]
    fn peek(&mut self) -> u8 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Locked,
    NeverWaits,
    ReadsBeforeTheLock,
    YieldsInBetween,
    TakesTwoUnitsInBetween,
    SleepsInBetween,
    WritesInATask,
    LocksInEitherOrder,
    SpinsOnALock,
    TimesOut,
    LocksInSelect,
    /// The count is right, and only the results are not.
    ReturnsWhatItSaw,
    PollsForGood,
    /// Does this many operations, and notes who does each.
    Logs(usize),
}

#[derive(Default)]
struct Shared {
    count: AtomicU8,
    locks: [Mutex<()>; 2],
    is_spin_locked: AtomicBool,
}

type Orders = Arc<StdMutex<Vec<Vec<u8>>>>;

#[derive(Clone)]
struct System(Way, Arc<Shared>, Orders);

/// One of tokio's operations inside another.
async fn nested_operation() {
    coop::cooperative(coop::consume_budget()).await;
}

#[model(driver)]
impl CounterDriver for System {
    async fn add(&mut self, caller: u8) -> u8 {
        let (shared, own) = (Arc::clone(&self.1), usize::from(caller));
        let seen = shared.count.load(SeqCst);
        let add = || shared.count.fetch_add(1, SeqCst) + 1;
        match self.0 {
            Way::NeverWaits => return add(),
            Way::Locked => {
                let _lock = shared.locks[0].lock().await;
                return add();
            }
            Way::TimesOut => {
                let lock = timeout(Duration::from_secs(1), shared.locks[0].lock());
                return lock.await.map_or(0, |_| add());
            }
            Way::LocksInSelect => {
                let both = async { (shared.locks[0].lock().await, shared.locks[1].lock().await) };
                return tokio::select! { _ = both => add(), () = sleep(Duration::from_secs(1)) => 0 };
            }
            Way::ReturnsWhatItSaw => {
                yield_now().await;
                add();
                return seen + 1;
            }
            Way::PollsForGood => {
                yield_now().await;
                while shared.count.load(SeqCst) != seen {
                    sleep(Duration::from_millis(1)).await;
                }
            }
            Way::LocksInEitherOrder => {
                let _both = (shared.locks[own].lock().await, shared.locks[1 - own].lock().await);
                return add();
            }
            Way::SpinsOnALock => {
                while shared.is_spin_locked.swap(true, SeqCst) {
                    yield_now().await;
                }
                coop::consume_budget().await;
                shared.is_spin_locked.store(false, SeqCst);
                return add();
            }
            Way::Logs(operations) => {
                for _ in 0..operations {
                    coop::consume_budget().await;
                    self.2.lock().unwrap().last_mut().unwrap().push(caller);
                }
                return add();
            }
            Way::WritesInATask => {
                let shared = Arc::clone(&shared);
                tokio::spawn(async move { shared.count.store(seen + 1, SeqCst) }).await.unwrap();
                return seen + 1;
            }
            Way::ReadsBeforeTheLock => drop(shared.locks[0].lock().await),
            Way::YieldsInBetween => yield_now().await,
            Way::TakesTwoUnitsInBetween => nested_operation().await,
            Way::SleepsInBetween => sleep(Duration::from_secs(1)).await,
        }
        shared.count.store(seen + 1, SeqCst);
        seen + 1
    }

    fn peek(&mut self) -> u8 {
        self.1.count.load(SeqCst)
    }

    fn observe(&mut self, state: &mut Counter) {
        state.0 = self.peek();
    }
}

fn check() -> Conformance<Counter> {
    Conformance::new(Counter(0)).config(Config::with_cases(0))
}

fn system(way: Way) -> impl Fn(&Counter) -> System {
    move |_| System(way, Arc::default(), Arc::new(vec![Vec::new()].into()))
}

fn overlap(way: Way) -> ConformanceReport<Counter> {
    check().no_saved_failures().run_overlapping(system(way))
}

#[test]
fn a_race_is_found_across_any_kind_of_wait() {
    use Way::*;
    for way in [
        ReadsBeforeTheLock,
        ReturnsWhatItSaw,
        YieldsInBetween,
        TakesTwoUnitsInBetween,
        WritesInATask,
    ] {
        check().no_saved_failures().run(system(way)).assert_holds();
        let report = overlap(way);
        assert_eq!(report.assert_breaks("linearizable").len(), 2, "{way:?}");
        assert!(!report.to_string().contains("did not fail"), "{report}");
    }
    assert_says(overlap(WritesInATask), &["┌ add(0)", "spawned tasks run", "└ returns 1"]);
}

#[test]
fn sound_code_holds_and_the_report_names_what_was_left_out() {
    overlap(Way::TimesOut).assert_holds();
    (0..10).for_each(|_| overlap(Way::LocksInSelect).assert_holds());
    let report = overlap(Way::Locked);
    report.assert_holds();
    assert_says(
        report,
        &["could never be interrupted: peek\n", "Spawned tasks are never interrupted"],
    );
    assert_says(overlap(Way::SleepsInBetween), &["would share one clock: add with add\n"]);
}

#[test]
fn the_report_says_that_this_tokio_stops_a_call_inside_a_lock() {
    assert_says(overlap(Way::Locked), &["a call that stops at a free lock has taken it"]);
}

#[test]
fn the_time_limit_ends_a_call_that_polls() {
    let check = check().no_saved_failures().max_time(Duration::from_millis(500));
    assert_eq!(check.run_overlapping(system(Way::PollsForGood)).verdict(), Verdict::Sampled);
}

#[test]
fn every_order_of_the_operations_is_tried() {
    let orders = Orders::default();
    let report = check().no_saved_failures().run_overlapping(|_| {
        orders.lock().unwrap().push(Vec::new());
        System(Way::Logs(3), Arc::default(), Arc::clone(&orders))
    });
    report.assert_holds();
    let orders = orders.lock().unwrap();
    let of_both = orders.iter().filter(|order| order.len() == 6 && order.iter().sum::<u8>() == 3);
    // Six choose three.
    assert_eq!(BTreeSet::from_iter(of_both).len(), 20);
}

#[test]
fn a_limit_makes_it_a_sample() {
    for way in [Way::Logs(30), Way::SpinsOnALock] {
        let report = check().no_saved_failures().max_steps(400).run_overlapping(system(way));
        assert_eq!((report.verdict(), report.schedules()), (Verdict::Sampled, 400), "{report}");
    }
}

#[test]
fn locks_in_two_orders_are_a_deadlock() {
    let report = overlap(Way::LocksInEitherOrder);
    assert_eq!(report.assert_breaks("deadlock").len(), 2);
    assert_eq!(report.to_string().matches("╵ has not returned").count(), 2, "{report}");
}

#[derive(Clone)]
struct Blocking(u8);

impl CounterDriver for Blocking {
    fn add(&mut self, _: u8) -> u8 {
        self.0 += 1;
        self.0
    }

    fn peek(&mut self) -> u8 {
        self.0
    }

    fn observe(&mut self, _: &mut Counter) {}
}

#[derive(Clone)]
struct Unshared(Blocking);

#[model(driver)]
impl CounterDriver for Unshared {
    async fn add(&mut self, caller: u8) -> u8 {
        self.0.add(caller)
    }

    fn peek(&mut self) -> u8 {
        self.0.peek()
    }

    fn observe(&mut self, _: &mut Counter) {}
}

#[test]
fn a_check_in_which_nothing_can_interleave_is_invalid() {
    let cases = [
        (overlap(Way::NeverWaits), "No call could be interrupted"),
        (check().no_saved_failures().run_overlapping(|_| Blocking(0)), "the driver is not async"),
        (
            check().no_saved_failures().run_overlapping(|_| Unshared(Blocking(0))),
            "do not share one system",
        ),
    ];
    for (report, words) in cases {
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert_says(report, &[words]);
    }
}

#[test]
fn a_saved_race_is_run_first_and_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let run = |way| check().save_failures_in(folder.path()).run_overlapping(system(way));
    let report = run(Way::YieldsInBetween).to_string();
    // With `CI` set, the report has the text instead.
    if let Some((_, text)) = report.split_once("at-once.txt:\n") {
        std::fs::create_dir(folder.path().join("Counter")).unwrap();
        std::fs::write(folder.path().join("Counter/a.txt"), text.split("\n\n").next().unwrap())
            .unwrap();
    }
    let file = folder.path().join("Counter").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_says(
        std::fs::read_to_string(file).unwrap(),
        &["version: 2", "at once: the last two steps"],
    );
    assert_says(run(Way::YieldsInBetween), &["found by the saved case"]);
    run(Way::Locked).assert_holds();
}
