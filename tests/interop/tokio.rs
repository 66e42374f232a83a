//! `Tasks` must run as far inside a tokio runtime as outside one.

use model_core::tasks::Tasks;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::{LocalSet, spawn_local, yield_now};

/// Runs `test` with no runtime, in `block_on` as `#[tokio::test]` does, and in a spawned task.
fn everywhere(test: fn()) {
    test();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async { test() });
    LocalSet::new().block_on(&runtime, async { spawn_local(async move { test() }).await.unwrap() });
}

#[test]
fn tokios_budget_does_not_stall_a_task() {
    everywhere(|| {
        let (sender, mut receiver) = unbounded_channel();
        (0..1_000).for_each(|message| sender.send(message).unwrap());
        let (mut tasks, seen) = (Tasks::new(), Rc::new(Cell::new(0)));
        let count = Rc::clone(&seen);
        let task = tasks.start(async move {
            while receiver.recv().await.is_some() {
                count.set(count.get() + 1);
            }
        });
        assert_eq!((seen.get(), tasks.is_running(task)), (1_000, true));
    });
}

#[test]
fn a_task_that_yields_to_tokio_goes_on_in_the_next_round() {
    everywhere(|| {
        let (mut tasks, log) = (Tasks::new(), Rc::new(RefCell::new(String::new())));
        let (_sender, mut receiver) = unbounded_channel::<()>();
        let waiting = tasks.spawn(async move { _ = receiver.recv().await });
        for name in ['a', 'b'] {
            let log = Rc::clone(&log);
            tasks.spawn(async move {
                for _ in 0..3 {
                    yield_now().await;
                    log.borrow_mut().push(name);
                }
            });
        }
        tasks.run_until_stalled();
        assert_eq!((log.take(), tasks.is_running(waiting)), ("ababab".to_owned(), true));
    });
}
