//! A limit gives `Incomplete`, and says how to get past it.

use super::assert_says;
use model_core::prelude::*;
use std::time::Duration;

#[model]
pub struct Counter {
    #[constant]
    pub end: u64,
    pub is_odd: bool,
    pub count: u64,
}

#[model]
impl Counter {
    pub fn up_to(end: u64) -> Self {
        Self { end, is_odd: false, count: 0 }
    }

    #[action]
    fn tick(&mut self) {
        require!(self.count < self.end);
        self.count += 1;
        self.is_odd = !self.is_odd;
    }

    #[terminal]
    fn is_done(&self) -> bool {
        self.count == self.end
    }

    #[invariant]
    fn knows_parity(&self) -> bool {
        self.is_odd == (self.count % 2 == 1)
    }
}

#[test]
#[ignore = "searches until a default limit ends it; .ci/run runs it"]
fn a_counter_without_end_is_ended_by_the_defaults() {
    let report = Checker::new(Counter::up_to(u64::MAX)).run();
    assert_eq!(
        (report.verdict(), report.verdict_of("knows_parity")),
        (Verdict::Incomplete, Verdict::Incomplete)
    );
    assert_says(&report, &["`count` keeps growing", "raise `Checker::max_"]);
    assert!(!report.to_string().contains("`is_odd`"));
}

#[model]
pub struct Log {
    pub turn: u8,
    pub entries: Vec<u64>,
}

#[model]
impl Log {
    #[action]
    fn append(&mut self) {
        self.turn = (self.turn + 1) % 3;
        self.entries.extend([u64::MAX; 1000]);
    }
}

#[test]
fn a_vec_without_end_is_ended_by_the_defaults() {
    let report = Checker::new(Log { turn: 0, entries: Vec::new() }).run();
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(&report, &["`entries` keeps growing", "`entries` takes it past 1 MiB"]);
}

#[test]
fn a_limit_that_is_just_enough_passes() {
    let check = || Checker::new(Counter::up_to(10));
    check().max_states(11).max_depth(10).run().assert_holds();
    for (report, method) in
        [(check().max_states(10).run(), "max_states"), (check().max_depth(9).run(), "max_depth")]
    {
        assert_eq!(
            (report.verdict(), report.states(), report.depth()),
            (Verdict::Incomplete, 10, 9)
        );
        assert_eq!(report.verdict_of("deadlock"), Verdict::Incomplete);
        assert_says(&report, &[method]);
    }
    assert_eq!(check().max_states(0).run().verdict(), Verdict::Incomplete);
}

#[test]
fn a_limit_on_memory_is_kept() {
    let report = Checker::new(Counter::up_to(u64::MAX)).max_memory(100_000).run();
    assert!((1000..10_000).contains(&report.states()));
    assert_says(&report, &["its limit of 97 KiB", "max_memory"]);
}

#[model]
struct Slow {
    #[constant]
    is_enabled: bool,
    n: u64,
}

#[model]
impl Slow {
    #[action(n in 0..)]
    fn dawdle(&mut self, n: u64) {
        require!(self.is_enabled);
        if n > 5000 {
            std::thread::sleep(Duration::from_millis(30));
        }
        self.n = n;
    }

    #[invariant]
    fn not_forty(&self) -> bool {
        self.n != 40
    }
}

/// Neither would ever get out of its first state.
#[test]
fn a_time_limit_is_honoured_inside_one_state() {
    for is_enabled in [true, false] {
        let report =
            Checker::new(Slow { is_enabled, n: 0 }).max_time(Duration::from_millis(200)).run();
        assert_eq!(report.verdict(), Verdict::Incomplete);
        assert_says(&report, &["its limit of 200 ms", "max_time"]);
    }
}

#[test]
fn every_state_that_was_counted_has_its_rules_checked() {
    let report = Checker::new(Slow { is_enabled: true, n: 0 }).max_states(50).run();
    assert_eq!((report.states(), report.assert_breaks("not_forty").len()), (50, 1));
}

