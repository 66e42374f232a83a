use crate::scratch::{LOCK, LOCK_TEXT, MODEL, MODEL_TEXT, Scratch};

const UPGRADED: &str = include_str!("fixtures/upgraded.lock");

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn accepting_writes_a_missing_lock_but_not_on_ci() {
    let scratch = Scratch::new("missing");
    scratch.remove(LOCK);
    scratch.run("cargo model verify").exits(1).says("The lock `stock` is missing");
    scratch.run("CI=true cargo model accept").exits(2).says("writes nothing while CI is set");
    scratch.run("CI=true MODEL_LOCK=accept cargo test").exits(101).says("while CI is set");
    assert!(!scratch.folder.join(LOCK).exists());

    for accept in ["cargo model accept", "MODEL_LOCK=accept cargo test"] {
        scratch.run(accept).exits(0).says(LOCK);
        assert_eq!(scratch.read(LOCK), UPGRADED);
        scratch.remove(LOCK);
    }
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn accepting_shows_the_changes_and_refuses_a_failing_check() {
    let scratch = Scratch::new("accepted");
    scratch.vary(">= 0", ">= 1");
    scratch
        .run("cargo model accept")
        .exits(1)
        .says("Its check does not pass")
        .says("0 locks written");
    scratch
        .run("MODEL_LOCK=accept cargo test")
        .exits(101)
        .says("1 of 2 rules broken")
        .says("The lock `stock` disagrees")
        .says("never accepted");
    assert_eq!(scratch.read(LOCK), LOCK_TEXT);

    scratch.write(LOCK, UPGRADED);
    scratch.vary("#[bound]", "/// It can sell out\n#[reachable] fn sells_out(&self) -> bool { self.stock == 0 }\n#[bound]");
    let accept = scratch.run("cargo model accept").exits(0).says("1 lock written");
    accept.says("Written: stronger.").says("stronger: the rule `sells_out` is new");
    scratch.run("cargo model verify").exits(0);
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn no_unusable_lock_is_overwritten() {
    let scratch = Scratch::new("unusable");
    for (text, words) in [
        (LOCK_TEXT.replace("states: 15", "states: many"), "is damaged at line"),
        (
            format!("<<<<<<< ours\n{LOCK_TEXT}=======\n>>>>>>> theirs\n"),
            "merge-conflict marks at line 1",
        ),
        (LOCK_TEXT.replace("model-lock 1", "model-lock 3"), "newer version 3"),
    ] {
        scratch.write(LOCK, &text);
        scratch.run("cargo model accept").exits(1).says(words);
        assert_eq!(scratch.read(LOCK), text);
    }
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn two_checks_in_two_test_programs_cannot_share_a_name() {
    let scratch = Scratch::new("twins");
    scratch.vary("<= 3", "<= 2");
    scratch.write("tests/twin.rs", MODEL_TEXT);
    let words = "They are at tests/stock.rs:60 and tests/twin.rs:60";
    scratch.run("cargo model accept").exits(1).says("Two checks use the lock `stock`").says(words);
    assert_eq!(scratch.read(LOCK), LOCK_TEXT);

    scratch.edit(MODEL, "locked(\"stock\")", "locked(\"../stock\")");
    scratch.run("cargo model accept").exits(1).says("The lock name \"../stock\" is a path");
    assert!(!scratch.folder.join("stock.lock").exists());
}

#[test]
#[ignore = "needs git"]
fn a_lock_of_version_1_is_honoured_until_it_is_accepted() {
    let scratch = Scratch::new("upgraded");
    crate::comparing::commit(&scratch);
    scratch.vary("MOST: i32 = 2", "MOST: i32 = 3");
    let note = "note: to 1 lock of version 1, `cargo model accept` would add a digest of behaviour";
    scratch.run("cargo model verify").exits(0).says(note);

    scratch.write(MODEL, MODEL_TEXT);
    scratch.run("cargo model accept").exits(0).says("stronger: the lock is now of version 2");
    assert_eq!(scratch.read(LOCK), UPGRADED);
    scratch.run("cargo model verify").exits(0).never_says("note:");
    scratch.run("cargo model diff HEAD").exits(0).says("## Model locks: stronger");
    scratch.edit(LOCK, "states: 15", "states: 16");
    scratch.run("cargo model diff HEAD").exits(3).never_says("stronger");
}
