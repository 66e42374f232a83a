//! Runs futures on the test's own thread, in a fixed order.
//!
//! `futures`' `LocalPool` can neither drop one task at once nor stop a task that spins.

use crate::run::polling::poll;
use futures_core::future::LocalBoxFuture;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Wake, Waker};

const MAX_ROUNDS: u32 = 100_000;

/// Tasks that run only when the test says so. Dropping it drops them all.
#[derive(Default)]
pub struct Tasks {
    running: BTreeMap<Task, Running>,
    inbox: Rc<RefCell<Inbox>>,
}

/// Names one task among the [`Tasks`] that it was spawned on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Task(u64);

/// Lets the code under test spawn tasks of its own.
#[derive(Clone, Debug)]
pub struct Spawner(Weak<RefCell<Inbox>>);

/// Kept apart from the running tasks, so that they can spawn while they are polled.
#[derive(Default)]
struct Inbox {
    spawned: u64,
    pending: Vec<(Task, Running)>,
}

struct Running {
    future: LocalBoxFuture<'static, ()>,
    is_woken: Arc<Flag>,
}

struct Flag(AtomicBool);

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::SeqCst);
    }
}

impl Inbox {
    fn add(&mut self, future: LocalBoxFuture<'static, ()>) -> Task {
        let task = Task(self.spawned);
        self.spawned += 1;
        self.pending.push((task, Running { future, is_woken: Arc::new(Flag(true.into())) }));
        task
    }
}

impl Tasks {
    /// No tasks.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a task, which starts at the next [`run_until_stalled`](Self::run_until_stalled).
    pub fn spawn(&mut self, future: impl Future<Output = ()> + 'static) -> Task {
        self.inbox.borrow_mut().add(Box::pin(future))
    }

    /// Adds a task, and runs all tasks [until they stall](Self::run_until_stalled).
    ///
    /// # Panics
    /// As `run_until_stalled` does.
    #[track_caller]
    pub fn start(&mut self, future: impl Future<Output = ()> + 'static) -> Task {
        let task = self.spawn(future);
        self.run_until_stalled();
        task
    }

    /// A handle that adds tasks to these.
    #[must_use]
    pub fn spawner(&self) -> Spawner {
        Spawner(Rc::downgrade(&self.inbox))
    }

    /// Polls the woken tasks, oldest first, until each has ended or waits for something.
    ///
    /// # Panics
    /// If a task panics, or if tasks are still being woken after 100,000 rounds.
    #[track_caller]
    pub fn run_until_stalled(&mut self) {
        for _ in 0..MAX_ROUNDS {
            self.drain_inbox();
            let mut is_stalled = true;
            self.running.retain(|_, Running { future, is_woken }| {
                if !is_woken.0.swap(false, Ordering::SeqCst) {
                    return true;
                }
                is_stalled = false;
                poll(future, &Waker::from(Arc::clone(is_woken))).is_pending()
            });
            if is_stalled {
                return;
            }
        }
        panic!("the tasks never stall; look for a loop that yields without waiting for anything")
    }

    /// Whether the task has neither ended nor crashed.
    #[must_use]
    pub fn is_running(&self, task: Task) -> bool {
        self.running.contains_key(&task)
            || self.inbox.borrow().pending.iter().any(|(pending, _)| *pending == task)
    }

    /// Ends a task at the `await` where it waits, if it has not ended.
    ///
    /// Its destructors run, and the requests that it sent stay on their wires.
    pub fn crash(&mut self, task: Task) {
        self.drain_inbox();
        self.running.remove(&task);
    }

    /// Crashes every task, and any that their destructors spawn.
    pub fn crash_all(&mut self) {
        self.drain_inbox();
        while !self.running.is_empty() {
            self.running.clear();
            self.drain_inbox();
        }
    }

    fn drain_inbox(&mut self) {
        self.running.extend(self.inbox.borrow_mut().pending.drain(..));
    }
}

impl Spawner {
    /// As [`Tasks::spawn`]. Once the `Tasks` are dropped, it drops the future and returns `None`.
    pub fn spawn(&self, future: impl Future<Output = ()> + 'static) -> Option<Task> {
        Some(self.0.upgrade()?.borrow_mut().add(Box::pin(future)))
    }
}

impl fmt::Debug for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let running = self.running.len() + self.inbox.borrow().pending.len();
        f.debug_struct("Tasks").field("running", &running).finish_non_exhaustive()
    }
}
