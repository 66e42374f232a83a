//! A call that never returns is named on stderr. Each test leaves one behind in a child process.

use super::assert_says;
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

const SHORT: Duration = Duration::from_millis(500);
const IS_CHILD: &str = "MODEL_TEST_STALLS";

/// What the child writes up to the line that has `last`, after which it is killed.
fn stderr_of(check: impl FnOnce() + Send + 'static, last: &str) -> String {
    if std::env::var_os(IS_CHILD).is_some() {
        std::thread::spawn(check);
        std::thread::sleep(Duration::from_secs(60));
        std::process::exit(0);
    }
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(IS_CHILD, "1")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut text = String::new();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    while !text.contains(last) && stderr.read_line(&mut text).unwrap() > 0 {}
    child.kill().unwrap();
    child.wait().unwrap();
    text
}

fn hang_if(is_stuck: bool) {
    while std::hint::black_box(is_stuck) {
        std::thread::park();
    }
}

#[model]
struct Stairs {
    step: u8,
    #[constant]
    hangs_in: &'static str,
}

#[model]
impl Stairs {
    #[action(by in 1..=2)]
    fn climb(&mut self, by: u8) {
        require!(self.step + by <= 4 && (self.step > 1 || by == 1));
        self.step += by;
    }

    #[action]
    fn rest(&mut self) {
        hang_if(self.hangs_in == "action" && self.step == 2);
    }

    #[invariant]
    fn is_safe(&self) -> bool {
        hang_if(self.hangs_in == "rule" && self.step == 2);
        true
    }
}

fn checker(hangs_in: &'static str) -> Checker<Stairs> {
    Checker::new(Stairs { step: 0, hangs_in }).max_time(SHORT)
}

const STEPS: &str = "Stairs: that call came after 2 steps:\n  1. climb(1)\n  2. climb(1)\n";

#[test]
fn in_a_search() {
    let text = stderr_of(|| drop(checker("action").run()), "2. ");
    assert_says(&text, &["the action `rest` (tests/", "limit of 500 ms", STEPS]);
}

#[test]
fn in_a_rule() {
    assert_says(&stderr_of(|| drop(checker("rule").run()), "2. "), &["the rule `is_safe`", STEPS]);
}

#[test]
fn in_a_simulation() {
    let text = stderr_of(|| drop(checker("action").simulate(1, 9).run()), "2. ");
    assert_says(&text, &["the action `rest`", STEPS]);
}

#[model]
struct Host {
    process: Process<()>,
}

#[model]
impl Host {
    #[action(step in self.process.steps(&()))]
    fn run(&mut self, step: Step) {
        self.process.take(step, &mut ());
    }
}

#[test]
fn in_a_process() {
    async fn spins(io: Io<()>, (): ()) {
        io.step("wakes", |()| ()).await;
        hang_if(true);
    }
    let check =
        || drop(Checker::new(Host { process: Process::new(spins, ()) }).max_time(SHORT).run());
    assert_says(&stderr_of(check, "500 ms"), &["the action `run`", "limit of 500 ms"]);
}

struct Real {
    step: u8,
    hangs_in: &'static str,
}

impl StairsDriver for Real {
    fn climb(&mut self, by: u8) {
        self.step += by;
    }

    fn rest(&mut self) {
        hang_if(self.hangs_in == "call" && self.step == 2);
    }

    fn observe(&mut self, state: &mut Stairs) {
        hang_if(self.hangs_in == "observe" && self.step == 2);
        state.step = self.step;
    }
}

fn hold_to_model(hangs_in: &'static str) {
    let check = Conformance::new(Stairs { step: 0, hangs_in }).max_time(SHORT).no_saved_failures();
    drop(check.run(|_| Real { step: 0, hangs_in }));
}

#[test]
fn in_the_real_code() {
    assert_says(&stderr_of(|| hold_to_model("call"), "2. "), &["the real code's `rest`", STEPS]);
}

#[test]
fn in_observe() {
    assert_says(&stderr_of(|| hold_to_model("observe"), "2. "), &["the driver's `observe`", STEPS]);
}
