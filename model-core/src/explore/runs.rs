//! The runs that a model allows, built one step at a time.

use super::judge::meets_all;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::panics::Panic;
use crate::model::steps::{Attempt, attempt, is_candidate};
use crate::model::trace::Trace;

pub(crate) struct Runs<'a, M: Model> {
    pub description: &'a Description<M>,
    /// Earlier ones count as simpler.
    pub starts: &'a [M],
}

/// A run that the model allows.
#[derive(Clone)]
pub(crate) struct Case<M: Model> {
    /// Its position among the initial states.
    pub start: usize,
    pub trace: Trace<M>,
}

/// The model itself panicked, in or after the last step of `trace`.
pub(crate) struct ModelPanic<M: Model> {
    pub trace: Trace<M>,
    pub panic: Panic,
}

impl<M: Model> Runs<'_, M> {
    /// Whether a run may go on from `state`. It may not once a limit is reached.
    pub fn is_inside(&self, state: &M) -> bool {
        meets_all(self.description, RuleKind::Bound, state) == Ok(true)
    }

    pub fn begin(&self, start: usize) -> Case<M> {
        Case { start, trace: Trace::new(self.description.info.clone(), self.starts[start].clone()) }
    }

    /// Takes those of `actions` that the model allows when their turn comes.
    pub fn follow<'a>(
        &self,
        start: usize,
        actions: impl Iterator<Item = &'a M::Action>,
    ) -> Case<M> {
        let mut case = self.begin(start);
        for action in actions {
            let state = case.trace.last_state();
            if !self.is_inside(state) {
                break;
            }
            if is_candidate(state, action) == Ok(true)
                && let Attempt::Taken(step) = attempt(state, action.clone())
            {
                case.trace.steps.push(step);
            }
        }
        case
    }
}

impl<M: Model> Case<M> {
    /// Adds a step that is enabled. It is left out if the model panics in it.
    pub fn take(&mut self, action: M::Action) -> Result<(), Box<ModelPanic<M>>> {
        match attempt(self.trace.last_state(), action) {
            Attempt::Taken(step) => self.trace.steps.push(step),
            Attempt::Panicked { action, panic } => return Err(self.panicked(Some(action), panic)),
            Attempt::Disabled { action, .. } => {
                let message = format!(
                    "`{}` was enabled, and then was not in the same state; look for a clock or \
                     a random number in its guard",
                    self.trace.info.call(&action)
                );
                return Err(self.panicked(Some(action), Panic { message, location: None }));
            }
            Attempt::DomainPanicked { .. } => unreachable!("no domain is listed"),
        }
        Ok(())
    }

    pub fn panicked(&self, step: Option<M::Action>, panic: Panic) -> Box<ModelPanic<M>> {
        let mut trace = self.trace.clone();
        trace.panicking_step = step;
        Box::new(ModelPanic { trace, panic })
    }
}
