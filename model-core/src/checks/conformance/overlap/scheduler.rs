//! Runs two calls at once, one of tokio's operations at a time.
//!
//! An uncontended `lock().await` never yields. But it spends a unit of tokio's cooperative budget,
//! so a call that is polled with one unit stops at its second operation.

use crate::checks::conformance::driver::Mishap;
use crate::model::interrupt::Interrupt;
use crate::run::runtime::{PausedRuntime, WakerSlot};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;
use tokio::task::coop::has_budget_remaining;

/// In practice only a call that spins takes this many.
const MAX_TURNS: usize = 1_000;
/// A call that polls can make many before it counts as a deadlock.
const MAX_EVENTS: usize = 2 * MAX_TURNS;
/// One operation may be made of others, which each need a unit before any counts.
const MAX_UNITS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Call(u8),
    /// The spawned tasks run until they wait.
    Tasks,
}

/// Given two turns or more, of which the first is the one that interrupts nothing.
pub(crate) type Choose<'a> = &'a mut dyn FnMut(&[Turn]) -> Turn;

#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// `then` is `None` if the call panicked.
    Ran {
        call: usize,
        operations: usize,
        then: Option<Poll<()>>,
    },
    Tasks,
    Time(Duration),
}

#[derive(Default)]
struct Signal {
    is_woken: AtomicBool,
    /// Woken with no budget left, as a call is that could have gone on.
    is_starved: AtomicBool,
    /// Of the runtime, while the clock runs.
    parent: WakerSlot,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, SeqCst);
        self.is_starved.fetch_or(!has_budget_remaining(), SeqCst);
        self.parent.wake();
    }
}

struct Call<'a> {
    /// `None` once it has returned.
    future: Option<Pin<&'a mut dyn Future<Output = ()>>>,
    signal: Arc<Signal>,
    /// Otherwise it has not begun or has yielded, and must get the chance to stop before an operation.
    is_at_operation: bool,
}

impl Call<'_> {
    fn can_run(&self) -> bool {
        self.future.is_some() && self.signal.is_woken.load(SeqCst)
    }

    /// Says how many operations it did.
    fn take_turn(&mut self, runtime: &PausedRuntime) -> (usize, Poll<()>) {
        let (future, signal) = (self.future.as_mut().expect("it can run"), &self.signal);
        let waker = Waker::from(Arc::clone(signal));
        let mut units = usize::from(self.is_at_operation);
        loop {
            signal.is_woken.store(false, SeqCst);
            signal.is_starved.store(false, SeqCst);
            let (poll, left) = runtime
                .with_budget(units, || future.as_mut().poll(&mut Context::from_waker(&waker)));
            let is_starved = signal.is_starved.load(SeqCst);
            if poll.is_pending() && is_starved && left == units && (1..MAX_UNITS).contains(&units) {
                units += 1;
                continue;
            }
            self.is_at_operation = is_starved || !signal.is_woken.load(SeqCst);
            self.future.take_if(|_| poll.is_ready());
            return (usize::from(left < units), poll);
        }
    }
}

/// Says whether both calls returned within [`MAX_TURNS`] and the limits. Time passes only while
/// nothing can run.
pub(crate) fn race(
    runtime: &PausedRuntime,
    max_wait: Duration,
    futures: [Pin<&mut dyn Future<Output = ()>>; 2],
    choose: Choose<'_>,
    events: &mut Vec<Event>,
) -> Result<bool, Mishap> {
    let mut calls = futures.map(|future| {
        let signal = Arc::new(Signal { is_woken: true.into(), ..Signal::default() });
        Call { future: Some(future), signal, is_at_operation: false }
    });
    // The first of these goes on unless another is chosen.
    let mut order = [Turn::Call(0), Turn::Tasks, Turn::Call(1)];
    let (mut waited, mut may_have_tasks, mut turns) = (Duration::ZERO, false, Vec::new());
    let (mut turns_left, mut interrupt) = (MAX_TURNS, Interrupt::default());
    while calls.iter().any(|call| call.future.is_some()) {
        turns.clear();
        turns.extend(order.into_iter().filter(|turn| match *turn {
            Turn::Call(call) => calls[usize::from(call)].can_run(),
            Turn::Tasks => may_have_tasks || runtime.has_queued_tasks(),
        }));
        let turn = match turns[..] {
            [] => {
                let time = wait(runtime, max_wait.saturating_sub(waited), &calls);
                let time = time.ok_or(Mishap::Deadlock(max_wait))?;
                // The same instant may have woken tasks, which the runtime does not tell.
                (waited, may_have_tasks) = (waited + time, runtime.has_tasks());
                events.push(Event::Time(time));
                events.truncate(MAX_EVENTS);
                // A call that polls and sleeps for good must end as a deadlock.
                turns_left = if time.is_zero() { turns_left } else { MAX_TURNS };
                continue;
            }
            _ if turns_left == 0 || interrupt.must_stop() => return Ok(false),
            [only] => only,
            _ => choose(&turns),
        };
        turns_left -= 1;
        match turn {
            Turn::Tasks => {
                events.push(Event::Tasks);
                runtime.run_until_idle();
                may_have_tasks = false;
            }
            Turn::Call(number) => {
                let call = usize::from(number);
                events.push(Event::Ran { call, operations: 0, then: None });
                let (operations, poll) = calls[call].take_turn(runtime);
                *events.last_mut().expect("it was just added") =
                    Event::Ran { call, operations, then: Some(poll) };
                // A call that yields may be spinning until another has run.
                let first = if calls[call].is_at_operation { number } else { 1 - number };
                order = [Turn::Call(first), Turn::Tasks, Turn::Call(1 - first)];
            }
        }
    }
    runtime.run_until_idle();
    Ok(true)
}

/// Lets the clock run until a call is woken, and says for how long.
fn wait(runtime: &PausedRuntime, max_wait: Duration, calls: &[Call<'_>; 2]) -> Option<Duration> {
    let began = runtime.now();
    let woken = poll_fn(|context| {
        calls.iter().for_each(|call| call.signal.parent.set(context.waker()));
        if calls.iter().any(Call::can_run) { Poll::Ready(()) } else { Poll::Pending }
    });
    runtime.block_on(max_wait, woken).map(|()| runtime.now() - began)
}
