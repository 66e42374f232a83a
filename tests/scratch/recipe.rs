//! Builds the library of the manual's recipe, from the manual's own text, and runs its tests.

use crate::assert_says;
use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// The code block whose first line is a comment with the file's name.
fn file_in_manual(name: &str) -> String {
    let manual = include_str!("../../docs/threads.md").replace("\r\n", "\n");
    let mut blocks = manual.split("```").filter_map(|block| Some(block.split_once('\n')?.1));
    let is_named =
        |code: &&str| code.trim_start_matches(['#', '/', ' ']).lines().next() == Some(name);
    blocks.find(is_named).unwrap_or_else(|| panic!("the manual has no {name}")).to_owned()
}

fn cargo(package: &Path, arguments: &str) -> String {
    let output = Command::new(env!("CARGO"))
        .arg("--offline")
        .args(arguments.split(' '))
        .current_dir(package)
        .env("CARGO_TARGET_DIR", Path::new(SCRATCH).join("scratch-target"))
        .output()
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "cargo {arguments}:\n{stdout}\n{stderr}");
    stdout.into_owned()
}

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn the_recipe_works_from_integration_tests_and_leaves_nothing_in_production() {
    let package = tempfile::tempdir_in(SCRATCH).unwrap();
    let package = package.path();
    let write = |name: &str, text: &str| {
        let path = package.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let source = format!("path = {:?}", Path::new(ROOT).join("model-core"));
    let recipe = file_in_manual("Cargo.toml").replace("version = \"0.1\"", &source);
    let header = "[workspace]\n[package]\nname = \"shop\"\nedition = \"2024\"\n";
    write("Cargo.toml", &format!("{header}{recipe}"));
    fs::copy(Path::new(ROOT).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    for name in ["src/lib.rs", "tests/race.rs"] {
        write(name, &file_in_manual(name));
    }

    assert_eq!(cargo(package, "tree --edges normal").lines().count(), 1);
    cargo(package, "build");
    assert_says(&cargo(package, "test --test race"), &["on_real_threads ... ok"]);
    assert_says(
        &cargo(package, "test --test race --features shuttle"),
        &["in_every_schedule ... ok"],
    );
}
