//! A model of any processes that share one number.

use model_core::prelude::*;
use model_core::process::{Process, Step};

#[model]
pub struct System {
    pub world: u8,
    pub all: Vec<Process<u8, u8>>,
}

#[model]
impl System {
    /// process {p} {step}
    #[action(p in 0..self.all.len(), step in self.all[p].steps(&self.world))]
    fn run(&mut self, p: usize, step: Step) {
        self.all[p].take(step, &mut self.world);
    }

    #[invariant]
    fn stays_small(&self) -> bool {
        self.world < 200
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.all.iter().all(Process::is_finished)
    }
}

pub fn system<const N: usize>(all: [Process<u8, u8>; N]) -> System {
    System { world: 0, all: all.into() }
}

pub fn check(process: Process<u8, u8>) -> Report<System> {
    Checker::new(system([process])).run()
}

pub fn labels(process: &Process<u8, u8>, world: u8) -> Vec<String> {
    process.steps(&world).map(|step| step.label().to_owned()).collect()
}

pub fn take(process: &mut Process<u8, u8>, label: &str, world: &mut u8) {
    let step = process.steps(world).find(|step| step.label() == label).expect(label);
    process.take(step, world);
}

/// Where the lines of a report break does not matter.
#[track_caller]
pub fn assert_reports<M: Model>(report: &Report<M>, verdict: Verdict, phrases: &[&str]) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(report.verdict(), verdict, "{report}");
    for phrase in phrases {
        assert!(words(&report.to_string()).contains(&words(phrase)), "no {phrase:?} in:\n{report}");
    }
    report.print();
}
