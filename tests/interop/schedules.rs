use crate::models::CounterAction::{Add, Read, Set};
use crate::models::LockAction::{Acquire, Release};
use crate::models::{Counter, CounterOutput, Lock, LockOutput};
use crate::support::{assert_says, panic_of};
use model_core::Verdict;
use model_core::shuttle::rand::{Rng, thread_rng};
use model_core::shuttle::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use model_core::shuttle::sync::{Condvar, Mutex};
use model_core::threads::{Linearizability, LinearizabilityReport};
use std::sync::Arc;
use std::sync::atomic::AtomicU32 as StdAtomicU32;
use std::time::Duration;

fn two_adds() -> Linearizability<Counter> {
    Linearizability::new(Counter::default()).thread([Add]).thread([Add]).afterwards([Read])
}

/// A counter in an atomic, whose `add` also has a `T` to work with.
fn run_with<T: Default + Send + Sync + 'static>(
    check: Linearizability<Counter>,
    add: fn(&AtomicU32, &T),
) -> LinearizabilityReport<Counter> {
    check.run(
        |start| (AtomicU32::new(start.count), T::default()),
        move |(count, extra), action| match action {
            Add => {
                add(count, extra);
                CounterOutput::Add
            }
            Read => CounterOutput::Read(count.load(SeqCst)),
            Set { .. } => unreachable!("no test calls it"),
        },
    )
}

fn atomic(count: &AtomicU32, (): &()) {
    count.fetch_add(1, SeqCst);
}

fn racy(count: &AtomicU32, (): &()) {
    count.store(count.load(SeqCst) + 1, SeqCst);
}

#[test]
fn every_interleaving_is_run_once() {
    // Each call is two steps, its start and its one operation: 4!/(2!·2!) and 6!/(2!·2!·2!).
    for (check, schedules) in [(two_adds(), 6), (two_adds().thread([Add]), 90)] {
        let report = run_with(check, atomic);
        report.assert_holds();
        assert_eq!(report.schedules(), schedules);
        assert_says(report, &["linearizable in every schedule", "treated as SeqCst"]);
    }
}

#[test]
fn a_failure_shows_a_timeline() {
    let expected = "\
Counter: not linearizable (2 threads, 3 calls, 3 schedules)

BROKEN  Some order of the calls explains their results  linearizable
  thread 0     thread 1     thread 2
  ┌ add
  │            ┌ add
  └ returns    │
               └ returns
                            ┌ read
                            └ returns 1

  The order that explains the most:
  start: Counter { count: 0 }
  1. add                                             count 0 → 1
  2. add                                             count 1 → 2
  No call can come next:
    thread 2: read returned 1, but the model returns 2
  To run only this schedule: .replay(&[1, 1, 2, 2, 1])

Atomics were treated as SeqCst, so a bug that needs a weaker ordering cannot show.";
    assert_eq!(run_with(two_adds(), racy).to_string(), expected);
}

#[test]
fn a_failure_replays() {
    let report = run_with(two_adds(), racy);
    let schedule = report.failing_schedule().unwrap();
    let again = run_with(two_adds().replay(schedule), racy);
    let timelines = [&report, &again].map(|it| it.assert_breaks("linearizable").to_string());
    assert_eq!((again.schedules(), &timelines[0]), (1, &timelines[1]));
}

#[test]
fn a_replay_is_never_a_proof() {
    let report = run_with(two_adds().replay(&[1, 1]), atomic);
    assert_eq!(report.verdict(), Verdict::Sampled);
    report.assert_no_failure();
    assert_says(panic_of(|| report.assert_holds()), &["the one schedule replayed"]);
    for misfit in [&[][..], &[1], &[1, 1, 1], &[9, 9], &[usize::MAX]] {
        assert_says(run_with(two_adds().replay(misfit), atomic), &["INVALID", "does not fit"]);
    }
}

#[test]
fn a_call_can_fall_between_two_calls_of_another_thread() {
    // The second read repeats the first. That is wrong only if an `add` returned after the first
    // read did, and before the second began.
    let check = Linearizability::new(Counter::default()).thread([Read, Read]).thread([Add]);
    let report = check.run(
        |_| (AtomicU32::new(0), std::sync::OnceLock::new()),
        |(count, cache), action| match action {
            Read => CounterOutput::Read(*cache.get_or_init(|| count.load(SeqCst))),
            _ => {
                atomic(count, &());
                CounterOutput::Add
            }
        },
    );
    assert_says(report, &["read returned 0, but the model returns 1"]);
}