#[derive(Clone, State)]
enum Chain {
    End,
    Link(Box<Chain>),
}

#[model]
struct Nest {
    chain: Chain,
}

#[model]
impl Nest {
    #[action]
    fn wrap(&mut self) {
        self.chain = Chain::Link(Box::new(std::mem::replace(&mut self.chain, Chain::End)));
    }
}

#[test]
fn a_state_past_the_stated_depth_or_size_is_refused() {
    let report = Checker::new(Nest { chain: Chain::End }).run();
    assert_eq!((report.verdict(), report.states()), (Verdict::Incomplete, 129));
    assert_says(&report, &["`chain` nests more than 128 levels"]);

    let chain = (0..2000).fold(Chain::End, |chain, _| Chain::Link(Box::new(chain)));
    assert_says(
        &Checker::new(Nest { chain }).run(),
        &["incomplete (0 states", "`chain` nests more"],
    );
    let starts = [0, 100_000].map(|entries| Log { turn: 0, entries: vec![u64::MAX; entries] });
    assert_says(
        &Checker::from_states(starts).run(),
        &["incomplete", "`entries` takes it past 1 MiB"],
    );
}

#[model]
struct Shelves {
    largest: Vec<u64>,
    growing: Vec<u64>,
    turn: u8,
}

#[model]
impl Shelves {
    /// Late enough not to be among the steps that are taken twice.
    #[action]
    fn wait_then_prepend(&mut self) {
        self.turn += 1;
        if self.turn == 75 {
            self.growing.splice(0..0, vec![1 << 40; 20_000]);
        }
    }
}

#[test]
fn the_field_that_passes_the_size_is_named_though_another_was_larger() {
    let start = Shelves { largest: vec![!0; 40_000], growing: vec![!0; 35_000], turn: 0 };
    assert_says(&Checker::new(start).run(), &["`growing` takes it past 1 MiB"]);
}

/// `stage` settles early. `digits` gives each state many successors.
#[model]
struct Dialler {
    stage: u8,
    digits: Vec<u8>,
}

#[model]
impl Dialler {
    #[action(digit in 0..10)]
    fn dial(&mut self, digit: u8) {
        self.digits.push(digit);
    }

    #[action]
    fn warm_up(&mut self) {
        require!(self.stage < 2 && self.digits.is_empty());
        self.stage += 1;
    }
}

#[model]
struct Kettle {
    heat: u8,
    seconds: u8,
}

#[model]
impl Kettle {
    #[action]
    fn wait(&mut self) {
        (self.heat, self.seconds) = ((self.heat + 1).min(30), self.seconds + 1);
    }
}

#[test]
fn growth_is_named_in_a_wide_search_and_not_for_a_field_that_has_settled() {
    let report = Checker::new(Dialler { stage: 0, digits: Vec::new() }).max_depth(4).run();
    assert_says(&report, &["`digits` keeps growing"]);
    let report = Checker::new(Kettle { heat: 0, seconds: 0 }).max_states(100).run();
    assert_says(&report, &["`seconds` keeps growing"]);
    assert!(!report.to_string().contains("`heat`"), "{report}");
}

/// `level` is at most 2, and gets there only in the deepest states that the search reaches.
#[model]
#[derive(Default)]
struct Switches {
    flags: [bool; 12],
    level: u8,
}

#[model]
impl Switches {
    #[action(i in 0..12)]
    fn flip(&mut self, i: usize) {
        self.flags[i] = !self.flags[i];
        self.level = (self.flags.iter().filter(|&&flag| flag).count() as u8 / 2).min(2);
    }
}

#[test]
fn a_number_that_rose_once_or_twice_is_not_said_to_keep_growing() {
    for states in [50, 500, 1500] {
        let report = Checker::new(Switches::default()).max_states(states).run();
        assert_eq!(report.verdict(), Verdict::Incomplete);
        assert!(!report.to_string().contains("keeps growing"), "{report}");
    }
}
