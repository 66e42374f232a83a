//! Every limit on a check. Each loop over a user's values asks its [`Budget`] whether to go on.
//! One that has none at hand asks an `Interrupt`, which finds the newest.

use super::watchdog::{self, Stall, TICK, Watched};
use crate::model::activity::{self, Activity, Steps};
use crate::model::info::ModelInfo;
use crate::model::interrupt::{self, Interrupted, Limit};
use crate::state::encoder::Excess;
use crate::state::memory::{self, Held};
use crate::state::signal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// How far the search goes on after the first failure, to find others.
pub(crate) const STATES_AFTER_FAILURE: u64 = 1_000_000;
/// State numbers are 32 bits wide.
pub(crate) const MAX_STATES: u64 = u32::MAX as u64 - 1;
pub(crate) const MAX_INITIAL_STATES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub states: u64,
    pub depth: u64,
    pub time: Duration,
    /// In bytes, for all that a check stores.
    pub memory: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        states: 100_000_000,
        depth: 10_000_000,
        time: Duration::from_secs(60),
        memory: 4 << 30,
    };
}

/// Why a search did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    States(u64),
    Depth(u64),
    Time(Duration),
    Memory(u64),
    /// The machine, a cgroup or a process limit has no more to give.
    SystemMemory,
    AfterFailure,
    InitialStates,
    LargeState {
        excess: Excess,
        field: &'static str,
    },
    /// The model cannot be trusted, so there is no point in going on.
    Flaw,
}

impl From<Interrupted> for Stop {
    fn from(limit: Interrupted) -> Self {
        match limit {
            Interrupted::Time(time) => Self::Time(time),
            Interrupted::Memory(bytes) => Self::Memory(bytes),
            Interrupted::SystemMemory => Self::SystemMemory,
        }
    }
}

/// What a loop has used so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub count: u64,
    /// What is counted, such as `state` or `walk`.
    pub unit: &'static str,
    pub depth: u64,
}

/// What a budget needs from the world outside it.
pub(crate) trait Host: Send + Sync {
    /// How many more bytes the process can take, if that is known.
    fn spare_memory(&self) -> Option<u64>;

    /// Called many times a second.
    fn show_progress(&self, usage: Usage, memory: u64, elapsed: Duration);

    /// Called on another thread, at most once for a check.
    fn show_stall(&self, info: &ModelInfo, stall: Stall);
}

/// What the budgets of one check share.
struct Check {
    info: Arc<ModelInfo>,
    host: Arc<dyn Host>,
    activity: Arc<Activity>,
    started: Instant,
    /// What the thread held before the check began.
    outer_memory: u64,
    /// The tick in which the system was last asked for its spare memory, which is slow.
    asked_in: AtomicU64,
}

impl Check {
    fn can_spare(&self, bytes: u64, in_use: u64) -> bool {
        self.host.spare_memory().is_none_or(|spare| spare > bytes + (32 << 20) + in_use / 4)
    }

    fn memory(&self) -> u64 {
        memory::total().saturating_sub(self.outer_memory)
    }
}

impl Watched for Check {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn report(&self, stall: Stall) {
        self.host.show_stall(&self.info, stall);
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        *self.activity.steps() = Steps::Unknown;
    }
}

/// The part of a check that one budget is for.
struct Phase {
    check: Arc<Check>,
    started: Instant,
    time: Duration,
    memory: u64,
}

impl Phase {
    fn check_time(&self) -> Result<Duration, Interrupted> {
        self.check.activity.beat();
        let elapsed = self.started.elapsed();
        if elapsed < self.time { Ok(elapsed) } else { Err(Interrupted::Time(self.time)) }
    }

    fn check_memory(&self) -> Result<(), Interrupted> {
        let (check, memory) = (&*self.check, self.check.memory());
        if memory > self.memory {
            return Err(Interrupted::Memory(self.memory));
        }
        let tick = check.started.elapsed().div_duration_f32(TICK) as u64;
        if tick > check.asked_in.load(Relaxed) {
            if !check.can_spare(0, memory) {
                return Err(Interrupted::SystemMemory);
            }
            check.asked_in.store(tick, Relaxed);
        }
        Ok(())
    }
}

impl Limit for Phase {
    fn check(&self) -> Result<(), Interrupted> {
        self.check_time().and_then(|_| self.check_memory())
    }
}

pub(crate) struct Budget {
    limits: Limits,
    /// The loop keeps it current, at least when a look [`is_due`](Self::is_due).
    pub usage: Usage,
    /// How much may be [spent](Self::spend).
    allowance: u64,
    phase: Arc<Phase>,
    /// The memory of the loop's own states.
    held: Held,
    /// The signal's value at the last look that found nothing used up.
    seen: u32,
    /// Without a watchdog to raise the signal, a look is always due.
    is_watched: bool,
}

