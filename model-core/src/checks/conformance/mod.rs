//! Holds real code to a model: takes the same steps in both, and compares after each.
//!
//! The model picks the steps, so the code only ever sees calls that the model allows. Saved
//! failures run first, then every transition of the state graph, then random walks, which find
//! state that the code has and the model lacks. Where the code has choices of its own, the graph is
//! found as the code goes.

mod check;
mod choices;
mod conclusion;
mod coverage;
mod decoys;
mod driver;
mod failure;
mod fault;
mod graph;
mod ids;
mod journal;
mod minimize;
mod observer;
#[cfg(feature = "tokio")]
mod on_tokio;
#[cfg(feature = "tokio")]
mod overlap;
#[doc(hidden)]
pub(crate) mod plumbing;
mod problems;
mod reads;
mod report;
mod runner;
mod saved;
mod starts;
mod store;
mod strategy;
mod system;
mod transitions;
mod walk;
mod wording;

pub use {driver::DrivenBy, ids::Ids, report::ConformanceReport, strategy::Traces};

use crate::explore::budget::{Limits, MAX_INITIAL_STATES};
use crate::explore::digester::Digester;
use crate::model::description::Description;
use crate::model::stack::{self, boxed, once, with_room};
use crate::model::{Model, panics};
use crate::report::words::number;
use crate::run::console;
use crate::run::lock::keeper::LockName;
use crate::run::settings::{SetLimits, action_named, rule_named};
use crate::run::{env, files};
use check::{Context, Settings, check};
use driver::{Make, Mishap, Plain};
use journal::Journal;
use proptest::test_runner::Config;
use starts::Starts;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;
use store::Store;

