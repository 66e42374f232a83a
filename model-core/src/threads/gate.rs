//! Where one thread and the test take turns.

use crate::model::panics::{self, Panic};
use crate::model::source::Source;
use std::cell::OnceCell;
use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A released thread that passes this many points is in an infinite loop, and is unwound.
const MAX_POINTS_AFTER_RELEASE: u32 = 10_000;

thread_local! {
    static GATE: OnceCell<Arc<Gate>> = const { OnceCell::new() };
}

/// Marks a point where a thread of [`Threads`](super::Threads) waits until it is advanced.
///
/// On any other thread it does nothing. Put it behind a Cargo feature, so that a production build
/// has no trace of it: `#[cfg(feature = "model")] model_core::threads::pause("checked");`
#[track_caller]
pub fn pause(name: &'static str) {
    let point = Point { name, source: Source::caller() };
    // The slot is gone while a thread's locals are being destroyed.
    let _ = GATE.try_with(|gate| gate.get().map(|gate| gate.pause_at(point)));
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub name: &'static str,
    source: Source,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Phase {
    #[default]
    Unstarted,
    /// Since this point, or since its start.
    Running(Option<Point>),
    Paused(Point),
    Finished,
    Panicked(Panic),
}

#[derive(Debug, Default)]
pub(super) struct Gate {
    turn: Mutex<Turn>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Turn {
    phase: Phase,
    /// The number of points passed since the test released the thread, if it has.
    released: Option<u32>,
}

impl Gate {
    /// The body of the thread: waits for its first turn, runs `work` and records how it ended.
    pub fn run_thread(self: Arc<Self>, work: impl FnOnce()) {
        GATE.with(|gate| drop(gate.set(Arc::clone(&self))));
        let is_started = self.await_turn(self.turn()).released.is_none();
        let result = panics::catch(|| is_started.then(work));
        self.turn().phase = result.map_or_else(Phase::Panicked, |_| Phase::Finished);
        self.changed.notify_all();
    }

    pub fn phase(&self) -> Phase {
        self.turn().phase.clone()
    }

    /// Lets a waiting thread run, and returns its phase when it stops or `timeout` has passed.
    pub fn advance(&self, timeout: Duration) -> Phase {
        self.resume(&mut self.turn());
        self.await_stop(timeout)
    }

    /// Lets the thread run to its end, or not start at all.
    pub fn release(&self) {
        let mut turn = self.turn();
        turn.released = Some(0);
        self.resume(&mut turn);
    }

    pub fn await_stop(&self, timeout: Duration) -> Phase {
        let is_running = |turn: &mut Turn| matches!(turn.phase, Phase::Running(_));
        let waited = self.changed.wait_timeout_while(self.turn(), timeout, is_running);
        waited.unwrap_or_else(PoisonError::into_inner).0.phase.clone()
    }

    fn resume(&self, turn: &mut Turn) {
        match turn.phase {
            Phase::Unstarted => turn.phase = Phase::Running(None),
            Phase::Paused(point) => turn.phase = Phase::Running(Some(point)),
            Phase::Running(_) | Phase::Finished | Phase::Panicked(_) => {}
        }
        self.changed.notify_all();
    }

    fn pause_at(&self, point: Point) {
        // Stopping in a destructor would hide the panic that is on its way.
        if std::thread::panicking() {
            return;
        }
        let mut turn = self.turn();
        match &mut turn.released {
            None => {
                turn.phase = Phase::Paused(point);
                self.changed.notify_all();
                drop(self.await_turn(turn));
            }
            Some(passed) if *passed < MAX_POINTS_AFTER_RELEASE => *passed += 1,
            Some(_) => {
                drop(turn);
                std::panic::resume_unwind(Box::new("the test no longer needs this thread"));
            }
        }
    }

    fn await_turn<'a>(&self, turn: MutexGuard<'a, Turn>) -> MutexGuard<'a, Turn> {
        let must_wait = |turn: &mut Turn| !matches!(turn.phase, Phase::Running(_));
        self.changed.wait_while(turn, must_wait).unwrap_or_else(PoisonError::into_inner)
    }

    fn turn(&self) -> MutexGuard<'_, Turn> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({})", self.name, self.source)
    }
}

/// Follows "thread 0".
impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unstarted => f.write_str("has not started"),
            Self::Running(None) => f.write_str("has reached no pause point"),
            Self::Running(Some(point)) => write!(f, "was last seen at {point}"),
            Self::Paused(point) => write!(f, "is paused at {point}"),
            Self::Finished => f.write_str("has finished"),
            Self::Panicked(panic) => write!(f, "panicked: {panic}"),
        }
    }
}