#[test]
fn a_search_cut_short_is_incomplete() {
    run_with(two_adds().max_schedules(6), atomic).assert_holds();
    for (check, limit) in [
        (two_adds().max_schedules(5), "5 schedules"),
        (two_adds().max_schedules(0), "0 schedules"),
        (two_adds().max_time(Duration::ZERO), "0 ms"),
    ] {
        let report = run_with(check, atomic);
        assert_eq!(report.verdict(), Verdict::Incomplete);
        assert_says(panic_of(|| report.assert_no_failure()), &["INCOMPLETE Stopped at", limit]);
    }
}

#[test]
fn random_schedules_find_what_a_cut_search_cannot_reach() {
    // The first hundred depth-first schedules all begin with the whole of thread 0.
    let reads = || vec![Read; 4];
    let check = two_adds().thread(reads()).thread(reads()).max_schedules(100);
    let report = run_with(check, racy);
    report.assert_breaks("linearizable");
    assert!(report.schedules() > 100, "{report}");
}

#[test]
fn a_spin_lock_is_incomplete() {
    let report = run_with(two_adds(), |count, is_locked: &AtomicBool| {
        while is_locked.swap(true, SeqCst) {}
        racy(count, &());
        is_locked.store(false, SeqCst);
    });
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(report, &["more than 500 choices", "spins"]);
}

#[test]
fn a_spin_that_nothing_can_end_is_incomplete() {
    let forever = |_: &_| {
        let is_ready = AtomicBool::new(false);
        while !is_ready.load(SeqCst) {}
    };
    let report = two_adds().max_schedules(1).run(forever, |(), _| CounterOutput::Add);
    assert_says(report, &["INCOMPLETE One schedule had more than 100,000 steps"]);
}

#[test]
fn a_std_lock_is_a_message_and_no_hang() {
    let check = two_adds().max_time(Duration::from_secs(1));
    let report = run_with(check, |count, lock: &std::sync::Mutex<()>| {
        let _guard = lock.lock();
        racy(count, &());
    });
    assert_says(
        report,
        &["INCOMPLETE The code was stuck for 1 s during add, add", "std's `Mutex`"],
    );
}

#[test]
fn a_deadlock_is_broken() {
    let report = run_with(two_adds(), |count, locks: &[Mutex<()>; 2]| {
        let first = count.fetch_add(1, SeqCst) as usize;
        let _guards = (locks[first].lock(), locks[1 - first].lock());
    });
    assert_eq!(report.assert_breaks("deadlock").len(), 2);
    assert_eq!(report.verdict_of("linearizable"), Verdict::Incomplete);
    assert_says(report, &["a deadlock", "╵ has not returned", ".replay("]);
}

#[test]
fn a_panic_is_broken_and_names_its_thread() {
    let report = run_with(two_adds(), |count, lock: &Mutex<()>| {
        let seen = count.load(SeqCst);
        let _guard = lock.lock();
        assert!(count.fetch_add(1, SeqCst) == seen, "changed\nunder me");
    });
    report.assert_breaks("panic");
    assert_says(report, &["Thread 1 panicked: changed\\nunder me, at tests/interop/schedules.rs:"]);

    let report = two_adds().run(|_| panic!("no database"), |(): &(), _| CounterOutput::Add);
    assert_says(report, &["panicked outside the calls: no database"]);
}

#[test]
fn blocking_calls_are_held_to_the_guards() {
    let check = |waits: bool| {
        let turn = [Acquire, Release];
        Linearizability::new(Lock::default()).thread(turn.clone()).thread(turn).run(
            |_| (Mutex::new(false), Condvar::new()),
            move |(is_held, freed), action| {
                let guard = is_held.lock().unwrap();
                let must_wait = |is_held: &mut bool| waits && *is_held && *action == Acquire;
                *freed.wait_while(guard, must_wait).unwrap() = *action == Acquire;
                if *action == Acquire {
                    return LockOutput::Acquire;
                }
                freed.notify_one();
                LockOutput::Release
            },
        )
    };
    check(true).assert_holds();
    check(false).assert_breaks("linearizable");
}

