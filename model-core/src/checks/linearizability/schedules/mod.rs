//! Sets up a check of every schedule and runs it.

mod observer;
mod pass;
mod search;

use super::lock_of;
use super::order::Specification;
use super::report::LinearizabilityReport;
use super::wording::Scope;
use crate::explore::budget::Limits;
use crate::explore::digester::Digester;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::stack::boxed;
use crate::report::words::list;
use crate::run::console;
use crate::run::finish::Locking;
use crate::run::lock::contents::{Key, Lock, Part};
use crate::run::lock::keeper::LockName;
use crate::run::settings::{SetLimits, action_named};
use pass::Trial;
use search::Settings;
use std::fmt;
use std::time::Duration;

/// Checks that concurrent code is linearizable, over every schedule of a few threads and calls.
///
/// The model says what calls return when they are made one at a time. The code must be built on
/// the types of [`shuttle`](crate::shuttle), which treats every atomic as `SeqCst`, never times a
/// wait out, and never wakes a `Condvar` spuriously. This needs the `shuttle` feature.
///
/// ```
/// use model_core::shuttle::sync::atomic::{AtomicU8, Ordering::SeqCst};
/// use model_core::{prelude::*, threads::Linearizability};
///
/// #[model]
/// struct Tickets {
///     issued: u8,
/// }
///
/// #[model]
/// impl Tickets {
///     #[action]
///     fn take(&mut self) -> u8 {
///         self.issued += 1;
///         self.issued
///     }
/// }
///
/// Linearizability::new(Tickets { issued: 0 })
///     .thread([TicketsAction::Take, TicketsAction::Take])
///     .thread([TicketsAction::Take])
///     .run(
///         |start| AtomicU8::new(start.issued),
///         |issued, TicketsAction::Take| TicketsOutput::Take(issued.fetch_add(1, SeqCst) + 1),
///     )
///     .assert_holds();
/// ```
#[must_use = "nothing is checked until `run` is called"]
#[derive(Clone)]
pub struct Linearizability<M: Model> {
    start: Box<M>,
    threads: Vec<Vec<M::Action>>,
    afterwards: Vec<M::Action>,
    settings: Settings,
    limits: SetLimits,
    lock: Option<(LockName, Option<Digester<M>>)>,
}

impl<M: Model> Linearizability<M> {
    /// A check from this state of the model, with no threads yet.
    pub fn new(start: M) -> Self {
        let settings = Settings {
            max_schedules: u64::MAX,
            may_be_uninterrupted: Vec::new(),
            only_schedule: None,
        };
        let (start, limits) = (boxed!(start), SetLimits::default());
        Self { start, threads: Vec::new(), afterwards: Vec::new(), settings, limits, lock: None }
    }

    /// Adds a thread that makes these calls, in order. Threads are numbered from 0.
    pub fn thread(mut self, calls: impl IntoIterator<Item = M::Action>) -> Self {
        self.threads.push(calls.into_iter().collect());
        self
    }

    /// Adds calls to make once all threads have finished, such as a read that shows a lost update.
    pub fn afterwards(mut self, calls: impl IntoIterator<Item = M::Action>) -> Self {
        self.afterwards.extend(calls);
        self
    }

    /// Ends the search after this many schedules, as [`Incomplete`](crate::Verdict::Incomplete).
    /// By default only the time is limited.
    pub fn max_schedules(mut self, schedules: u64) -> Self {
        self.settings.max_schedules = schedules;
        self
    }

    /// Ends the search after this long, as [`Incomplete`](crate::Verdict::Incomplete). The default
    /// is 60 seconds, or `MODEL_MAX_SECONDS`. Random schedules then get up to a tenth as long.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Declares that calls of `action` may use none of shuttle's types, which would otherwise make
    /// the check invalid.
    ///
    /// # Panics
    /// If the model has no action of that name.
    #[track_caller]
    pub fn allow_uninterrupted(mut self, action: &str) -> Self {
        self.settings.may_be_uninterrupted.push(action_named::<M>(action));
        self
    }

