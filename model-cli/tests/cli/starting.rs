use crate::scratch::{LOCK, MODEL, Scratch, manifest};
use serde_json::json;

const STARTER: &str = "tests/starter_model.rs";
const GUIDE: &str = ".agents/skills/model-checking/SKILL.md";

/// The starter and its locks, in a folder.
fn with_locks(folder: &str) -> Vec<String> {
    let locks =
        ["", "-code", "-mutation"].map(|it| format!("{folder}model-locks/starter{it}.lock"));
    [vec![format!("{folder}{STARTER}")], locks.into()].concat()
}

fn without_models(name: &str) -> Scratch {
    let scratch = Scratch::new(name);
    scratch.remove(MODEL);
    scratch.remove(LOCK);
    scratch
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn the_starter_passes_is_locked_and_catches_a_fault() {
    let scratch = without_models("started");
    scratch.edit("Cargo.toml", "2024", "2021");
    scratch
        .run("cargo model init")
        .exits(0)
        .says("cargo test -p locks-started --test starter_model");
    assert!(scratch.read(GUIDE).starts_with("---\nname: model-checking\ndescription: "));
    scratch.run("cargo model verify").exits(0).says("3 passed").never_says("--> tests");
    scratch.run("cargo model accept").exits(0).says("0 locks written, 3 unchanged");

    scratch.edit(STARTER, "self.free += 1;", "");
    scratch.run("cargo model verify").exits(1).says("the_code_follows_the_model ... FAILED");
    scratch.edit(STARTER, "#[test]\nfn the_code", "fn the_code");
    scratch.run("cargo model verify").exits(1).says("NOT RUN starter-code");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn the_starter_passes_with_a_renamed_dependency() {
    let scratch = without_models("started-renamed");
    scratch.edit("Cargo.toml", "model-core = {", "the-checker = { package = \"model-core\",");
    scratch.run("cargo model init").exits(0);
    scratch.run("cargo test").exits(0).says("3 passed");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn init_overwrites_nothing() {
    let scratch = without_models("started-twice");
    let manifest = scratch.read("Cargo.toml");
    scratch.write(GUIDE, "my guide");
    let first = scratch.run("cargo model init --json").exits(0).json();
    assert_eq!([&first["created"], &first["kept"]], [&json!(with_locks("")), &json!([GUIDE])]);

    scratch.write(STARTER, "my model");
    scratch.run("cargo model init").exits(0).says("it exists").never_says("created");
    let files = [GUIDE, STARTER, "Cargo.toml"].map(|file| scratch.read(file));
    assert_eq!(files, ["my guide", "my model", &manifest]);

    scratch.remove(STARTER);
    scratch.write("tests/starter_model/main.rs", "");
    scratch.run("cargo model init").exits(0).says("its name is taken").never_says("created");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn init_prints_the_profile_lines_while_they_are_missing() {
    let scratch = without_models("started-unoptimized");
    let manifest = scratch.read("Cargo.toml");
    for (profile, is_missing) in [
        ("", true),
        ("[profile.release]\nopt-level = 2", true),
        ("[profile.test.package.model-core]\nopt-level = 3", true),
        ("[profile.test]\nopt-level = 1", false),
        ("[profile]\ndev.opt-level = \"s\"", false),
    ] {
        let text = format!("\u{feff}{manifest}\n{profile}\n").replace('\n', "\r\n");
        scratch.write("Cargo.toml", &text);
        let ran = scratch.run("cargo model init").exits(0);
        match is_missing {
            true => ran.says("[profile.test]\nopt-level = 2"),
            false => ran.never_says("opt-level"),
        };
    }
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn init_names_what_is_in_its_way() {
    let scratch = without_models("not-started");
    scratch.edit("Cargo.toml", "[dev-dependencies]", "[build-dependencies]");
    scratch
        .run("cargo model init")
        .exits(2)
        .says("cargo add -p locks-not-started --dev model-core");
    assert!([STARTER, GUIDE].iter().all(|file| !scratch.folder.join(file).exists()));

    scratch.edit("Cargo.toml", "[build-dependencies]", "[dev-dependencies]");
    scratch.write(".agents", "a file, not a folder");
    scratch.run("cargo model init").exits(2).says(&format!("cannot write {GUIDE}"));

    scratch.remove(".agents");
    scratch.edit("Cargo.toml", "[package]", "[package]\nautotests = false");
    scratch.run("cargo model init").exits(0).says("Add `[[test]]`").never_says("Next");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn in_a_workspace_the_starter_goes_to_one_package_and_the_guide_to_the_root() {
    let scratch = without_models("started-workspace");
    scratch.write("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"3\"\n");
    for member in ["a", "b"] {
        scratch.write(&format!("{member}/Cargo.toml"), &manifest(member));
        scratch.write(&format!("{member}/src/lib.rs"), "");
    }
    for line in ["cargo model init", "cargo model init -p other"] {
        scratch.run(line).exits(2).says("with `-p`: locks-a, locks-b");
    }
    let created = |line| scratch.run(line).exits(0).json()["created"].clone();
    let expected = [with_locks("b/"), vec![GUIDE.to_owned()]].concat();
    assert_eq!(created("cargo model init --json -p locks-b"), json!(expected));
    let inside = Scratch { folder: scratch.folder.join("a/src") };
    inside.run("cargo model init").exits(0).says(&format!("created a/{STARTER}"));
}
