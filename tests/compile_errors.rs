//! Mistakes, and what the compiler says about them. `TRYBUILD=overwrite` renews the snapshots.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The compiler whose wording the snapshots in `ui/rustc` have.
const SNAPSHOT_RUSTC: &str = "rustc 1.95.";

#[test]
fn messages_match_their_snapshots() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/macros/ui/ours/*.rs");
    let version = Command::new("rustc").arg("--version").output().unwrap().stdout;
    if version.starts_with(SNAPSHOT_RUSTC.as_bytes()) {
        cases.compile_fail("tests/macros/ui/rustc/*.rs");
    } else {
        eprintln!("skipping ui/rustc, whose snapshots are of {SNAPSHOT_RUSTC}x");
    }
}

#[test]
fn mistakes_in_drivers_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/conformance/ui/*.rs");
}

#[test]
fn mistakes_in_theorems_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/proofs/ui/*.rs");
}

/// A case marks its errors with `//~`, one `~` each, so a renewed snapshot cannot hide a change.
#[test]
fn each_mistake_gives_one_error_on_its_line() {
    let ui = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/macros/ui");
    let files = ["ours", "rustc"].into_iter().flat_map(|kind| fs::read_dir(ui.join(kind)).unwrap());
    for path in files.map(|file| file.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let snapshot = fs::read_to_string(path.with_extension("stderr")).unwrap();
            let source = fs::read_to_string(&path).unwrap();
            let marks = |(number, line): (usize, &str)| vec![number; line.matches('~').count()];
            let marked: Vec<_> = (1..).zip(source.lines()).flat_map(marks).collect();
            assert_eq!(lines_reported(&snapshot), marked, "{}", path.display());
        }
    }
}

fn lines_reported(snapshot: &str) -> Vec<usize> {
    let lines: Vec<_> = snapshot.lines().collect();
    let is_heading = |line: &str| line.starts_with("error") || line.starts_with("warning");
    let places = lines.windows(2).filter(|pair| is_heading(pair[0])).map(|pair| pair[1]);
    let mut numbers: Vec<_> =
        places.map(|place| place.rsplit(':').nth(1).unwrap().parse().unwrap()).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn a_type_that_is_no_state_is_reported_by_public_names() {
    let snapshot = include_str!("macros/ui/rustc/drivers.stderr");
    assert_eq!(snapshot.matches("wrap it in `model_core::Opaque`").count(), 2);
    assert!(
        !["__private", "__model", "Codec"].iter().any(|name| snapshot.contains(name)),
        "{snapshot}"
    );
}
