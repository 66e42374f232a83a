//! Runs the code under one of shuttle's schedulers, until that has no more or a schedule fails.

use super::observer::{Notebook, Notes, Observer};
use crate::checks::linearizability::finding::{Cause, Failure, Finding};
use crate::checks::linearizability::history::History;
use crate::checks::linearizability::order::{Answer, Specification};
use crate::explore::budget::Budget;
use crate::model::Model;
use crate::model::panics::{self, Panic};
use crate::report::problem::Problem;
use crate::report::words::{duration, list};
use crate::state::Codec;
use shuttle::scheduler::{RoundRobinScheduler, Scheduler};
use shuttle::{Config, FailurePersistence, Runner};
use std::cell::Cell;
use std::panic::{PanicHookInfo, set_hook, take_hook};
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

const UNSEEN_WAIT: &str = "A wait that shuttle cannot see, such as for std's `Mutex`, stops all \
    threads. Take every lock and channel from `model_core::shuttle::sync`.";

pub(crate) type Make<M, C> = Box<dyn Fn(&M) -> C + Send + Sync>;
pub(crate) type Invoke<M, C> =
    Box<dyn Fn(&C, &<M as Model>::Action) -> <M as Model>::Output + Send + Sync>;

/// The code, the calls to make of it, and the model to hold it to.
pub(crate) struct Trial<M: Model, C> {
    pub specification: Specification<M>,
    pub threads: Vec<Vec<M::Action>>,
    /// Made by one more thread, once the others have finished.
    pub afterwards: Vec<M::Action>,
    pub make: Make<M, C>,
    pub invoke: Invoke<M, C>,
}

pub(super) struct Pass<M: Model> {
    /// `Holds` if the scheduler ran out of schedules.
    pub finding: Finding<M>,
    pub notes: Notes,
}

struct Execution<M: Model, C> {
    trial: Arc<Trial<M, C>>,
    history: History<M>,
    notebook: Notebook,
}

impl<M, C> Trial<M, C>
where
    M: Model<Action: Send + Sync, Output: Send> + Send + Sync,
    C: Send + Sync + 'static,
{
    /// Shuttle runs all its threads on one real thread, which a wait that it cannot see blocks for
    /// good. So it gets a thread of its own, and this one watches.
    pub(super) fn pass<S: Scheduler + 'static>(
        self: &Arc<Self>,
        scheduler: impl FnOnce() -> S + Send + 'static,
        budget: Budget,
    ) -> Pass<M> {
        const TICK: Duration = Duration::from_millis(250);
        // The model's actions run there too, and may count on a main thread's stack.
        const STACK_BYTES: usize = 8 << 20;
        let patience = budget.limits().time.clamp(Duration::from_secs(1), Duration::from_secs(10));
        let notebook = Notebook::default();
        notebook.open().was_interrupted = vec![false; self.specification.info.actions.len()];
        let execution =
            Arc::new(Execution { trial: Arc::clone(self), history: History::new(), notebook });
        let (sender, receiver) = mpsc::channel();
        let runner = Arc::clone(&execution);
        let worker = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || drop(sender.send(runner.run(scheduler(), budget))))
            .expect("the system starts a thread for shuttle");
        let mut last_step = (0, Instant::now());
        let finding = loop {
            match receiver.recv_timeout(TICK) {
                Ok(result) => break result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    std::panic::resume_unwind(worker.join().expect_err("it sent no result"))
                }
            }
            let mut notes = execution.notebook.open();
            if notes.steps != last_step.0 {
                last_step = (notes.steps, Instant::now());
            } else if last_step.1.elapsed() >= patience {
                let open = execution.history.calls().filter(|(_, _, output)| output.is_none());
                let calls = list(open.map(|(_, action, _)| self.specification.info.call(&action)));
                let during = if calls.is_empty() { calls } else { format!(" during {calls}") };
                let problem = Problem::incomplete(format!(
                    "The code was stuck for {}{during}",
                    duration(patience)
                ));
                // Should the thread wake after all, it stops at its next step.
                notes.halt = Some(problem.clone());
                notes.is_stuck = true;
                break Finding::Undecided(problem.line(UNSEEN_WAIT));
            }
        };
        Pass { finding, notes: execution.notebook.open().clone() }
    }
}

