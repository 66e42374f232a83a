//! The async helper by itself.

use super::support::{assert_says, panic_of};
use model_core::tasks::{Lost, Task, Tasks, Wire};
use std::cell::RefCell;
use std::rc::Rc;
use std::task::Poll;

#[derive(Default)]
struct Callers {
    tasks: Tasks,
    wire: Wire<u8, u8>,
    results: Rc<RefCell<Vec<Result<u8, Lost>>>>,
}

impl Callers {
    fn call(&mut self, body: u8) -> Task {
        let (call, results) = (self.wire.call(body), Rc::clone(&self.results));
        self.tasks.spawn(async move {
            let result = call.await;
            results.borrow_mut().push(result);
        })
    }

    fn new_results(&mut self) -> Vec<Result<u8, Lost>> {
        self.tasks.run_until_stalled();
        self.results.take()
    }
}

#[test]
fn each_request_meets_its_fate_in_any_order() {
    let (mut callers, mut served) = (Callers::default(), Vec::new());
    (1..=4).for_each(|body| _ = callers.call(body));
    assert!(callers.wire.is_empty());
    assert_eq!((callers.new_results(), callers.wire.requests()), (vec![], vec![1, 2, 3, 4]));
    let mut server = |body| {
        served.push(body);
        body * 10
    };

    let late = callers.wire.take_where(|&body| body == 2).serve(&mut server);
    callers.wire.take_newest().answer(&mut server);
    assert_eq!(callers.new_results(), [Ok(40)]);
    callers.wire.take(1).lose_answer(&mut server);
    callers.wire.take(0).lose_request();
    assert_eq!(callers.new_results(), [Err(Lost), Err(Lost)]);
    late.deliver();
    assert_eq!((callers.new_results(), served), (vec![Ok(20)], vec![2, 4, 3]));
}

#[test]
fn the_request_of_a_crashed_task_can_still_arrive() {
    let mut callers = Callers::default();
    let (first, second, unstarted) = (callers.call(1), callers.call(2), callers.call(3));
    callers.tasks.crash(unstarted);
    callers.tasks.run_until_stalled();
    callers.tasks.crash(first);
    assert!(!callers.tasks.is_running(first) && callers.tasks.is_running(second));

    let orphan = callers.wire.take(0);
    assert_eq!((*orphan.body(), orphan.is_awaited(), callers.wire.len()), (1, false, 1));
    orphan.answer(|body| body);
    callers.tasks.crash_all();
    callers.wire.take(0).answer(|body| body);
    assert_eq!(callers.new_results(), []);
}

#[test]
fn a_task_can_spawn_another_until_the_tasks_are_dropped() {
    let (mut tasks, wire) = (Tasks::new(), Wire::<u8, ()>::new());
    let (spawner, call) = (tasks.spawner(), wire.call(7));
    tasks.spawn(async move { _ = spawner.spawn(async { _ = call.await }) });
    tasks.run_until_stalled();
    assert_eq!(wire.requests(), [7]);

    let spawner = tasks.spawner();
    drop(tasks);
    assert_eq!((spawner.spawn(async {}), wire.take(0).is_awaited()), (None, false));
}

#[test]
fn a_task_that_spins_is_a_message_and_not_a_hang() {
    let mut tasks = Tasks::new();
    tasks.spawn(std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        Poll::Pending
    }));
    let payload =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tasks.run_until_stalled()));
    assert_says(payload.unwrap_err().downcast_ref::<&str>().unwrap(), "never stall");
}

#[test]
fn taking_a_request_that_was_never_sent_says_why() {
    let wire = Wire::<u8, ()>::new();
    assert_says(&panic_of(|| _ = wire.take(0)), "the code did not send it");
    assert_says(&panic_of(|| _ = wire.take_newest()), "no request is waiting");
    assert_says(&panic_of(|| _ = wire.take_where(|_| true)), "no request matches");
}

#[test]
fn start_runs_the_new_task_and_the_woken_ones() {
    let mut callers = Callers::default();
    callers.call(1);
    let call = callers.wire.call(2);
    let task = callers.tasks.start(async { _ = call.await });
    assert_eq!(callers.wire.requests(), [1, 2]);
    assert!(callers.tasks.is_running(task));
}
