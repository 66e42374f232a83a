//! The same models for the other contenders.

pub mod hand_packed;
pub mod mutex;
pub mod paxos_commit;
pub mod raft;
pub mod spin;
pub mod two_phase_arrays;
pub mod two_phase_sets;

use crate::measure::Counts;
use stateright::{Checker, Model};
use std::fmt::Debug;
use std::hash::Hash;

/// For a model with one initial state.
pub fn stateright_counts<M>(model: M, threads: usize) -> Counts
where
    M: Model<
            State: Clone + Debug + Hash + PartialEq + Send + Sync,
            Action: Clone + Debug + PartialEq,
        > + Send
        + Sync
        + 'static,
{
    let checker = model.checker().threads(threads).spawn_bfs().join();
    checker.assert_properties();
    let counts = Counts {
        states: checker.unique_state_count() as u64,
        transitions: checker.state_count() as u64 - 1,
    };
    // Freeing its tables is no part of the search.
    std::mem::forget(checker);
    counts
}

/// `next_state` for a model that has model-core's own steps.
#[inline]
pub fn after<M: model_core::Model>(state: &M, action: &M::Action) -> Option<M> {
    let mut next = state.clone();
    next.apply(action);
    Some(next)
}
