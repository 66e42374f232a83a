//! Ways to a green build that leave every count as it was, and edits that change nothing.

use crate::scratch::{LOCK, MODEL, Ran, Scratch};

const TILL: &str = include_str!("fixtures/till.rs");
const CHARGES: &str = "self.real.charge(k);";
const OBSERVES: &str = "seen.jobs = self.real.jobs[k];";
const FAULT: (&str, &str) = ("self.jobs[k] = 1;", "self.jobs[k] += 1;");

struct Locked {
    scratch: Scratch,
    text: String,
}

impl Locked {
    fn new(name: &str, text: &str) -> Self {
        let scratch = Scratch::new(name);
        scratch.remove(LOCK);
        scratch.write(MODEL, text);
        scratch.run("cargo model accept").exits(0);
        Self { scratch, text: text.to_owned() }
    }

    #[track_caller]
    fn verify(&self, edits: &[(&str, &str)]) -> Ran {
        self.scratch.write(MODEL, &self.text);
        edits.iter().for_each(|(old, new)| self.scratch.edit(MODEL, old, new));
        self.scratch.run("cargo model verify")
    }

    /// Only a lock stands in the way.
    #[track_caller]
    fn refuses(&self, edits: &[(&str, &str)], words: &str) -> Ran {
        let ran = self.verify(edits).exits(1).says("The lock disagrees").says(words);
        ran.never_says("does not pass")
    }
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn a_driver_cannot_hide_a_fault() {
    let till = Locked::new("driver", TILL);
    till.verify(&[FAULT]).exits(1).says("BROKEN code conforms");
    let panics = ("self.jobs[k] = 1;", "assert!(self.jobs[k] == 0); self.jobs[k] = 1;");
    let swallows =
        "let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.real.charge(k)));";
    let hidings: [&[_]; 5] = [
        &[FAULT, (OBSERVES, "seen.jobs = self.real.jobs[k].min(1);")],
        &[FAULT, (OBSERVES, "if self.real.jobs[k] < 2 { seen.jobs = self.real.jobs[k]; }")],
        &[panics, (CHARGES, swallows)],
        &[
            FAULT,
            (CHARGES, "self.real.charge(k); self.shadow[k] = 1;"),
            (OBSERVES, "seen.jobs = self.shadow[k];"),
        ],
        &[FAULT, (CHARGES, "if self.real.jobs[k] == 0 { self.real.charge(k); }")],
    ];
    for edits in hidings {
        till.refuses(edits, "changed, needs review: the code of the driver changed");
    }
    till.refuses(&[("#[model(driver)]", "")], "weaker: the driver is no longer guarded");

    till.scratch.run("cargo model accept").exits(0);
    assert!(
        till.scratch
            .read("model-locks/code.lock")
            .contains("driver impl\n  unguarded: all of its code")
    );
    let blind = [("#[model(driver)]", ""), FAULT, (OBSERVES, "")];
    till.refuses(&blind, "weaker: `orders[_].jobs` is no longer compared");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn code_outside_the_block_cannot_change_the_model() {
    let till = Locked::new("outside", TILL);
    till.refuses(&[("402", "200")], "the action `pay` now returns other results")
        .says("0 of 2 locks");
    till.refuses(&[("= 10;", "= 100;")], "the field `orders` now takes other values")
        .says("0 of 2 locks");
    let raised = "the constant `MAX_JOBS`, which the rule `shipped_once` names, changed: 1 → 2";
    till.verify(&[("u8 = 1;", "u8 = 2;")]).exits(1).says(raised).says("0 of 2 locks");

    let opaque = [
        ("-> u16 {", "-> model_core::Opaque<u16> {"),
        ("if is_declined { 402 } else { 201 }", "(if is_declined { 402 } else { 201 }).into()"),
    ];
    till.refuses(&opaque, "weaker: the result of the action `pay` is now opaque");

    let (pay, close) = (
        "fn pay(&mut self, k: usize, is_declined: bool) -> u16 {\n        require",
        "#[action]\n    fn close",
    );
    let marked = pay.replace("k:", "#[any] k:");
    till.refuses(&[(pay, &marked)], "weaker: the action `pay` is now marked `#[any] k`");
    let picked = pay.replace("is_declined:", "#[picked] is_declined:");
    let edits = [
        (pay, &*picked),
        (close, "#[action(internal)]\n    fn close"),
        (&TILL[TILL.find("#[model(driver)]").unwrap()..TILL.find("#[test]").unwrap()], ""),
        (&TILL[TILL.rfind("#[test]").unwrap()..], ""),
    ];
    (till.refuses(&edits, "weaker: the action `pay` is now marked `#[picked] is_declined`"))
        .says("weaker: the action `close` is now marked `internal`");

    till.scratch.edit(
        "Cargo.toml",
        "[workspace]",
        "[profile.test.package.locks-outside]\noverflow-checks = false\n[workspace]",
    );
    till.refuses(&[], "weaker: overflow checks are now off").says("the tests passed");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn harmless_edits_are_at_most_reworded() {
    let till = Locked::new("reworded", TILL);
    let renamed = [
        ("|each| each.", "|it| it."),
        ("seen", "shown"),
        ("order.", "own."),
        ("let order", "let own"),
    ];
    (till.verify(&renamed).exits(0))
        .says("reworded: the rule `shipped_once` has other names for its variables")
        .says("reworded: the driver has other names")
        .says("reworded: the action `pay` has other names");

    let rewritten = [
        (
            "if !is_declined && order.jobs == 0 {",
            "if is_declined || !Self::is_new(order) { return status(is_declined); } {",
        ),
        ("#[action]\n", "fn is_new(order: &Order) -> bool { order.jobs == 0 }\n#[action]\n"),
    ];
    till.verify(&rewritten)
        .exits(0)
        .says("reworded: the action `pay` is rewritten, and the graph is the same");
    crate::comparing::commit(&till.scratch);
    till.scratch
        .run("cargo model accept")
        .exits(0)
        .says("Written: reworded.")
        .says("2 locks written");
    till.scratch.run("cargo model diff HEAD").exits(0).says("## Model locks: reworded");
    let document = till.scratch.run("cargo model diff HEAD --json").json();
    assert!(
        document["direction"].is_null() && document["reworded"][1]["name"] == "design",
        "{document}"
    );

    till.refuses(
        &[("<= MAX_JOBS", "< MAX_JOBS + 1")],
        "the code of the rule `shipped_once` changed",
    );
    (till.verify(&[("Order", "Sale"), ("Adapter", "Glue")]).exits(0))
        .says("reworded: the type `Order` is renamed to `Sale`");
    let fields = [("Till", "Desk"), ("is_closed", "has_ended"), ("tries", "attempts")];
    (till.refuses(
        &[&rewritten[..], &fields].concat(),
        "the field `is_closed` of `Desk` is renamed to `has_ended`",
    ))
    .says("the field `tries` of `Order` is renamed to `attempts`")
    .says("the type `Till` is renamed to `Desk`")
    .never_says("initial state")
    .never_says("weaker");
}

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn real_code_may_be_repaired_but_not_its_fake() {
    let shop = Locked::new("searched", include_str!("fixtures/searched.rs"));
    let repair = ("for _ in", "io.step(\"looks\", |_| ()).await; for _ in");
    shop.verify(&[repair]).exits(0).never_says("reworded");
    shop.refuses(
        &[("self.stock > 0", "self.stock > 0 && self.stock < 9")],
        "the helper `Fake::take` of the check changed",
    );
    shop.refuses(&[("buy, 2", "buy, 1")], "the initial states changed");
}