/// Holds real code to a model, and panics with the report unless the code follows it.
///
/// `make` builds a fresh system in the given initial state, behind the model's `…Driver` trait.
/// It is short for `Conformance::new(start).run(make)` followed by
/// [`assert_no_failure`](ConformanceReport::assert_no_failure).
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Stack {
///     items: Vec<u8>,
/// }
///
/// #[model]
/// impl Stack {
///     #[action(item in 0..2)]
///     fn push(&mut self, item: u8) {
///         require!(self.items.len() < 3);
///         self.items.push(item);
///     }
///
///     #[action]
///     fn pop(&mut self) -> Option<u8> {
///         self.items.pop()
///     }
/// }
///
/// struct Real(std::collections::LinkedList<u8>);
///
/// impl StackDriver for Real {
///     fn push(&mut self, item: u8) {
///         self.0.push_back(item);
///     }
///
///     fn pop(&mut self) -> Option<u8> {
///         self.0.pop_back()
///     }
///
///     fn observe(&mut self, state: &mut Stack) {
///         state.items = self.0.iter().copied().collect();
///     }
/// }
///
/// conform(Stack { items: vec![] }, |_| Real([].into())).assert_holds();
/// ```
#[track_caller]
pub fn conform<M: DrivenBy<D>, D>(start: M, make: impl Fn(&M) -> D) -> ConformanceReport<M> {
    let report = Conformance::from_states(once(boxed!(start))).run(make);
    report.assert_no_failure();
    report
}

/// A conformance check with settings. For the usual case, see [`conform`].
///
/// It runs the saved failures, then every transition of the model's graph, then random walks.
#[must_use = "a conformance check checks nothing until `run` is called"]
pub struct Conformance<M: Model> {
    starts: Vec<M>,
    settings: Settings,
    limits: SetLimits,
    failures: Option<PathBuf>,
    lock: Option<(LockName, Option<Digester<M>>)>,
}

impl<M: Model> Conformance<M> {
    /// A check from one initial state.
    pub fn new(start: M) -> Self {
        Self::from_states(once(boxed!(start)))
    }

    /// A check from several initial states. Failures shrink towards the first.
    ///
    /// # Panics
    /// If there are more than ten million.
    #[track_caller]
    pub fn from_states(starts: impl IntoIterator<Item = M>) -> Self {
        let starts: Vec<_> =
            with_room::<M, _>(|| starts.into_iter().take(MAX_INITIAL_STATES + 1).collect());
        assert!(
            starts.len() <= MAX_INITIAL_STATES,
            "a check takes at most {} initial states; give it fewer",
            number(MAX_INITIAL_STATES as u64)
        );
        let settings = Settings {
            steps: env::whole_number("MODEL_MAX_STEPS", "steps").unwrap_or(100_000),
            walk_length: 50,
            config: Config::default(),
            may_be_unused: Vec::new(),
            may_be_broken: Vec::new(),
            max_wait: Duration::from_secs(24 * 60 * 60),
            overlaps: false,
            driver: None,
        };
        let failures = Some(files::crate_root().join("model-failures"));
        Self { starts, settings, limits: SetLimits::default(), failures, lock: None }
    }

    /// Spends at most this many steps on covering the graph; 0 leaves only the walks.
    ///
    /// A transition costs the length of the shortest run that ends in it, and an initial state
    /// costs one. Overlapping calls get this many schedules too. The default is 100,000, or
    /// `MODEL_MAX_STEPS`.
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.settings.steps = steps;
        self
    }

    /// Ends the covering of the graph after this long, and likewise shrinking. The walks, and
    /// then overlapping calls, each get as long, less half of the time used so far.
    ///
    /// The default is 60 seconds, or `MODEL_MAX_SECONDS`. A call that never returns can't be stopped,
    /// but is then named on stderr.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Takes a call of an async driver for a deadlock if it still waits after this long on the
    /// paused clock. The default is a day.
    #[cfg(feature = "tokio")]
    pub fn max_wait(mut self, time: Duration) -> Self {
        self.settings.max_wait = time;
        self
    }

    /// Ends each random walk after this many steps. The default is 50.
    pub fn walk_length(mut self, steps: u64) -> Self {
        self.settings.walk_length = usize::try_from(steps).unwrap_or(usize::MAX);
        self
    }

    /// Takes proptest's settings from `config`, in place of `Config::default()`.
    ///
    /// These apply: `cases`, the number of walks; `rng_seed` and `rng_algorithm`;
    /// `max_shrink_iters` and `max_shrink_time`; and `failure_persistence`, where `None` means
    /// [`no_saved_failures`](Self::no_saved_failures).
    pub fn config(mut self, config: Config) -> Self {
        self.settings.config = config;
        self
    }

    /// Keeps failures under this folder, in place of `model-failures` beside `Cargo.toml`.
    pub fn save_failures_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.failures = Some(files::crate_root().join(folder.into()));
        self
    }

    /// Neither reads nor writes saved failures, as suits a check that is meant to fail.
    pub fn no_saved_failures(mut self) -> Self {
        self.failures = None;
        self
    }

    /// Declares that this check may never enable `action`, which would otherwise make it invalid.
    ///
    /// # Panics
    /// If the model has no action of that name.
    #[track_caller]
    pub fn allow_unused(mut self, action: &str) -> Self {
        self.settings.may_be_unused.push(action_named::<M>(action));
        self
    }

    /// Lets the code follow the model in breaking `rule`, which would otherwise fail the check.
    ///
    /// This shows that the model of a faulty design is true to its code.
    ///
    /// # Panics
    /// If the model has no rule of that name.
    #[track_caller]
    pub fn allow_broken(mut self, rule: &str) -> Self {
        self.settings.may_be_broken.push(rule_named::<M>(rule));
        self
    }

    /// Ties the check to `model-locks/NAME.lock`, as [`Checker::locked`](crate::Checker::locked) does.
    ///
    /// Besides the model, the lock records the fields that are compared, the transitions that are
    /// covered, the walks, each `allow_broken`, and whether saved failures are run.
    #[track_caller]
    pub fn locked(mut self, name: &str) -> Self {
        self.lock = Some((LockName::new(name), Digester::new()));
        self
    }

    /// A proptest strategy of runs from these initial states, of at most
    /// [`walk_length`](Self::walk_length) steps.
    pub fn traces(self) -> Traces<M> {
        let starts = Rc::new(Starts::new(Description::of_model(), self.starts));
        Traces { starts, longest: self.settings.walk_length }
    }

    /// Runs the check. `make` builds a fresh system for each run, in the given initial state.
    ///
    /// It does not panic when the code differs or panics: ask the report.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`, or use `conform`"]
    #[track_caller]
    pub fn run<D>(self, make: impl Fn(&M) -> D) -> ConformanceReport<M>
    where
        M: DrivenBy<D>,
    {
        self.run_driver(make, None)
    }

    /// As [`run`](Self::run), and then runs each pair of calls at once, in every state and every
    /// schedule. The outcome must be that of one of the two orders, or it breaks `"linearizable"`.
    ///
    /// The driver must be async, and its clones must share one system.
    #[cfg(feature = "tokio")]
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn run_overlapping<D: Clone>(mut self, make: impl Fn(&M) -> D) -> ConformanceReport<M>
    where
        M: DrivenBy<D>,
    {
        self.settings.overlaps = true;
        self.run_driver(make, Some(D::clone))
    }

    #[track_caller]
    #[cfg_attr(not(feature = "tokio"), allow(unused_variables))]
    fn run_driver<D>(
        mut self,
        make: impl Fn(&M) -> D,
        clone: Option<fn(&D) -> D>,
    ) -> ConformanceReport<M>
    where
        M: DrivenBy<D>,
    {
        self.settings.driver = M::driver_info();
        // Names the function that holds the closure, and outlasts edits that move its line.
        let check_name = std::any::type_name_of_val(&make);
        #[cfg(feature = "tokio")]
        if self.settings.is_async() {
            let max_wait = self.settings.max_wait;
            return self.run_check(check_name, &|start| {
                Ok(Box::new(on_tokio::OnTokio::new(|| make(start), max_wait, clone)?))
            });
        }
        self.run_check(check_name, &|start| {
            Ok(Box::new(Plain(panics::catch(|| make(start)).map_err(Mishap::from)?)))
        })
    }

    /// Every conformance check goes through here.
    #[track_caller]
    fn run_check(self, check_name: &str, make: Make<'_, M>) -> ConformanceReport<M> {
        let Self { starts, settings, limits, failures, lock } = self;
        let description = Description::of_model();
        let budget = console::budget(&description.info, limits.or(Limits::DEFAULT));
        let starts = Starts::new(description, starts);
        let folder = failures.filter(|_| settings.config.failure_persistence.is_some());
        let (store, (ending, coverage)) = stack::run_check::<M, _>(|| {
            let store = Store::open(folder, check_name, &starts.runs(), &budget);
            let context = Context {
                runs: &starts.runs(),
                settings: &settings,
                budget: &budget,
                make: &|it| make(it),
                saved: &store.cases,
                journal: Journal::new(&starts.description.info),
            };
            let checked = check(&starts, &context);
            (store, checked)
        });
        let lock = lock.as_ref().map(|(name, digester)| {
            let digester = digester.filter(|_| ending.is_ok() && name.needs_behaviour());
            (name, digester.and_then(|it| (it.search)(&starts.inside, &budget)))
        });
        conclusion::conclude(&starts, &settings, store, (ending, coverage), lock)
    }
}

impl<M: Model> Clone for Conformance<M> {
    fn clone(&self) -> Self {
        Self {
            starts: with_room::<M, _>(|| self.starts.clone()),
            settings: self.settings.clone(),
            limits: self.limits,
            failures: self.failures.clone(),
            lock: self.lock.clone(),
        }
    }
}

impl<M: Model> fmt::Debug for Conformance<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conformance")
            .field("initial_states", &self.starts.len())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
