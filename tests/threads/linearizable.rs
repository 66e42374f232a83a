use super::abd::{Abd, three_clients};
use super::models::CounterAction::{Add, Read, Set};
use super::models::{Counter, CounterOutput};
use super::support::{assert_says, panic_of};
use model_core::prelude::*;
use model_core::threads::Linearizable;

#[test]
fn the_abd_register_is_linearizable() {
    // Stateright's example, which keeps the whole history, has that many.
    assert!(verify(three_clients()).states() <= 35_009);
}

#[test]
fn a_read_must_write_back_once_a_majority_is_not_all() {
    let check = |servers, writes_back| {
        Checker::new(Abd::new(servers, vec![vec![true], vec![false, false]], writes_back)).run()
    };
    check(2, true).assert_holds();
    let report = check(3, false);
    report.assert_breaks("is_linearizable");
    assert_says(report, &["open: {0: write(1), 1: read}", "→ not linearizable"]);
}

#[test]
fn pasts_that_allow_the_same_futures_are_equal() {
    let mut after_a_set = Linearizable::<Counter>::default();
    after_a_set.begin(3, Set { to: 1 });
    after_a_set.end(3, CounterOutput::Set);
    let mut after_an_add = Linearizable::<Counter>::default();
    after_an_add.begin(0, Add);
    assert_ne!(after_an_add, after_a_set);
    after_an_add.end(0, CounterOutput::Add);
    let calls = [(0, Add), (1, Read), (2, Set { to: 2 }), (3, Add)];
    calls.iter().cloned().for_each(|(thread, call)| after_a_set.begin(thread, call));
    calls.into_iter().rev().for_each(|(thread, call)| after_an_add.begin(thread, call));
    assert_eq!(after_an_add, after_a_set);

    after_a_set.end(1, CounterOutput::Read(9));
    after_an_add.end(0, CounterOutput::Add);
    after_an_add.end(1, CounterOutput::Read(0));
    after_an_add.begin(7, Read);
    assert!(!after_a_set.holds());
    assert_eq!(after_an_add, after_a_set);
}

#[test]
fn mistakes_in_recording_are_explained() {
    let mut calls = Linearizable::new(Counter { count: u32::MAX });
    assert_says(panic_of(|| calls.end(0, CounterOutput::Add)), &["thread 0", "is in none"]);
    calls.begin(0, Read);
    assert_says(panic_of(|| calls.begin(0, Read)), &["before its last one has ended"]);
    assert_says(panic_of(|| calls.end(0, CounterOutput::Add)), &["called `read`", "of `add`"]);
    assert_says(panic_of(|| calls.begin(1, Add)), &["`Counter` panics: attempt to add"]);
}

#[model]
struct Spool {
    is_on: bool,
    pages: String,
}

#[model]
impl Spool {
    #[action]
    fn switch_on(&mut self) {
        self.is_on = true;
    }

    #[action(internal)]
    fn print(&mut self) {
        require!(self.is_on);
        self.pages += &"page ".repeat(4_000);
    }
}

#[model]
struct Office(Linearizable<Spool>);

#[model]
impl Office {
    #[action]
    fn open(&mut self) {
        self.0.begin(0, SpoolAction::SwitchOn);
    }

    #[invariant]
    fn is_linearizable(&self) -> bool {
        self.0.holds()
    }
}

#[test]
fn internal_steps_without_end_are_no_pass_and_no_failure() {
    let office = Office(Linearizable::new(Spool { is_on: false, pages: String::new() }));
    assert_says(Checker::new(office).run(), &["INCOMPLETE A state is too large"]);
}
