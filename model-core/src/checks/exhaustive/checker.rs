//! The settings of a check of a model.

use super::report::Report;
use super::search::check_all_states;
use super::strategy::Strategy;
use super::symmetry::Symmetry;
use crate::explore::budget::{Budget, Limits, MAX_INITIAL_STATES};
use crate::explore::digester::Digester;
use crate::explore::plan::{Plan, Role};
use crate::model::description::Description;
use crate::model::stack::{boxed, once, run_check, with_room};
use crate::model::{Model, Verdict};
use crate::run::console;
use crate::run::env;
use crate::run::finish::Locking;
use crate::run::lock::contents::{Key, Lock};
use crate::run::lock::keeper::LockName;
use crate::run::settings::{SetLimits, action_named};
use crate::state::shape::Shape;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Checks a model from one initial state, and panics with the report unless everything holds.
///
/// It is short for `Checker::new(start).run()` followed by [`Report::assert_holds`].
#[track_caller]
pub fn verify<M: Model>(start: M) -> Report<M> {
    let report = Checker::from_states(once(boxed!(start))).run();
    report.assert_holds();
    report
}

/// A check with settings. For the usual case, see [`verify`].
///
/// A limit that ends the search makes it [`Incomplete`](crate::Verdict::Incomplete). Each limit
/// has an environment variable that changes its default.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Counter {
///     count: u64,
/// }
///
/// #[model]
/// impl Counter {
///     #[action]
///     fn tick(&mut self) {
///         self.count += 1;
///     }
/// }
///
/// let report = Checker::new(Counter { count: 0 }).max_states(100).run();
/// assert_eq!((report.verdict(), report.states()), (Verdict::Incomplete, 100));
/// ```
#[must_use = "a checker checks nothing until `run` is called"]
pub struct Checker<M: Model> {
    pub(crate) starts: Vec<M>,
    pub(crate) limits: SetLimits,
    /// The positions of the actions that need never be enabled.
    pub(crate) may_be_unused: Vec<usize>,
    pub(crate) lock: Option<LockName>,
    digester: Option<Digester<M>>,
    /// Without one, every state is visited.
    pub(crate) strategy: Option<Arc<dyn Strategy<M>>>,
    pub(crate) seed: u64,
}

impl<M: Model> Checker<M> {
    /// A check from one initial state.
    pub fn new(start: M) -> Self {
        Self::from_states(once(boxed!(start)))
    }

    /// A check from several initial states, of which there may be ten million.
    pub fn from_states(starts: impl IntoIterator<Item = M>) -> Self {
        let starts =
            with_room::<M, _>(|| starts.into_iter().take(MAX_INITIAL_STATES + 1).collect());
        let seed =
            env::parsed("MODEL_SEED", "a whole number", |seed| seed.parse().ok()).unwrap_or(0);
        Self {
            starts,
            limits: SetLimits::default(),
            may_be_unused: Vec::new(),
            lock: None,
            digester: None,
            strategy: None,
            seed,
        }
    }

    /// Stores at most this many states. The default is 100 million, or `MODEL_MAX_STATES`.
    pub fn max_states(mut self, states: u64) -> Self {
        self.limits.states = Some(states);
        self
    }

    /// Goes at most this many steps from the start. The default is 10 million, or `MODEL_MAX_DEPTH`.
    pub fn max_depth(mut self, steps: u64) -> Self {
        self.limits.depth = Some(steps);
        self
    }

    /// Stops after this long. The default is 60 seconds, or `MODEL_MAX_SECONDS`.
    ///
    /// A step that has begun is never interrupted. One that does not return is named on stderr.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Stores at most this many bytes. The default is 4 GiB, or `MODEL_MAX_MEMORY_MIB`.
    ///
    /// On Linux the search also stops before the machine, its cgroup or a process limit runs out.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Declares that this check may never enable `action`, which would otherwise make it invalid.
    ///
    /// # Panics
    /// If the model has no action of that name.
    #[track_caller]
    pub fn allow_unused(mut self, action: &str) -> Self {
        self.may_be_unused.push(action_named::<M>(action));
        self
    }

    /// Counts states that differ only by a renaming of `#[state(symmetric)]` ids as one.
    ///
    /// Traces still have real ids, and liveness rules are still checked on every state. A model
    /// that turns out to treat ids differently is [`Invalid`](crate::Verdict::Invalid). It has no
    /// effect on a simulation.
    pub fn symmetry(mut self) -> Self {
        self.strategy.get_or_insert_with(|| Arc::new(Symmetry));
        self
    }

