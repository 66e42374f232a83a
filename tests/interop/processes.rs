//! Processes on a runtime of their own.

use crate::system::{assert_reports, check, labels, system, take};
use model_core::prelude::*;
use model_core::process::{Io, Process};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use tokio::{select, spawn, task};

const TIME: &str = "lets time pass";
const SECOND: Duration = Duration::from_secs(1);

async fn add(io: Io<u8>) -> u8 {
    io.step("adds", |world| *world += 1).await;
    0
}

#[test]
fn each_step_of_time_goes_to_the_next_timer_that_wakes_a_task() {
    async fn sleeper(_: Io<u8>, (): ()) -> u8 {
        let start = Instant::now();
        let _ = timeout(SECOND, task::yield_now()).await;
        sleep(Duration::ZERO).await;
        sleep(Duration::from_micros(1)).await;
        sleep(200 * 24 * 3600 * SECOND).await;
        (start.elapsed().as_secs() / (24 * 3600)) as u8
    }
    let mut process = Process::on_tokio(sleeper, ());
    (0..2).for_each(|_| take(&mut process, TIME, &mut 0));
    assert_eq!((process.result(), labels(&process, 0)), (Some(&200), vec![]));
}

#[test]
fn with_no_timer_no_time_passes() {
    assert_eq!(labels(&Process::on_tokio(|io, ()| add(io), ()), 0), ["adds"]);
}

#[test]
fn tasks_run_until_idle_however_long_their_chain() {
    async fn relay(io: Io<u8>, (): ()) -> u8 {
        let (sender, mut last) = mpsc::channel(1);
        for _ in 0..100 {
            let (next, receiver) = mpsc::channel(1);
            spawn(async move {
                task::yield_now().await;
                next.send(last.recv().await.unwrap()).await
            });
            last = receiver;
        }
        spawn(async move { sender.send(add(io).await + 7).await });
        timeout(SECOND, last.recv()).await.ok().flatten().unwrap_or(0)
    }
    let mut process = Process::on_tokio(relay, ());
    assert_eq!(labels(&process, 0), ["adds", TIME]);
    take(&mut process, "adds", &mut 0);
    assert_eq!(process.result(), Some(&7));
}

#[test]
fn a_spawned_task_outlives_the_function() {
    async fn detaches(io: Io<u8>, (): ()) -> u8 {
        spawn(async {
            sleep(SECOND).await;
            add(io).await
        });
        1
    }
    let report = check(Process::on_tokio(detaches, ()));
    assert_eq!(report.states(), 3);
    assert_reports(
        &report,
        Verdict::Holds,
        &["tasks of `detaches`: between steps, run in one order"],
    );
}

#[test]
fn a_panic_in_a_spawned_task_is_broken() {
    async fn detaches(io: Io<u8>, (): ()) -> u8 {
        spawn(async { assert_eq!(add(io).await, 1, "unheard") });
        1
    }
    let phrases = ["unheard", "at tests/interop/processes.rs:"];
    assert_reports(&check(Process::on_tokio(detaches, ())), Verdict::Broken, &phrases);
}

#[test]
fn the_order_in_which_select_polls_does_not_matter() {
    async fn selects(io: Io<u8>, (): ()) -> u8 {
        select! {
            it = io.step("reads", |world| *world) => it,
            it = add(io.clone()) => it,
            () = sleep(SECOND) => 2,
        }
    }
    let report = check(Process::on_tokio(selects, ()));
    assert_eq!(report.states(), 4);
    assert_reports(&report, Verdict::Holds, &[r#"dropped step "adds""#]);
}

#[test]
fn a_select_between_two_ready_branches_does_not_repeat() {
    async fn tosses(io: Io<u8>, (): ()) -> u8 {
        let mut heads = add(io).await;
        for _ in 0..4 {
            heads = 2 * heads + select! { () = async {} => 0, () = async {} => 1 };
        }
        heads
    }
    assert_reports(
        &check(Process::on_tokio(tosses, ())),
        Verdict::Invalid,
        &["does not repeat itself"],
    );
}

#[test]
fn a_checkpoint_must_account_for_the_clock() {
    async fn ticks(io: Io<u8>, has_deadline: bool) -> u8 {
        let start = Instant::now();
        while !has_deadline || start.elapsed() < 60 * SECOND {
            io.checkpoint(());
            sleep(SECOND).await;
            io.step("flips", |world| *world ^= 1).await;
        }
        0
    }
    assert_eq!(verify(system([Process::on_tokio(ticks, false)])).states(), 4);
    assert_reports(
        &check(Process::on_tokio(ticks, true)),
        Verdict::Invalid,
        &["leaves something out"],
    );
}

#[test]
fn what_a_search_cannot_follow_is_named() {
    async fn unruly(io: Io<u8>, how: u8) -> u8 {
        add(io).await;
        match how {
            0 => spawn(async {
                loop {
                    task::yield_now().await
                }
            })
            .await
            .unwrap(),
            1 => task::spawn_blocking(|| 0).await.unwrap(),
            _ => {
                let (_sender, mut receiver) = mpsc::channel(1);
                receiver.recv().await.unwrap()
            }
        }
    }
    for (how, fault) in
        [(0, "spins"), (1, "starts a thread"), (2, "waits for something that no step")]
    {
        let phrase = format!("`unruly` {fault}");
        assert_reports(&check(Process::on_tokio(unruly, how)), Verdict::Broken, &[&phrase]);
    }
}

#[test]
fn tokio_code_in_a_plain_process_gets_the_cure() {
    let sleeps = |_: Io<u8>, ()| async { timeout(SECOND, async { 0 }).await.unwrap() };
    assert_reports(&check(Process::new(sleeps, ())), Verdict::Broken, &["`Process::on_tokio`"]);
}

#[tokio::test]
#[should_panic = "Check the model in a plain #[test]"]
async fn it_cannot_run_inside_another_runtime() {
    Process::on_tokio(|io, ()| add(io), ());
}

#[tokio::test]
async fn a_plain_process_can() {
    async fn yields(io: Io<u8>, (): ()) -> u8 {
        let lock = tokio::sync::Mutex::new(());
        for _ in 0..300 {
            drop(lock.lock().await);
        }
        task::yield_now().await;
        add(io).await
    }
    assert_eq!(verify(system([Process::new(yields, ())])).states(), 2);
}
