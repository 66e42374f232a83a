//! `Checker::locked(..).mutate()`, in a child process whose crate is a scratch folder.

use super::assert_says;
use super::child::output_with_locks_in;
use model_core::prelude::*;
use std::time::Duration;
use std::{env, fs, thread};

/// Outside the block, so no digest covers it.
fn is_plausible(stock: i32) -> bool {
    // Only a variant gets past 2.
    if stock > 2 && env::var_os("IS_SLOW").is_some() {
        thread::sleep(Duration::from_millis(1200));
    }
    stock >= 0 && (stock <= 2 || env::var_os("IS_WEAKENED").is_some())
}

#[model]
struct Shop {
    stock: i32,
}

#[model]
impl Shop {
    #[action]
    fn sell(&mut self) {
        if self.stock > 0 {
            self.stock -= 1;
        }
    }

    #[invariant]
    fn plausible(&self) -> bool {
        is_plausible(self.stock)
    }
}

#[test]
fn a_weakened_helper_outside_the_block_is_caught_and_an_incomplete_run_is_not_recorded() {
    let root = tempfile::tempdir().unwrap();
    let run = |variables: &[(&str, &str)]| {
        output_with_locks_in(root.path(), variables, || {
            Checker::new(Shop { stock: 2 }).locked("shop").mutate().assert_holds();
        })
    };
    let Some(output) = run(&[]) else { return };
    assert_says(&output, &["1 failed", "The lock `shop` is missing"]);

    let (accept, lock) = (("MODEL_LOCK", "accept"), root.path().join("model-locks/shop.lock"));
    let output = run(&[accept, ("IS_SLOW", "1"), ("MODEL_MAX_SECONDS", "1")]).unwrap();
    assert_says(&output, &["1 failed", "incomplete", "the lock is not written"]);
    assert!(!lock.exists());

    assert_says(&run(&[accept]).unwrap(), &["1 passed"]);
    let text = fs::read_to_string(&lock).unwrap();
    assert_says(&text, &["kind: mutation", "broken by: sell: self.stock -= 1 shifted to +="]);

    let receipts = root.path().join("receipts");
    assert_says(
        &run(&[("MODEL_RECEIPTS_DIR", receipts.to_str().unwrap())]).unwrap(),
        &["1 passed"],
    );
    let receipt = fs::read_dir(receipts).unwrap().next().unwrap().unwrap().path();
    assert_says(&fs::read_to_string(receipt).unwrap(), &["\"note\":\"broken by "]);

    let output = run(&[("IS_WEAKENED", "1")]).unwrap();
    assert_says(&output, &["1 failed", "disagrees: weaker", "self.stock -= 1 shifted to +="]);
    assert_eq!(fs::read_to_string(&lock).unwrap(), text);
}
