//! Real threads that run one at a time, from one pause point to the next.

use super::gate::{Gate, Phase};
use crate::report::words::{count, duration};
use std::fmt;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// Real threads that move only when told to, so that a test can force one order of events.
///
/// Each is known by its number, from 0, and returns a `T`. One that panics or blocks fails the test
/// with a message.
///
/// ```
/// use model_core::threads::{Threads, pause};
/// use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
///
/// static VISITS: AtomicU8 = AtomicU8::new(0);
///
/// fn visit() {
///     let seen = VISITS.load(SeqCst);
///     pause("read");
///     VISITS.store(seen + 1, SeqCst);
/// }
///
/// let mut threads = Threads::new();
/// let (first, second) = (threads.spawn(visit), threads.spawn(visit));
/// threads.advance_to(first, "read");
/// threads.finish(second);
/// threads.finish(first);
/// assert_eq!(VISITS.load(SeqCst), 1);
/// ```
///
/// When it is dropped, the threads that have started run freely to their ends, and it waits up to a
/// second for them. What they return, or panic with, is then ignored.
pub struct Threads<T = ()> {
    threads: Vec<Thread<T>>,
    timeout: Duration,
}

struct Thread<T> {
    gate: Arc<Gate>,
    result: mpsc::Receiver<T>,
}

impl<T> Threads<T> {
    /// No threads yet.
    #[must_use]
    pub fn new() -> Self {
        Self { threads: Vec::new(), timeout: Duration::from_secs(10) }
    }

    /// How long one move of a thread may take before it counts as blocked. The default is 10
    /// seconds. Only a failing test waits that long.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Adds a thread, which does nothing until it is advanced, and returns its number.
    pub fn spawn(&mut self, work: impl FnOnce() -> T + Send + 'static) -> usize
    where
        T: Send + 'static,
    {
        let (gate, (sender, result)) = (Arc::<Gate>::default(), mpsc::channel());
        let shared = Arc::clone(&gate);
        std::thread::spawn(move || shared.run_thread(move || drop(sender.send(work()))));
        self.threads.push(Thread { gate, result });
        self.threads.len() - 1
    }

    /// Runs one thread to its next [`pause`](super::pause) and returns that point's name, or to its end.
    ///
    /// # Panics
    /// If the thread panics, blocks, or has finished before.
    #[track_caller]
    pub fn advance(&mut self, thread: usize) -> Option<&'static str> {
        assert!(
            !self.is_finished(thread),
            "thread {thread} has finished, so it cannot advance. Is a pause point missing, or \
             switched off in this build?"
        );
        self.step(thread)
    }

    /// Runs one thread until it pauses at the point of this name, past any others.
    ///
    /// # Panics
    /// If the thread panics, blocks or finishes first.
    #[track_caller]
    pub fn advance_to(&mut self, thread: usize, point: &str) {
        assert!(
            self.run(thread, Some(point)),
            "thread {thread} finished without pausing at {point:?}. Is that point misspelt, or \
             switched off in this build?"
        );
    }

    /// Runs one thread to its end, past any pause points, and returns its result.
    ///
    /// # Panics
    /// If the thread panics or blocks, or its result was taken before.
    #[track_caller]
    pub fn finish(&mut self, thread: usize) -> T {
        self.run(thread, None);
        match self.thread(thread).result.try_recv() {
            Ok(result) => result,
            Err(_) => panic!("the result of thread {thread} was taken by an earlier `finish`"),
        }
    }

    /// The name of the point where a thread waits. There is none before its start or after its end.
    #[must_use]
    #[track_caller]
    pub fn paused_at(&self, thread: usize) -> Option<&'static str> {
        match self.thread(thread).gate.phase() {
            Phase::Paused(point) => Some(point.name),
            _ => None,
        }
    }

    /// Whether a thread has returned.
    #[must_use]
    #[track_caller]
    pub fn is_finished(&self, thread: usize) -> bool {
        matches!(self.thread(thread).gate.phase(), Phase::Finished)
    }

    /// Whether the thread reached `goal` before its end.
    #[track_caller]
    fn run(&self, thread: usize, goal: Option<&str>) -> bool {
        let began = Instant::now();
        while let Some(point) = self.step(thread) {
            if goal == Some(point) {
                return true;
            } else if began.elapsed() > self.timeout {
                self.panic_blocked(thread, "kept passing pause points");
            }
        }
        false
    }

    #[track_caller]
    fn step(&self, thread: usize) -> Option<&'static str> {
        match self.thread(thread).gate.advance(self.timeout) {
            Phase::Paused(point) => Some(point.name),
            Phase::Finished => None,
            phase @ Phase::Panicked(_) => panic!("thread {thread} {phase}"),
            Phase::Unstarted | Phase::Running(_) => {
                self.panic_blocked(thread, "neither paused nor finished")
            }
        }
    }

    #[track_caller]
    fn panic_blocked(&self, thread: usize, what_it_did: &str) -> ! {
        let phases = self.phases().enumerate();
        let phases: String =
            phases.map(|(thread, phase)| format!("\n  thread {thread} {phase}")).collect();
        panic!(
            "thread {thread} is blocked: for {} it {what_it_did}. If it waits for another thread, \
             advance that one first. If it is only slow, raise `Threads::timeout`.{phases}",
            duration(self.timeout)
        )
    }

    fn phases(&self) -> impl Iterator<Item = Phase> {
        self.threads.iter().map(|thread| thread.gate.phase())
    }

    #[track_caller]
    fn thread(&self, thread: usize) -> &Thread<T> {
        let Some(found) = self.threads.get(thread) else {
            let spawned = count(self.threads.len() as u64, "thread");
            panic!("there is no thread {thread}: this has {spawned}, numbered from 0");
        };
        found
    }
}

impl<T> Default for Threads<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for Threads<T> {
    fn drop(&mut self) {
        // All are released before any is awaited, since one may hold a lock that another needs.
        self.threads.iter().for_each(|thread| thread.gate.release());
        let deadline = Instant::now() + self.timeout.min(Duration::from_secs(1));
        for thread in &self.threads {
            thread.gate.await_stop(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

impl<T> fmt::Debug for Threads<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.phases().map(|phase| phase.to_string())).finish()
    }
}
