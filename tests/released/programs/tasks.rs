use crate::support::panics;
use model_core::tasks::{Lost, Reply, Request, Spawner, Task, Tasks, Wire};
use std::collections::{BTreeSet, HashSet};
use std::{cell::RefCell, future::pending, rc::Rc};

#[test]
fn every_fate_of_a_request() {
    let (mut tasks, wire) = (Tasks::new(), Wire::<u8, u8>::new());
    let answers = Rc::new(RefCell::new([None; 5]));
    assert!(wire.is_empty() && panics(|| wire.take(0)));
    for n in 0..5 {
        let (wire, answers) = (wire.clone(), answers.clone());
        tasks.start(async move {
            let answer: Result<u8, Lost> = wire.call(n).await;
            answers.borrow_mut()[usize::from(n)] = Some(answer);
        });
    }
    assert_eq!((wire.len(), wire.requests()), (5, vec![0, 1, 2, 3, 4]));

    let request: Request<u8, u8> = wire.take(0);
    assert_eq!((request.body(), request.is_awaited()), (&0, true));
    assert!(!format!("{wire:?}{request:?}").is_empty());
    request.answer(|n| n + 10);
    wire.take_newest().lose_request();
    let mut served = None;
    wire.take_where(|&n| n == 2).lose_answer(|n| *served.insert(n));
    let reply: Reply<u8> = wire.take(0).serve(|n| n + 10);
    assert!(!format!("{reply:?}").is_empty());
    reply.deliver();
    wire.take(0).serve(|n| n).lose();
    tasks.run_until_stalled();
    assert_eq!(*answers.borrow(), [Ok(10), Ok(11), Err(Lost), Err(Lost), Err(Lost)].map(Some));
    assert_eq!(served, Some(2));

    let error: Box<dyn std::error::Error + Send + Sync> = Lost.into();
    assert!(!error.to_string().is_empty());
}

#[test]
fn spawning_and_crashing() {
    fn sendable<F: Future + Send + 'static>(future: F) -> F {
        future
    }
    let (mut tasks, wire) = (Tasks::default(), Wire::<(), ()>::default());
    let call = sendable(wire.call(()));
    let first: Task = tasks.spawn(async { call.await.unwrap() });
    let spawner: Spawner = tasks.spawner().clone();
    let second = spawner.spawn(pending()).unwrap();
    tasks.run_until_stalled();
    assert!(tasks.is_running(first) && tasks.is_running(second));
    assert_eq!((HashSet::from([first, second]).len(), BTreeSet::from([first; 2]).len()), (2, 1));
    assert!(!format!("{tasks:?}{spawner:?}{first:?}").is_empty());

    tasks.crash(first);
    assert!(!tasks.is_running(first) && tasks.is_running(second) && !wire.take(0).is_awaited());
    tasks.crash_all();
    assert!(!tasks.is_running(second));
    drop(tasks);
    assert_eq!(spawner.spawn(async {}), None);
}
