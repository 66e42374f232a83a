use super::support::{assert_says, panic_of};
use model_core::threads::{Threads, pause};
use std::sync::{Arc, Mutex};
use std::time::Duration;

type Log = Arc<Mutex<Vec<&'static str>>>;

/// Writes each word down, and then pauses at a point of that name.
fn say(log: &Log, words: &'static [&'static str]) -> impl FnOnce() -> usize + use<> {
    let log = Arc::clone(log);
    move || {
        for word in words {
            log.lock().unwrap().push(word);
            pause(word);
        }
        words.len()
    }
}

fn hold(lock: &Arc<Mutex<u8>>) -> impl FnOnce() + use<> {
    let lock = Arc::clone(lock);
    move || {
        pause("outside");
        let mut guard = lock.lock().unwrap();
        pause("inside");
        *guard += 1;
    }
}

#[test]
fn threads_move_only_when_told() {
    let (log, mut threads) = (Log::default(), Threads::new());
    let first = threads.spawn(say(&log, &["a", "b", "c", "d"]));
    let second = threads.spawn(say(&log, &["x"]));
    assert_eq!((threads.paused_at(first), threads.advance(second)), (None, Some("x")));
    threads.advance_to(first, "b");
    assert_eq!(*log.lock().unwrap(), ["x", "a", "b"]);
    assert_eq!((threads.paused_at(first), threads.is_finished(first)), (Some("b"), false));
    assert_eq!((threads.advance(second), threads.is_finished(second)), (None, true));
    assert_eq!((threads.finish(first), threads.finish(second)), (4, 1));
    assert_eq!(*log.lock().unwrap(), ["x", "a", "b", "c", "d"]);
}

#[test]
fn a_pause_point_does_nothing_on_other_threads() {
    assert_eq!(say(&Log::default(), &["a", "b"])(), 2);
}

#[test]
fn a_panic_is_passed_on_with_its_place() {
    struct PausesOnDrop;
    impl Drop for PausesOnDrop {
        fn drop(&mut self) {
            pause("dropping");
        }
    }
    let mut threads = Threads::<()>::new();
    threads.spawn(|| {
        let _guard = PausesOnDrop;
        panic!("out of stock")
    });
    let message = panic_of(|| threads.advance(0));
    assert_says(message, &["thread 0 panicked: out of stock", "tests/threads/pause.rs:"]);
}

#[test]
fn a_blocked_thread_is_a_message_that_says_where_each_thread_is() {
    let (lock, mut threads) = (Arc::default(), Threads::new());
    let (holder, waiter) = (threads.spawn(hold(&lock)), threads.spawn(hold(&lock)));
    threads.advance_to(holder, "inside");
    threads.advance_to(waiter, "outside");
    let mut threads = threads.timeout(Duration::from_millis(50));
    assert_says(
        panic_of(|| threads.advance(waiter)),
        &[
            "thread 1 is blocked: for 50 ms",
            "thread 0 is paused at \"inside\" (tests/threads/pause.rs:",
            "thread 1 was last seen at \"outside\"",
        ],
    );
}

#[test]
fn a_thread_that_pauses_without_end_is_no_hang() {
    let mut threads = Threads::<()>::new();
    threads.spawn(|| {
        loop {
            pause("again");
        }
    });
    threads.advance(0);
    let mut threads = threads.timeout(Duration::from_millis(100));
    assert_says(panic_of(|| threads.finish(0)), &["thread 0 is blocked", "\"again\""]);
}

#[test]
fn dropping_lets_started_threads_finish_and_starts_no_other() {
    let (lock, mut threads) = (Arc::default(), Threads::new());
    let [waiter, holder, _unstarted] = [(); 3].map(|()| threads.spawn(hold(&lock)));
    threads.advance_to(holder, "inside");
    threads.advance_to(waiter, "outside");
    drop(threads);
    assert_eq!(*lock.lock().unwrap(), 2);
}

#[test]
fn misuse_is_explained() {
    let mut threads = Threads::new();
    threads.spawn(say(&Log::default(), &["a"]));
    assert_says(panic_of(|| threads.advance(1)), &["no thread 1", "1 thread"]);
    assert_says(panic_of(|| threads.advance_to(0, "A")), &["without pausing at \"A\""]);
    assert_says(panic_of(|| threads.advance(0)), &["thread 0 has finished"]);
    assert_eq!(threads.finish(0), 1);
    assert_says(panic_of(|| threads.finish(0)), &["taken by an earlier `finish`"]);
}
