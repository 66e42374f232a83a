//! What a user sees when Lean gives no answer. Each test runs a theorem in a process of its own,
//! since the settings are environment variables.

use std::process::Command;

fn failure_of(theorem: &str, settings: &[(&str, &str)]) -> String {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--ignored", "--exact", theorem]).envs(settings.iter().copied());
    let output = test.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!output.status.success(), "{printed}");
    printed
}

#[track_caller]
fn assert_says(printed: &str, expected: &[&str]) {
    assert!(expected.iter().all(|text| printed.contains(text)), "{printed}");
}

const TRUE_THEOREM: &str = "proofs::by_lean::stays_non_negative";

#[test]
fn a_missing_lean_fails_the_test() {
    let folder = tempfile::tempdir().unwrap();
    let lean = folder.path().join("lean");
    let printed = failure_of(TRUE_THEOREM, &[("MODEL_LEAN", lean.to_str().unwrap())]);
    assert_says(&printed, &["INCOMPLETE", "Lean could not be started", "set MODEL_LEAN"]);
}

#[test]
fn a_bad_time_limit_is_named() {
    let printed = failure_of(TRUE_THEOREM, &[("MODEL_LEAN_SECONDS", "0")]);
    assert_says(&printed, &["MODEL_LEAN_SECONDS is \"0\", but must be"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_time_out_fails_the_test() {
    let printed = failure_of("proofs::by_lean::too_hard", &[("MODEL_LEAN_SECONDS", "1")]);
    assert_says(&printed, &["INCOMPLETE", "Lean timed out after 1 s", "MODEL_LEAN_SECONDS"]);
}

/// Runs the real Lean on a script that `sed` has spoilt.
#[cfg(unix)]
fn failure_after_edit(edit: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let wrapper = folder.path().join("lean");
    let lean = std::env::var("MODEL_LEAN").unwrap_or_else(|_| "lean".to_owned());
    // If this process wrote it, another test's child could inherit it open, and so block its run.
    let script = format!("#!/bin/sh\nsed '{edit}' | '{lean}' \"$@\"");
    let mut write = Command::new("sh");
    write.args(["-c", r#"printf '%s\n' "$1" > "$0" && chmod +x "$0""#]).arg(&wrapper).arg(script);
    assert!(write.status().unwrap().success());
    failure_of(TRUE_THEOREM, &[("MODEL_LEAN", wrapper.to_str().unwrap())])
}

#[test]
#[cfg(unix)]
#[ignore = "needs Lean"]
fn a_sorry_fails_the_test() {
    let printed = failure_after_edit("s/bv_decide ([^)]*)/sorry/");
    assert_says(&printed, &["INVALID", "it uses `sorry`"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Lean"]
fn an_unexpected_axiom_fails_the_test() {
    let edit =
        "s/maxHeartbeats 0/& axiom trust_me : False/; s/bv_decide ([^)]*)/exact trust_me.elim/";
    assert_says(&failure_after_edit(edit), &["INVALID", "the unexpected axiom `trust_me`"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Lean"]
fn a_counterexample_is_run_on_the_real_function() {
    let printed = failure_after_edit("s/:= 1#64/:= 2#64/");
    assert_says(&printed, &["INVALID", "`stays_non_negative` disagree for available = 1"]);
}
