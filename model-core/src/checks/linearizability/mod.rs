//! Linearizability: whether each call of concurrent code seems to take effect at one moment
//! between its start and its return, as an action of the model.

// Most findings come only from a search of schedules.
#[cfg_attr(not(feature = "shuttle"), allow(dead_code))]
mod finding;
mod history;
mod order;
mod report;
#[cfg(feature = "shuttle")]
mod schedules;
mod timeline;
mod wording;

#[cfg(feature = "shuttle")]
pub use schedules::Linearizability;
pub use {history::History, report::LinearizabilityReport};

use crate::explore::budget::Limits;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::stack::boxed;
use crate::report::words::count;
use crate::run::console;
use crate::run::finish::Locking;
use crate::run::lock::contents::{Key, Lock, Part};
use crate::run::settings::SetLimits;
use crate::state::Codec;
use order::{Specification, lanes, overlapping};
use wording::Scope;

impl<M: Model> History<M> {
    /// Looks for an order of the calls in which the model, from `start`, returns what they did.
    ///
    /// A call that ended before another began must come before it. The verdict is about this one
    /// history. `MODEL_MAX_STATES`, `MODEL_MAX_SECONDS` and `MODEL_MAX_MEMORY_MIB` limit the search.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn check(&self, start: M) -> LinearizabilityReport<M> {
        let (description, calls) = (Description::of_model(), self.operations());
        let locking = self.lock.as_ref().map(|name| {
            let contents =
                lock_of("history", &description, &start, calls.iter().map(|it| &it.action));
            Locking { name, is_finished: true, contents }
        });
        let finding = Specification::new(&description, boxed!(start)).check(self, &calls);
        let scope = Scope {
            threads: lanes(&calls).len(),
            calls: calls.len(),
            schedules: None,
            caveat: format!(
                "This is one history, in which {} began during another.",
                count(overlapping(&calls) as u64, "call")
            ),
        };
        LinearizabilityReport::new(&description, finding, scope).finish(locking)
    }
}

impl<M: Model> Specification<M> {
    fn new(description: &Description<M>, start: Box<M>) -> Self {
        let (info, limits) = (description.info.clone(), SetLimits::default().or(Limits::DEFAULT));
        Self { budget: console::budget(&info, limits), info, start }
    }
}

/// Calls are held to the actions alone, so no rule is recorded.
fn lock_of<'a, M: Model>(
    kind: &str,
    description: &Description<M>,
    start: &M,
    calls: impl Iterator<Item = &'a M::Action> + Clone,
) -> Lock {
    let is_unused = |&action: &usize| !calls.clone().any(|call| call.variant_index() == action);
    let unused: Vec<_> = (0..description.info.actions.len()).filter(is_unused).collect();
    let lock = Lock::of_model(description, std::slice::from_ref(start), &unused);
    lock.only(&[Part::Action]).without(&[Key::Fair]).with(Key::Kind, kind)
}
