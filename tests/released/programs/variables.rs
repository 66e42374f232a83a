use crate::models::*;
use crate::seeds::calls;
use crate::support::*;
use model_core::prelude::*;
use std::{fs, time::Duration};

#[test]
fn limits() {
    let (test, endless) = ("variables::limits", || Checker::new(Counter(0)));
    in_child(test, &[("MODEL_MAX_STATES", "1_000")], || {
        let report = endless().run();
        assert_eq!((report.verdict(), report.states()), (Verdict::Incomplete, 1000));
        assert_eq!(endless().max_states(2000).run().states(), 2000);
    });
    in_child(test, &[("MODEL_MAX_DEPTH", "7")], || {
        assert_eq!([endless().run().depth(), endless().max_depth(9).run().depth()], [7, 9]);
    });
    for limit in [("MODEL_MAX_SECONDS", "0"), ("MODEL_MAX_MEMORY_MIB", "1")] {
        in_child(test, &[limit], || {
            let report = endless().max_states(2_000_000).run();
            assert!(report.verdict() == Verdict::Incomplete && report.states() < 2_000_000);
            let check = Checker::new(EMPTY).max_time(Duration::from_secs(60)).max_memory(1 << 30);
            check.run().assert_holds();
        });
    }
    in_child(test, &[("MODEL_MAX_STEPS", "0")], || {
        let check = Conformance::new(EMPTY).config(walks(4, 1));
        assert_eq!(check.clone().run(ledger).verdict(), Verdict::Sampled);
        check.max_steps(1000).run(ledger).assert_holds();
    });
    in_child(test, &[("MODEL_MAX_STATES", "")], || assert_eq!(verify(EMPTY).states(), 5));
    in_child(test, &[("MODEL_MAX_STATES", "many")], || assert!(panics(|| verify(EMPTY))));
}

#[test]
fn seed() {
    let count = |check: Checker<Wallet>| check.simulate(20, 50).run().transitions();
    for (value, seed) in [("", 0), ("2", 2)] {
        in_child("variables::seed", &[("MODEL_SEED", value)], || {
            assert_eq!(count(Checker::new(EMPTY)), count(Checker::new(EMPTY).seed(seed)));
            assert_ne!(count(Checker::new(EMPTY)), count(Checker::new(EMPTY).seed(1)));
        });
    }
}

#[test]
fn lock() {
    let cases = [
        ("accept", "", true),
        ("accept", "0", true),
        ("accept", "false", true),
        ("accept", "true", false),
        ("check", "", false),
    ];
    for (mode, ci, is_written) in cases {
        in_child("variables::lock", &[("MODEL_LOCK", mode), ("CI", ci)], || {
            let verdict = Checker::new(EMPTY).locked("new").run().verdict();
            assert_eq!(verdict, if is_written { Verdict::Holds } else { Verdict::Invalid });
            assert_eq!(fs::exists("model-locks/new.lock").unwrap(), is_written);
        });
    }
}

#[test]
fn ci_writes_nothing() {
    for (ci, is_written) in [("", true), ("true", false)] {
        in_child("variables::ci_writes_nothing", &[("CI", ci)], || {
            for name in ["new.mmd", "new.html"] {
                assert_eq!(panics(|| upload().graph().keep_current(name)), !is_written);
                assert_eq!(fs::exists(name).unwrap(), is_written);
            }
            fs::remove_dir_all("model-failures").unwrap();
            Conformance::new(EMPTY).run(faulty_ledger).assert_breaks("mismatch");
            assert_eq!(files("model-failures/Wallet").len(), usize::from(is_written));
        });
    }
}

#[test]
fn explore_dir() {
    in_child("variables::explore_dir", &[("MODEL_EXPLORE_DIR", "pictures")], || {
        upload().run().assert_holds();
        let all = files("pictures");
        let count =
            |end| all.iter().filter(|it| it.extension().is_some_and(|it| it == end)).count();
        assert_eq!(["html", "mmd", "dot"].map(count), [1, 2, 2]);
    });
}

#[test]
fn no_colour() {
    for variable in [("NO_COLOR", "1"), ("TERM", "dumb")] {
        in_child("variables::no_colour", &[variable], || {
            let panic = std::panic::catch_unwind(|| drop(verify(SHOP))).unwrap_err();
            assert!(!panic.downcast_ref::<String>().unwrap().contains('\x1b'));
        });
    }
}

#[test]
fn proptest() {
    let test = "variables::proptest";
    let walked = |algorithm| {
        [("PROPTEST_CASES", "2"), ("PROPTEST_RNG_SEED", "5"), ("PROPTEST_RNG_ALGORITHM", algorithm)]
    };
    in_child(test, &walked("cc"), || {
        assert_eq!(
            calls(Conformance::new(EMPTY)),
            ["-3 -3 -3 -3 -1 -2 -3 -3", "+1 +1 +1 +1 -1 +1 -1 -2"]
        )
    });
    in_child(test, &walked("xs"), || {
        assert_eq!(
            calls(Conformance::new(EMPTY)),
            ["-3 -1 +2 +2 -1 -2 +2 -2", "-3 +2 +1 -3 -1 -1 +2 +2"]
        )
    });

    let failure_length = || {
        let check = Conformance::new(EMPTY).config(walks(256, 1)).max_steps(0).no_saved_failures();
        check.run(faulty_ledger).assert_breaks("mismatch").len()
    };
    in_child(test, &[("PROPTEST_MAX_SHRINK_ITERS", "0")], || assert!(failure_length() > 3));
    in_child(test, &[("PROPTEST_MAX_SHRINK_TIME", "60000")], || assert_eq!(failure_length(), 3));

    in_child(test, &[("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1")], || {
        Conformance::new(EMPTY)
            .save_failures_in("new")
            .run(faulty_ledger)
            .assert_breaks("mismatch");
        assert!(files("new").is_empty());
    });
}
