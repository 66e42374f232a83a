//! Learns a model's behaviour: beside a check's own search, or else in a short one.

use super::behaviour::{Behaviour, Extent, MAX_TRANSITIONS, NewRecorder, Recorder};
use super::bfs::search;
use super::budget::{Budget, Limits, Stop};
use super::plan::{Plan, Role};
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::stack::run_check;
use crate::state::shape::Shape;

/// Deeper states may be large. Users' locks depend on this number, so it may never change.
const MAX_LEVELS: u64 = 1_000;

pub(crate) struct Digester<M: Model> {
    /// For a search of every state.
    pub recorder: NewRecorder<M>,
    /// For any other check. The budget is that of the check.
    pub search: fn(&[M], &Budget) -> Option<Behaviour>,
}

impl<M: Model> Digester<M> {
    /// Real code has none, so that it can be repaired without a new lock.
    pub fn new() -> Option<Self> {
        let digester = Self { recorder: Recorder::<false>::boxed, search: first_levels };
        (!Shape::of::<M>().has_real_code).then_some(digester)
    }
}

impl<M: Model> Clone for Digester<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Model> Copy for Digester<M> {}

fn first_levels<M: Model>(starts: &[M], budget: &Budget) -> Option<Behaviour> {
    let description = &Description::of_model().with_only(RuleKind::Bound);
    let (states, time) = (starts.len() as u64 + MAX_TRANSITIONS, budget.limits().time);
    let limits = Limits { states, depth: MAX_LEVELS, time, ..Limits::DEFAULT };
    let plan = Plan {
        description,
        starts,
        budget: &budget.restarted_with(limits),
        may_be_unused: &[],
        symmetry: None,
        role: Role::Copy,
        recorder: Some(Recorder::<true>::boxed),
    };
    let summary = run_check::<M, _>(|| search(&plan).0.summary);
    let mut behaviour = summary.behaviour?;
    if matches!(summary.stop, Some(Stop::Time(_) | Stop::Memory(_) | Stop::SystemMemory)) {
        behaviour.extent = Extent::Unfinished;
    }
    Some(behaviour)
}
