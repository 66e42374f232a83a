//! A paused tokio runtime that tells when it is idle, when it spins, and whether it has a timer.
//!
//! It returns to the future of `block_on` after every task, so that can count turns and stop. That
//! future finds the queue empty when a task that it has just spawned is the next to run.

use super::function::{Executor, Flag, MainTask};
use super::io::MAX_TURNS;
use super::program::Trouble;
use crate::model::panics;
use crate::run::runtime::{WakerSlot, is_in_spawned_task, is_inside_one};
use futures_core::future::LocalBoxFuture;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

/// A timer that is further off than this never fires.
const MAX_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(super) struct OnTokio {
    runtime: Runtime,
    on_unpark: Arc<WakerSlot>,
    has_started_thread: Arc<Flag>,
}

#[track_caller]
pub(super) fn assert_outside_runtime() {
    assert!(
        !is_inside_one(),
        "`Process::on_tokio` makes a runtime of its own, which cannot run inside another. \
         Check the model in a plain #[test]"
    );
}

impl OnTokio {
    pub fn new() -> Self {
        assert_outside_runtime();
        let (on_unpark, has_started_thread) = <(Arc<WakerSlot>, Arc<Flag>)>::default();
        let (slot, flag) = (Arc::clone(&on_unpark), Arc::clone(&has_started_thread));
        let mut builder = Builder::new_current_thread();
        builder.enable_time().start_paused(true).event_interval(1);
        // Unlike `on_thread_start`, this is called at once, and on this thread.
        builder.on_thread_unpark(move || slot.wake()).thread_name_fn(move || {
            flag.0.store(true, Relaxed);
            "blocking".to_owned()
        });
        let runtime = builder.build().expect("without I/O, nothing can fail");
        Self { runtime, on_unpark, has_started_thread }
    }

    /// Says whether any task ran.
    fn run_tasks(&self, main: &mut MainTask, mut answered: Option<Waker>) -> Result<bool, Trouble> {
        /// One to spawn a probe, one to see it run first, and one for timers that fired after it.
        const QUIET_TURNS: u32 = 3;
        let (mut probe, mut turns, mut quiet_turns) = (None::<JoinHandle<()>>, 0, 0);
        let turn = poll_fn(|context| {
            answered.take().into_iter().for_each(Waker::wake);
            let has_probe_run = probe.as_ref().is_none_or(JoinHandle::is_finished);
            let is_woken =
                main.poll_if_woken(|it, waker| it.as_mut().poll(&mut Context::from_waker(waker)));
            let is_quiet =
                has_probe_run && !is_woken && self.runtime.metrics().global_queue_depth() == 0;
            (turns, quiet_turns) = (turns + 1, if is_quiet { quiet_turns + 1 } else { 0 });
            if self.has_started_thread.0.load(Relaxed) {
                return Poll::Ready(Err(Trouble::UsesThreads));
            } else if quiet_turns == QUIET_TURNS {
                return Poll::Ready(Ok(turns > QUIET_TURNS));
            } else if turns > MAX_TURNS {
                return Poll::Ready(Err(Trouble::Spins));
            } else if has_probe_run {
                probe = Some(tokio::spawn(async {}));
            }
            context.waker().wake_by_ref();
            Poll::Pending
        });
        match panics::catch_all(is_in_spawned_task, || self.runtime.block_on(turn)) {
            (_, Some(panic)) | (Err(panic), _) => Err(Trouble::Panics(panic)),
            (Ok(ending), None) => ending,
        }
    }

    /// With nothing to run, the clock goes on to the next time at which the timers need a look.
    fn park(&self) {
        let mut has_parked = false;
        self.runtime.block_on(poll_fn(|context| {
            if std::mem::replace(&mut has_parked, true) {
                return Poll::Ready(());
            }
            self.on_unpark.set(context.waker());
            Poll::Pending
        }));
    }
}

impl Executor for OnTokio {
    fn run_until_idle(&self, main: &mut MainTask, answered: Option<Waker>) -> Result<(), Trouble> {
        self.run_tasks(main, answered).map(drop)
    }

    fn let_time_pass(&self, main: &mut MainTask) -> Result<bool, Trouble> {
        // With no timer at all, parking would block the thread.
        let inside = self.runtime.enter();
        let mut last_timer = pin!(tokio::time::sleep(MAX_WAIT));
        let _ = last_timer.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        drop(inside);
        while !last_timer.is_elapsed() {
            self.park();
            if self.run_tasks(main, None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_tasks(&self) -> bool {
        self.runtime.metrics().num_alive_tasks() > 0
    }

    fn shut_down(self: Box<Self>, main: &mut Option<LocalBoxFuture<'static, ()>>) {
        let inside = self.runtime.enter();
        let _ = panics::catch(|| *main = None);
        drop(inside);
        self.runtime.shutdown_background();
    }
}
