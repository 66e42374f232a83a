//! Every kind of check ends within twice its limits, however wide the domains and large the states.
//!
//! It is a program of its own, with one test, since it counts the memory of the whole process.

#![cfg(target_os = "linux")]

mod allocator;
mod models;

use model_core::prelude::*;
use model_core::threads::History;
use models::{Large, Meter, MeterAction, MeterOutput, Node, Shape, Wide};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::time::Duration;

/// Some checks take their limits only from the variables, which hold whole seconds.
const TIME: Duration = Duration::from_secs(1);
const MEBIBYTES: usize = 6;

fn checker(shape: Shape) -> Checker<Meter> {
    Checker::new(Meter::new(shape, 0))
}

fn check_history(shape: Shape) -> Verdict {
    let history = History::new();
    (1..=24).for_each(|by| history.begin(by, MeterAction::Add { by: 0 }));
    if let Shape { wide: Wide::Refused, .. } = shape {
        history.begin(25, MeterAction::Pass { to: Node(0), n: 0 });
    }
    history.record(0, MeterAction::Add { by: 0 }, || MeterOutput::Add(u64::MAX));
    history.check(Meter::new(shape, 0)).verdict()
}

type Check = fn(Shape) -> Verdict;

const CHECKS: [(&str, Check); 8] = [
    ("search", |shape| checker(shape).run().verdict()),
    ("symmetry", |shape| checker(shape).symmetry().run().verdict()),
    ("simulation", |shape| checker(shape).simulate(1, u64::MAX).run().verdict()),
    ("induction", |shape| checker(shape).inductive((0..).map(|n| Meter::new(shape, n))).verdict()),
    ("mutation", |shape| checker(shape).mutate().verdict()),
    ("pictures", |shape| (checker(shape).graph().mermaid(), Verdict::Incomplete).1),
    ("conformance", |shape| {
        Conformance::new(Meter::new(shape, 0)).no_saved_failures().run(Meter::clone).verdict()
    }),
    ("history", check_history),
];

/// What this thread has used, which other work on the machine can't lengthen.
fn processor_time() -> Duration {
    let line = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
    let fields = line.rsplit_once(')').unwrap().1.split_whitespace();
    // In the user's code and in the kernel, in hundredths of a second.
    Duration::from_millis(
        10 * fields.skip(11).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>(),
    )
}

#[test]
#[ignore = "runs each check to a limit of a second; .ci/run runs it"]
fn every_check_ends_within_twice_its_limits() {
    #[allow(unsafe_code)]
    // SAFETY: no other thread of this program reads the environment.
    unsafe {
        std::env::set_var("MODEL_MAX_SECONDS", TIME.as_secs().to_string());
        std::env::set_var("MODEL_MAX_MEMORY_MIB", MEBIBYTES.to_string());
    }
    use Wide::*;
    let places = [Nothing, Action, Refused, Invariant, Reachable, Step, Bound, Liveness, Abstract];
    let rest = (select(vec![Large::Nothing, Large::Vector, Large::Opaque]), any::<bool>());
    let (mut random, mut overruns) = (TestRunner::deterministic(), Vec::new());
    for (name, check) in CHECKS {
        for wide in places {
            let (large, is_endless) = rest.new_tree(&mut random).unwrap().current();
            // Liveness comes after a search that ends.
            let is_endless = wide == Nothing || is_endless && wide != Liveness;
            let (shape, started) = (Shape { wide, large, is_endless }, processor_time());
            // Conformance leaves liveness rules alone.
            let may_hold = (name, wide) == ("conformance", Liveness);
            let run = || assert!(check(shape) != Verdict::Holds || may_hold, "{name}, {shape:?}");
            let bytes = allocator::peak_of(run);
            let time = processor_time() - started;
            // A limit is seen at the next tick, and the report takes a moment.
            if time > TIME * 2 + TIME / 4 || bytes > 2 * (MEBIBYTES << 20) {
                overruns.push(format!("{name}, {shape:?}: {time:?}, {} KiB", bytes >> 10));
            }
        }
    }
    assert!(overruns.is_empty(), "{}", overruns.join("\n"));
}
