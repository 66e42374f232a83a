//! Every limit on a check. Each loop over a user's values asks its [`Budget`] whether to go on.
//!
//! Asking costs the read of a flag, which a thread sets when it is time to look at the clock.
//! Counting steps between looks would not do: one slow action could overrun the limit many times.

use crate::state::encoder::Excess;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// How far the search goes on after the first failure, to find others.
pub(crate) const STATES_AFTER_FAILURE: u64 = 1_000_000;
/// State numbers are 32 bits wide.
pub(crate) const MAX_STATES: u64 = u32::MAX as u64 - 1;
pub(crate) const MAX_INITIAL_STATES: usize = 10_000_000;

const TICK: Duration = Duration::from_millis(25);
/// A loop that ends within this many turns reads the clock each time, and starts no thread.
const LOOKS_BEFORE_TICKER: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub states: u64,
    pub depth: u64,
    pub time: Duration,
    /// In bytes, for the stored states.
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

/// What a loop has used so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub count: u64,
    /// What is counted, such as `state` or `walk`.
    pub unit: &'static str,
    pub depth: u64,
    pub memory: u64,
}

/// What a budget needs from the world outside it.
pub(crate) trait Host: Send + Sync {
    /// How many more bytes the process can take, if that is known.
    fn spare_memory(&self) -> Option<u64>;

    /// Called many times a second.
    fn show_progress(&self, usage: Usage, elapsed: Duration);
}

pub(crate) struct Budget {
    pub limits: Limits,
    /// The loop keeps it current, at least when a look [`is_due`](Self::is_due).
    pub usage: Usage,
    /// How much may be [spent](Self::spend).
    allowance: u64,
    host: Arc<dyn Host>,
    started: Instant,
    is_due: Arc<AtomicBool>,
    looks: u32,
    /// Dropping it ends the thread. Without one, a look is always due.
    ticker: Option<Sender<()>>,
}

impl Budget {
    pub fn new(limits: Limits, host: Arc<dyn Host>) -> Self {
        Self {
            limits,
            usage: Usage { count: 0, unit: "state", depth: 0, memory: 0 },
            allowance: u64::MAX,
            host,
            started: Instant::now(),
            is_due: Arc::new(AtomicBool::new(true)),
            looks: 0,
            ticker: None,
        }
    }

    /// For a phase that has the time limit to itself.
    pub fn restarted(&self) -> Self {
        Self::new(self.limits, Arc::clone(&self.host))
    }

    /// For a phase that gets the time that is left.
    pub fn continued(&self) -> Self {
        Self { started: self.started, ..self.restarted() }
    }

    /// Lets this many of `unit` be [spent](Self::spend).
    pub fn allowing(mut self, allowance: u64, unit: &'static str) -> Self {
        (self.allowance, self.usage.unit) = (allowance, unit);
        self
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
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

    /// As [`check`](Self::check), for a loop that has just stored something.
    pub fn check_memory(&mut self, memory: u64) -> Result<(), Stop> {
        self.usage.memory = memory;
        if memory > self.limits.memory { self.look() } else { self.check() }
    }

    /// Whether it is time to [`look`](Self::look).
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.is_due.load(Relaxed)
    }

    pub fn make_due(&self) {
        self.is_due.store(true, Relaxed);
    }

    /// Shows progress, and says whether the time or the memory is used up.
    #[cold]
    pub fn look(&mut self) -> Result<(), Stop> {
        let elapsed = self.read_clock()?;
        if self.usage.memory > self.limits.memory {
            Err(Stop::Memory(self.limits.memory))
        } else if elapsed >= TICK && !self.can_spare(0, self.usage.memory) {
            Err(Stop::SystemMemory)
        } else {
            Ok(())
        }
    }

    /// Leaves some over, for what grows between two looks and for the report.
    pub fn can_spare(&self, bytes: u64, in_use: u64) -> bool {
        self.host.spare_memory().is_none_or(|spare| spare > bytes + (32 << 20) + in_use / 4)
    }

    fn read_clock(&mut self) -> Result<Duration, Stop> {
        let elapsed = self.elapsed();
        if elapsed >= self.limits.time {
            return Err(Stop::Time(self.limits.time));
        }
        self.looks = self.looks.saturating_add(1);
        if self.ticker.is_none() && (self.looks == LOOKS_BEFORE_TICKER || elapsed >= TICK) {
            self.ticker = start_ticker(Arc::clone(&self.is_due));
        }
        self.is_due.store(self.ticker.is_none(), Relaxed);
        if elapsed >= TICK {
            self.host.show_progress(self.usage, elapsed);
        }
        Ok(elapsed)
    }
}

fn start_ticker(is_due: Arc<AtomicBool>) -> Option<Sender<()>> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
        while receiver.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            is_due.store(true, Relaxed);
        }
    });
    thread.ok().map(|_| sender)
}
