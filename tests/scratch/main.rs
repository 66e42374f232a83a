//! Tests that build a crate of their own. That is slow, so `.ci/scratch` runs them.

mod edition_2021;
mod every_layer;
mod recipe;
mod user_crate;
mod without_tokio;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

/// Runs a command of cargo's in a crate that is only this library.
fn cargo_in_crate(name: &str, edition: &str, library: &str, command: &str) -> Output {
    let (root, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let package = scratch.join(name);
    fs::create_dir_all(&package).unwrap();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '{edition}'\n[workspace]\n\
         [lib]\npath = 'lib.rs'\ndoctest = false\n[dependencies]\nmodel-core.path = {:?}\n",
        root.join("model-core")
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("lib.rs"), library).unwrap();
    fs::copy(root.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    Command::new(env!("CARGO"))
        .args([command, "--offline"])
        .env("CARGO_TARGET_DIR", scratch.join("scratch-target"))
        .current_dir(&package)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_says(printed: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(printed.contains(phrase), "{phrase:?} is not in:\n{printed}");
    }
}