/// A lock whose `acquire` waits only once, with `if` in place of `while`.
fn run_with_one_wait(check: Linearizability<Lock>, is_noisy: bool) -> LinearizabilityReport<Lock> {
    check.run(
        move |_| {
            let lock = Arc::new((Mutex::new(false), Condvar::new()));
            if is_noisy {
                let lock = Arc::clone(&lock);
                model_core::shuttle::thread::spawn(move || lock.1.notify_all());
            }
            lock
        },
        |lock, action| {
            let (is_held, freed) = &**lock;
            let mut is_held = is_held.lock().unwrap();
            if *action == Release {
                *is_held = false;
                freed.notify_one();
                return LockOutput::Release;
            }
            if *is_held {
                is_held = freed.wait(is_held).unwrap();
            }
            *is_held = true;
            LockOutput::Acquire
        },
    )
}

#[test]
fn a_pass_names_the_wakeups_that_shuttle_never_makes() {
    let turn = [Acquire, Release];
    let check = Linearizability::new(Lock::default()).thread(turn.clone()).thread(turn);
    let report = run_with_one_wait(check.clone(), false);
    report.assert_holds();
    assert_says(report, &["never lets a wait time out", "`Condvar` spuriously"]);
    // The manual's way to get a spurious wakeup.
    run_with_one_wait(check, true).assert_breaks("linearizable");
}

#[test]
fn a_deadlock_says_that_a_timed_wait_would_have_ended() {
    let report = run_with(two_adds(), |count, (lock, never): &(Mutex<()>, Condvar)| {
        drop(never.wait_timeout(lock.lock().unwrap(), Duration::from_millis(1)));
        atomic(count, &());
    });
    report.assert_breaks("deadlock");
    assert_says(report, &["never lets a wait time out"]);
}

#[test]
fn one_action_left_on_std_atomics_is_invalid_unless_allowed() {
    let run = |check: Linearizability<Counter>| {
        check.thread([Read]).run(
            |_| (StdAtomicU32::new(0), Mutex::new(())),
            |(count, lock), action| match action {
                Read => CounterOutput::Read(count.load(SeqCst)),
                _ => {
                    let _guard = lock.lock();
                    count.fetch_add(1, SeqCst);
                    CounterOutput::Add
                }
            },
        )
    };
    assert_says(run(two_adds()), &["INVALID No call of `read` was ever interrupted"]);
    run(two_adds().allow_uninterrupted("read")).assert_holds();
    assert_says(panic_of(|| two_adds().allow_uninterrupted("raed")), &["add, read, set"]);
}

#[test]
fn calls_that_can_show_nothing_are_invalid() {
    let new = || Linearizability::new(Counter::default());
    for (check, why) in [
        (new(), "Fewer than two threads"),
        (new().thread([Add, Read]).thread([]), "Fewer than two threads"),
        (new().thread([Add]).thread([Add]), "No call returns a value"),
        (two_adds().thread([Set { to: 9 }]), "thread 2: set(9) is not among"),
    ] {
        let report = run_with(check, racy);
        assert_eq!(report.verdict(), Verdict::Invalid);
        assert_says(report, &[why]);
    }
}

#[test]
fn code_that_does_not_repeat_itself_is_invalid() {
    static CALLS: [StdAtomicU32; 2] = [const { StdAtomicU32::new(0) }; 2];
    let takes_other_steps = run_with(two_adds(), |count, ()| {
        if CALLS[0].fetch_add(1, SeqCst) == 0 {
            (0..3).for_each(|_| _ = count.load(SeqCst));
        }
        atomic(count, &());
    });
    let fails_once = run_with(two_adds(), |count, ()| {
        count.fetch_add(1 + u32::from(CALLS[1].fetch_add(1, SeqCst) == 3), SeqCst);
    });
    for report in [takes_other_steps, fails_once] {
        assert_says(report, &["INVALID The code did two different things"]);
    }
    let draws =
        run_with(two_adds(), |count, ()| _ = count.fetch_add(thread_rng().gen_range(1..2), SeqCst));
    assert_says(draws, &["INVALID The code draws from `shuttle::rand`"]);
}

#[test]
fn assertions_name_what_went_wrong() {
    let report = run_with(two_adds(), atomic);
    assert_says(panic_of(|| report.assert_breaks("deadlock")), &["its verdict is: holds"]);
    assert_says(panic_of(|| report.verdict_of("linear")), &["linearizable, deadlock, panic"]);
    assert_says(panic_of(|| run_with(two_adds(), racy).assert_holds()), &["not linearizable"]);
}
