use super::{Lock, SAMPLE, words};
use crate::run::lock::change::Direction::{NeedsReview, Stronger, Weaker};
use crate::run::lock::compare::changes;
use crate::run::lock::contents::{Key, Part};

fn sample() -> Lock {
    Lock::parse(SAMPLE).unwrap()
}

#[test]
fn each_change_has_its_words_and_a_direction_each_way() {
    #[rustfmt::skip]
    let cases = [
        ("\nend", "step shrinks\nend", "the rule `shrinks` is new", Stronger, Weaker),
        ("\nend", "action idle\nend", "the action `idle` is new", NeedsReview, Weaker),
        ("\nend", "bound tiny\nend", "the bound `tiny` is new, so the search stops sooner", Weaker, NeedsReview),
        ("\nend", "terminal any\nend", "the terminal `any` is new, so more states may be stuck", Weaker, Stronger),
        ("\nend", "fairness f\nend", "the fairness group `f` is new, so more fairness is assumed", Weaker, Stronger),
        ("fair: weak", "fair: strong", "more fairness is assumed of the action `take`: weak → strong", Weaker, Stronger),
        ("fair: weak", "", "less fairness is assumed of the action `take`: weak → none", Stronger, Weaker),
        ("unused: allowed", "", "the action `take` may no longer go unused", Stronger, Weaker),
        ("unused: allowed", "unused: allowed\nmarked: internal", "the action `take` is now marked `internal`", Weaker, NeedsReview),
        ("kind: mutation", "kind: mutation\noverlap: pairs", "calls now overlap", Stronger, Weaker),
        ("\nend", "driver impl\nend", "the driver is new", Stronger, Weaker),
        ("states: 12", "states: 9", "fewer states: 12 → 9", Weaker, NeedsReview),
        ("transitions: 19", "transitions: 1", "fewer transitions of the action `take`: 19 → 1", Weaker, NeedsReview),
        ("limit = 2", "limit = 3", "the constant `limit` changed: 2 → 3", NeedsReview, NeedsReview),
        ("0aa", "1aa", "the initial states changed", NeedsReview, NeedsReview),
        ("0bb", "1bb", "the code of the rule `safe` changed", NeedsReview, NeedsReview),
        ("0cc", "1cc", "the helper `floor` of the rule `safe` changed", NeedsReview, NeedsReview),
        ("0dd", "1dd", "the code of the bound `small` changed", NeedsReview, NeedsReview),
        ("0ee", "1ee", "the code of the terminal `done` changed", NeedsReview, NeedsReview),
        ("0ff", "1ff", "the code of the action `take` changed", NeedsReview, NeedsReview),
        ("unguarded: MIN", "", "the rule `safe` no longer names the unguarded `MIN`", NeedsReview, NeedsReview),
        ("owner: @shop", "", "the rule `safe` has lost its owner", Weaker, NeedsReview),
        ("must catch: no_dedupe", "", "the rule `safe` is no longer required to catch the bug `no_dedupe`", Weaker, Stronger),
        ("broken by: take: guard dropped", "", "a variant is no longer caught by the rule `safe`: take: guard dropped", Weaker, NeedsReview),
        ("kind: mutation", "kind: mutation\nsymmetry: assumed", "symmetry is now assumed", Weaker, NeedsReview),
        ("kind: mutation", "kind: theorem", "it is another kind of check: mutation → theorem", Weaker, Weaker),
        ("check Shop", "check Toy", "the check is of `Toy`, and was of `Shop`", NeedsReview, NeedsReview),
    ];
    for (old, new, text, there, back) in cases {
        let changed = Lock::parse(&SAMPLE.replace(old, new)).unwrap();
        assert_eq!(words(&sample(), &changed), [format!("{there}: {text}")]);
        assert_eq!(changes(&changed, &sample())[0].direction, back, "undoing: {text}");
    }
}

#[test]
fn the_worst_change_comes_first_with_its_former_owner() {
    let changed = SAMPLE.replace("invariant safe", "reachable safe").replace("@shop", "@me");
    let changes = changes(&sample(), &Lock::parse(&changed).unwrap());
    assert_eq!(
        changes[0].to_string(),
        "weaker: the rule `safe` is gone: \"Stock is safe\" (owner: @shop)"
    );
    assert_eq!(changes[1].direction, Stronger);
}

