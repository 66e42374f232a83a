//! The locks of theorems, and of conformance, mutation and inductive checks.

use crate::scratch::{LOCK, MODEL, Scratch};

const KINDS: &str = include_str!("fixtures/kinds.rs");

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn each_kind_is_locked_and_each_weakening_is_named() {
    let scratch = Scratch::new("kinds");
    scratch.remove(LOCK);
    scratch.write(MODEL, KINDS);
    scratch.run("cargo test").exits(101).says("The lock `theorem` is missing");
    scratch.run("cargo model accept").exits(0).says("4 locks written");
    (scratch.run("cargo model verify").exits(0))
        .says("holds theorem leaves_less Taking one leaves less than count (for every count) (by exhaustion) tests/stock.rs:9")
        .says("holds code conforms The code follows the model (all 4 transitions")
        .says("holds code fits")
        .says("holds induction fits")
        .says("holds mutation fits The shelf never overflows (broken by")
        .says("4 of 4 locks honoured");
    (scratch.run("PROPTEST_DISABLE_FAILURE_PERSISTENCE=1 cargo test").exits(101))
        .says("INVALID")
        .says("the setting `saved failures` changed");

    scratch.edit(MODEL, "count > 0", "count > 50");
    scratch.edit(MODEL, "state.is_dusty = self.0 % 2 == 1;", "");
    let less = ".max_steps(4).walk_length(5).allow_broken(\"fits\").no_saved_failures().run(";
    scratch.edit(MODEL, ".run(", less);
    scratch.edit(MODEL, ".mutate()", ".run()");
    scratch.edit(
        MODEL,
        "inductive(all)",
        "inductive(all.filter(|it| it.is_dusty == (it.count % 2 == 1)))",
    );
    (scratch.run("PROPTEST_CASES=3 cargo test").exits(101))
        .says("0 passed; 4 failed")
        .says("weaker: mutation no longer runs")
        .says("weaker: fewer inputs meet the premise of the theorem `leaves_less`: 100 → 50")
        .says("weaker: the field `is_dusty` is no longer compared")
        .says("weaker: the check only samples")
        .says("weaker: fewer transitions covered")
        .says("weaker: the rule `fits` may now be broken")
        .says("weaker: fewer states: 8 → 4");

    scratch.write(MODEL, KINDS);
    scratch.edit(MODEL, "if self.count < 3", "if self.count != 3");
    scratch.edit(MODEL, "count - 1 < count", "count - 1 <= count");
    scratch.edit(MODEL, ".run(", ".walk_length(5).no_saved_failures().run(");
    (scratch.run("PROPTEST_CASES=3 cargo model verify").exits(1))
        .says("the code of the theorem `leaves_less` changed")
        .says("weaker: fewer walks")
        .says("weaker: fewer steps in a walk: 50 → 5")
        .says("INVALID The lock `mutation` disagrees")
        .says("weaker: a variant is no longer caught by the rule `fits`")
        .says("the setting `saved failures` changed");

    scratch.write(MODEL, KINDS);
    scratch.edit(MODEL, "fn leaves_less", "#[ignore = \"needs Lean\"] fn leaves_less");
    scratch.run("cargo model verify").exits(1).says("NOT RUN theorem leaves_less");
    scratch.run("cargo model verify -- --include-ignored").exits(0);

    scratch.edit(MODEL, "state.count = self.0;", "");
    (scratch.run("cargo model verify").exits(1)).says(
        "unchecked code (weaker) fits The shelf never overflows (not checked against the code)",
    );
    scratch.edit(MODEL, "state.is_dusty =", "state.count = self.0; state.is_dusty =");

    // Broken real code is reported as that, and not as a weaker check.
    scratch.edit(MODEL, "& 3", "& 1");
    (scratch.run("CI=1 cargo model verify").exits(1))
        .says("BROKEN code conforms")
        .never_says("disagrees");
}
