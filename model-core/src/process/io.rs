//! How an async function asks for a step.

use super::datum::{Datum, Shared};
use super::program::Operation;
use crate::model::source::Source;
use crate::state::State;
use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::rc::Rc;
use std::task::{Poll, Waker};

const MAX_CHOICES: usize = 4096;
/// How often code may be polled, or pass a checkpoint, before it counts as spinning.
pub(super) const MAX_TURNS: u32 = 100_000;

/// A process's only way to its world, `W`. Implement the real code's traits for it.
///
/// The closure of a step is called for each world in which the step is tried, so it is `Fn`, and
/// owns what it needs. A step begins to wait when its future is first polled. Several may wait at
/// once, as in a `join!`. Dropping one withdraws it: it then never happens, and the report says so.
pub struct Io<W>(PhantomData<fn(&mut W)>);

impl<W: State> Io<W> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }

    /// One atomic step, which gives the process what `effect` returns.
    #[track_caller]
    pub fn step<T: State>(
        &self,
        label: impl Into<String>,
        effect: impl Fn(&mut W) -> T + 'static,
    ) -> impl Future<Output = T> {
        self.step_when(label, |_| true, effect)
    }

    /// A step that can be taken only while `guard` is true, such as taking a lock.
    #[track_caller]
    pub fn step_when<T: State>(
        &self,
        label: impl Into<String>,
        guard: impl Fn(&W) -> bool + 'static,
        effect: impl Fn(&mut W) -> T + 'static,
    ) -> impl Future<Output = T> {
        let effect = move |world: &mut W, _| effect(world);
        let closures = Closures { guard, effect, types: PhantomData };
        answer(label.into(), None, closures, Source::caller())
    }

    /// One step for each choice, such as each way in which a call can fail.
    ///
    /// # Panics
    /// If there are more than 4,096 choices.
    #[track_caller]
    pub fn step_any<C: State, T: State>(
        &self,
        label: impl Into<String>,
        choices: impl IntoIterator<Item = C>,
        effect: impl Fn(&mut W, C) -> T + 'static,
    ) -> impl Future<Output = T> {
        let choices: Vec<_> = choices.into_iter().take(MAX_CHOICES + 1).collect();
        assert!(
            choices.len() <= MAX_CHOICES,
            "a step has more than {MAX_CHOICES} choices. List a few that stand for the rest"
        );
        let texts = choices.iter().map(|choice| choice.to_value().to_string()).collect();
        let effect = move |world: &mut W, choice: usize| effect(world, choices[choice].clone());
        let closures = Closures { guard: |_: &W| true, effect, types: PhantomData };
        answer(label.into(), Some(texts), closures, Source::caller())
    }

    /// Claims that from here on, what the process does depends only on its function and arguments,
    /// on `value`, and on the steps that it next waits for.
    ///
    /// Histories that agree on those become one state, so an endless loop gets a finite graph. The
    /// claim is tested, and one that is found false makes the check
    /// [`Invalid`](crate::Verdict::Invalid).
    #[track_caller]
    pub fn checkpoint(&self, value: impl State) {
        let checkpoint = (Shared::new(value), Source::caller());
        let passed = with_port(|port| {
            port.checkpoint = Some(checkpoint);
            port.checkpoints += 1;
            port.checkpoints
        });
        assert!(
            passed <= MAX_TURNS,
            "the process spins: it passed {MAX_TURNS} checkpoints without waiting for a step. \
             Make what its loop waits for a `step_when`"
        );
    }
}

impl<W> Clone for Io<W> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<W> fmt::Debug for Io<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Io")
    }
}

struct Closures<W, T, G, E> {
    guard: G,
    effect: E,
    types: PhantomData<fn(&mut W) -> T>,
}

impl<W: State, T: State, G, E> Operation for Closures<W, T, G, E>
where
    G: Fn(&W) -> bool,
    E: Fn(&mut W, usize) -> T,
{
    fn is_enabled(&self, world: &dyn Any) -> bool {
        (self.guard)(world.downcast_ref().unwrap_or_else(|| of_another_process::<W>()))
    }

    fn run(&self, world: &mut dyn Any, choice: usize, answered: &mut dyn FnMut(&dyn Datum)) {
        let world = world.downcast_mut().unwrap_or_else(|| of_another_process::<W>());
        answered(&(self.effect)(world, choice));
    }
}

fn of_another_process<W>() -> ! {
    panic!("an `Io<{}>` is used by a process with another world. Use its own", type_name::<W>())
}

/// It is `Send` if the closures are, since only the ticket is kept while it waits.
async fn answer<T: State>(
    label: String,
    choices: Option<Vec<String>>,
    operation: impl Operation + 'static,
    source: Source,
) -> T {
    let ticket = Ticket::new(label, choices, Rc::new(operation), source);
    poll_fn(move |context| ticket.poll(context.waker()).map(|it| it.get::<T>().clone())).await
}

pub(super) struct Request {
    pub label: String,
    pub choices: Option<Vec<String>>,
    pub operation: Rc<dyn Operation>,
    pub source: Source,
    pub waker: Option<Waker>,
    pub answer: Option<Shared>,
}

/// What the code of one run has asked for.
#[derive(Default)]
pub(super) struct Port {
    /// By their tickets, and so by their age.
    pub requests: BTreeMap<u64, Request>,
    pub checkpoint: Option<(Shared, Source)>,
    pub checkpoints: u32,
}

thread_local! {
    /// That of the run that is being polled. An `Io` holds nothing, so that it can be `Send`.
    static PORT: RefCell<Option<Rc<RefCell<Port>>>> = const { RefCell::new(None) };
    static TICKETS: Cell<u64> = const { Cell::new(0) };
}

pub(super) fn connected<T>(port: &Rc<RefCell<Port>>, run: impl FnOnce() -> T) -> T {
    struct Outer(Option<Rc<RefCell<Port>>>);
    impl Drop for Outer {
        fn drop(&mut self) {
            PORT.set(self.0.take());
        }
    }
    let _outer = Outer(PORT.replace(Some(Rc::clone(port))));
    run()
}

const OUTSIDE: &str = "an `Io` is used outside its process, such as on another thread or in a \
                       step's closure. Await its steps in the process's own code";

fn with_port<T>(change: impl FnOnce(&mut Port) -> T) -> T {
    change(&mut PORT.with_borrow(Clone::clone).expect(OUTSIDE).borrow_mut())
}

struct Ticket(u64);

impl Ticket {
    fn new(
        label: String,
        choices: Option<Vec<String>>,
        operation: Rc<dyn Operation>,
        source: Source,
    ) -> Self {
        let number = TICKETS.replace(TICKETS.get() + 1);
        let request = Request { label, choices, operation, source, waker: None, answer: None };
        with_port(|port| port.requests.insert(number, request));
        Self(number)
    }

    fn poll(&self, waker: &Waker) -> Poll<Shared> {
        with_port(|port| {
            let request = port.requests.get_mut(&self.0).expect(OUTSIDE);
            request.waker = Some(waker.clone());
            request.answer.clone().map_or(Poll::Pending, Poll::Ready)
        })
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let port = PORT.try_with(|port| port.borrow().clone()).ok().flatten();
        // Its closures are dropped only once the port is free, since they may own other tickets.
        let request = port.and_then(|port| port.borrow_mut().requests.remove(&self.0));
        drop(request);
    }
}
