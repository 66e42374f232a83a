use super::{Lock, SAMPLE, sample_2, words};
use crate::model::helpers::Block;
use crate::run::lock::compare::{UPGRADE, changes_of_check};
use std::cell::Cell;

fn edited(edits: &[(&str, &str)]) -> Lock {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    Lock::parse(&edits.iter().fold(sample_2(), edit)).unwrap()
}

#[track_caller]
fn assert_told(edits: &[(&str, &str)], expected: &[&str]) {
    let told = words(&edited(&[]), &edited(edits));
    let told: Vec<_> =
        told.iter().map(|it| it.replace("changed, needs review", "review")).collect();
    assert_eq!(told, expected);
}

const REWRITTEN: [(&str, &str); 2] = [("0ff", "1ff"), ("044", "144")];
const BEHAVIOUR: (&str, &str) = ("011", "111");

#[test]
fn each_digest_of_behaviour_is_told_unless_another_explains_it() {
    let (values, results, steps) = (("022", "122"), ("055", "155"), ("066", "166"));
    assert_told(&[BEHAVIOUR], &["review: the model's behaviour changed"]);
    assert_told(&[BEHAVIOUR, steps], &["review: the action `take` now leads to other states"]);
    assert_told(
        &[BEHAVIOUR, steps, results],
        &["review: the action `take` now returns other results"],
    );
    assert_told(&[BEHAVIOUR, steps, values], &["review: the field `limit` now takes other values"]);
    let fewer = ("states: 12", "states: 9");
    assert_told(&[BEHAVIOUR, steps, results, values, fewer], &["weaker: fewer states: 12 → 9"]);
}

#[test]
fn other_names_for_variables_are_a_rewording_but_another_form_is_not() {
    assert_told(
        &[("0bb", "1bb"), ("0cc", "1cc")],
        &["reworded: the rule `safe` has other names for its variables"],
    );
    assert_told(
        &[("0bb", "1bb"), ("033", "133")],
        &["review: the code of the rule `safe` changed"],
    );
    // It would let the next change of the rule pass as a rewording.
    assert_told(&[("033", "133")], &["review: the code of the rule `safe` changed"]);
    let value = "review: the constant `MIN`, which the rule `safe` names, changed: 0 → -1";
    assert_told(&[("MIN = 0", "MIN = -1")], &[value]);
}

#[test]
fn a_rewritten_action_is_a_rewording_only_on_the_same_whole_graph() {
    let code = "changed, needs review: the code of the action `take` changed";
    assert_told(
        &REWRITTEN,
        &["reworded: the action `take` is rewritten, and the graph is the same"],
    );
    assert!(
        words(&edited(&[]), &edited(&[REWRITTEN[0], REWRITTEN[1], BEHAVIOUR]))
            .contains(&code.into())
    );
    for both in [
        ("the whole graph", "7 steps from the start"),
        ("kind: mutation", "kind: induction"),
        ("unused: allowed", "marked: #[any] id"),
    ] {
        assert_eq!(words(&edited(&[both]), &edited(&[both, REWRITTEN[0], REWRITTEN[1]])), [code]);
    }
}

#[test]
fn the_variants_of_a_rewritten_action_may_have_other_names_but_not_be_fewer() {
    let reworded = "reworded: the action `take` is rewritten, and the graph is the same";
    assert_told(&[REWRITTEN[0], REWRITTEN[1], ("guard dropped", "if negated")], &[reworded]);
    let lost = "weaker: a variant is no longer caught by the rule `safe`: take: guard dropped";
    assert_told(
        &[REWRITTEN[0], REWRITTEN[1], ("broken by: take: guard dropped", "")],
        &[lost, reworded],
    );
}

#[test]
fn a_renaming_is_told_as_that_and_hides_no_other_start() {
    let (start, field) = (
        ("0aa", "1aa"),
        "review: the field `limit` of `Shop` is renamed to `most`, so steps cannot be compared",
    );
    assert_told(&[("Shop", "Store"), start], &["reworded: the type `Shop` is renamed to `Store`"]);
    assert_told(&[("limit", "most"), start, BEHAVIOUR, ("066", "166")], &[field]);
    let values = "review: the field `most` now takes other values";
    assert_told(&[("limit", "most"), start, ("022", "122")], &[field, values]);
    let variant = "review: the variant `Big` of `Kind` is renamed to `Large`, so behaviour cannot be compared";
    assert_told(&[("Big", "Large"), BEHAVIOUR, ("022", "122")], &[variant]);
    assert_told(
        &[("Big", "Big, Huge")],
        &["reworded: the type `Kind` has other fields or variants"],
    );

    let told = words(&edited(&[]), &edited(&[("Shop", "Store"), ("limit: 2", "limit: 1"), start]));
    assert!(told.contains(&"changed, needs review: the initial states changed".into()), "{told:?}");
}

#[test]
fn version_1_is_honoured_by_its_own_rules_and_left_only_for_the_better() {
    let (old, checked) = (Lock::parse(SAMPLE).unwrap(), ("\n  overflow checks: off", ""));
    let (new, changed) = (edited(&[checked]), edited(&[checked, ("0bb", "1bb")]));
    assert_eq!(changes_of_check(&old, &new), []);
    assert_eq!(changes_of_check(&old, &changed)[0].text, "the code of the rule `safe` changed");
    let upgrade = format!("the lock is now of version 2, which adds {UPGRADE}");
    assert_eq!(words(&old, &new), [format!("stronger: {upgrade}")]);
    assert_eq!(words(&old, &changed)[1], format!("changed, needs review: {upgrade}"));
    assert!(words(&old, &edited(&[]))[0].starts_with("changed, needs review: overflow checks"));
    assert!(words(&new, &old)[0].starts_with("weaker: the lock is back at version 1"));
}

#[test]
fn a_renamed_field_lets_no_rewritten_action_pass() {
    let edits = [("limit", "most"), ("0aa", "1aa"), BEHAVIOUR, REWRITTEN[0], REWRITTEN[1]];
    let told = words(&edited(&[]), &edited(&edits));
    let code = "changed, needs review: the code of the action `take` changed";
    assert!(told.contains(&code.into()), "{told:?}");
}

#[test]
fn a_renamed_type_vouches_for_no_start_that_is_shortened() {
    let long = ("limit: 2", "limit: [2, … 2]");
    let told = words(&edited(&[long]), &edited(&[long, ("Shop", "Store"), ("0aa", "1aa")]));
    assert!(told[0].starts_with("changed, needs review: the initial states changed"), "{told:?}");
}

#[test]
fn helpers_that_two_types_exchange_are_no_rewording() {
    thread_local!(static IS_OPEN: Cell<bool> = const { Cell::new(false) });
    let block = |name, digests: &'static [(&str, &str)]| Block {
        name,
        is_open: &IS_OPEN,
        digests,
        form: digests[0].1,
        unguarded: &[],
        constants: &[],
        sites: &[],
    };
    let lock = |a, b| Lock::new("model", "Shop").with_helpers(&[&block("A", a), &block("B", b)]);
    let (strict, lax) = (&[("is_sound", "1")], &[("is_sound", "2")]);
    assert_eq!(
        words(&lock(strict, lax), &lock(lax, strict))[0],
        "changed, needs review: the helper `A::is_sound` of the check changed"
    );
}