impl<M, C> Execution<M, C>
where
    M: Model<Action: Send + Sync, Output: Send> + Send + Sync,
    C: Send + Sync + 'static,
{
    fn run(self: Arc<Self>, scheduler: impl Scheduler + 'static, budget: Budget) -> Finding<M> {
        let rejection = Rc::new(Cell::new(None));
        let (execution, rejected) = (self.clone(), rejection.clone());
        let judge = move || {
            let history = execution.history.operations();
            rejected.set(Some(match execution.trial.specification.find_order(&history) {
                Answer::Accepted { is_telling } => {
                    execution.notebook.open().is_telling |= is_telling;
                    return true;
                }
                Answer::Rejected(cause) => execution.failure(cause),
                Answer::Undecided(problem) => Finding::Undecided(problem),
            }));
            false
        };
        let observer = Observer::new(scheduler, judge, self.notebook.clone(), budget);
        let execution = Arc::clone(&self);
        let ran = panics::catch(|| Runner::new(observer, config()).run(move || execution.play()));
        let halt = self.notebook.open().halt.clone();
        match (halt, ran) {
            (Some(problem), _) => Finding::Undecided(problem),
            (None, Err(panic)) => self.failure(self.cause_of(panic)),
            (None, Ok(_)) => rejection.take().unwrap_or(Finding::Holds),
        }
    }

    /// One schedule's main task.
    fn play(self: &Arc<Self>) {
        let Trial { specification, threads, afterwards, make, .. } = &*self.trial;
        self.history.clear();
        let code = Arc::new(make(&specification.start));
        self.notebook.open().launcher = Some(shuttle::current::me());
        let spawn = |thread: usize| {
            let (execution, code) = (Arc::clone(self), Arc::clone(&code));
            shuttle::thread::spawn(move || {
                execution.call(&code, thread, &execution.trial.threads[thread])
            })
        };
        let handles: Vec<_> = (0..threads.len()).map(spawn).collect();
        for handle in handles {
            handle.join().expect("a panic ends the schedule before a join sees it");
        }
        self.notebook.open().launcher = None;
        self.call(&code, threads.len(), afterwards);
    }

    fn call(&self, code: &C, thread: usize, actions: &[M::Action]) {
        let task = shuttle::current::me();
        self.notebook.open().tasks.push((task, thread));
        for (position, action) in actions.iter().enumerate() {
            if position > 0 {
                // A scheduling point, and no wait. Without it no call could fall wholly between
                // these two, and a stale result would pass as one of an overlapping call.
                shuttle::thread::sleep(Duration::ZERO);
            }
            let steps = self.notebook.open().steps;
            self.history.record(thread, action.clone(), || (self.trial.invoke)(code, action));
            let mut notes = self.notebook.open();
            if notes.steps != steps && thread < self.trial.threads.len() {
                notes.was_interrupted[action.variant_index()] = true;
            }
        }
        self.notebook.open().tasks.retain(|&(other, _)| other != task);
    }

    fn cause_of(&self, panic: Panic) -> Cause<M> {
        // Shuttle reports a deadlock only as a panic with this text.
        if panic.message.starts_with("deadlock!") {
            return Cause::Deadlock;
        }
        let notes = self.notebook.open();
        let running = notes.tasks.iter().find(|&&(task, _)| Some(task) == notes.running);
        Cause::CodePanic { thread: running.map(|&(_, thread)| thread), panic }
    }

    fn failure(&self, cause: Cause<M>) -> Finding<M> {
        let schedule = Some(self.notebook.open().choices.clone());
        Finding::Broken(Box::new(Failure { history: self.history.clone(), cause, schedule }))
    }
}

/// The report has the schedule and the caveat about orderings, so shuttle need print neither.
fn config() -> Config {
    static HOOK: Once = Once::new();
    HOOK.call_once(confine_shuttles_hook);
    let mut config = Config::new();
    config.failure_persistence = FailurePersistence::None;
    config.silence_warnings = true;
    config
}

/// Shuttle's first run installs a panic hook that keeps that run's settings, and talks of schedules
/// at every later panic in the process. This makes that run with the default settings, which the
/// user's own shuttle tests expect, and lets only the panics of those tests reach the hook.
fn confine_shuttles_hook() {
    let ours: Arc<dyn Fn(&PanicHookInfo<'_>) + Send + Sync> = take_hook().into();
    let meanwhile = Arc::clone(&ours);
    set_hook(Box::new(move |info| meanwhile(info)));
    Runner::new(RoundRobinScheduler::new(1), Config::new()).run(|| {});
    let theirs = take_hook();
    set_hook(Box::new(move |info| {
        let is_theirs =
            !panics::is_catching() && shuttle::current::try_get_current_task().is_some();
        if is_theirs { theirs(info) } else { ours(info) }
    }));
}
