//! Tells the watchdog the steps of the run at hand, for the report of a call that never returns.
//!
//! Putting a step into words costs as much as taking it. Runs mostly begin as the last one did, so
//! its words are kept.

use crate::model::Model;
use crate::model::activity::{self, Activity, Steps};
use crate::model::info::ModelInfo;
use crate::state::Codec;
use std::cell::RefCell;
use std::sync::Arc;

pub(super) struct Journal<'a, M: Model> {
    info: &'a ModelInfo,
    pub activity: Arc<Activity>,
    /// Those that the watchdog has in words.
    actions: RefCell<Vec<M::Action>>,
}

impl<'a, M: Model> Journal<'a, M> {
    pub fn new(info: &'a ModelInfo) -> Self {
        let activity = activity::current();
        activity.begin_run();
        Self { info, activity, actions: RefCell::default() }
    }

    pub fn begin_run(&self) {
        self.activity.steps_begun.set(0);
    }

    #[inline]
    pub fn add_step(&self, action: &M::Action) {
        let position = self.activity.steps_begun.get().unwrap_or(0) as usize;
        let mut actions = self.actions.borrow_mut();
        if !actions.get(position).is_some_and(|known| known.same(action)) {
            actions.truncate(position);
            actions.push(action.clone());
            if let Steps::Listed(steps) = &mut *self.activity.steps() {
                steps.truncate(position);
                steps.push(self.info.call(action));
            }
        }
        self.activity.steps_begun.set(position + 1);
    }
}
