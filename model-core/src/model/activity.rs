//! Which of the user's code a thread is in, for another thread to tell if it never comes out.

use super::call::Call;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const NONE: u32 = u32::MAX;

/// Only its own thread writes to it.
pub(crate) struct Activity {
    action: Slot,
    /// While an action is set too, the rule is about a step of it.
    pub rule: Slot,
    /// The number of the state that a search is expanding.
    pub state: Slot,
    /// Changes for as long as the check gets anywhere.
    beats: AtomicU32,
    /// A position in [`DriverCall::ALL`].
    driver_call: Slot,
    /// Set while a process or a machine runs, in an action or not.
    pub real_code: Slot,
    steps: Mutex<Steps>,
    /// If set, the listed steps past this many are left over from an earlier run.
    pub steps_begun: Slot,
}

/// Code of the user's that is running.
#[derive(Clone, Debug)]
pub(crate) enum Running {
    Action(usize),
    Rule(usize),
    /// A process or a machine, outside any action.
    RealCode,
    /// With the steps that it takes.
    Driver(DriverCall, Vec<Call>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DriverCall {
    Make,
    /// The last step that was added.
    Step,
    /// The last two, at once.
    Overlap,
    Observe,
    Drop,
}

impl DriverCall {
    const ALL: [Self; 5] = [Self::Make, Self::Step, Self::Overlap, Self::Observe, Self::Drop];

    pub fn steps(self) -> usize {
        match self {
            Self::Step => 1,
            Self::Overlap => 2,
            Self::Make | Self::Observe | Self::Drop => 0,
        }
    }
}

/// Finds the steps to the state of this number, on any thread.
pub(crate) type Retrace = dyn Fn(u32) -> Option<Vec<Call>> + Send + Sync;

/// Those that led to the running code.
#[derive(Clone, Default)]
pub(crate) enum Steps {
    #[default]
    Unknown,
    Listed(Vec<Call>),
    /// A search has no time to list them for each state.
    ToState(Arc<Retrace>),
}

/// A position, or none.
pub(crate) struct Slot(AtomicU32);

impl Slot {
    #[inline(always)]
    pub fn set(&self, position: usize) {
        self.0.store(position as u32, Relaxed);
    }

    #[inline(always)]
    pub fn clear(&self) {
        self.0.store(NONE, Relaxed);
    }

    pub fn get(&self) -> Option<u32> {
        Some(self.0.load(Relaxed)).filter(|&position| position != NONE)
    }
}

thread_local! {
    static ACTIVITY: Arc<Activity> = Arc::new(Activity {
        action: Slot(NONE.into()),
        rule: Slot(NONE.into()),
        state: Slot(NONE.into()),
        beats: 0.into(),
        driver_call: Slot(NONE.into()),
        real_code: Slot(NONE.into()),
        steps: Mutex::default(),
        steps_begun: Slot(NONE.into()),
    });
}

pub(crate) fn current() -> Arc<Activity> {
    ACTIVITY.with(Arc::clone)
}

/// Runs the domains, the guards or the body of the action at position `kind`. `run` must not panic.
pub(crate) fn in_action<T>(kind: usize, run: impl FnOnce() -> T) -> T {
    let outer = swap_action(kind as u32);
    let result = run();
    swap_action(outer);
    result
}

fn swap_action(kind: u32) -> u32 {
    ACTIVITY.with(|activity| {
        let outer = activity.action.0.load(Relaxed);
        activity.action.0.store(kind, Relaxed);
        outer
    })
}

impl Activity {
    /// For a search, which goes from one action straight to the next.
    #[inline(always)]
    pub fn enter_action(&self, kind: usize) {
        self.action.set(kind);
    }

    pub fn leave_search(&self) {
        self.action.clear();
        self.state.clear();
        *self.steps() = Steps::Unknown;
    }

    /// Runs the real code. `run` must not panic.
    #[inline]
    pub fn in_driver<T>(&self, call: DriverCall, run: impl FnOnce() -> T) -> T {
        self.beat();
        self.driver_call.set(call as usize);
        let result = run();
        self.driver_call.clear();
        result
    }

    #[inline]
    pub fn beat(&self) {
        self.beats.store(self.beats().wrapping_add(1), Relaxed);
    }

    #[inline]
    pub fn beats(&self) -> u32 {
        self.beats.load(Relaxed)
    }

    pub fn steps(&self) -> MutexGuard<'_, Steps> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn steps_so_far(&self) -> Steps {
        let mut steps = self.steps().clone();
        if let (Steps::Listed(listed), Some(begun)) = (&mut steps, self.steps_begun.get()) {
            listed.truncate(begun as usize);
        }
        steps
    }

    pub fn begin_run(&self) {
        self.steps_begun.clear();
        *self.steps() = Steps::Listed(Vec::new());
    }

    pub fn add_step(&self, step: Call) {
        if let Steps::Listed(steps) = &mut *self.steps() {
            steps.push(step);
        }
    }

    pub fn running(&self) -> Option<Running> {
        let rule = self.rule.get().map(|rule| Running::Rule(rule as usize));
        let action = self.action.get().map(|action| Running::Action(action as usize));
        let driver = self.driver_call.get().map(|call| {
            let call = DriverCall::ALL[call as usize];
            Running::Driver(
                call,
                match self.steps_so_far() {
                    Steps::Listed(steps) => {
                        steps[steps.len().saturating_sub(call.steps())..].to_vec()
                    }
                    _ => Vec::new(),
                },
            )
        });
        driver.or(rule).or(action).or(self.real_code.get().map(|_| Running::RealCode))
    }
}
