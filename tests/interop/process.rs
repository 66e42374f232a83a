//! What a check of schedules leaves outside its process.

use crate::child::{output_of, output_with_locks_in};
use crate::support::assert_says;
use model_core::prelude::*;
use model_core::shuttle::sync::atomic::{AtomicU8, Ordering::SeqCst};
use model_core::threads::Linearizability;

#[model]
struct Noisy(bool);

#[model]
impl Noisy {
    #[action]
    fn fail(&mut self) {
        let neighbour = std::thread::spawn(|| panic!("from a neighbour"));
        assert!(neighbour.join().is_ok(), "from the model");
    }
}

#[test]
fn a_check_of_schedules_leaves_a_receipt_for_cargo_model_verify() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("MODEL_RECEIPTS_DIR", folder.path().to_str().unwrap())];
    let check = || {
        let check = Linearizability::new(Noisy(false));
        drop(check.run(|_| (), |(), _| NoisyOutput::Fail));
    };
    let Some(output) = output_of(None, &variables, check) else { return };
    let receipt = folder.path().read_dir().unwrap().next().expect(&output).unwrap().path();
    let receipt = std::fs::read_to_string(receipt).unwrap();
    assert_says(&receipt, &["\"name\":\"linearizable\"", "\"verdict\":\"invalid\"", "process.rs:"]);
}

#[test]
fn a_check_of_schedules_is_locked_and_each_weakening_is_named() {
    let root = tempfile::tempdir().unwrap();
    let run = |mode: &str, weakening: &str| {
        output_with_locks_in(root.path(), &[("MODEL_LOCK", mode), ("LESS", weakening)], || {
            let less = std::env::var("LESS").unwrap();
            let calls = vec![TurnstileAction::Pass; if less == "calls" { 1 } else { 2 }];
            let check = Linearizability::new(Turnstile(0)).locked("turnstile");
            let check = check.thread(calls).thread([TurnstileAction::Pass]);
            let check = if less == "steps" { check.allow_uninterrupted("pass") } else { check };
            let pass = |count: &AtomicU8, _: &_| TurnstileOutput::Pass(count.fetch_add(1, SeqCst));
            check.run(|_| AtomicU8::new(0), pass).assert_holds();
        })
    };
    let Some(output) = run("accept", "") else { return };
    assert_says(&output, &["1 passed", "wrote model-locks/turnstile.lock"]);
    let lock = std::fs::read_to_string(root.path().join("model-locks/turnstile.lock")).unwrap();
    assert_says(&lock, &["model-lock 2", "kind: linearizability", "thread 0 = pass, pass"]);
    assert_says(run("check", "").unwrap(), &["1 passed"]);
    assert_says(run("check", "calls").unwrap(), &["1 failed", "weaker: fewer calls: 3 → 2"]);
    let weaker = "weaker: the action `pass` may now go uninterrupted";
    assert_says(run("check", "steps").unwrap(), &["1 failed", weaker]);
}

#[model]
struct Turnstile(u8);

#[model]
impl Turnstile {
    #[action]
    fn pass(&mut self) -> u8 {
        self.0 += 1;
        self.0 - 1
    }
}