#[test]
fn sampling_is_weaker_and_so_is_less_of_it() {
    let walks = |walks, seed| {
        sample().with(Key::Search, "sampled").with_effort("walks", walks).with_setting("seed", seed)
    };
    assert_eq!(
        words(&sample(), &walks(9, 1)),
        ["weaker: the check only samples, and was exhaustive"]
    );
    let expected =
        ["weaker: fewer walks: 9 → 2", "changed, needs review: the setting `seed` changed: 1 → 5"];
    assert_eq!(words(&walks(9, 1), &walks(2, 5)), expected);
    assert_eq!(
        words(&sample(), &sample().with(Key::Symmetry, "assumed")),
        ["weaker: symmetry is now assumed"]
    );
}

#[test]
fn a_mutation_run_is_locked() {
    let plain = SAMPLE.replace("mutation", "model").replace("broken by", "#");
    let plain = Lock::parse(&plain).unwrap();
    let mutated = |variants: &[&str]| {
        let mut lock = plain.clone().with(Key::Kind, "mutation");
        lock.add_to_rule("safe", Key::BrokenBy, variants);
        lock
    };
    assert_eq!(mutated(&["take: guard dropped"]), sample());
    assert_eq!(mutated(&["a", "b"]), mutated(&["b", "a"]));
    assert_eq!(words(&plain, &sample()), ["stronger: mutation now runs"]);
    assert_eq!(words(&sample(), &plain), ["weaker: mutation no longer runs"]);
    let lost = "weaker: a variant is no longer caught by the rule `safe`: a";
    assert_eq!(words(&mutated(&["a", "a"]), &mutated(&["a"])), [lost]);
}

#[test]
fn a_conformance_check_is_locked() {
    let lock = |compared: &[&str]| {
        sample()
            .step_by_step("conformance")
            .with(Key::Covered, 20)
            .with_all(Key::Compares, compared)
    };
    let whole = lock(&["stock", "sold"]);
    assert_eq!((whole.kind(), whole.rules().count()), ("conformance", 1));
    assert_eq!(words(&lock(&["stock"]), &whole), ["stronger: the field `sold` is now compared"]);

    let mut least = lock(&["stock"])
        .with(Key::Partly, "stock")
        .with(Key::Covered, 7)
        .with(Key::Search, "sampled");
    least.add_to_rule("safe", Key::Breach, &["allowed"]);
    assert_eq!(Lock::parse(&least.to_string()).as_ref(), Ok(&least));
    let expected = [
        "weaker: the check only samples, and was exhaustive",
        "weaker: fewer transitions covered: 20 → 7",
        "weaker: the field `sold` is no longer compared",
        "weaker: the field `stock` is now compared only in part",
        "weaker: the rule `safe` may now be broken",
    ];
    assert_eq!(words(&whole, &least), expected);
}

#[test]
fn a_theorem_is_locked() {
    let theorem = |by, code, counts: &[u64]| {
        let mut lock = Lock::new("theorem", "sum");
        let facts = lock.entry(Part::Theorem, "sum");
        facts.add(Key::Sentence, "A transfer keeps the sum");
        facts.add(Key::By, by);
        facts.add(Key::Code, format!("{code:0>16}"));
        [Key::Inputs, Key::PremiseMet]
            .into_iter()
            .zip(counts)
            .for_each(|(key, n)| facts.add(key, n));
        lock
    };
    let lock = theorem("exhaustion", "aa", &[65_536, 300]);
    assert_eq!(Lock::parse(&lock.to_string()).as_ref(), Ok(&lock));
    assert_eq!(Vec::from_iter(lock.rules()), [("sum", Some("A transfer keeps the sum"))]);
    let against = |other| words(&lock, &other);
    let narrowed = [
        "weaker: fewer inputs of the theorem `sum`: 65,536 → 256",
        "weaker: fewer inputs meet the premise of the theorem `sum`: 300 → 1",
        "changed, needs review: the code of the theorem `sum` changed",
    ];
    assert_eq!(against(theorem("exhaustion", "bb", &[256, 1])), narrowed);
    let moved =
        "changed, needs review: the back end of the theorem `sum` changed: exhaustion → lean";
    assert_eq!(against(theorem("lean", "aa", &[]))[0], moved);
}
