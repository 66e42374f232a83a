//! Each way to check less fails `verify`, and harmless changes pass it.

use crate::scratch::{LOCK, LOCK_TEXT, MODEL, Scratch, TEST};
use serde_json::json;

const LOST_ANSWER: &str = "/// the answer is lost\n    #[action] fn lose_answer(&mut self) { require!(self.is_waiting); self.is_waiting = false; }";

fn weakenings_fail(scratch: &Scratch, verify: &str) {
    let not_run = "No check honoured this lock, so this run is weaker. Its test was deleted, ignored, compiled out";
    let ignored = format!("#[ignore] {TEST}");
    for (old, new, words) in [
        (
            ">= 0",
            ">= -1",
            "changed, needs review: the code of the rule `no_oversell` changed (owner: @shop/stock)",
        ),
        ("<= 3", "<= 2", "weaker: fewer states: 15 → 9"),
        (LOST_ANSWER, "", "weaker: the action `lose_answer` is gone"),
        (
            "<= limit",
            "<= limit + 1",
            "changed, needs review: the helper `is_within` of the rule `no_surplus` changed",
        ),
        (TEST, "#[test] fn other() {}", not_run),
        (TEST, &ignored, not_run),
    ] {
        scratch.vary(old, new);
        scratch.run(verify).exits(1).says(words).says("NOT VERIFIED").never_says("stronger");
    }
    assert_eq!(scratch.read(LOCK), LOCK_TEXT);
}

fn harmless_changes_pass(scratch: &Scratch, verify: &str) {
    scratch.write(MODEL, &include_str!("fixtures/reformatted.rs").replace('\n', "\r\n"));
    scratch
        .run(verify)
        .exits(0)
        .says("holds stock no_oversell Stock never becomes negative tests/stock.rs:");

    scratch.edit("src/lib.rs", "stock > 0", "stock >= 0");
    scratch.run(verify).exits(1).says("BROKEN stock no_oversell").never_says("disagrees");
    scratch.edit("src/lib.rs", "if stock >= 0 { stock - 1 } else { stock }", "(stock - 1).max(0)");
    scratch.run(verify).exits(0).says("verified: the tests passed, and 1 of 1 lock honoured");
    assert_eq!(scratch.read(LOCK), LOCK_TEXT);
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn each_weakening_fails_with_the_right_words() {
    weakenings_fail(&Scratch::new("weakened"), "cargo model verify");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn a_reformatting_and_a_repair_leave_the_lock_alone() {
    harmless_changes_pass(&Scratch::new("harmless"), "cargo model verify");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn all_of_it_works_under_nextest() {
    let scratch = Scratch::new("nextest");
    weakenings_fail(&scratch, "cargo model verify --nextest");
    harmless_changes_pass(&scratch, "cargo model verify --nextest");

    scratch.vary("#[test]", "#[test] #[ignore]");
    scratch.run("cargo model verify --nextest").exits(1).says("`-- --include-ignored`");
    scratch.run("cargo model verify --nextest -- --include-ignored --retries 1").exits(0);

    scratch.vary(">= 0", ">= -1");
    scratch.run("cargo nextest run").exits(100).says("The lock `stock` disagrees");
    scratch.run("MODEL_LOCK=accept cargo nextest run").exits(0);
    scratch.run("cargo nextest run").exits(0);

    let accepted = scratch.read(LOCK);
    scratch.vary("<= 3", "<= 2");
    scratch.write("tests/twin.rs", &scratch.read(MODEL).replace("<= 2", "<= 1"));
    scratch.run("cargo model accept --nextest").exits(1).says("Two checks use the lock");
    assert_eq!(scratch.read(LOCK), accepted);
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn plain_cargo_test_fails_too() {
    let scratch = Scratch::new("plain");
    scratch.vary("#[invariant]\n", "\n");
    scratch
        .run("cargo test")
        .exits(101)
        .says("Shop: invalid")
        .says("INVALID The lock `stock` disagrees: weaker model-locks/stock.lock")
        .says("weaker: the rule `no_surplus` is gone: \"Stock stays within what was delivered\"");
    // An exported MODEL_LOCK does not turn verifying into accepting.
    scratch
        .run("MODEL_LOCK=accept cargo model verify")
        .exits(1)
        .says("GONE stock (weaker) no_surplus");
    scratch.run("MODEL_LOCK=yes cargo test").exits(101).says("MODEL_LOCK is \"yes\", but must be");
    assert_eq!(scratch.read(LOCK), LOCK_TEXT);
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn a_green_test_cannot_vouch_for_a_lock() {
    let scratch = Scratch::new("green");
    scratch.vary("check().run().assert_holds()", "let _ = check().max_states(2).run()");
    let verify = scratch.run("cargo model verify").exits(1);
    verify.says("the tests passed, and 0 of 1 lock").says("INCOMPLETE stock no_oversell");

    scratch.vary("check().run()", "check().allow_unused(\"ask\").run()");
    scratch.edit(MODEL, ".assert_holds()", ".states()");
    scratch.edit(MODEL, "check().allow", "let _ = check().allow");
    scratch.run("cargo model verify").exits(1).says("weaker: the action `ask` may now go unused");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn json_has_verdicts_traces_source_lines_and_replay_lines() {
    let scratch = Scratch::new("json");
    scratch.edit("src/lib.rs", "stock - 1", "stock - 3");
    let document = scratch.run("cargo model verify --json").exits(1).json();
    assert_eq!((&document["version"], &document["exit_code"]), (&json!(1), &json!(1)));
    let (lock, check) = (&document["locks"][0], &document["checks"][0]);
    assert_eq!([&lock["path"], &lock["kind"], &lock["status"]], [LOCK, "model", "failed"]);
    assert_eq!(
        [&check["verdict"], &check["test"], &check["lock"]],
        ["broken", "stock_is_safe", "stock"]
    );
    let rule = &check["rules"][0];
    assert_eq!(
        [&rule["name"], &rule["verdict"], &rule["source"]],
        ["no_oversell", "broken", "tests/stock.rs:39"]
    );
    assert_eq!(rule["trace"]["replay"], r#"replay(start, &["ask", "answer"])"#);
    let last = json!({
        "number": 2,
        "action": "answer",
        "sentence": "the shop answers",
        "source": "tests/stock.rs:26",
        "returned": null,
        "changes": "stock 2 → -1, is_waiting → false",
        "state": "Shop { delivered: 2, stock: -1, requests: 1, is_waiting: false }",
    });
    assert_eq!(rule["trace"]["steps"][1], last);
    assert_eq!(check["rules"][1]["verdict"], "holds");

    let error = scratch.run("cargo model verify --json -p nobody").exits(2).json();
    assert_eq!(error["error"], "no package of the workspace matches `nobody`");
}
