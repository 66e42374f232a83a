//! A tokio runtime on the check's own thread, whose clock moves only while every task waits.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use tokio::runtime::{Builder, EnterGuard, Handle, Runtime};
use tokio::task::coop;
use tokio::time::{Instant, timeout};

pub(crate) struct PausedRuntime {
    runtime: Runtime,
    /// Taken and woken when the runtime has nothing left to run.
    on_idle: Arc<WakerSlot>,
}

#[derive(Default)]
pub(crate) struct WakerSlot(Mutex<Option<Waker>>);

impl WakerSlot {
    pub fn set(&self, waker: &Waker) {
        *self.lock() = Some(waker.clone());
    }

    pub fn wake(&self) {
        let waker = self.lock().take();
        waker.into_iter().for_each(Waker::wake);
    }

    fn lock(&self) -> MutexGuard<'_, Option<Waker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// If so, no other can block this thread.
pub(crate) fn is_inside_one() -> bool {
    Handle::try_current().is_ok()
}

pub(crate) fn is_in_spawned_task() -> bool {
    tokio::task::try_id().is_some()
}

impl PausedRuntime {
    /// It has no I/O driver, since the clock would run past any real wait.
    pub fn new() -> Self {
        let on_idle = Arc::new(WakerSlot::default());
        let slot = Arc::clone(&on_idle);
        let mut builder = Builder::new_current_thread();
        builder.enable_time().start_paused(true).on_thread_park(move || slot.wake());
        Self { runtime: builder.build().expect("without I/O, nothing can fail"), on_idle }
    }

    pub fn enter(&self) -> EnterGuard<'_> {
        self.runtime.enter()
    }

    pub fn now(&self) -> Instant {
        let _inside = self.enter();
        Instant::now()
    }

    /// Runs `future`, and the tasks beside it. `None` if it still waits after `max_wait`.
    pub fn block_on<T>(&self, max_wait: Duration, future: impl Future<Output = T>) -> Option<T> {
        self.runtime.block_on(async { timeout(max_wait, future).await.ok() })
    }

    /// Runs every task until it waits. No time passes, since a wake-up comes before the clock moves.
    pub fn run_until_idle(&self) {
        // Timers that are due fire only after the runtime has said that it is idle.
        let mut parks_left = 2;
        self.runtime.block_on(poll_fn(|context| {
            if self.on_idle.lock().is_none() {
                if parks_left == 0 {
                    return Poll::Ready(());
                }
                parks_left -= 1;
                self.on_idle.set(context.waker());
            }
            Poll::Pending
        }));
    }

    pub fn has_tasks(&self) -> bool {
        self.runtime.metrics().num_alive_tasks() > 0
    }

    /// Whether [`with_budget`](Self::with_budget) has spawned or woken a task since the last run.
    pub fn has_queued_tasks(&self) -> bool {
        self.runtime.metrics().global_queue_depth() > 0
    }

    /// Calls `poll` with this many units of tokio's cooperative budget, and says how many are left.
    ///
    /// No task runs meanwhile. And unlike in the runtime's own `block_on`, a future that yields or
    /// runs out of budget wakes its waker at once.
    pub fn with_budget<T>(&self, units: usize, mut poll: impl FnMut() -> T) -> (T, usize) {
        static WHOLE: OnceLock<usize> = OnceLock::new();
        let handle = self.runtime.handle();
        let whole = *WHOLE.get_or_init(|| handle.block_on(async { spend(usize::MAX) }));
        handle.block_on(async {
            spend(whole.saturating_sub(units));
            (poll(), spend(units))
        })
    }
}

/// Whether a future that runs out of budget at a free lock has taken it, as from tokio 1.54.
pub(crate) fn stops_after_locking() -> bool {
    let lock = tokio::sync::Mutex::new(());
    let mut locking = pin!(lock.lock());
    let poll = || locking.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
    PausedRuntime::new().with_budget(0, poll);
    lock.try_lock().is_err()
}

/// Says how many of them there were.
fn spend(units: usize) -> usize {
    let mut context = Context::from_waker(Waker::noop());
    let spend_one =
        |_: &usize| coop::poll_proceed(&mut context).map(|it| it.made_progress()).is_ready();
    (0..units).take_while(spend_one).count()
}
