use super::{Lock, SAMPLE, sample_2};
use crate::run::lock::compare::changes;
use crate::run::lock::contents::{Key, Part};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

#[test]
fn a_lock_is_written_as_it_is_read() {
    for sample in [SAMPLE, &sample_2()] {
        assert_eq!(Lock::parse(sample).unwrap().to_string(), sample);
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for sample in [SAMPLE, &sample_2()] {
        for text in [
            format!("\u{feff}{}", sample.replace('\n', "\r\n")),
            sample.replace('\n', " \n\n# a note\n"),
            sample.replace("\n  ", "\n\t").trim_end().to_owned(),
            sample.replace("  states: 12\n  transitions: 20", "transitions : 20\nstates:12"),
        ] {
            assert_eq!(Lock::parse(&text), Lock::parse(sample), "{text}");
        }
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (old, new, error) in [
        (SAMPLE, "", "is damaged at line 1: it is empty"),
        ("model-lock 1", "[x]", "is damaged at line 2: expected `model-lock 2`, found `[x]`"),
        (
            "model-lock 1",
            "model-lock 3\n{",
            "is of the newer version 3, and this release reads up to version 2",
        ),
        ("bound small", "=======", "has merge-conflict marks at line 24"),
        ("\nend\n", "", "is damaged at line 37: it is cut short, with no `end`"),
        ("\nend\n", "\nend\nend", "is damaged at line 40: there is text after `end`"),
        (
            "states: 12",
            "states: -1",
            "is damaged at line 11: `states` must be a whole number, but is `-1`",
        ),
        ("states: 12", "colour: red", "is damaged at line 11: `colour: red` is no line of a lock"),
        ("states: 12", "type: Shop =", "is damaged at line 11: `type` is no word of version 1"),
        ("states: 12", "transitions: 1", "is damaged at line 12: `transitions` is there twice"),
        ("bound small", "invariant safe", "is damaged at line 24: `invariant safe` is there twice"),
        ("check Shop", "", "is damaged at line 5: `kind` belongs to no entry"),
        ("kind: mutation", "", "is damaged at line 39: its `check` has no `kind`"),
        ("bound small", "check Two", "is damaged at line 39: it must have exactly one `check`"),
    ] {
        assert_eq!(Lock::parse(&SAMPLE.replace(old, new)).unwrap_err().to_string(), error);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn damage_is_an_error_or_a_change_that_is_told(
        sample in select(vec![SAMPLE.to_owned(), sample_2()]),
        edits in prop::collection::vec((any::<Index>(), 0..30usize, "[ -~\n\ré\u{202e}]{0,3}"), 1..3),
    ) {
        let mut text: Vec<char> = sample.chars().collect();
        for (place, length, insert) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + length), insert.chars());
        }
        if let Ok(damaged) = Lock::parse(&String::from_iter(text)) {
            let sample = Lock::parse(&sample).unwrap();
            // Only the words in a list of names count.
            let is_same = sample.clone().without(&[Key::Type]) == damaged.clone().without(&[Key::Type]);
            for told in [changes(&sample, &damaged), changes(&damaged, &sample)] {
                prop_assert!(is_same || !told.is_empty());
                prop_assert!(sample != damaged || told.is_empty());
            }
            prop_assert_eq!(Lock::parse(&damaged.to_string()), Ok(damaged));
        }
    }

    #[test]
    fn users_text_cannot_forge_a_line(
        pieces in prop::collection::vec(select(&["\n", "\r", " ", "\u{a0}", "\u{2028}", "\u{feff}", "end", "#", ":", "=======", "日"][..]), 0..6),
    ) {
        let text = pieces.concat();
        let mut lock = Lock::new("model", &text).with_setting("x", &text);
        lock.entry(Part::Invariant, &text).add(Key::Sentence, &text);
        prop_assert_eq!(Lock::parse(&lock.to_string()), Ok(lock));
    }
}
