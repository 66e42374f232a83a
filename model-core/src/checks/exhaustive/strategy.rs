use super::report::Report;
use crate::explore::plan::Plan;
use crate::model::Model;
use crate::run::lock::contents::Lock;
use std::panic::RefUnwindSafe;

/// Another way to visit states. Only a check that asks for one compiles it.
pub(crate) trait Strategy<M: Model>: Send + Sync + RefUnwindSafe {
    fn check(&self, plan: &Plan<'_, M>, seed: u64) -> Report<M>;

    /// Adds what makes this check less than a search of every state.
    fn record(&self, lock: Lock, seed: u64) -> Lock;
}