impl Budget {
    pub fn new(info: &Arc<ModelInfo>, limits: Limits, host: Arc<dyn Host>) -> Self {
        let check = Arc::new(Check {
            info: Arc::clone(info),
            host,
            activity: activity::current(),
            started: Instant::now(),
            outer_memory: memory::total(),
            asked_in: 0.into(),
        });
        let is_watched = watchdog::watch(Arc::downgrade(&check) as _, check.started, limits.time);
        Self::of_phase(check.started, limits, check, is_watched)
    }

    fn of_phase(started: Instant, limits: Limits, check: Arc<Check>, is_watched: bool) -> Self {
        let phase = Arc::new(Phase { check, started, time: limits.time, memory: limits.memory });
        interrupt::impose(Arc::downgrade(&phase) as Weak<dyn Limit>);
        Self {
            limits,
            usage: Usage { count: 0, unit: "state", depth: 0 },
            allowance: u64::MAX,
            phase,
            held: Held::default(),
            seen: signal::epoch().wrapping_sub(1),
            is_watched,
        }
    }

    #[inline(always)]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// For a phase that has the time limit to itself.
    pub fn restarted(&self) -> Self {
        self.restarted_with(self.limits)
    }

    pub fn restarted_with(&self, limits: Limits) -> Self {
        Self::of_phase(Instant::now(), limits, Arc::clone(&self.phase.check), self.is_watched)
    }

    /// For a phase that gets the time that is left.
    pub fn continued(&self) -> Self {
        self.continued_with(self.limits)
    }

    pub fn continued_with(&self, limits: Limits) -> Self {
        Self::of_phase(self.phase.started, limits, Arc::clone(&self.phase.check), self.is_watched)
    }

    /// For taking steps again to show a failure. That stores nothing, and is worth a second.
    pub fn for_retracing(&self) -> Self {
        let time = self.limits.time.max(Duration::from_secs(1));
        self.restarted_with(Limits { time, memory: u64::MAX, ..self.limits })
    }

    /// Makes budgets like this one was at first, on any thread.
    pub fn maker(&self) -> impl Fn() -> Self + Send + Sync + 'static {
        let check = &self.phase.check;
        let (info, limits, host) = (Arc::clone(&check.info), self.limits, Arc::clone(&check.host));
        move || Self::new(&info, limits, Arc::clone(&host))
    }

    /// Lets this many of `unit` be [spent](Self::spend).
    pub fn allowing(mut self, allowance: u64, unit: &'static str) -> Self {
        (self.allowance, self.usage.unit) = (allowance, unit);
        self
    }

    pub fn elapsed(&self) -> Duration {
        self.phase.started.elapsed()
    }

    /// Whether there was that much left, and time to use it. For a loop that stores nothing.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.usage.count = self.usage.count.saturating_add(amount as u64);
        !self.is_overspent() && (!self.is_due() || self.read_clock().is_ok())
    }

    pub fn is_overspent(&self) -> bool {
        self.usage.count > self.allowance
    }

    #[inline]
    pub fn check(&mut self) -> Result<(), Stop> {
        if self.is_due() { self.look() } else { Ok(()) }
    }

    /// Notes how many bytes the loop's own states take, and says whether all that is stored fits.
    #[inline]
    pub fn hold(&mut self, bytes: u64) -> Result<(), Stop> {
        let memory = self.held.set(bytes).saturating_sub(self.phase.check.outer_memory);
        if memory > self.limits.memory { Err(Stop::Memory(self.limits.memory)) } else { Ok(()) }
    }

    /// As [`check`](Self::check), for a loop that has just stored something.
    pub fn check_memory(&mut self, bytes: u64) -> Result<(), Stop> {
        self.hold(bytes)?;
        self.check()
    }

    /// Whether it is time to [`look`](Self::look).
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        signal::epoch() != self.seen
    }

    pub fn make_due(&mut self) {
        self.seen = signal::epoch().wrapping_sub(1);
    }

    /// Shows progress, and says whether the time or the memory is used up.
    #[cold]
    pub fn look(&mut self) -> Result<(), Stop> {
        self.read_clock()?;
        Ok(self.phase.check_memory().inspect_err(|_| self.make_due())?)
    }

    /// Leaves some over, for what grows between two looks and for the report.
    pub fn can_spare(&self, bytes: u64, in_use: u64) -> bool {
        self.phase.check.can_spare(bytes, in_use)
    }

    fn read_clock(&mut self) -> Result<(), Stop> {
        let (epoch, elapsed) = (signal::epoch(), self.phase.check_time()?);
        if self.is_watched {
            self.seen = epoch;
        }
        if elapsed >= TICK {
            self.phase.check.host.show_progress(self.usage, self.phase.check.memory(), elapsed);
        }
        Ok(())
    }
}
