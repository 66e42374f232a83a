//! An async function as a value.

use super::datum::{Datum, Shared};
use super::function::{Executor, Function, NoRuntime};
use super::history::History;
use super::io::Io;
use super::program::{Kind, Program, Run};
use super::step::{Offer, Step};
use super::tables::{self, Entry};
use super::variant::Variant;
use super::{history_value, wording};
use crate::model::{panics, real_code};
use crate::state::State;
use crate::state::value::Value;
use std::any::Any;
use std::marker::PhantomData;

/// An async function, stopped where it waits. `W` is its world, and `R` its result.
///
/// It is a [`State`](trait@State). Equal calls that have had equal answers are equal, so a crash is
/// assigning a new one. Reports show `Waits("label")` or `Returned(result)`.
///
/// A state that holds one cannot be checked with [`symmetry`](crate::Checker::symmetry).
pub struct Process<W, R = ()> {
    history: History,
    types: PhantomData<fn(&mut W) -> R>,
}

history_value!([W: State, R: State] Process<W, R>);

impl<W: State, R: State> Process<W, R> {
    /// A call of an `async fn(Io<W>, A) -> R`, on no runtime.
    ///
    /// The function is known by its type, so pass it by name, or pass a closure that captures
    /// nothing. Anything else is a compile error:
    ///
    /// ```compile_fail,E0080
    /// use model_core::process::{Io, Process};
    ///
    /// let amount = 3;
    /// Process::new(move |io: Io<u8>, ()| async move { io.step("pays", move |it| *it += amount).await }, ());
    /// ```
    #[track_caller]
    pub fn new<A, F, Call>(function: F, arguments: A) -> Self
    where
        A: State,
        F: Fn(Io<W>, A) -> Call + Copy + 'static,
        Call: Future<Output = R> + 'static,
    {
        Self::of(Kind::Function, || Box::new(NoRuntime), function, arguments)
    }

    /// The same inside a paused tokio runtime of its own, so that `spawn`, `sleep` and `timeout` work.
    ///
    /// While a timer is set, one more step, `lets time pass`, goes on to the next that wakes a task,
    /// if that is within a year. Spawned tasks outlive the function, and can take steps too.
    ///
    /// # Panics
    /// Inside another runtime, such as that of a `#[tokio::test]`.
    #[cfg(feature = "tokio")]
    #[track_caller]
    pub fn on_tokio<A, F, Call>(function: F, arguments: A) -> Self
    where
        A: State,
        F: Fn(Io<W>, A) -> Call + Copy + 'static,
        Call: Future<Output = R> + 'static,
    {
        use super::on_tokio::{OnTokio, assert_outside_runtime};
        assert_outside_runtime();
        Self::of(Kind::OnTokio, || Box::new(OnTokio::new()), function, arguments)
    }

    #[track_caller]
    fn of<A: State, F, Call>(
        kind: Kind,
        executor: fn() -> Box<dyn Executor>,
        function: F,
        arguments: A,
    ) -> Self
    where
        F: Fn(Io<W>, A) -> Call + Copy + 'static,
        Call: Future<Output = R> + 'static,
    {
        const {
            assert!(
                size_of::<F>() == 0,
                "a process is known by its function's type, so that cannot be a pointer or a \
                 closure that captures. Name the function, and pass the rest as its argument"
            );
        }
        let start = move |arguments: &dyn Datum| -> Box<dyn Run> {
            let arguments = arguments.get::<A>().clone();
            let call = async move { Shared::new(function(Io::new(), arguments).await) };
            Box::new(Function::new(executor(), Box::pin(call)))
        };
        let program = Program::new::<F>(kind, Shared::new(arguments), Box::new(start));
        Self { history: tables::unstarted(program), types: PhantomData }
    }

    /// The steps that it can take in this world, in the order of their labels. Use them as the
    /// domain of an action's parameter.
    pub fn steps(&self, world: &W) -> impl Iterator<Item = Step> {
        let entry = self.history.entry();
        entry.note_world(world);
        (0..entry.offers.len()).filter_map(move |position| {
            let offer = &entry.offers[position];
            is_enabled(&entry, offer, world).then(|| offer.step.clone())
        })
    }

    /// Takes one of its [`steps`](Self::steps), and runs on until it waits again.
    ///
    /// # Panics
    /// If it cannot take that step, or if the real code panics.
    #[track_caller]
    pub fn take(&mut self, step: Step, world: &mut W) {
        self.history = take(&self.history, &step, world, self.address());
    }

    /// What the function returned, if it has.
    #[must_use]
    pub fn result(&self) -> Option<&R> {
        self.history.status().shown.as_ref().map(|result| result.get())
    }

    /// Whether the function has returned. Tasks that it spawned may still have steps.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.history.status().shown.is_some()
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn shown(&self) -> Value {
        let status = self.history.status();
        match real_code::is_marked(self.address(), status.is_waiting() || !self.is_finished()) {
            true => Value::Atom(wording::waits_for(status)),
            false => wording::process_value(status),
        }
    }
}

#[inline]
fn is_enabled(entry: &Entry, offer: &Offer, world: &dyn Any) -> bool {
    entry.operations.get(offer.wait).is_none_or(|operation| operation.is_enabled(world))
}

#[track_caller]
fn take(history: &History, step: &Step, world: &mut dyn Any, address: usize) -> History {
    let entry = history.entry();
    let offer = (entry.offers.iter().find(|offer| offer.step.is_clone_of(step)))
        .or_else(|| entry.offers.iter().find(|offer| offer.step == *step));
    // As in `steps`, which no mutant changes.
    let is_enabled = |offer: &&Offer| Variant::ORIGINAL.run(|| is_enabled(&entry, offer, world));
    let Some(offer) = offer.filter(is_enabled) else {
        let waits = wording::waits_for(entry.history.status());
        panic!("the process cannot take {step:?} here: it {waits}. Take one of its `steps`");
    };
    let mut next = entry.history.clone();
    let mut answered = |answer: &dyn Datum| {
        if real_code::is_recording() {
            real_code::record(address, step.label(), answer.value());
        }
        next = entry.edge(offer.wait, answer).to.clone();
    };
    match entry.operations.get(offer.wait) {
        Some(operation) => operation.run(world, offer.choice, &mut answered),
        None if entry.history.status().has_timer => answered(&()),
        None => {}
    }
    if let Some(panic) = next.status().panic() {
        panics::resume(wording::with_hint(panic));
    }
    next
}
