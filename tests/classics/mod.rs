//! Known models, and the figures that TLC gives for them.
//!
//! The models follow the specifications in tlaplus/Examples (commit 32a32c7), and BlockingQueue
//! follows lemmy/BlockingQueue. Each file names its authors. A depth here is TLC's, less one.

mod models;

use model_core::prelude::*;
use models::*;

/// The length of the shortest way to break a rule, or `None` if it holds.
#[track_caller]
fn fails_in<M: Model>(report: &Report<M>, name: &str) -> Option<usize> {
    if report.verdict_of(name) == Verdict::Holds {
        None
    } else {
        Some(report.assert_breaks(name).len())
    }
}

#[track_caller]
fn holds<M: Model>(report: &Report<M>, name: &str) -> bool {
    fails_in(report, name).is_none()
}

fn size<M: Model>(report: &Report<M>) -> (u64, u64) {
    (report.states(), report.depth())
}

/// The number of orbits, once it is seen that symmetry changes no verdict and no trace length.
#[track_caller]
fn orbits<M: Model>(start: M, full: &Report<M>, rules: &[&str]) -> u64 {
    let report = Checker::new(start.clone()).symmetry().run();
    assert_eq!((report.verdict(), report.depth()), (full.verdict(), full.depth()), "{report}");
    for rule in rules.iter().chain(&["deadlock"]) {
        assert_eq!(fails_in(&report, rule), fails_in(full, rule));
    }
    report.states()
}

#[test]
fn die_hard() {
    let report = Checker::new(die_hard::DieHard::default()).run();
    assert_eq!(size(&report), (16, 7));
    assert_eq!(
        ["deadlock", "in_range", "never_four"].map(|rule| fails_in(&report, rule)),
        [None, None, Some(6)]
    );
}

#[test]
fn t_commit() {
    for (managers, expected, orbit_count, deadlock) in [(3, (34, 6), 13, 3), (5, (274, 10), 26, 5)]
    {
        let start = t_commit::TCommit::new(managers);
        let report = Checker::new(start.clone()).run();
        assert_eq!(size(&report), expected);
        assert_eq!(
            (fails_in(&report, "deadlock"), fails_in(&report, "consistent")),
            (Some(deadlock), None)
        );
        assert_eq!(orbits(start, &report, &["consistent"]), orbit_count);
    }
}

#[test]
fn two_phase() {
    use two_phase::TwoPhase;
    for (managers, expected, orbit_count) in
        [(3, (288, 10), Some(80)), (5, (8832, 16), Some(314)), (6, (50_816, 19), None)]
    {
        let report = verify(TwoPhase::new(managers));
        assert_eq!(size(&report), expected);
        assert!(holds(&report, "refines_t_commit"));
        if let Some(orbit_count) = orbit_count {
            assert_eq!(orbits(TwoPhase::new(managers), &report, &["consistent"]), orbit_count);
        }
    }
    let hasty = Checker::new(TwoPhase { is_hasty: true, ..TwoPhase::new(3) }).run();
    assert_eq!(size(&hasty), (498, 10));
    assert_eq!(
        ["deadlock", "consistent", "refines_t_commit"].map(|rule| fails_in(&hasty, rule)),
        [None, Some(5), Some(4)]
    );
}

#[test]
fn blocking_queue() {
    use blocking_queue::BlockingQueue;
    let fixed = BlockingQueue { is_fixed: true, ..BlockingQueue::new(4, 3, 3) };
    for (start, expected, orbit_count, failure) in [
        (BlockingQueue::new(1, 1, 1), (4, 2), None, None),
        (BlockingQueue::new(1, 2, 1), (14, 7), Some(10), Some(7)),
        (BlockingQueue::new(2, 1, 1), (22, 8), Some(12), Some(8)),
        (BlockingQueue::new(2, 2, 2), (30, 5), Some(15), None),
        (BlockingQueue::new(4, 3, 3), (10_524, 46), Some(342), Some(46)),
        (fixed, (1600, 15), Some(99), None),
    ] {
        let report = Checker::new(start.clone()).run();
        assert_eq!(size(&report), expected);
        assert_eq!(
            (fails_in(&report, "deadlock"), fails_in(&report, "someone_awake")),
            (failure, failure)
        );
        if let Some(orbit_count) = orbit_count {
            assert_eq!(orbits(start, &report, &["someone_awake"]), orbit_count);
        }
    }
}

#[test]
fn key_value_store() {
    for (keys, ids, expected, orbit_count) in
        [(1, 2, (255, 11), 74), (1, 3, (3345, 14), 366), (2, 2, (28_305, 16), 3654)]
    {
        let start = key_value_store::KeyValueStore::new(keys, 2, ids);
        let report = verify(start.clone());
        assert_eq!(size(&report), expected);
        assert_eq!(orbits(start, &report, &["tracked"]), orbit_count);
    }
}

