//! False checkpoints, and code that does not repeat itself.

use super::system::{
    System, SystemAction, SystemDriver, SystemOutput, assert_reports, check, system,
};
use model_core::logs::{Event, Log};
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use model_core::threads::History;
use std::cell::Cell;

/// Fails or not as it likes, and claims that each try is like the last.
async fn try_once(io: &Io<u8>) -> bool {
    io.checkpoint(());
    io.step_any("tries", [false, true], |_, works| works).await
}

async fn gives_up(io: Io<u8>, after: u32) -> u8 {
    for _ in 0..after {
        if try_once(&io).await {
            return 1;
        }
    }
    0
}

#[test]
fn a_loop_is_followed_128_times() {
    let phrases = [
        "The checkpoint of `gives_up` leaves something out",
        "The first: nothing yet",
        "The second: 127 times: tries, which returns false",
        "They part at the end of: tries, which returns false",
        r#"the first waits for "tries""#,
        "the second has returned 0",
    ];
    assert_reports(&check(Process::new(gives_up, 128)), Verdict::Invalid, &phrases);
}

#[test]
fn conformance_tests_the_claims_of_its_model() {
    struct Twin(System);
    impl SystemDriver for Twin {
        fn run(&mut self, p: usize, step: Step) {
            let label = step.label();
            super::system::take(&mut self.0.all[p], label, &mut self.0.world);
        }

        fn observe(&mut self, state: &mut System) {
            state.all = self.0.all.clone();
        }
    }
    let check = Conformance::new(system([Process::new(gives_up, 100)])).no_saved_failures();
    let report = check.run(|start| Twin(start.clone()));
    assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
    assert!(
        report.to_string().contains("checkpoint of `gives_up` leaves something out"),
        "{report}"
    );
}

fn first_call(start: &System) -> SystemAction {
    SystemAction::Run { p: 0, step: start.all[0].steps(&start.world).next().unwrap() }
}

fn assert_false_checkpoint(verdict: Verdict, report: impl std::fmt::Display) {
    assert_eq!(verdict, Verdict::Invalid, "{report}");
    assert!(report.to_string().contains("`gives_up` leaves something out"), "{report}");
}

#[test]
fn a_check_of_a_log_tests_the_claims_of_its_model() {
    let start = system([Process::new(gives_up, 100)]);
    let report =
        Log::new(start).check(0..3, |_| Some(Event::action_where(|_: &SystemAction| true)));
    assert_false_checkpoint(report.verdict(), report);
}

#[test]
fn a_check_of_a_history_tests_the_claims_of_its_model() {
    let (start, history) = (system([Process::new(gives_up, 100)]), History::new());
    (0..3).for_each(|_| history.record(0, first_call(&start), || SystemOutput::Run));
    let report = history.check(start);
    assert_false_checkpoint(report.verdict(), report);
}

#[test]
fn a_count_that_shows_only_on_the_way_out() {
    async fn counts(io: Io<u8>, from: u8) -> u8 {
        let mut failures = 0;
        while !try_once(&io).await {
            failures += 1;
        }
        io.step("rests", |_| ()).await;
        u8::from(failures >= from)
    }
    for from in [1, 100] {
        assert_reports(&check(Process::new(counts, from)), Verdict::Invalid, &["has returned 1"]);
    }
}

#[test]
fn a_value_that_only_a_closure_has() {
    async fn stamps(io: Io<u8>, is_guard: bool) -> u8 {
        for round in 0u32.. {
            io.checkpoint(());
            let is_late = round >= 3;
            let guard = move |_: &u8| !(is_guard && is_late);
            io.step_when("writes", guard, move |world| *world = u8::from(is_late)).await;
        }
        0
    }
    let parting = r#"They part at the step "writes", in the world 0"#;
    assert_reports(&check(Process::new(stamps, false)), Verdict::Invalid, &[parting, "0 → 1"]);
    assert_reports(
        &check(Process::new(stamps, true)),
        Verdict::Invalid,
        &[parting, "cannot take it"],
    );
}

#[test]
fn a_value_that_shows_several_checkpoints_later() {
    async fn remembers(io: Io<u8>, (): ()) -> u8 {
        let secret = io.step_any("picks", [0, 1], |_, it| it).await;
        for stage in 0..5u8 {
            io.checkpoint(stage);
            io.step("rests", |_| ()).await;
        }
        secret
    }
    assert_reports(
        &check(Process::new(remembers, ())),
        Verdict::Invalid,
        &["leaves something out"],
    );
}

/// The world counts to 200 only in the tables: the real code stops before.
#[test]
fn a_failure_that_rests_on_a_false_checkpoint_is_not_reported() {
    async fn counts(io: Io<u8>, (): ()) -> u8 {
        for _ in 0..190 {
            io.checkpoint(());
            io.step("adds", |world| *world = world.saturating_add(1)).await;
        }
        0
    }
    let report = check(Process::new(counts, ()));
    assert_reports(&report, Verdict::Invalid, &["189 times: adds"]);
    assert!(report.counterexample("stays_small").is_none());
}

#[test]
fn replay_relies_on_no_checkpoint() {
    let trace = replay(system([Process::new(gives_up, 3)]), &[r#"run(0, "tries: false")"#; 3]);
    assert_eq!(trace.unwrap().last_state().all[0].result(), Some(&0));
}

thread_local!(static CLOCK: Cell<u32> = const { Cell::new(0) });

/// True at every seventh call.
fn luck() -> bool {
    CLOCK.replace(CLOCK.get() + 1) % 7 == 6
}

#[test]
fn code_that_does_not_repeat_itself() {
    async fn flaky(io: Io<u8>, place: u8) -> u8 {
        io.step(if place == 0 && luck() { "stumbles" } else { "starts" }, |_| ()).await;
        let id = u8::from(place == 1 && luck());
        io.step("writes", move |world| *world = id).await;
        u8::from(place == 2 && luck())
    }
    for (place, difference) in [(0, "stumbles"), (1, "0 → 1"), (2, "has returned 1")] {
        let phrases = ["`flaky` does not repeat itself", difference, "Look for a clock"];
        assert_reports(&check(Process::new(flaky, place)), Verdict::Invalid, &phrases);
    }
}

#[test]
fn a_true_checkpoint_is_not_blamed_for_that() {
    async fn flaky(io: Io<u8>, (): ()) -> u8 {
        while !try_once(&io).await {}
        u8::from(CLOCK.replace(CLOCK.get() + 1) > 17 && luck())
    }
    assert_reports(&check(Process::new(flaky, ())), Verdict::Invalid, &["does not repeat itself"]);
}
