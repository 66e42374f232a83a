//! Calls as they happened: who made each, when it began and ended, and what it returned.

use crate::explore::tracker::recorded::{already_in_a_call, assert_answers, in_no_call};
use crate::model::Model;
use crate::run::lock::keeper::LockName;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The calls that threads made, to be [checked](Self::check) against a model.
///
/// Threads share it by reference or in an `Arc`, and each goes by a number of your choice. It needs
/// no scheduler, so it works on real threads, under loom, and on events read from a log.
/// `Display` shows the calls on a timeline.
///
/// ```
/// use model_core::{prelude::*, threads::History};
/// use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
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
/// let (issued, history) = (AtomicU8::new(0), History::new());
/// let take = || TicketsOutput::Take(issued.fetch_add(1, SeqCst) + 1);
/// std::thread::scope(|scope| {
///     scope.spawn(|| history.record(0, TicketsAction::Take, take));
///     scope.spawn(|| history.record(1, TicketsAction::Take, take));
/// });
/// history.check(Tickets { issued: 0 }).assert_holds();
/// ```
pub struct History<M: Model> {
    // std's lock, which neither shuttle nor loom sees. It is never held while the user's code runs.
    log: Mutex<Log<M>>,
    pub(super) lock: Option<LockName>,
}

#[derive(Clone)]
struct Log<M: Model> {
    /// In the order in which they began.
    operations: Vec<Operation<M>>,
    /// For each thread that is in a call, that call's position.
    open: BTreeMap<usize, usize>,
    moments: usize,
}

/// One call. Its moments count the beginnings and ends of all calls.
#[derive(Clone)]
pub(crate) struct Operation<M: Model> {
    pub thread: usize,
    pub action: M::Action,
    pub began: usize,
    /// A call that never ended may or may not have taken effect.
    pub ended: Option<usize>,
    /// Without one, any output will do.
    pub output: Option<M::Output>,
}

impl<M: Model> History<M> {
    /// A history with no calls.
    #[must_use]
    pub fn new() -> Self {
        let log = Log { operations: Vec::new(), open: BTreeMap::new(), moments: 0 };
        Self { log: Mutex::new(log), lock: None }
    }

    /// Ties its [`check`](Self::check) to `model-locks/NAME.lock`, as
    /// [`Checker::locked`](crate::Checker::locked) does.
    ///
    /// The lock records the model's actions, which of them are never called, and the initial state.
    #[must_use]
    #[track_caller]
    pub fn locked(mut self, name: &str) -> Self {
        self.lock = Some(LockName::new(name));
        self
    }

    /// Runs `call` between a [`begin`](Self::begin) and an [`end`](Self::end).
    #[track_caller]
    pub fn record(&self, thread: usize, action: M::Action, call: impl FnOnce() -> M::Output) {
        self.begin(thread, action);
        self.end(thread, call());
    }

    /// Notes that `thread` is about to make a call. One that never ends may or may not take effect.
    ///
    /// # Panics
    /// If that thread's last call has not ended.
    #[track_caller]
    pub fn begin(&self, thread: usize, action: M::Action) {
        let mut log = self.log();
        if log.open.contains_key(&thread) {
            already_in_a_call(thread);
        }
        let (position, began) = (log.operations.len(), log.tick());
        log.open.insert(thread, position);
        log.operations.push(Operation { thread, action, began, ended: None, output: None });
    }

    /// Notes that the call that `thread` began has returned.
    ///
    /// # Panics
    /// If that thread is in no call, or `output` belongs to another action.
    #[track_caller]
    pub fn end(&self, thread: usize, output: M::Output) {
        let mut log = self.log();
        let Some(&position) = log.open.get(&thread) else { in_no_call(thread) };
        assert_answers::<M>(&log.operations[position].action, &output);
        log.open.remove(&thread);
        log.operations[position].ended = Some(log.tick());
        log.operations[position].output = Some(output);
    }

    /// The number of calls that began.
    #[must_use]
    pub fn len(&self) -> usize {
        self.log().operations.len()
    }

    /// Whether no call began.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each call's thread, action and output, if it returned, in the order in which they began.
    pub fn calls(&self) -> impl Iterator<Item = (usize, M::Action, Option<M::Output>)> + use<M> {
        self.operations().into_iter().map(|call| (call.thread, call.action, call.output))
    }

    /// Some calls of another history, in the order in which they began.
    pub(super) fn of_calls(calls: &[&Operation<M>]) -> Self {
        let moments = calls.iter().flat_map(|call| [Some(call.began), call.ended]).flatten();
        let mut moments: Vec<_> = moments.collect();
        moments.sort_unstable();
        let renumbered = |moment| moments.partition_point(|&earlier| earlier < moment);
        let copy = |&call: &&Operation<M>| Operation {
            began: renumbered(call.began),
            ended: call.ended.map(renumbered),
            ..call.clone()
        };
        let open = calls.iter().enumerate().filter(|(_, call)| call.ended.is_none());
        let log = Log {
            operations: calls.iter().map(copy).collect(),
            open: open.map(|(position, call)| (call.thread, position)).collect(),
            moments: moments.len(),
        };
        Self { log: Mutex::new(log), lock: None }
    }

    pub(crate) fn operations(&self) -> Vec<Operation<M>> {
        self.log().operations.clone()
    }

    #[cfg(feature = "shuttle")]
    pub(super) fn clear(&self) {
        *self.log() = Self::new().log().clone();
    }

    #[cfg(feature = "shuttle")]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        use crate::state::Codec;
        let events = |history: &Self| -> Vec<_> {
            let calls = history.operations().into_iter();
            calls.map(|call| (call.thread, call.began, call.ended, call.output)).collect()
        };
        events(self).same(&events(other))
    }

    /// Every panic above comes before the first change, so a poisoned log is still whole.
    fn log(&self) -> MutexGuard<'_, Log<M>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: Model> Log<M> {
    fn tick(&mut self) -> usize {
        self.moments += 1;
        self.moments - 1
    }
}

impl<M: Model> Default for History<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Model> Clone for History<M> {
    fn clone(&self) -> Self {
        Self { log: Mutex::new(self.log().clone()), lock: self.lock.clone() }
    }
}
