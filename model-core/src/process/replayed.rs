//! A deterministic object as a value.

use super::datum::{Datum, Shared};
use super::history::History;
use super::program::{Input, Kind, Program, Progress, Run, Status};
use super::{history_value, tables};
use crate::model::panics;
use crate::state::State;
use crate::state::value::Value;
use std::marker::PhantomData;

/// A deterministic object that need not be cloned or compared, such as a node of a protocol that
/// does no I/O. [`Replayed`] puts it in a state.
pub trait Machine: Sized + 'static {
    /// What it is made from.
    type Setup: State;
    /// What can happen to it, such as a message or a tick.
    type Input: State;
    /// What it does in reply, such as the messages that it sends.
    type Output: State;
    /// All that its future depends on.
    type View: State;

    /// Makes one that has had no input.
    fn new(setup: &Self::Setup) -> Self;

    /// Gives it one input.
    fn feed(&mut self, input: &Self::Input) -> Self::Output;

    /// Two with one setup and one view count as one. That is tested, and a view that is found to
    /// leave something out makes the check [`Invalid`](crate::Verdict::Invalid).
    fn view(&self) -> Self::View;
}

/// A [`Machine`] as a [`State`](trait@State). Reports show its view.
///
/// The machine is rebuilt from its inputs when it gets one that no machine with that view has had.
/// Every other step is looked up.
///
/// A state that holds one cannot be checked with [`symmetry`](crate::Checker::symmetry).
pub struct Replayed<T> {
    history: History,
    types: PhantomData<fn() -> T>,
}

history_value!([T: Machine] Replayed<T>);

impl<T: Machine> Replayed<T> {
    /// One that has had no input.
    ///
    /// # Panics
    /// If [`Machine::new`] does.
    #[track_caller]
    pub fn new(setup: T::Setup) -> Self {
        let start = |setup: &dyn Datum| Box::new(Running(T::new(setup.get()))) as Box<dyn Run>;
        let program = Program::new::<T>(Kind::Machine, Shared::new(setup), Box::new(start));
        Self { history: unless_panicked(&tables::start(&program).history), types: PhantomData }
    }

    /// Gives it one input, and returns what it does in reply.
    ///
    /// # Panics
    /// If [`Machine::feed`] does.
    pub fn feed(&mut self, input: T::Input) -> T::Output {
        let edge = self.history.entry().edge(0, &input);
        self.history = unless_panicked(&edge.to);
        edge.output.as_ref().expect("it did not panic").get::<T::Output>().clone()
    }

    /// The [`Machine::view`] after the inputs so far.
    #[must_use]
    pub fn view(&self) -> &T::View {
        self.history.status().shown.as_ref().expect("it did not panic").get()
    }

    fn shown(&self) -> Value {
        self.view().value()
    }
}

fn unless_panicked(history: &History) -> History {
    match history.status().panic() {
        Some(panic) => panics::resume(panic.clone()),
        None => history.clone(),
    }
}

struct Running<T>(T);

impl<T: Machine> Run for Running<T> {
    fn resume(&mut self, input: Option<&Input>) -> Progress {
        let output = input.map(|input| Shared::new(self.0.feed(input.value.get())));
        let status = Status { shown: Some(Shared::new(self.0.view())), ..Status::default() };
        Progress { status, output, withdrawn: Vec::new() }
    }
}
