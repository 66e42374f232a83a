//! `macros/user_crate/lib.rs` as a crate of its own: on edition 2021, with the dependency renamed,
//! and with every warning denied.

use std::fs;
use std::path::Path;
use std::process::Command;

#[track_caller]
fn cargo(command: &str) {
    let (root, tmp) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let project = tempfile::tempdir_in(tmp).unwrap();
    let (source, core) = (root.join("tests/macros/user_crate/lib.rs"), root.join("model-core"));
    let manifest = format!(
        "[package]\nname = \"strict-user\"\nedition = \"2021\"\n\
         [lib]\npath = {source:?}\ndoctest = false\n\
         [dependencies]\nchecker = {{ package = \"model-core\", path = {core:?} }}\n\
         [workspace]\n"
    );
    fs::write(project.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), project.path().join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args([command, "--offline", "--target-dir"])
        .arg(tmp.join("scratch-target"))
        .current_dir(&project)
        .output()
        .unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn a_renamed_dependency_works_without_warnings() {
    cargo("test");
}

#[test]
#[ignore = "needs clippy"]
fn expansions_pass_pedantic_clippy() {
    cargo("clippy");
}
