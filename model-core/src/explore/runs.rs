//! The runs that a model allows, built one step at a time.

use super::judge::meets_all;
use super::outcome::Flaw;
use super::repeat::{REPEATS, repeat_attempt, unsteady_guard};
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::panics::Panic;
use crate::model::steps::{Attempt, attempt, enabled, is_candidate, is_same_call};
use crate::model::trace::Trace;
use crate::state::Codec;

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

/// Why the model could not go on with a run.
pub(crate) enum ModelFault<M: Model> {
    Panic(ModelPanic<M>),
    /// It did something else when it was asked again.
    Flaw(Flaw),
}

impl<M: Model> Runs<'_, M> {
    /// Whether a run may go on from `state`. It may not once a limit is reached.
    pub fn is_inside(&self, state: &M) -> bool {
        meets_all(self.description, RuleKind::Bound, state) == Ok(true)
    }

    pub fn begin(&self, start: usize) -> Case<M> {
        Case { start, trace: Trace::new(self.description.info.clone(), self.starts[start].clone()) }
    }

    /// Takes those of `actions` that the model allows when their turn comes, if need be with
    /// another pick.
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
            let take = |action| match attempt(state, action) {
                Attempt::Taken(step) => Some(step),
                _ => None,
            };
            let with_other_pick = || {
                let kind = action.variant_index();
                self.description.info.actions[kind].picked.first()?;
                let mut others = enabled(state, kind).ok()?.actions.into_iter();
                take(others.find(|other| is_same_call::<M>(action, other))?)
            };
            let as_given = (is_candidate(state, action) == Ok(true)).then(|| take(action.clone()));
            case.trace.steps.extend(as_given.flatten().or_else(with_other_pick));
        }
        case
    }
}

impl<M: Model> Case<M> {
    /// Adds a step that was found enabled. It is left out if the model is at fault.
    pub fn take(&mut self, action: M::Action) -> Result<(), Box<ModelFault<M>>> {
        match attempt(self.trace.last_state(), action) {
            Attempt::Taken(step) => self.trace.steps.push(step),
            failed => return Err(self.fault_of(failed)),
        }
        Ok(())
    }

    /// For an attempt from the last state that was not taken, though its action was found enabled.
    pub fn fault_of(&self, failed: Attempt<M>) -> Box<ModelFault<M>> {
        let (info, state) = (&self.trace.info, self.trace.last_state());
        if let Err(flaw) = repeat_attempt(info, state, &failed, REPEATS) {
            return Box::new(ModelFault::Flaw(flaw));
        }
        match failed {
            Attempt::Panicked { action, panic } => self.panicked(Some(action), panic),
            Attempt::Disabled { action, .. } => {
                Box::new(ModelFault::Flaw(unsteady_guard(info, state, &action)))
            }
            Attempt::DomainPanicked { kind, .. }
                if (0..REPEATS).any(|_| enabled(state, kind).is_ok()) =>
            {
                let flaw = Flaw::UnsteadyGuard { action: kind, state: state.to_value() };
                Box::new(ModelFault::Flaw(flaw))
            }
            Attempt::DomainPanicked { panic, .. } => self.panicked(None, panic),
            Attempt::Taken(_) => unreachable!("the attempt failed"),
        }
    }

    fn panicked(&self, step: Option<M::Action>, panic: Panic) -> Box<ModelFault<M>> {
        let mut trace = self.trace.clone();
        trace.panicking_step = step;
        Box::new(ModelFault::Panic(ModelPanic { trace, panic }))
    }
}
