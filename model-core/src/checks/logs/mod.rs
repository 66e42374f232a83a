//! Checks the record of one real run: looks for a run of the model that explains it, line by line.

mod event;
mod follower;
mod itf;
mod lines;
mod report;
mod wording;

pub use {event::Event, report::LogReport};

use crate::explore::budget::{Limits, MAX_INITIAL_STATES};
use crate::explore::repeat::nothing_shared;
use crate::explore::runs::Runs;
use crate::explore::tracker::MAX_POSSIBLE;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::stack::{boxed, once, run_check, with_room};
use crate::report::flaws::flaw_problem;
use crate::run::console;
use crate::run::settings::SetLimits;
use follower::{Ending, Follower};
use std::fmt::{self, Display};
use std::time::Duration;
use wording::Scope;

/// A check of logs against a model.
///
/// It looks for a run of the model that has the log's events in order, with any internal steps
/// between them, and that breaks no invariant, step rule or refinement. Bounds don't apply.
///
/// ```
/// use model_core::logs::{Event, Log};
/// use model_core::prelude::*;
///
/// #[model]
/// struct Shop {
///     paid: Set<u64>,
/// }
///
/// #[model]
/// impl Shop {
///     #[action(order in 0..2)]
///     fn pay(&mut self, #[any] order: u64) {
///         self.paid.insert(order);
///     }
///
///     #[action(order in &self.paid)]
///     fn ship(&mut self, order: u64) {
///         self.paid.remove(&order);
///     }
/// }
///
/// let text = "starting\npaid 4711\nshipped 4711\nshipped 4711";
/// let report = Log::new(Shop { paid: Set::new() }).check(text.lines(), |line| {
///     match line.split_once(' ')? {
///         ("paid", id) => Some(Event::action(ShopAction::Pay { order: id.parse().unwrap() })),
///         ("shipped", id) => Some(Event::action(ShopAction::Ship { order: id.parse().unwrap() })),
///         _ => None,
///     }
/// });
/// report.assert_breaks("mismatch");
/// assert_eq!(report.line(), Some(4));
/// ```
#[must_use = "it checks nothing until `check` or `check_itf` is called"]
pub struct Log<M: Model> {
    starts: Vec<M>,
    limits: SetLimits,
}

impl<M: Model> Log<M> {
    /// For logs that begin in this state.
    pub fn new(start: M) -> Self {
        Self::from_states(once(boxed!(start)))
    }

    /// For logs that begin in any of these states.
    pub fn from_states(starts: impl IntoIterator<Item = M>) -> Self {
        let starts =
            with_room::<M, _>(|| starts.into_iter().take(MAX_INITIAL_STATES + 1).collect());
        Self { starts, limits: SetLimits::default() }
    }

    /// At most this many states may be possible at one line. The default is 100,000, or
    /// `MODEL_MAX_STATES`.
    pub fn max_states(mut self, states: u64) -> Self {
        self.limits.states = Some(states);
        self
    }

    /// At most this many internal steps may lie between two lines. The default is 10 million, or
    /// `MODEL_MAX_DEPTH`.
    pub fn max_depth(mut self, steps: u64) -> Self {
        self.limits.depth = Some(steps);
        self
    }

    /// Stops after this long. The default is 60 seconds, or `MODEL_MAX_SECONDS`.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Stores at most this many bytes. The default is 4 GiB, or `MODEL_MAX_MEMORY_MIB`.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Checks the event that `read` finds in each line. A line without one is skipped, and counted.
    ///
    /// It stops at the first line that no run explains. It keeps only the possible states and the
    /// last steps and lines, so `lines` may be a stream of any length.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn check<L: Display>(
        &self,
        lines: impl IntoIterator<Item = L>,
        read: impl FnMut(L) -> Option<Event<M>>,
    ) -> LogReport<M> {
        self.run(Scope::of_lines(), |follower, scope| lines::follow(follower, scope, lines, read))
    }

    /// Checks a trace in the [Informal Trace Format], as Quint, Apalache and
    /// [`Trace::itf`](crate::Trace::itf) write it.
    ///
    /// Its first state must be an initial one, and each other must follow from the last by at most
    /// one step, besides internal ones. A variable is compared with the field of its name, and the
    /// report lists those that have none. Text that is no such trace is
    /// [`Invalid`](crate::Verdict::Invalid), with the place and the cause.
    ///
    /// [Informal Trace Format]: https://apalache-mc.org/docs/adr/015adr-trace.html
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn check_itf(&self, text: &str) -> LogReport<M> {
        self.run(Scope::of_trace(), |follower, scope| itf::follow(follower, scope, text))
    }

    #[track_caller]
    fn run(
        &self,
        mut scope: Scope,
        follow: impl FnOnce(&mut Follower<'_, M>, &mut Scope) -> Result<(), Box<Ending<M>>>,
    ) -> LogReport<M> {
        let description = Description::of_model();
        let limits = self.limits.or(Limits { states: MAX_POSSIBLE as u64, ..Limits::DEFAULT });
        let ending = run_check::<M, _>(|| {
            let runs = Runs { description: &description, starts: &self.starts };
            let mut follower = Follower::new(&runs, console::budget(&description.info, limits));
            follower.budget.usage.unit = scope.unit;
            let ending = follower.begin().and_then(|()| follow(&mut follower, &mut scope));
            let ending = ending.and_then(|()| follower.test_real_code());
            follower.sum_up(&mut scope);
            let invalid = |flaw| Ending::undecided(flaw_problem(&description.info, &flaw));
            nothing_shared().map_err(invalid).and(ending).err()
        });
        LogReport::new(&description, ending, &scope).finish(None)
    }
}

impl<M: Model> Clone for Log<M> {
    fn clone(&self) -> Self {
        Self { starts: with_room::<M, _>(|| self.starts.clone()), limits: self.limits }
    }
}

impl<M: Model> fmt::Debug for Log<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut log = f.debug_struct("Log");
        log.field("initial_states", &self.starts.len()).field("limits", &self.limits).finish()
    }
}