    /// Runs only the schedule that a report printed. At best that is
    /// [`Sampled`](crate::Verdict::Sampled).
    pub fn replay(mut self, schedule: &[usize]) -> Self {
        self.settings.only_schedule = Some(schedule.to_vec());
        self
    }

    /// Ties the check to `model-locks/NAME.lock`, as [`Checker::locked`](crate::Checker::locked) does.
    ///
    /// The lock records the model's actions, the initial state, each thread's calls, each
    /// `allow_uninterrupted`, and whether only one schedule is replayed.
    #[track_caller]
    pub fn locked(mut self, name: &str) -> Self {
        self.lock = Some((LockName::new(name), Digester::new()));
        self
    }

    /// Runs the check. It does not panic when the code fails: ask the report.
    ///
    /// For each schedule, `make` builds the code afresh from the model's initial state. `call` makes
    /// one call of it, and wraps the result as the model's output.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn run<C: Send + Sync + 'static>(
        self,
        make: impl Fn(&M) -> C + Send + Sync + 'static,
        call: impl Fn(&C, &M::Action) -> M::Output + Send + Sync + 'static,
    ) -> LinearizabilityReport<M>
    where
        M: Model<Action: Send + Sync, Output: Send> + Send + Sync,
    {
        let description = Description::of_model();
        let locking = self.lock.as_ref().map(|(name, digester)| {
            let budget = console::budget(&description.info, self.limits.or(Limits::DEFAULT));
            let digester = digester.filter(|_| name.needs_behaviour());
            let behaviour =
                digester.and_then(|it| (it.search)(std::slice::from_ref(&self.start), &budget));
            let contents =
                self.lock_of(&description).with_behaviour(&description.info, behaviour.as_ref());
            Locking { name, is_finished: true, contents }
        });
        let Self { start, threads, afterwards, settings, limits, .. } = self;
        let mut scope = Scope {
            threads: threads.len(),
            calls: threads.iter().flatten().count() + afterwards.len(),
            schedules: None,
            caveat:
                "Atomics were treated as SeqCst, so a bug that needs a weaker ordering cannot show."
                    .to_owned(),
        };
        let budget = console::budget(&description.info, limits.or(Limits::DEFAULT));
        let (specification, make, invoke) =
            (Specification::new(&description, start), Box::new(make), Box::new(call));
        let trial = Trial { specification, threads, afterwards, make, invoke };
        let (finding, schedules) = trial.check(&settings, &budget);
        scope.schedules = Some(schedules);
        LinearizabilityReport::new(&description, finding, scope).finish(locking)
    }

    /// How many schedules there are depends on the real code, so that is not recorded.
    fn lock_of(&self, description: &Description<M>) -> Lock {
        let (info, calls) =
            (&description.info, self.threads.iter().flatten().chain(&self.afterwards));
        let mut lock = lock_of("linearizability", description, &*self.start, calls.clone())
            .with_all(Key::Search, self.settings.only_schedule.as_ref().map(|_| "sampled"))
            .with_effort("threads", self.threads.iter().filter(|it| !it.is_empty()).count() as u64)
            .with_effort("calls", calls.count() as u64);
        let names = (0..self.threads.len()).map(|thread| format!("thread {thread}"));
        let lanes = names.zip(&self.threads).chain([("afterwards".to_owned(), &self.afterwards)]);
        for (name, calls) in lanes.filter(|(_, calls)| !calls.is_empty()) {
            lock = lock.with_setting(&name, list(calls.iter().map(|call| info.call(call))));
        }
        for &action in &self.settings.may_be_uninterrupted {
            lock.entry(Part::Action, info.actions[action].label.name)
                .add(Key::Uninterrupted, "allowed");
        }
        lock
    }
}

impl<M: Model> fmt::Debug for Linearizability<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linearizability")
            .field("threads", &self.threads)
            .field("afterwards", &self.afterwards)
            .finish_non_exhaustive()
    }
}
