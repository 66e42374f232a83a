//! Objects that are rebuilt from their inputs.

use super::system::assert_reports;
use model_core::prelude::*;
use model_core::process::{Machine, Replayed};
use std::cell::Cell;

thread_local!(static FEEDS: Cell<u64> = const { Cell::new(0) });

/// Remembers the last of its inputs. Its view has the last `shown`.
struct Window {
    recent: Vec<u8>,
    shown: usize,
}

const KEPT: usize = 3;

impl Machine for Window {
    type Setup = usize;
    type Input = u8;
    /// The one that it forgets.
    type Output = u8;
    type View = Vec<u8>;

    fn new(&shown: &usize) -> Self {
        Self { recent: vec![0; KEPT], shown }
    }

    fn feed(&mut self, &input: &u8) -> u8 {
        FEEDS.set(FEEDS.get() + 1);
        assert!(input < 9, "too large");
        self.recent.push(input);
        self.recent.remove(0)
    }

    fn view(&self) -> Vec<u8> {
        self.recent[KEPT - self.shown..].to_vec()
    }
}

#[model]
struct Windows {
    #[constant]
    inputs: [u8; 2],
    all: Vec<Replayed<Window>>,
}

#[model]
impl Windows {
    #[action(w in 0..self.all.len(), input in self.inputs)]
    fn feed(&mut self, w: usize, input: u8) -> u8 {
        self.all[w].feed(input)
    }
}

fn check(windows: usize, shown: usize, inputs: [u8; 2]) -> Report<Windows> {
    Checker::new(Windows { inputs, all: vec![Replayed::new(shown); windows] }).run()
}

#[test]
fn more_copies_of_a_machine_take_no_more_real_steps() {
    let runs = [1, 3].map(|windows| (check(windows, KEPT, [0, 1]), FEEDS.take()));
    assert_reports(&runs[1].0, Verdict::Holds, &["view of `Window`: tested on a sample"]);
    assert_eq!((runs[0].0.states(), runs[1].0.states()), (8, 512));
    assert!(runs[1].1 < runs[0].1 * 11 / 10, "{} against {}", runs[1].1, runs[0].1);
}

#[test]
fn a_view_that_leaves_out_what_only_an_output_shows() {
    let phrases = ["The view of `Window` leaves something out", "feed(1)", "the second returns 1"];
    for shown in 1..KEPT {
        assert_reports(&check(1, shown, [0, 1]), Verdict::Invalid, &phrases);
    }
}

#[test]
fn a_panic_has_the_line_of_the_machine() {
    let phrases = ["too large, at tests/processes/machines.rs:"];
    assert_reports(&check(1, KEPT, [1, 9]), Verdict::Broken, &phrases);
}

#[test]
fn outside_a_check_it_has_its_true_history() {
    let mut window = Replayed::<Window>::new(1);
    assert_eq!([1, 2, 3, 4, 5].map(|input| window.feed(input)), [0, 0, 0, 1, 2]);
    assert_eq!(format!("{window:?}"), "[5]");
}