#[test]
fn paxos() {
    use paxos::{Paxos, RefinedPaxos};
    assert_eq!(size(&verify(RefinedPaxos(Paxos::new(1, 1, 2)))), (25, 8));
    let start = RefinedPaxos(Paxos::new(3, 2, 2));
    let report = verify(start.clone());
    assert_eq!(size(&report), (3921, 16));
    assert_eq!(orbits(start, &report, &["agreement", "refines_consensus"]), 443);

    let forgetful =
        Checker::new(RefinedPaxos(Paxos { is_forgetful: true, ..Paxos::new(3, 2, 2) })).run();
    assert_eq!(size(&forgetful), (5329, 16));
    let failures =
        ["deadlock", "agreement", "refines_consensus"].map(|rule| fails_in(&forgetful, rule));
    assert_eq!(failures, [None, Some(12), Some(12)]);
}

/// A busy machine may need more than the default minute, unoptimized.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(600);

#[test]
fn paxos_with_three_ballots() {
    let report = Checker::new(paxos::Paxos::new(3, 2, 3)).max_time(PATIENCE).run();
    report.assert_holds();
    assert_eq!(size(&report), (185_369, 24));
}

#[test]
fn paxos_with_three_ballots_and_symmetry() {
    let report = Checker::new(paxos::RefinedPaxos(paxos::Paxos::new(3, 2, 3)))
        .symmetry()
        .max_time(PATIENCE)
        .run();
    report.assert_holds();
    assert_eq!(size(&report), (17_153, 24));
}

#[test]
fn alternating_bit() {
    use alternating_bit::{AlternatingBit, Variant};
    for (values, bound, variant, expected, initial, delivers) in [
        (2, 2, Variant::Fair, (240, 9), 8, true),
        (3, 3, Variant::Fair, (1032, 11), 18, true),
        (2, 2, Variant::WeakRecvMsg, (240, 9), 8, false),
        (2, 2, Variant::WeakRecvAck, (240, 9), 8, true),
        (2, 2, Variant::Unfair, (240, 9), 8, false),
    ] {
        let report = Checker::from_states(AlternatingBit::starts(values, bound, variant)).run();
        assert_eq!(size(&report), expected);
        assert!(report.to_string().contains(&format!("initial states: {initial}\n")));
        assert_eq!(
            ["deadlock", "delivers", "refines_safely"].map(|rule| holds(&report, rule)),
            [true, delivers, true]
        );
    }
}

#[test]
fn coffee_can() {
    use coffee_can::{CoffeeCan, Variant};
    for (beans, variant, states, ends) in [
        (100, Variant::Fair, 5150, true),
        (10, Variant::Fair, 65, true),
        (10, Variant::NoWhite, 65, false),
        (10, Variant::Unfair, 65, false),
    ] {
        let report = Checker::from_states(CoffeeCan::starts(beans, variant)).run();
        assert_eq!(size(&report), (states, 0));
        let verdicts = ["deadlock", "shrinks", "keeps_parity", "ends", "last_bean"]
            .map(|rule| holds(&report, rule));
        assert_eq!(verdicts, [true, true, true, ends, ends]);
    }
}

#[test]
fn dining_philosophers() {
    use dining_philosophers::{Table, Variant};
    for (seats, variant, expected, is_fed) in [
        (3, Variant::Fair, (19, 16), true),
        (5, Variant::Fair, (67, 28), true),
        (5, Variant::AllButZero, (67, 28), false),
        (5, Variant::OneGroup, (67, 28), true),
        (5, Variant::Unfair, (67, 28), false),
    ] {
        let report = Checker::new(Table::new(seats, variant)).run();
        assert_eq!(size(&report), expected);
        assert_eq!(
            ["deadlock", "exclusive", "nobody_starves"].map(|rule| holds(&report, rule)),
            [true, true, is_fed]
        );
    }
}

#[test]
fn ewd840() {
    use ewd840::{Ring, Variant};
    fn check<const N: usize>(variant: Variant, expected: (u64, u64)) -> Report<Ring<N>> {
        let report = Checker::from_states(Ring::<N>::starts(variant)).run();
        assert_eq!((size(&report), fails_in(&report, "deadlock")), (expected, Some(N)));
        report
    }
    let rules = ["sound", "dijkstra", "detects", "refines_detector"];
    let (three, four) =
        (check::<3>(Variant::Fair, (302, 8)), check::<4>(Variant::Fair, (1566, 11)));
    assert_eq!(rules.map(|rule| holds(&three, rule) && holds(&four, rule)), [true; 4]);
    assert!(
        three.to_string().contains("initial states: 192\n")
            && four.to_string().contains("initial states: 1,024\n")
    );
    assert!(three.to_string().contains("the fairness of Detector is not checked"));

    let unfair = check::<3>(Variant::Unfair, (302, 8));
    assert_eq!(
        ["sound", "dijkstra", "detects"].map(|rule| holds(&unfair, rule)),
        [true, true, false]
    );
    let no_stain = check::<3>(Variant::NoStain, (248, 6));
    assert_eq!(["sound", "dijkstra"].map(|rule| fails_in(&no_stain, rule)), [Some(5), Some(3)]);
}
