use super::models::CounterAction::{Add, Read, Set};
use super::models::{Counter, CounterAction, CounterOutput, Lock, LockAction, LockOutput};
use super::support::{assert_says, panic_of};
use model_core::threads::History;
use model_core::{Model, Verdict};
use proptest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

fn verdict(history: &History<Counter>) -> Verdict {
    history.check(Counter::default()).verdict()
}

#[test]
fn a_call_that_ended_comes_before_one_that_began_later() {
    let (stale, overlapping) = (History::new(), History::new());
    stale.record(0, Add, || CounterOutput::Add);
    stale.record(1, Read, || CounterOutput::Read(0));
    overlapping.begin(0, Add);
    overlapping.begin(1, Read);
    overlapping.end(0, CounterOutput::Add);
    overlapping.end(1, CounterOutput::Read(0));
    assert_eq!((verdict(&stale), verdict(&overlapping)), (Verdict::Broken, Verdict::Holds));
}

#[test]
fn a_call_that_never_returns_takes_effect_once_or_not_at_all() {
    for (reads, expected) in [
        ([0, 0], Verdict::Holds),
        ([0, 1], Verdict::Holds),
        ([1, 0], Verdict::Broken),
        ([1, 2], Verdict::Broken),
    ] {
        let history = History::new();
        history.begin(7, Add);
        reads.iter().for_each(|&n| history.record(0, Read, || CounterOutput::Read(n)));
        assert_eq!(verdict(&history), expected, "{history}");
    }
}

#[test]
fn guards_and_domains_bind_the_order() {
    let history = History::new();
    history.record(0, LockAction::Acquire, || LockOutput::Acquire);
    history.check(Lock::default()).assert_holds();
    history.record(1, LockAction::Acquire, || LockOutput::Acquire);
    assert_says(history.check(Lock::default()), &["thread 1: acquire requires `!self.is_held`"]);

    let history = History::new();
    history.record(0, Set { to: 9 }, || CounterOutput::Set);
    assert_says(history.check(Counter::default()), &["BROKEN", "set(9) is not among the calls"]);
}

#[test]
fn a_history_that_could_not_fail_is_invalid() {
    let history = History::new();
    assert_eq!(verdict(&history), Verdict::Invalid);
    history.begin(0, Add);
    assert_says(history.check(Counter::default()), &["INVALID No call returned"]);
    history.end(0, CounterOutput::Add);
    assert_says(history.check(Counter::default()), &["INVALID No call returns a value"]);
}

#[test]
fn a_panic_in_the_model_is_blamed_on_the_model() {
    let history = History::new();
    history.record(0, Add, || CounterOutput::Add);
    let report = history.check(Counter { count: u32::MAX });
    assert_eq!(report.assert_breaks("panic").len(), 1);
    assert_says(report, &["The model panicked: attempt to add with overflow"]);
}

#[test]
fn a_long_history_is_checked_and_its_report_shows_the_place() {
    const ROUNDS: u32 = 10_000;
    let history = History::new();
    for n in 0..ROUNDS {
        history.begin(0, Add);
        history.record(1, Read, || CounterOutput::Read(if n == 9_000 { 7 } else { n }));
        history.end(0, CounterOutput::Add);
    }
    let text = history.check(Counter::default()).to_string();
    assert_says(&text, &["└ returns 7", "earlier events", "later events", "read returned 7"]);
    assert!(text.lines().count() < 120, "{text}");
}

#[test]
fn mistakes_in_recording_are_explained_and_lose_nothing() {
    let history = History::<Counter>::new();
    assert_says(panic_of(|| history.end(0, CounterOutput::Add)), &["is in none"]);
    history.begin(0, Read);
    assert_says(panic_of(|| history.begin(0, Add)), &["before its last one has ended"]);
    assert_says(panic_of(|| history.end(0, CounterOutput::Add)), &["called `read`", "of `add`"]);
    history.end(0, CounterOutput::Read(0));
    assert_eq!((history.len(), verdict(&history)), (1, Verdict::Holds));
}

#[test]
fn calls_from_real_threads_are_checked() {
    let (count, history) = (AtomicU32::new(0), History::new());
    let work = |thread| {
        for _ in 0..200 {
            history.record(thread, Add, || {
                count.fetch_add(1, SeqCst);
                CounterOutput::Add
            });
            history.record(thread, Read, || CounterOutput::Read(count.load(SeqCst)));
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|thread| _ = scope.spawn(move || work(thread))));
    assert_eq!((history.len(), verdict(&history)), (1_600, Verdict::Holds));
    assert_eq!(history.check(Counter { count: 1 }).verdict(), Verdict::Broken);
}

#[derive(Clone)]
struct Call {
    action: CounterAction,
    began: usize,
    end: Option<(usize, CounterOutput)>,
}

/// The definition, with nothing remembered and nothing skipped.
fn has_an_order(state: &Counter, calls: &[Call]) -> bool {
    let can_go_first = |position: usize| {
        let (mut state, mut rest) = (state.clone(), calls.to_vec());
        let call = rest.remove(position);
        let output = state.apply(&call.action);
        rest.iter().all(|other| other.end.as_ref().is_none_or(|(ended, _)| *ended > call.began))
            && call.end.is_none_or(|(_, returned)| returned == output)
            && has_an_order(&state, &rest)
    };
    calls.iter().all(|call| call.end.is_none()) || (0..calls.len()).any(can_go_first)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_verdict_agrees_with_trying_every_permutation(
        events in prop::collection::vec((0..3usize, 0..4u8, 0..3u32), 0..14),
    ) {
        let (history, mut calls, mut open) = (History::new(), Vec::<Call>::new(), [None; 3]);
        for (moment, (thread, kind, n)) in events.into_iter().enumerate() {
            if let Some(position) = open[thread].take() {
                let call: &mut Call = &mut calls[position];
                let output = match call.action {
                    Add => CounterOutput::Add,
                    Read => CounterOutput::Read(n),
                    Set { .. } => CounterOutput::Set,
                };
                history.end(thread, output.clone());
                call.end = Some((moment, output));
            } else {
                let action = [Add, Set { to: n }, Read, Read][usize::from(kind)].clone();
                history.begin(thread, action.clone());
                open[thread] = Some(calls.len());
                calls.push(Call { action, began: moment, end: None });
            }
        }
        let is_broken = verdict(&history) == Verdict::Broken;
        prop_assert_eq!(is_broken, !has_an_order(&Counter::default(), &calls), "{}", history);
    }
}

#[test]
fn calls_that_timed_out_are_placed_only_where_they_matter() {
    let history = History::new();
    let timed_out = [Read, Add, Set { to: 2 }].into_iter().cycle();
    timed_out.zip(1..=90).for_each(|(call, thread)| history.begin(thread, call));
    history.record(0, Read, || CounterOutput::Read(31));
    assert_eq!(verdict(&history), Verdict::Holds);
    history.record(0, Read, || CounterOutput::Read(1));
    assert_eq!(verdict(&history), Verdict::Broken);
}

#[test]
fn reads_at_once_are_not_tried_in_every_order() {
    let history = History::new();
    (0..100).for_each(|thread| history.begin(thread, Read));
    history.record(100, Add, || CounterOutput::Add);
    (0..100).for_each(|thread| history.end(thread, CounterOutput::Read(thread as u32 % 2)));
    assert_eq!(verdict(&history), Verdict::Holds);
    history.record(0, Read, || CounterOutput::Read(0));
    let report = history.check(Counter::default());
    assert_says(report, &["BROKEN", "101. read", "thread 0: read returned 0"]);
}
