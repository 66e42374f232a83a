//! A run of a model.

use super::Model;
use super::call::Call;
use super::info::ModelInfo;
use super::real_code::{ProcessStep, process_steps, waiting_processes};
use super::stack::with_room;
use super::steps::{Attempt, Step};
use crate::state::value::Value;
use std::sync::Arc;

/// A run of a model: an initial state, and steps. `Display` shows it as reports do.
pub struct Trace<M: Model> {
    pub(crate) info: Arc<ModelInfo>,
    /// Boxed, so that a trace is small on a user's stack.
    pub(crate) start: Box<M>,
    pub(crate) steps: Vec<Step<M>>,
    /// A last step that leads to no state.
    pub(crate) panicking_step: Option<M::Action>,
    pub(crate) loop_start: Option<usize>,
}

impl<M: Model> Clone for Trace<M> {
    fn clone(&self) -> Self {
        with_room::<M, _>(|| Self {
            info: self.info.clone(),
            start: self.start.clone(),
            steps: self.steps.clone(),
            panicking_step: self.panicking_step.clone(),
            loop_start: self.loop_start,
        })
    }
}

impl<M: Model> Trace<M> {
    pub(crate) fn new(info: Arc<ModelInfo>, start: M) -> Self {
        Self {
            info,
            start: Box::new(start),
            steps: Vec::new(),
            panicking_step: None,
            loop_start: None,
        }
    }

    /// The number of steps. A step that panicked counts.
    #[must_use]
    pub fn len(&self) -> usize {
        self.steps.len() + usize::from(self.panicking_step.is_some())
    }

    /// Whether the trace is only its initial state.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The action of each step.
    pub fn actions(&self) -> impl DoubleEndedIterator<Item = &M::Action> + Clone {
        self.steps.iter().map(|step| &step.action).chain(&self.panicking_step)
    }

    /// The initial state, then the state after each step that did not panic.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &M> + Clone {
        std::iter::once(&*self.start).chain(self.steps.iter().map(|step| &step.next))
    }

    /// The state that the trace ends in. If its last step panicked, the state before that.
    #[must_use]
    pub fn last_state(&self) -> &M {
        self.state_after(self.steps.len())
    }

    /// For a broken liveness rule, how many steps come before those that repeat forever.
    ///
    /// If that is all of them, the run stays in its last state.
    #[must_use]
    pub fn loop_start(&self) -> Option<usize> {
        self.loop_start
    }

    /// Adds a step that was taken or that panicked.
    pub(crate) fn push(&mut self, attempt: Attempt<M>) {
        match attempt {
            Attempt::Taken(step) => self.steps.push(step),
            Attempt::Panicked { action, .. } => self.panicking_step = Some(action),
            Attempt::Disabled { .. } | Attempt::DomainPanicked { .. } => {}
        }
    }

    /// Each step as `replay` takes it.
    pub(crate) fn calls(&self) -> Vec<String> {
        self.actions().map(|action| self.info.call(action).to_string()).collect()
    }

    fn action(&self, step: usize) -> &M::Action {
        let action = self.steps.get(step).map(|step| &step.action);
        action.or(self.panicking_step.as_ref()).expect("the step is in the trace")
    }

    pub(crate) fn state_after(&self, steps: usize) -> &M {
        steps.checked_sub(1).map_or(&*self.start, |last| &self.steps[last].next)
    }
}

/// A trace without its type, so that what shows it is compiled once.
pub(crate) trait AnyTrace {
    fn info(&self) -> &ModelInfo;
    fn step_count(&self) -> usize;
    fn call(&self, step: usize) -> Call;
    /// `None` after a step that panicked.
    fn value_after(&self, steps: usize) -> Option<Value>;
    /// `None` if the action returns nothing, or panicked.
    fn returned(&self, step: usize) -> Option<Value>;
    fn process_steps(&self, step: usize) -> Vec<ProcessStep>;
    fn repeats_from(&self) -> Option<usize>;
    /// The path of each process that waits at the end, and what for.
    fn waiting_processes(&self) -> Vec<(String, Value)>;
}

pub(crate) fn erased<M: Model>(traces: &[Trace<M>]) -> Vec<&dyn AnyTrace> {
    traces.iter().map(|trace| trace as &dyn AnyTrace).collect()
}

impl<M: Model> AnyTrace for Trace<M> {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn step_count(&self) -> usize {
        self.len()
    }

    fn call(&self, step: usize) -> Call {
        self.info.call(self.action(step))
    }

    fn value_after(&self, steps: usize) -> Option<Value> {
        (steps <= self.steps.len()).then(|| self.state_after(steps).to_value())
    }

    fn returned(&self, step: usize) -> Option<Value> {
        returned_value::<M>(&self.steps.get(step)?.output)
    }

    fn process_steps(&self, step: usize) -> Vec<ProcessStep> {
        process_steps(self.state_after(step), self.action(step))
    }

    fn repeats_from(&self) -> Option<usize> {
        self.loop_start
    }

    fn waiting_processes(&self) -> Vec<(String, Value)> {
        waiting_processes(self.last_state())
    }
}

/// What an action returned, without the variant of the output enum around it.
pub(crate) fn returned_value<M: Model>(output: &M::Output) -> Option<Value> {
    let value = M::output_value(output);
    (value != Value::Tuple(Vec::new())).then_some(value)
}
