//! Saved failures and charts that the release wrote.

use crate::models::*;
use crate::support::*;
use model_core::prelude::*;
use std::{fs, path::Path};

/// Accepting would rewrite a lock, and so hide a break from every other test.
#[test]
fn no_stored_file_was_rewritten() {
    let sum = |folder: &str| {
        let all = files(Path::new(PINNED).join(folder));
        let bytes = all.iter().flat_map(|file| fs::read(file).unwrap()).filter(|&it| it != b'\r');
        (all.len(), bytes.fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())))
    };
    assert_eq!(
        ["charts", "model-failures", "model-locks"].map(sum),
        [(9, 653752099), (2, 47956023), (11, 3220356308)]
    );
}

/// With no covering and no walks, only a saved failure can take a step.
fn only_saved<M: Model>(start: M) -> Conformance<M> {
    Conformance::new(start).max_steps(0).config(walks(0, 1))
}

#[test]
fn saved_failures_are_run() {
    for ci in ["", "true"] {
        in_child("stored::saved_failures_are_run", &[("CI", ci)], || {
            let log = Log::default();
            only_saved(EMPTY).run(|start| log.ledger(start)).assert_no_failure();
            assert!(log.runs().contains(&"+2 +2 -3".to_owned()), "{:?}", log.runs());

            assert_eq!(only_saved(EMPTY).run(faulty_ledger).assert_breaks("mismatch").len(), 3);
            assert_eq!(only_saved(everything()).run(numb).assert_breaks("mismatch").len(), 1);

            let without = only_saved(EMPTY).no_saved_failures().run(faulty_ledger);
            assert!(without.counterexample().is_none());
            let without = only_saved(everything()).no_saved_failures().run(numb);
            assert!(without.counterexample().is_none());
        });
    }
}

#[test]
fn failures_can_be_kept_elsewhere() {
    in_child("stored::failures_can_be_kept_elsewhere", &[], || {
        fs::rename("model-failures", "old").unwrap();
        only_saved(EMPTY).save_failures_in("old").run(faulty_ledger).assert_breaks("mismatch");

        let check = Conformance::new(EMPTY).save_failures_in(Path::new("new"));
        check.run(faulty_ledger).assert_breaks("mismatch");
        assert_eq!(files("new/Wallet").len(), 1);
        only_saved(EMPTY).save_failures_in("new").run(faulty_ledger).assert_breaks("mismatch");
    });
}

fn keep_charts() {
    let graph = upload().graph();
    for name in ["upload.mmd", "upload.mermaid", "upload.dot", "upload.gv", "design.md"] {
        graph.keep_current(format!("charts/{name}"));
    }
    graph.view("progress").keep_current("charts/design.md");
    for extension in ["mmd", "dot"] {
        Checker::new(SHOP).graph().keep_current(format!("charts/broken.{extension}"));
        Checker::new(EMPTY).graph().keep_current(format!("charts/no-view.{extension}"));
    }
}

#[test]
fn charts_are_current() {
    for ci in ["", "true"] {
        in_child("stored::charts_are_current", &[("CI", ci)], || {
            keep_charts();
            for file in files("charts") {
                let pinned = fs::read_to_string(Path::new(PINNED).join(&file)).unwrap();
                assert_eq!(fs::read_to_string(&file).unwrap(), pinned, "{file:?}");
            }
        });
    }
}

#[test]
fn a_lock_still_objects_to_a_weaker_check() {
    in_child("stored::a_lock_still_objects_to_a_weaker_check", &[], || {
        let smaller = Checker::new(Upload::new(1)).allow_unused("give_up");
        assert_eq!(smaller.locked("model").run().verdict(), Verdict::Invalid);
        assert_eq!(upload().locked("mutation").run().verdict(), Verdict::Invalid);
        assert_eq!(upload().locked("missing").run().verdict(), Verdict::Invalid);
    });
}
