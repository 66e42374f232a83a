//! A process as a value, outside any check.

use super::system::{labels, system, take};
use futures_lite::future::zip;
use model_core::prelude::*;
use model_core::process::{Io, Process};
use std::rc::Rc;

async fn reader(io: Io<u8>, times: u8) -> u8 {
    let mut sum = 0;
    for _ in 0..times {
        sum += io.step("reads", |world| *world).await;
    }
    sum
}

fn after_reading(times: u8, worlds: &[u8]) -> Process<u8, u8> {
    let mut process = Process::new(reader, times);
    worlds.iter().for_each(|world| take(&mut process, "reads", &mut world.clone()));
    process
}

#[test]
fn equal_calls_with_equal_answers_are_equal() {
    assert_eq!(after_reading(3, &[]), after_reading(3, &[]));
    assert_eq!(after_reading(3, &[1, 2]), after_reading(3, &[1, 2]));
    assert_ne!(after_reading(3, &[1, 2]), after_reading(3, &[2, 1]));
    assert_ne!(after_reading(3, &[]), after_reading(2, &[]));
    assert_ne!(after_reading(3, &[]), Process::new(|io, times: u8| reader(io, times + 1), 3));
}

#[test]
fn finished_processes_are_their_results() {
    assert_eq!(after_reading(2, &[1, 2]), after_reading(1, &[3]));
    assert_ne!(after_reading(2, &[1, 2]), after_reading(2, &[1, 1]));
    assert_eq!(format!("{:?}", after_reading(1, &[3])), "Returned(3)");
    assert!(after_reading(0, &[]).is_finished());
}

#[test]
fn a_check_can_start_from_a_process_that_has_run() {
    let report = Checker::new(system([after_reading(3, &[255, 0])])).run();
    assert_eq!(report.states(), 2);
    let mut start = system([after_reading(3, &[255, 0])]);
    start.world = 1;
    assert_eq!(Checker::new(start).run().assert_breaks("panic").len(), 1);
}

#[test]
fn equal_labels_are_numbered_by_age() {
    async fn twice(io: Io<u8>, (): ()) -> u8 {
        let write = |value| io.step("writes", move |world| *world = value);
        let same = io.step_any("picks", [7, 7], |_, it: u8| it);
        zip(zip(write(1), write(2)), zip(same, io.step("writes #2", |_| ()))).await.1.0
    }
    let (mut process, mut world) = (Process::new(twice, ()), 0);
    let all = ["picks: 7", "picks: 7 #2", "writes", "writes #2", "writes #2 #2"];
    assert_eq!(labels(&process, 0), all);
    take(&mut process, "writes #2", &mut world);
    assert_eq!(world, 2);
}

#[test]
#[should_panic = r#"cannot take "reads" here: it has returned 0"#]
fn a_step_of_another_process_is_refused() {
    let step = after_reading(1, &[]).steps(&0).next().unwrap();
    after_reading(0, &[]).take(step, &mut 0);
}

#[test]
fn the_tables_are_freed_with_their_check() {
    thread_local!(static TOKEN: Rc<()> = Rc::default());
    async fn holder(io: Io<u8>, (): ()) -> u8 {
        loop {
            io.checkpoint(());
            let token = TOKEN.with(Rc::clone);
            io.step("flips", move |world| *world ^= Rc::strong_count(&token).min(1) as u8).await;
        }
    }
    let report = verify(system([Process::new(holder, ())]));
    assert_eq!((TOKEN.with(Rc::strong_count), report.states()), (1, 2));
}

#[test]
fn a_long_history_is_dropped_without_recursion() {
    async fn endless(io: Io<u8>, (): ()) -> u8 {
        loop {
            io.step("rests", |_| ()).await;
        }
    }
    let check = || Checker::new(system([Process::new(endless, ())])).max_states(600).run().states();
    let small_stack = std::thread::Builder::new().stack_size(96 << 10);
    assert_eq!(small_stack.spawn(check).unwrap().join().unwrap(), 600);
}

#[test]
fn steps_can_be_sent_to_other_threads() {
    fn is_send(_: impl Send) {}
    fn is_shared(_: impl Clone + Send + Sync) {}
    let asserts = |io: Io<u8>, ()| async move {
        is_send(reader(io.clone(), 1));
        is_send(io.step_any("picks", [1u8], |_, it| it));
        is_shared(io);
        7
    };
    assert_eq!(Process::new(asserts, ()).result(), Some(&7));
}
