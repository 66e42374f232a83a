//! Traces, as the `itf` crate reads them.

use crate::naive::Naive;
use crate::pictured::{AWKWARD, Awkward, Counter, Crew, Draft, Fuse};
use itf::de::{self, As};
use model_core::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};

fn parse<S: DeserializeOwned>(trace: &Trace<impl Model>) -> itf::Trace<S> {
    itf::trace_from_str(&trace.itf()).unwrap()
}

#[derive(Deserialize)]
struct Taken {
    #[serde(rename = "mbt::actionTaken")]
    action: String,
}

fn actions(trace: &itf::Trace<Taken>) -> Vec<&str> {
    trace.states.iter().map(|state| &*state.value.action).collect()
}

#[test]
fn a_counterexample_has_its_states_actions_and_arguments() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "tag", content = "value")]
    enum Fate {
        Saved,
        AnswerLost,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Picks {
        #[serde(with = "As::<de::Option<_>>")]
        c: Option<u8>,
        #[serde(with = "As::<de::Option<_>>")]
        fate: Option<Fate>,
    }
    #[derive(Deserialize)]
    struct Todo {
        failed: BTreeSet<u8>,
        is_saving: bool,
        applied: Vec<u8>,
        #[serde(rename = "mbt::nondetPicks")]
        picks: Picks,
    }

    let report = Checker::new(Naive::default()).run();
    let bug = report.assert_breaks("saved_once");
    assert_eq!(actions(&parse(bug)), ["init", "change", "deliver", "retry", "deliver"]);
    let trace = parse::<Todo>(bug);
    let own = ["made", "in_flight", "failed", "is_saving", "applied"];
    assert_eq!(trace.vars, [&own[..], &["mbt::actionTaken", "mbt::nondetPicks"]].concat());
    assert_eq!((trace.loop_index, trace.states[4].meta.index), (None, Some(4)));
    let state = |index: usize| &trace.states[index].value;
    assert_eq!(state(1).picks, Picks { c: None, fate: None });
    assert_eq!(state(2).picks, Picks { c: Some(0), fate: Some(Fate::AnswerLost) });
    assert_eq!((&state(2).failed, state(3).is_saving), (&BTreeSet::from([0]), true));
    assert_eq!(state(4).applied, [2, 0, 0]);
}

#[test]
fn maps_bags_variants_and_ids_keep_their_shapes() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "tag", content = "value")]
    enum Job {
        Idle,
        Busy(u8, char),
        Done { results: Vec<String> },
    }
    #[derive(Deserialize)]
    struct State {
        jobs: BTreeMap<u8, Job>,
        log: BTreeMap<bool, u8>,
    }

    let trace = parse::<State>(&replay(Crew::new(), &["work(Id(1))", "work(Id(1))"]).unwrap());
    let [_, busy, done] = &trace.states[..] else { panic!("there are three states") };
    assert_eq!(busy.value.jobs, BTreeMap::from([(0, Job::Idle), (1, Job::Busy(7, 'x'))]));
    let results = vec!["first result".into(), "second result".into()];
    assert_eq!(done.value.jobs[&1], Job::Done { results });
    assert_eq!(done.value.log, BTreeMap::from([(true, 2)]));
}

#[test]
fn constants_are_parameters_and_large_numbers_are_exact() {
    #[derive(Deserialize)]
    struct State {
        most: u64,
    }
    let trace = parse::<State>(&replay(Counter::new(1, u64::MAX), &[]).unwrap());
    assert_eq!(trace.params, ["bad", "most"]);
    assert_eq!((&*trace.vars[0], trace.states[0].value.most), ("count", u64::MAX));
}

#[test]
fn text_stays_text() {
    #[derive(Deserialize)]
    struct State {
        text: String,
    }
    let trace = parse::<State>(Checker::new(Awkward::new()).run().assert_breaks("deadlock"));
    assert_eq!(trace.states.iter().map(|state| &state.value.text).collect::<Vec<_>>(), AWKWARD);
}

#[test]
fn two_equal_last_steps_are_both_exported() {
    let ticks = replay(Counter::new(9, 9), &["tick", "tick"]).unwrap();
    assert_eq!(actions(&parse(&ticks)), ["init", "tick", "tick"]);

    let second_panics = parse(Checker::new(Fuse { left: 1 }).run().assert_breaks("panic"));
    assert_eq!(actions(&second_panics), ["init", "burn", "burn"]);
    assert_eq!(second_panics.states[1].meta.other["returned"], "0");
    assert_eq!(second_panics.states[2].meta.other["panicked"], "true");

    #[model]
    struct Still;
    #[model]
    impl Still {
        #[action]
        fn wait(&mut self) {}
    }
    let nothing_changes = replay(Still, &["wait", "wait"]).unwrap();
    assert_eq!(actions(&parse(&nothing_changes)), ["init", "wait", "wait"]);
}

#[test]
fn a_liveness_counterexample_has_its_loop() {
    let trace = parse(Checker::new(Draft::default()).run().assert_breaks("sent"));
    assert_eq!(actions(&trace), ["init", "write", "reconsider", "reconsider"]);
    assert_eq!(trace.loop_index, Some(1));
}

#[test]
fn a_run_that_stops_loops_on_its_last_state() {
    #[model]
    struct Lazy(bool);
    #[model]
    impl Lazy {
        #[action]
        fn flip(&mut self) {
            self.0 = !self.0;
        }
        #[eventually]
        fn is_up(&self) -> bool {
            self.0
        }
    }
    let trace = parse(Checker::new(Lazy(false)).run().assert_breaks("is_up"));
    assert_eq!((actions(&trace), trace.loop_index), (vec!["init"], Some(0)));
}
