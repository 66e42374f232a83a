//! What a report says of a process.

use super::system::{System, assert_reports, check, system};
use futures_lite::future::{or, pending, yield_now, zip};
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use std::cell::Cell;
use std::time::Duration;

async fn adder(io: Io<u8>, amount: u8) -> u8 {
    let seen = io.step("reads", |world| *world).await;
    io.step("adds", move |world| *world += amount).await;
    seen
}

#[test]
fn a_trace_shows_each_label_and_answer_and_where_the_process_waits() {
    let report = Checker::new(system([Process::new(adder, 100), Process::new(adder, 101)])).run();
    let phrases =
        ["1. process 0 reads", "returns 0", r#"Waits("adds")"#, "Returned(", r#"run(1, \"adds\")"#];
    assert_reports(&report, Verdict::Broken, &phrases);
}

#[test]
fn a_deadlock_says_what_each_waits_for() {
    async fn locker(io: Io<u8>, order: [u8; 2]) -> u8 {
        for bit in order {
            let is_free = move |locks: &u8| locks & bit == 0;
            io.step_when(format!("locks {bit}"), is_free, move |locks| *locks |= bit).await;
        }
        io.step("unlocks", std::mem::take).await
    }
    let report =
        Checker::new(system([Process::new(locker, [1, 2]), Process::new(locker, [2, 1])])).run();
    assert_eq!(report.assert_breaks("deadlock").len(), 2);
    let phrases = [r#"all[0] waits for "locks 2""#, r#"all[1] waits for "locks 1""#];
    assert_reports(&report, Verdict::Broken, &phrases);
}

#[test]
fn a_panic_has_the_line_of_the_real_code() {
    const LINE: u32 = line!() + 5;
    async fn fragile(io: Io<u8>, steps: u8) -> u8 {
        for _ in 0..steps {
            io.step("adds", |world| *world += 1).await;
        }
        panic!("out of order")
    }
    for steps in [0, 2] {
        let report = check(Process::new(fragile, steps));
        assert_eq!(report.assert_breaks("panic").len(), usize::from(steps.max(1)));
        let place = format!("out of order, at tests/processes/reports.rs:{LINE}");
        assert_reports(&report, Verdict::Broken, &[&place]);
    }
}

#[test]
fn a_panic_in_a_closure_is_one_too() {
    let report = check(Process::new(
        |io: Io<u8>, ()| async move { io.step("divides", |it| 1 / *it).await },
        (),
    ));
    assert_reports(&report, Verdict::Broken, &["divide by zero, at tests/processes/reports.rs"]);
}

async fn poller(io: Io<u8>, has_checkpoint: bool) -> u8 {
    loop {
        if has_checkpoint {
            io.checkpoint(());
        }
        io.step("flips", |world| *world ^= 1).await;
    }
}

#[test]
fn a_history_that_keeps_growing_is_named_with_the_cure() {
    let report = Checker::new(system([Process::new(poller, false)])).max_states(40).run();
    let phrases =
        ["`poller` has a history that keeps growing", "times: flips", "io.checkpoint(value)"];
    assert_reports(&report, Verdict::Incomplete, &phrases);

    let report = check(Process::new(poller, true));
    assert_eq!(report.states(), 2);
    assert_reports(&report, Verdict::Holds, &["checkpoint of `poller`: tested on a sample"]);
}

#[test]
fn a_history_that_stopped_growing_is_not_blamed() {
    #[model]
    struct Ticking {
        ticks: u64,
        world: u8,
        worker: Process<u8, u8>,
    }
    #[model]
    impl Ticking {
        #[action(step in self.worker.steps(&self.world))]
        fn run(&mut self, step: Step) {
            self.worker.take(step, &mut self.world);
        }
        #[action]
        fn tick(&mut self) {
            self.ticks += 1;
        }
    }
    async fn thrice(io: Io<u8>, (): ()) -> u8 {
        adder(io.clone(), 1).await + adder(io.clone(), 1).await + adder(io, 1).await
    }
    let start = Ticking { ticks: 0, world: 0, worker: Process::new(thrice, ()) };
    let report = Checker::new(start).max_states(3000).run();
    assert_reports(&report, Verdict::Incomplete, &["`ticks` keeps growing"]);
    assert!(!report.to_string().contains("history"), "{report}");
}

#[test]
fn the_tables_count_against_the_memory_limit() {
    async fn hoarder(io: Io<u8>, (): ()) -> u8 {
        loop {
            io.step_any("reads", [1, 2], |_, byte: u8| vec![byte; 4000]).await;
        }
    }
    let checker = Checker::new(system([Process::new(hoarder, ())])).max_memory(1 << 20);
    let report = checker.max_states(2000).max_time(Duration::MAX).run();
    assert_reports(&report, Verdict::Incomplete, &["limit of 1 MiB"]);
}

/// Beside a process that never stops, there is no deadlock to give it away.
fn beside_a_poller(process: Process<u8, u8>) -> Report<System> {
    Checker::new(system([Process::new(poller, true), process])).run()
}

#[test]
fn a_wait_that_no_step_can_end_is_no_pass() {
    async fn sleeper(io: Io<u8>, (): ()) -> u8 {
        io.step("reads", |world| *world).await;
        pending().await
    }
    let phrases = ["`sleeper` waits for something that no step can wake", "reads, which returns 0"];
    assert_reports(&beside_a_poller(Process::new(sleeper, ())), Verdict::Invalid, &phrases);
    let phrases = [phrases[0], "all[0] waits for something that is no step"];
    assert_reports(&check(Process::new(sleeper, ())), Verdict::Broken, &phrases);
}

#[test]
fn spinning_is_no_pass() {
    async fn spinner(_: Io<u8>, (): ()) -> u8 {
        loop {
            yield_now().await;
        }
    }
    let phrases = ["`spinner` spins without waiting for a step", "`step_when`"];
    assert_reports(&beside_a_poller(Process::new(spinner, ())), Verdict::Invalid, &phrases);
}

#[test]
fn a_dropped_step_is_named() {
    async fn impatient(io: Io<u8>, (): ()) -> u8 {
        or(io.step("is charged", |world| *world += 1), io.step("gives up", |_| ())).await;
        0
    }
    let phrases = [
        r#"dropped step "is charged": assumed to have had no effect"#,
        r#"dropped step "gives up""#,
    ];
    assert_reports(&check(Process::new(impatient, ())), Verdict::Holds, &phrases);

    let joined = |io: Io<u8>, ()| async move { zip(adder(io.clone(), 1), adder(io, 2)).await.0 };
    let report = check(Process::new(joined, ()));
    assert!(!report.to_string().contains("dropped"), "{report}");
}

#[test]
fn too_many_choices_are_refused() {
    let wide = |io: Io<u8>, ()| async move { io.step_any("picks", 0u64.., |_, _| 0).await };
    assert_reports(&check(Process::new(wide, ())), Verdict::Broken, &["more than 4096 choices"]);
}

#[test]
fn symmetry_is_refused() {
    let report = Checker::new(system([Process::new(adder, 1)])).symmetry().run();
    assert_reports(
        &report,
        Verdict::Invalid,
        &["`symmetry()` cannot be used", "no renaming can reach"],
    );
}

#[test]
fn a_report_does_not_depend_on_an_earlier_check() {
    thread_local!(static RUNS: Cell<u32> = const { Cell::new(0) });
    let counted = |io, amount| {
        RUNS.set(RUNS.get() + 1);
        adder(io, amount)
    };
    let start = system([Process::new(counted, 100), Process::new(counted, 100)]);
    let run = || (Checker::new(start.clone()).run().to_string(), RUNS.take());
    assert_eq!(run(), run());
}

#[test]
fn every_kind_of_search_takes_processes() {
    let checker = Checker::new(system([Process::new(adder, 100), Process::new(adder, 100)]));
    assert_eq!(checker.clone().simulate(20, 9).run().assert_breaks("stays_small").len(), 4);
    assert!(checker.graph().html().contains("Returned"));
}
