//! Runs an async function from one answer to the next.

use super::datum::Shared;
use super::io::{MAX_TURNS, Port, connected};
use super::program::{Input, Operation, Progress, Run, Status, TIME, Trouble, Wait};
use super::step::number_repeats;
use crate::run::polling;
use futures_core::future::LocalBoxFuture;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Poll, Wake, Waker};

/// The function's own future.
pub(super) struct MainTask {
    future: Option<LocalBoxFuture<'static, ()>>,
    is_woken: Arc<Flag>,
}

#[derive(Default)]
pub(super) struct Flag(pub AtomicBool);

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl MainTask {
    /// Says whether it was woken.
    pub fn poll_if_woken(
        &mut self,
        poll: fn(&mut LocalBoxFuture<'static, ()>, &Waker) -> Poll<()>,
    ) -> bool {
        let is_woken = self.is_woken.0.swap(false, Relaxed);
        let Some(future) = self.future.as_mut().filter(|_| is_woken) else { return false };
        if poll(future, &Waker::from(Arc::clone(&self.is_woken))).is_ready() {
            self.future = None;
        }
        true
    }
}

pub(super) trait Executor {
    /// Wakes `answered`, and runs every task until it waits.
    fn run_until_idle(&self, main: &mut MainTask, answered: Option<Waker>) -> Result<(), Trouble>;

    /// Goes on to the next timer that wakes a task, and says whether there was one.
    fn let_time_pass(&self, _main: &mut MainTask) -> Result<bool, Trouble> {
        Ok(false)
    }

    fn has_tasks(&self) -> bool {
        false
    }

    /// Drops the tasks.
    fn shut_down(self: Box<Self>, main: &mut Option<LocalBoxFuture<'static, ()>>) {
        *main = None;
    }
}

pub(super) struct NoRuntime;

impl Executor for NoRuntime {
    fn run_until_idle(&self, main: &mut MainTask, answered: Option<Waker>) -> Result<(), Trouble> {
        answered.into_iter().for_each(Waker::wake);
        let is_idle = (0..MAX_TURNS).any(|_| !main.poll_if_woken(polling::poll));
        is_idle.then_some(()).ok_or(Trouble::Spins)
    }
}

pub(super) struct Function {
    /// `None` only while it is dropped.
    executor: Option<Box<dyn Executor>>,
    main: MainTask,
    result: Rc<OnceCell<Shared>>,
    port: Rc<RefCell<Port>>,
    /// The ticket of each step in the last status.
    tickets: Vec<u64>,
}

impl Function {
    pub fn new(executor: Box<dyn Executor>, call: LocalBoxFuture<'static, Shared>) -> Self {
        let result = Rc::new(OnceCell::new());
        let slot = Rc::clone(&result);
        let future = Box::pin(async move { drop(slot.set(call.await)) });
        let main = MainTask { future: Some(future), is_woken: Arc::new(Flag(true.into())) };
        Self { executor: Some(executor), main, result, port: Rc::default(), tickets: Vec::new() }
    }

    fn run<T>(&mut self, run: impl FnOnce(&dyn Executor, &mut MainTask) -> T) -> T {
        let executor = self.executor.as_deref().expect("it is not being dropped");
        connected(&self.port, || run(executor, &mut self.main))
    }

    fn answer(&mut self, input: &Input) -> Option<Waker> {
        let mut port = self.port.borrow_mut();
        let request = port.requests.get_mut(&self.tickets.remove(input.wait))?;
        request.answer = Some(input.value.clone());
        request.waker.take()
    }

    fn status(&mut self) -> Status {
        let mut port = self.port.borrow_mut();
        let mut waiting: Vec<_> = port.requests.iter().filter(|it| it.1.answer.is_none()).collect();
        // Not by age alone, since `select!` polls its branches in a random order.
        waiting.sort_by_key(|(_, request)| (&request.label, &request.choices));
        self.tickets = waiting.iter().map(|(ticket, _)| **ticket).collect();
        let mut waits: Vec<_> = (waiting.into_iter())
            .map(|(_, it)| Wait { label: it.label.clone(), choices: it.choices.clone() })
            .collect();
        number_repeats(waits.iter_mut().map(|wait| &mut wait.label));
        let (shown, checkpoint) = (self.result.get().cloned(), port.checkpoint.take());
        port.checkpoints = 0;
        // After the end, a claim says nothing.
        let checkpoint =
            checkpoint.filter(|_| shown.is_none() || !waits.is_empty() || self.may_have_tasks());
        Status { waits, shown, checkpoint, ..Status::default() }
    }

    fn may_have_tasks(&self) -> bool {
        self.executor.as_ref().is_some_and(|executor| executor.has_tasks())
    }
}

impl Run for Function {
    fn resume(&mut self, input: Option<&Input>) -> Progress {
        let answered = input.filter(|it| it.wait != TIME).and_then(|input| self.answer(input));
        let mut others: Vec<_> = {
            let requests = &self.port.borrow().requests;
            self.tickets
                .iter()
                .map(|it| (*it, requests[it].label.clone(), requests[it].source))
                .collect()
        };
        let ending = self.run(|executor, main| match input {
            Some(Input { wait: TIME, .. }) => executor.let_time_pass(main).map(drop),
            _ => executor.run_until_idle(main, answered),
        });
        let status = ending.map_or_else(Status::of, |()| self.status());
        others.retain(|(ticket, ..)| !self.port.borrow().requests.contains_key(ticket));
        let withdrawn = others.into_iter().map(|(_, label, source)| (label, source)).collect();
        Progress { status, output: None, withdrawn }
    }

    fn operations(&self) -> Vec<Rc<dyn Operation>> {
        let requests = &self.port.borrow().requests;
        self.tickets.iter().map(|ticket| Rc::clone(&requests[ticket].operation)).collect()
    }

    fn has_timer(&mut self) -> bool {
        self.run(|executor, main| executor.let_time_pass(main)).unwrap_or(true)
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Some(executor) = self.executor.take() {
            connected(&self.port, || executor.shut_down(&mut self.main.future));
        }
    }
}
