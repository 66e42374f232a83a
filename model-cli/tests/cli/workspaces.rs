//! Which tests run, and which locks count.

use crate::scratch::{LOCK, LOCK_TEXT, MODEL, Scratch, TEST};

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn every_member_counts_but_no_fixture_does() {
    let scratch = Scratch::new("members");
    scratch.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = [\"inner\"]");
    let manifest = "[package]\nname = \"locks-inner\"\nedition = \"2024\"\n[lib]\ntest = false\ndoctest = false";
    scratch.write("inner/Cargo.toml", manifest);
    scratch.write("inner/src/lib.rs", "");
    for folder in ["inner", "target/tmp/other", "tests/fixtures/other"] {
        scratch.write(&format!("{folder}/{LOCK}"), LOCK_TEXT);
    }
    scratch
        .run("cargo model verify")
        .exits(1)
        .says("inner/model-locks/stock.lock: No check honoured this lock")
        .says("NOT RUN locks-inner/stock no_oversell")
        .says("1 of 2 locks honoured");
    scratch.run("cargo model verify --exclude *-inner").exits(0).says("1 of 1 lock honoured");
    scratch.run("cargo model verify -p locks-members@0.1").exits(0).says("1 of 1 lock honoured");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn an_example_can_honour_a_lock_unless_it_is_compiled_out() {
    let scratch = Scratch::new("example");
    let unlocked = "#[test] fn unlocked() { verify(Shop { delivered: 1, stock: 1, requests: 0, is_waiting: false }); }";
    scratch.vary(TEST, &format!("fn main() {{}}\n{unlocked}\n#[cfg(feature = \"slow\")] {TEST}"));
    scratch.write("examples/stock.rs", &scratch.read(MODEL));
    scratch.remove(MODEL);
    let example = "[features]\nslow = []\n[[example]]\nname = \"stock\"\ntest = true\n[workspace]";
    scratch.edit("Cargo.toml", "[workspace]", example);
    scratch
        .run("cargo model verify --features slow")
        .exits(0)
        .says("holds Shop (no lock) no_surplus");
    // The run before this one counts for nothing.
    scratch.run("cargo model verify").exits(1).says("NOT RUN stock no_surplus");
}
