//! One thread for all the checks in the process. It tells their loops when to look at the clock,
//! and names code that does not return, which nothing can stop.

use crate::model::activity::{Activity, Running, Steps};
use crate::model::call::Call;
use crate::state::signal;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

pub(super) const TICK: Duration = Duration::from_millis(25);
/// Past the time limit, one call must last as long as that limit too, but within these bounds.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(10));
/// As much as a main thread has, since finding the steps runs the model.
const REPORT_STACK: usize = 8 << 20;

/// A call that has outlasted its check's time limit.
pub(crate) struct Stall {
    pub running: Running,
    pub limit: Duration,
    /// Finds those before the call, which may take as long as the search did.
    pub steps: Box<dyn FnOnce() -> Option<Vec<Call>> + Send>,
}

pub(super) trait Watched: Send + Sync {
    fn activity(&self) -> &Activity;
    fn report(&self, stall: Stall);
}

struct Watch {
    check: Weak<dyn Watched>,
    started: Instant,
    limit: Duration,
    /// The last beat, and when it was first seen.
    beat: Option<(u32, Instant)>,
    is_reported: bool,
}

/// `None` while no thread is running.
static WATCHES: Mutex<Option<Vec<Watch>>> = Mutex::new(None);

fn watches() -> MutexGuard<'static, Option<Vec<Watch>>> {
    WATCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Watches `check` until it is dropped, and says whether there is a thread to do so.
pub(super) fn watch(check: Weak<dyn Watched>, started: Instant, limit: Duration) -> bool {
    let mut watches = watches();
    // Miri counts a thread that outlives `main` as an error.
    if watches.is_none() && !cfg!(miri) {
        let builder = thread::Builder::new().name("model watchdog".into()).stack_size(64 << 10);
        *watches = builder.spawn(tick_while_needed).ok().map(|_| Vec::new());
    }
    let Some(watches) = &mut *watches else { return false };
    watches.retain(|watch| watch.check.strong_count() > 0);
    watches.push(Watch { check, started, limit, beat: None, is_reported: false });
    true
}

fn tick_while_needed() {
    loop {
        thread::sleep(TICK);
        signal::raise();
        let mut watches = watches();
        watches.iter_mut().for_each(|watches| watches.retain_mut(Watch::look));
        if watches.take_if(|watches| watches.is_empty()).is_some() {
            return;
        }
    }
}

impl Watch {
    /// Says whether the check is still running.
    fn look(&mut self) -> bool {
        let Some(check) = self.check.upgrade() else { return false };
        let activity = check.activity();
        let (beats, running) = (activity.beats(), activity.running());
        self.beat.take_if(|(seen, _)| *seen != beats || running.is_none());
        let (_, since) = self.beat.get_or_insert_with(|| (beats, Instant::now()));
        let is_stalled = self.started.elapsed() >= self.limit
            && since.elapsed() >= self.limit.clamp(PATIENCE.0, PATIENCE.1);
        if let Some(running) = running.filter(|_| is_stalled && !self.is_reported) {
            self.is_reported = true;
            let (steps, state) = (activity.steps_so_far(), activity.state.get());
            let begun = if let Running::Driver(call, _) = running { call.steps() } else { 0 };
            let steps = Box::new(move || match steps {
                Steps::Unknown => None,
                Steps::Listed(steps) => Some(steps[..steps.len().saturating_sub(begun)].to_vec()),
                Steps::ToState(retrace) => retrace(state?),
            });
            let stall = Stall { running, limit: self.limit, steps };
            // The other checks still need their ticks.
            let _ =
                thread::Builder::new().stack_size(REPORT_STACK).spawn(move || check.report(stall));
        }
        true
    }
}
