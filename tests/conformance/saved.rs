//! Saved failures, and the environment.

use super::support::*;
use model_core::prelude::*;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Runs `body` in a process of its own, in an empty crate folder, with only these settings.
/// The parent gets the child's stderr, and the child gets `None`.
fn isolated(test: &str, settings: &[(&str, &str)], body: fn(&Path)) -> Option<String> {
    if let Some(root) = env::var_os("ISOLATED_ROOT") {
        body(&Path::new(&root).join("model-failures/Counter"));
        return None;
    }
    let root = tempfile::tempdir().unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    for (name, _) in env::vars_os() {
        if name == "CI" || name.to_string_lossy().starts_with("PROPTEST_") {
            child.env_remove(name);
        }
    }
    child.args(["--exact", &format!("conformance::saved::{test}")]).envs(settings.iter().copied());
    child.env("ISOLATED_ROOT", root.path()).env("CARGO_MANIFEST_DIR", root.path());
    let output = child.output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), "ok. 1 passed");
    Some(String::from_utf8(output.stderr).unwrap())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn sticks_at_two() -> impl Fn(&Counter) -> Tally {
    tally(|n, _| 2.min(n + 1))
}

/// Too short to find anything by itself.
fn only_saved() -> Conformance<Counter> {
    Conformance::new(Counter::up_to(5)).max_steps(0).walk_length(1)
}

#[test]
fn a_failure_is_saved_as_text_and_runs_first_next_time() {
    isolated("a_failure_is_saved_as_text_and_runs_first_next_time", &[], |folder| {
        only_saved().run(sticks_at_two()).assert_no_failure();
        let message = panic_of(|| _ = conform(Counter::up_to(5), sticks_at_two()));
        assert_says(&message, "saved as model-failures/Counter/");
        let [file] = &files_in(folder)[..] else { panic!("expected one file") };
        // The first 64 bits of the SHA-256 of the start and the steps, a line each.
        assert_eq!(file.file_name().unwrap(), "03ee6593d406e439.txt");
        assert_says(
            &fs::read_to_string(file).unwrap(),
            "version: 1\ncheck: tools::conformance::support::tally\n\
             start: Counter { most: 5, count: 0 }\nstep: up\nstep: up\nstep: up\n",
        );

        let report = only_saved().run(sticks_at_two());
        assert_eq!((report.assert_breaks("mismatch").len(), report.walks()), (3, 0));
        assert_says(&report, "found by the saved case model-failures/Counter/");
        only_saved().no_saved_failures().run(sticks_at_two()).assert_no_failure();
        assert_says(&conform(Counter::up_to(5), sound()), "1 saved case");
        assert_eq!(files_in(folder).len(), 1);
    });
}

#[test]
fn on_ci_the_case_is_printed_and_nothing_is_written() {
    isolated("on_ci_the_case_is_printed_and_nothing_is_written", &[("CI", "true")], |folder| {
        let report = Conformance::new(Counter::up_to(5)).run(sticks_at_two()).to_string();
        assert_says(&report, "Not saved (CI is set)");
        assert!(!folder.parent().unwrap().exists());

        let printed = report.lines().skip_while(|line| !line.contains("Not saved")).skip(1);
        let printed: Vec<_> = printed.take_while(|line| !line.is_empty()).collect();
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("pasted.txt"), printed.join("\n")).unwrap();
        assert_eq!(only_saved().run(sticks_at_two()).assert_breaks("mismatch").len(), 3);
    });
}

#[test]
fn parallel_checks_keep_each_others_failures() {
    isolated("parallel_checks_keep_each_others_failures", &[], |folder| {
        std::thread::scope(|scope| {
            for most in [3, 4, 5, 6, 3, 4, 5, 6] {
                scope.spawn(move || {
                    let report = Conformance::new(Counter::up_to(most)).run(sticks_at_two());
                    report.assert_breaks("mismatch");
                });
            }
        });
        assert_eq!(files_in(folder).len(), 4);
        let another_check = conform(Counter::up_to(5), |start| sound()(start));
        assert_says(&another_check, "1 saved case");
        assert_eq!(another_check.to_string().matches("Not run: ").count(), 3);
    });
}

#[test]
fn a_case_that_the_model_no_longer_allows_is_reported_and_kept() {
    let test = "a_case_that_the_model_no_longer_allows_is_reported_and_kept";
    let stderr = isolated(test, &[], |folder| {
        Conformance::new(Counter::up_to(5)).run(sticks_at_two()).assert_breaks("mismatch");
        let file = &files_in(folder)[0];
        assert_says(&conform(Counter::up_to(4), sound()), "does not start from Counter { most: 5");
        fs::write(file, fs::read_to_string(file).unwrap().replacen("step: up", "step: down", 1))
            .unwrap();
        assert_says(&conform(Counter::up_to(5), sound()), "step 1, `down`, is not enabled");
        assert!(file.exists());
    });
    if let Some(stderr) = stderr {
        assert_eq!(stderr.matches("the model no longer allows the saved case").count(), 2);
    }
}

#[test]
fn proptests_variables_apply() {
    let settings = [
        ("PROPTEST_CASES", "7"),
        ("PROPTEST_RNG_SEED", "42"),
        ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
        ("MODEL_MAX_STEPS", "0"),
    ];
    isolated("proptests_variables_apply", &settings, |folder| {
        assert_eq!(conform(Counter::up_to(5), sound()).walks(), 7);
        let report = Conformance::new(Counter::up_to(5)).run(sticks_at_two());
        assert_says(&report, "PROPTEST_RNG_SEED=42");
        assert!(!folder.exists());
    });
}

fn with_file(bytes: &[u8]) -> ConformanceReport<Counter> {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("Counter")).unwrap();
    fs::write(root.path().join("Counter/case.txt"), bytes).unwrap();
    only_saved().save_failures_in(root.path()).run(sticks_at_two())
}

#[test]
fn a_file_from_another_editor_is_read() {
    let text = "\u{feff}version: 1\r\n\r\ncheck: x\r\nstart: Counter { most: 5, count: 0 } \r\n\
                step: up\r\n\tstep : up()\r\nstep:up";
    assert_eq!(with_file(text.as_bytes()).assert_breaks("mismatch").len(), 3);
}

#[test]
fn a_file_that_cannot_be_read_is_invalid() {
    for (bytes, wanted) in [
        (&b"version: 3\n"[..], "case.txt: line 1: it has version 3"),
        (b"version: 1\ncheck: x\n<<<<<<< HEAD\n", "case.txt: line 3: expected `step"),
        (b"", "no `start:` line"),
        (b"\xff\xfe", "UTF-8"),
    ] {
        let report = with_file(bytes);
        assert_eq!(report.verdict(), Verdict::Invalid);
        assert_says(&report, wanted);
    }
}
