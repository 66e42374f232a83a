//! What can be seen only from outside the process. Each test runs this binary again, as a child.

use super::assert_says;
use super::child::output_of;
use super::limits::{Counter, Log};
use model_core::prelude::*;

fn run_away() {
    verify(Counter::up_to(u64::MAX));
}

#[test]
fn a_long_run_shows_progress_under_capture() {
    let passes = || {
        assert_eq!(
            Checker::new(Counter::up_to(u64::MAX)).max_depth(u64::MAX).run().verdict(),
            Verdict::Incomplete
        )
    };
    let Some(output) = output_of(None, &[("MODEL_MAX_SECONDS", "3")], passes) else { return };
    assert_says(
        &output,
        &["1 passed", "Counter: ", " states after 2 s (", "states/s), depth ", " of memory"],
    );
}

#[test]
fn the_environment_sets_limits_and_a_bad_value_is_named() {
    let Some(output) = output_of(None, &[("MODEL_MAX_STATES", "1_000")], run_away) else { return };
    assert_says(&output, &["its limit of 1,000 states"]);
    assert!(!output.contains('\x1b'));
    let output = output_of(None, &[("MODEL_MAX_DEPTH", "deep")], run_away).unwrap();
    assert_says(&output, &["MODEL_MAX_DEPTH is \"deep\", but must be a whole number of steps"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_stops_before_the_system_stops_it() {
    let hoard = || drop(verify(Log { turn: 0, entries: vec![0; 10] }));
    let Some(output) = output_of(Some("ulimit -d 60000; {}"), &[("RUST_BACKTRACE", "0")], hoard)
    else {
        return;
    };
    assert_says(&output, &["before the system ran out of memory", "`entries` keeps growing"]);
}

#[test]
#[ignore = "needs util-linux's `script`, for a terminal"]
fn colour_follows_the_terminal_and_no_color() {
    let in_terminal = |no_color| {
        let variables = [("MODEL_MAX_STATES", "5"), ("TERM", "xterm"), ("NO_COLOR", no_color)];
        output_of(Some("script -qec '{}' /dev/null"), &variables, run_away)
    };
    let Some(output) = in_terminal("") else { return };
    assert_says(&output, &["\x1b[1;33mINCOMPLETE\x1b[0m"]);
    assert_says(&in_terminal("1").unwrap(), &["\nINCOMPLETE The search"]);
}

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
fn other_panics_still_print() {
    let check = || {
        Checker::new(Noisy(false)).run().assert_breaks("panic");
        panic!("from the test");
    };
    let Some(output) = output_of(None, &[], check) else { return };
    assert_says(&output, &["from a neighbour", "from the test"]);
    assert!(!output.contains("from the model"));
}

#[test]
fn a_mutation_run_leaves_its_pictures_for_cargo_model_explore() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("MODEL_EXPLORE_DIR", folder.path().to_str().unwrap())];
    let mutate = || drop(Checker::new(Counter::up_to(3)).mutate());
    let Some(output) = output_of(None, &variables, mutate) else { return };
    assert!(folder.path().read_dir().unwrap().next().is_some(), "{output}");
}
