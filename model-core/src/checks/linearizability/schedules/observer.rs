//! Stands between shuttle's runtime and one of its schedulers, which makes every real choice.
//!
//! It writes the choices down, enforces the limits, and notices when the search stops being one
//! that a verdict can rest on.

use crate::explore::budget::Budget;
use crate::report::problem::Problem;
use crate::report::words::{count, duration};
use crate::state::hash;
use shuttle::scheduler::{RandomScheduler, Schedule, Scheduler, Task, TaskId};
use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Limits on one schedule. In practice only a thread that spins reaches them: the first if another
/// thread could run meanwhile, and the second if none could.
const MAX_CHOICES: usize = 500;
const MAX_STEPS: usize = 100_000;

/// What the observer, the threads under test and the watchdog share.
#[derive(Clone, Default)]
pub(super) struct Notebook(Arc<Mutex<Notes>>);

#[derive(Clone, Default)]
pub(super) struct Notes {
    pub schedules: u64,
    /// The scheduling points met, in all schedules.
    pub steps: u64,
    /// In this schedule, the task chosen wherever there was a choice.
    pub choices: Vec<usize>,
    pub running: Option<TaskId>,
    /// The task that makes each thread's calls.
    pub tasks: Vec<(TaskId, usize)>,
    /// A task that is only spawning and joining. The code cannot see that, so it goes first, and
    /// multiplies no schedules.
    pub launcher: Option<TaskId>,
    /// For each action, whether one of its calls has met a scheduling point.
    pub was_interrupted: Vec<bool>,
    /// Whether the model could have refused any history.
    pub is_telling: bool,
    pub is_stuck: bool,
    /// Why the observer ended the search.
    pub halt: Option<Problem>,
}

impl Notebook {
    /// The guard must be dropped before the next scheduling point.
    pub fn open(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn unrepeatable() -> Problem {
    Problem::invalid("The code did two different things under one schedule").line(
        "Look for a static that outlives a run, a clock, a random number or a `HashMap`'s order.",
    )
}

pub(super) fn misfit() -> Problem {
    Problem::invalid("The schedule to replay does not fit this code")
        .line("A schedule belongs to the code and calls that made it. Remove `replay` to try all.")
}

fn too_long(max: usize, unit: &str) -> Problem {
    Problem::incomplete(format!("One schedule had more than {}", count(max as u64, unit))).line(
        "A thread that spins while it waits has schedules without end. Wait on a lock, a \
         condition variable or a channel instead.",
    )
}

pub(super) struct Observer<S: Scheduler + 'static, J> {
    scheduler: S,
    /// Judges the schedule that has just ended, and says whether to go on.
    judge: J,
    notebook: Notebook,
    budget: Budget,
    /// At each step of the latest schedule, the tasks that could run and the one that did.
    path: Vec<(Vec<TaskId>, TaskId)>,
    /// How far along it this schedule is. Until it chooses otherwise, it must be offered the same.
    step: usize,
}

impl<S: Scheduler, J> Observer<S, J> {
    pub fn new(scheduler: S, judge: J, notebook: Notebook, budget: Budget) -> Self {
        Self { scheduler, judge, notebook, budget, path: Vec::new(), step: 0 }
    }

    fn choose(
        &mut self,
        runnable: &[&Task],
        current: Option<TaskId>,
        is_yielding: bool,
    ) -> Result<TaskId, Problem> {
        let offered = || runnable.iter().map(|task| task.id());
        let before = self.path.get(self.step);
        if before.is_some_and(|(tasks, _)| !offered().eq(tasks.iter().copied())) {
            return Err(unrepeatable());
        } else if self.step == MAX_STEPS {
            return Err(too_long(MAX_STEPS, "step"));
        } else if self.notebook.open().choices.len() > MAX_CHOICES {
            return Err(too_long(MAX_CHOICES, "choice"));
        }
        let launcher = self.notebook.open().launcher;
        let chosen = match offered().find(|&task| runnable.len() == 1 || Some(task) == launcher) {
            Some(task) => task,
            None => {
                let chosen = self.scheduler.next_task(runnable, current, is_yielding);
                let chosen = chosen.ok_or_else(misfit)?;
                self.notebook.open().choices.push(chosen.into());
                chosen
            }
        };
        if before.is_none_or(|&(_, task)| task != chosen) {
            self.path.truncate(self.step);
            self.path.push((offered().collect(), chosen));
        }
        self.step += 1;
        Ok(chosen)
    }
}

impl<S: Scheduler, J: FnMut() -> bool> Scheduler for Observer<S, J> {
    fn new_execution(&mut self) -> Option<Schedule> {
        let is_first = self.step == 0;
        if self.notebook.open().halt.is_some() || !(is_first || (self.judge)()) {
            return None;
        }
        let mut notes = self.notebook.open();
        if self.step < self.path.len() {
            notes.halt = Some(unrepeatable());
            return None;
        }
        // The scheduler is asked first, so that a search that just fits its limit is whole.
        let schedule = self.scheduler.new_execution()?;
        if !self.budget.spend(1) {
            let (limit, setting) = match self.budget.is_overspent() {
                true => (count(notes.schedules, "schedule"), "`max_schedules`"),
                false => (duration(self.budget.limits().time), "`max_time` or MODEL_MAX_SECONDS"),
            };
            let problem =
                Problem::incomplete(format!("Stopped at {limit}, with schedules left to try"));
            notes.halt =
                Some(problem.line(format!("Use fewer threads or calls, or raise {setting}.")));
        } else {
            notes.schedules += 1;
            notes.choices.clear();
            notes.tasks.clear();
            self.step = 0;
        }
        notes.halt.is_none().then_some(schedule)
    }

    fn next_task(
        &mut self,
        runnable: &[&Task],
        current: Option<TaskId>,
        is_yielding: bool,
    ) -> Option<TaskId> {
        let chosen = self.choose(runnable, current, is_yielding);
        let mut notes = self.notebook.open();
        notes.steps += 1;
        match chosen {
            Ok(task) => notes.running = Some(task),
            Err(halt) => drop(notes.halt.get_or_insert(halt)),
        }
        notes.running.filter(|_| notes.halt.is_none())
    }

    fn next_u64(&mut self) -> u64 {
        let mut notes = self.notebook.open();
        notes.halt.get_or_insert_with(|| {
            Problem::invalid(
                "The code draws from `shuttle::rand`, whose values cannot all be tried",
            )
            .line("Make the number an argument of the call, or fix it when the code is made.")
        });
        // The numbers vary, so that a loop that rejects some of them ends.
        notes.steps += 1;
        hash::of_word(notes.steps)
    }
}

/// Shuttle's random scheduler prints a "failing seed" if it is dropped before its last schedule.
impl<S: Scheduler, J> Drop for Observer<S, J> {
    fn drop(&mut self) {
        let is_random = TypeId::of::<S>() == TypeId::of::<RandomScheduler>();
        while is_random && self.scheduler.new_execution().is_some() {}
    }
}
