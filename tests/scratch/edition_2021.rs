//! Builds `mutation/syntax.rs` again in a crate of the older edition, with stricter lints.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn the_copies_compile_without_a_warning_in_edition_2021() {
    let (root, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let package = scratch.join("older-edition");
    fs::create_dir_all(&package).unwrap();
    let manifest = format!(
        "[package]\nname = 'older-edition'\nedition = '2021'\n[workspace]\n\
         [lib]\npath = 'lib.rs'\ndoctest = false\n[dependencies]\nmodel-core.path = {:?}\n",
        root.join("model-core")
    );
    let library = format!(
        "#![cfg(test)]\n#![forbid(unsafe_code)]\n\
         #![deny(warnings, rust_2018_idioms, unused_comparisons, unused_lifetimes)]\n\
         #[path = {:?}]\nmod syntax;\n",
        root.join("tests/mutation/syntax.rs")
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("lib.rs"), library).unwrap();
    fs::copy(root.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["test", "--offline"])
        .env("CARGO_TARGET_DIR", scratch.join("scratch-target"))
        .current_dir(&package)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("test syntax::"), "{text}");
}