    /// The seed of a simulation's walks. The default is 0, or `MODEL_SEED`.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Ties the check to `model-locks/NAME.lock` in your crate, a file that says what it checks.
    ///
    /// If the file is missing or says something else, the check is
    /// [`Invalid`](Verdict::Invalid), and the report says whether it has become weaker.
    /// `cargo model accept` writes the file, and so does a test run with `MODEL_LOCK=accept`.
    /// Neither writes for a check that fails, or when `CI` is set.
    ///
    /// A name is made of letters, digits, `-` and `_`, and no other check in the crate has it.
    ///
    /// ```
    /// # use model_core::prelude::*;
    /// # #[model]
    /// # struct Lamp { is_on: bool }
    /// # #[model]
    /// # impl Lamp {
    /// #     #[action]
    /// #     fn switch(&mut self) { self.is_on = !self.is_on; }
    /// # }
    /// # fn test() {
    /// Checker::new(Lamp { is_on: false }).locked("lamp").run().assert_holds();
    /// # }
    /// ```
    #[track_caller]
    pub fn locked(mut self, name: &str) -> Self {
        (self.lock, self.digester) = (Some(LockName::new(name)), Digester::new());
        self
    }

    /// Runs the check. It does not panic when a rule is broken: ask the report.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`, or use `verify`"]
    #[track_caller]
    pub fn run(self) -> Report<M> {
        let description = Description::of_model();
        self.finish(&description, self.check_and_draw(&description), |lock| lock)
    }

    pub(crate) fn budget(&self, description: &Description<M>) -> Budget {
        console::budget(&description.info, self.limits.or(Limits::DEFAULT))
    }

    pub(crate) fn plan<'a>(
        &'a self,
        description: &'a Description<M>,
        budget: &'a Budget,
    ) -> Plan<'a, M> {
        let Self { starts, may_be_unused, .. } = self;
        Plan {
            description,
            starts,
            budget,
            may_be_unused,
            symmetry: None,
            role: Role::Original,
            recorder: None,
        }
    }

    /// Decides every rule, but is not held to the lock.
    pub(crate) fn check(&self, description: &Description<M>) -> Report<M> {
        let budget = self.budget(description);
        let plan = self.plan(description, &budget);
        run_check::<M, _>(|| match &self.strategy {
            Some(strategy) => strategy.check(&plan, self.seed),
            None => {
                check_all_states(&Plan { recorder: self.digester().map(|it| it.recorder), ..plan })
            }
        })
    }

    fn digester(&self) -> Option<Digester<M>> {
        self.digester.filter(|_| self.lock.as_ref().is_some_and(LockName::needs_behaviour))
    }

    /// The lock of this check, with every setting that makes it check less.
    pub(crate) fn lock_of(&self, description: &Description<M>, report: &Report<M>) -> Lock {
        let lock = Lock::of_model(description, &self.starts, &self.may_be_unused);
        let search = || {
            let digester = self.digester().filter(|_| report.verdict() != Verdict::Broken)?;
            (digester.search)(&self.starts, &self.budget(description))
        };
        let behaviour = report.summary.behaviour.clone().or_else(search);
        let mut lock = lock
            .with_summary(&report.summary)
            .with_behaviour(&description.info, behaviour.as_ref());
        if Shape::of::<M>().has_real_code {
            lock = lock.without(&[Key::States, Key::Transitions]);
        }
        self.strategy.iter().fold(lock, |lock, strategy| strategy.record(lock, self.seed))
    }

    /// `adjust` makes a lock of another kind out of a search's.
    #[track_caller]
    pub(crate) fn finish(
        &self,
        description: &Description<M>,
        report: Report<M>,
        adjust: fn(Lock) -> Lock,
    ) -> Report<M> {
        let is_finished = report.verdict() != Verdict::Broken && report.summary.stop.is_none();
        let contents = || adjust(self.lock_of(description, &report));
        let locking =
            self.lock.as_ref().map(|name| Locking { name, is_finished, contents: contents() });
        report.finish(locking)
    }
}

impl<M: Model> Clone for Checker<M> {
    fn clone(&self) -> Self {
        Self {
            starts: with_room::<M, _>(|| self.starts.clone()),
            limits: self.limits,
            may_be_unused: self.may_be_unused.clone(),
            lock: self.lock.clone(),
            digester: self.digester,
            strategy: self.strategy.clone(),
            seed: self.seed,
        }
    }
}

impl<M: Model> fmt::Debug for Checker<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker")
            .field("initial_states", &self.starts.len())
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
