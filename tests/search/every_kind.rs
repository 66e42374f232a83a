//! What all kinds of check do alike, since they share one core.

use super::assert_says;
use super::child::{output_of, output_with_locks_in};
use super::limits::Counter;
use model_core::prelude::*;
use model_core::threads::History;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

#[model]
struct Ladder {
    #[constant]
    rungs: u8,
    rung: u8,
}

#[model]
impl Ladder {
    #[action]
    fn climb(&mut self) -> u8 {
        self.rung += 1;
        self.rung
    }

    #[bound]
    fn has_rungs_left(&self) -> bool {
        self.rungs - self.rung < 100
    }
}

struct Climber(u8);

impl LadderDriver for Climber {
    fn climb(&mut self) -> u8 {
        self.0 += 1;
        self.0
    }

    fn observe(&mut self, state: &mut Ladder) {
        state.rung = self.0;
    }
}

#[test]
fn a_bound_that_panics_ends_the_run_and_is_reported() {
    for (rung, steps) in [(0, 3), (9, 0)] {
        let starts = || [Ladder { rungs: 2, rung }];
        let conformance = || Conformance::from_states(starts()).no_saved_failures();
        let searched = Checker::from_states(starts()).run();
        let walked = Checker::from_states(starts()).simulate(1, 9).run();
        let driven = conformance().run(|start| Climber(start.rung));
        let traces = [&searched, &walked].map(|report| report.assert_breaks("panic"));
        assert_eq!(traces.map(Trace::len), [steps; 2]);
        assert_eq!(driven.assert_breaks("panic").len(), steps);
        assert_eq!(driven.states(), searched.states());
    }
}

#[test]
fn a_variable_does_not_lift_the_cap_on_a_graph() {
    let draw = || {
        let states = |checker: Checker<Counter>| format!("{:?}", checker.graph());
        let checker = || Checker::new(Counter::up_to(200_000));
        assert_says(&checker().graph().mermaid(), &["stopped after 100,000 states"]);
        assert_says(&states(checker().max_states(9)), &["states: 9,"]);
    };
    let variables = [("MODEL_MAX_STATES", "150_000"), ("MODEL_MAX_SECONDS", "600")];
    let Some(output) = output_of(None, &variables, draw) else { return };
    assert_says(&output, &["1 passed"]);
}

#[model]
struct Steps(u8);

#[model]
impl Steps {
    #[action]
    fn step(&mut self) {
        require!(self.0 < 2);
        self.0 = self.0.saturating_add(1);
    }

    #[terminal]
    fn is_done(&self) -> bool {
        true
    }

    #[invariant]
    fn is_not_200(&self) -> bool {
        self.0 != 200
    }
}

#[test]
fn a_depth_that_is_set_to_its_default_is_still_set_for_variants() {
    let verdict = |checker: Checker<Steps>| checker.mutate().verdict_of("is_not_200");
    assert_eq!(verdict(Checker::new(Steps(0))), Verdict::Invalid);
    assert_eq!(verdict(Checker::new(Steps(0)).max_depth(10_000_000)), Verdict::Holds);
}

fn climbs(calls: u8) -> History<Ladder> {
    let history = History::new().locked("ladder");
    (1..=calls)
        .for_each(|rung| history.record(0, LadderAction::Climb, || LadderOutput::Climb(rung)));
    history
}

#[test]
fn a_history_is_locked_and_leaves_a_receipt() {
    let root = tempfile::tempdir().unwrap();
    let run = |variables: &[(&str, &str)]| {
        output_with_locks_in(root.path(), variables, || {
            let rungs = if env::var_os("IS_CHANGED").is_some() { 8 } else { 9 };
            climbs(2).check(Ladder { rungs, rung: 0 }).assert_holds();
        })
    };
    let Some(output) = run(&[]) else { return };
    assert_says(&output, &["1 failed", "proves nothing", "The lock `ladder` is missing"]);
    assert_says(&run(&[("MODEL_LOCK", "accept")]).unwrap(), &["1 passed"]);
    let lock = fs::read_to_string(root.path().join("model-locks/ladder.lock")).unwrap();
    assert_says(&lock, &["model-lock 2", "kind: history", "action climb"]);
    assert_says(&run(&[("IS_CHANGED", "1")]).unwrap(), &["1 failed", "initial states changed"]);

    let receipts = root.path().join("receipts");
    assert_says(
        &run(&[("MODEL_RECEIPTS_DIR", receipts.to_str().unwrap())]).unwrap(),
        &["1 passed"],
    );
    let receipt = fs::read_to_string(receipts.read_dir().unwrap().next().unwrap().unwrap().path());
    assert_says(&receipt.unwrap(), &["\"name\":\"linearizable\"", "every_kind.rs:"]);
}

