//! Linearizability: whether each call of concurrent code seems to take effect at one moment
//! between its start and its return, as an action of the model.

// Most findings come only from a search of schedules.
#[cfg_attr(not(feature = "shuttle"), allow(dead_code))]
mod finding;
mod history;
mod keys;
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
use crate::state::{Codec, State};
use finding::Finding;
use history::Operation;
use order::{Specification, overlapping, threads};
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
        let specification = Specification::new(&description, boxed!(start));
        let finding = specification.check(self, &calls);
        self.report(&description, specification, &calls, finding, "")
    }

    /// As [`check`](Self::check), for a model in which calls with different keys are independent.
    ///
    /// Each key's calls are checked by themselves, from `start`, which is far quicker. The keys
    /// take turns, so a hard one does not hide a failure of another. A counterexample has only the
    /// calls of its key, and `MODEL_MAX_STATES` is for each key.
    ///
    /// If a call acts otherwise among all the calls than among those of its key, the verdict is
    /// [`Invalid`](crate::Verdict::Invalid). That is not tested where the model has picks or
    /// internal actions.
    #[must_use = "nothing fails until the report is asserted on; call `assert_holds`"]
    #[track_caller]
    pub fn check_by<K: State>(
        &self,
        start: M,
        mut key: impl FnMut(&M::Action) -> K,
    ) -> LinearizabilityReport<M> {
        let (description, calls) = (Description::of_model(), self.operations());
        let specification = Specification::new(&description, boxed!(start));
        let (finding, caveat) = keys::check(&specification, &calls, &mut key);
        self.report(&description, specification, &calls, finding, &caveat)
    }

    #[track_caller]
    fn report(
        &self,
        description: &Description<M>,
        specification: Specification<M>,
        calls: &[Operation<M>],
        finding: Finding<M>,
        caveat: &str,
    ) -> LinearizabilityReport<M> {
        let assumed: String = specification.assumed().iter().flat_map(|it| [it, "\n"]).collect();
        let Specification { start, budget, .. } = specification;
        drop(budget);
        let locking = self.lock.as_ref().map(|name| {
            let contents =
                lock_of("history", description, &*start, calls.iter().map(|it| &it.action));
            Locking { name, is_finished: true, contents }
        });
        let scope = Scope {
            threads: threads(calls),
            calls: calls.len(),
            schedules: None,
            caveat: format!(
                "This is one history, in which {} began during another.\n{assumed}{caveat}",
                count(overlapping(calls) as u64, "call")
            ),
        };
        LinearizabilityReport::new(description, finding, scope).finish(locking)
    }
}

impl<M: Model> Specification<M> {
    fn new(description: &Description<M>, start: Box<M>) -> Self {
        let (info, limits) = (description.info.clone(), SetLimits::default().or(Limits::DEFAULT));
        Self {
            budget: console::budget(&info, limits),
            info,
            start,
            assumptions: Default::default(),
        }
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