/// Quick for the first few steps, and too slow to search beyond them.
#[model]
struct Thicket(u64);

#[model]
impl Thicket {
    #[action(side in 0..2)]
    fn fork(&mut self, side: u64) {
        if self.0 > 100 {
            thread::sleep(Duration::from_millis(10));
        }
        self.0 = self.0 * 2 + side;
    }

    #[invariant]
    fn has_a_root(&self) -> bool {
        self.0 > 0
    }
}

#[test]
fn a_digest_that_runs_out_of_time_is_never_locked() {
    let root = tempfile::tempdir().unwrap();
    let accept = [("MODEL_LOCK", "accept")];
    let walk = || {
        let checker = Checker::new(Thicket(1)).simulate(1, 3).max_time(Duration::from_secs(2));
        checker.locked("thicket").run().assert_holds();
    };
    let Some(output) = output_with_locks_in(root.path(), &accept, walk) else { return };
    assert_says(&output, &["1 failed", "behaviour for the lock `thicket` is unfinished"]);
    assert!(!root.path().join("model-locks/thicket.lock").exists());
}

/// Each step takes a moment, until every check has had time to show its progress.
macro_rules! slow_model {
    ($name:ident) => {
        #[model]
        struct $name(u8);

        #[model]
        impl $name {
            #[action(by in 1..3)]
            fn turn(&mut self, by: u8) -> u8 {
                dawdle();
                self.0 = (self.0 + by) % 40;
                self.0
            }

            #[invariant]
            fn is_small(&self) -> bool {
                self.0 < 40
            }
        }
    };
}

fn dawdle() {
    static STARTED: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    if STARTED.elapsed() < Duration::from_millis(2600) {
        thread::sleep(Duration::from_millis(40));
    }
}

slow_model!(Walked);
slow_model!(Induced);
slow_model!(Driven);
slow_model!(Recorded);
slow_model!(Drawn);

struct Dial(u8);

impl DrivenDriver for Dial {
    fn turn(&mut self, by: u8) -> u8 {
        self.0 = (self.0 + by) % 40;
        self.0
    }

    fn observe(&mut self, _: &mut Driven) {}
}

#[model]
struct Mutated(u8);

#[model]
impl Mutated {
    #[action]
    fn flip(&mut self) {
        if bug!("a") || bug!("b") || bug!("c") {
            (0..14).for_each(|_| dawdle());
        }
        self.0 ^= 1;
    }
}

#[test]
fn every_kind_of_check_shows_progress() {
    let checks: [fn(); 6] = [
        || drop(Checker::new(Walked(0)).simulate(1, 99).run()),
        || drop(Checker::new(Induced(0)).inductive((0..40).map(Induced))),
        || drop(Conformance::new(Driven(0)).no_saved_failures().run(|_| Dial(0))),
        || drop(Checker::new(Drawn(0)).graph()),
        || drop(Checker::new(Mutated(0)).mutate()),
        || {
            let history = History::new();
            // No transition comes twice, or it would be remembered and take no time.
            for (call, by) in (1..80).zip([1, 2].into_iter().cycle()) {
                let total = (call + call / 2) % 40;
                history.record(0, RecordedAction::Turn { by }, || RecordedOutput::Turn(total));
            }
            drop(history.check(Recorded(0)));
        },
    ];
    let at_once = || checks.map(thread::spawn).into_iter().for_each(|it| it.join().unwrap());
    let Some(output) = output_of(None, &[], at_once) else { return };
    for name in ["Walked", "Induced", "Driven", "Drawn", "Mutated", "Recorded"] {
        let is_progress =
            |line: &str| line.contains(&format!("{name}: ")) && line.contains(" after ");
        assert!(output.lines().any(is_progress), "{name} is not in:\n{output}");
    }
}
