//! Failures come out as simple as they can be, and stay the same failure.

use super::support::*;
use model_core::prelude::*;
use proptest::test_runner::Config;
use std::cell::Cell;

struct Bank<'a> {
    balance: u32,
    forbidden_calls: &'a Cell<u32>,
}

impl AccountDriver for Bank<'_> {
    fn withdraw(&mut self, n: u32) {
        if n == 0 || n > self.balance {
            return self.forbidden_calls.set(self.forbidden_calls.get() + 1);
        }
        self.balance -= n.min(9);
    }

    fn observe(&mut self, state: &mut Account) {
        state.balance = self.balance;
    }
}

#[test]
fn the_start_and_the_argument_shrink_and_no_guard_is_ever_skipped() {
    let forbidden_calls = &Cell::new(0);
    for (seed, max_steps) in (0..30).map(|seed| (seed, 0)).chain([(0, 100_000)]) {
        let check = accounts().config(seeded(seed, 64)).max_steps(max_steps);
        let report = check.run(|start| Bank { balance: start.balance, forbidden_calls });
        let trace = report.assert_breaks("mismatch");
        assert_eq!(trace.states().next().unwrap().balance, 10);
        assert_eq!(steps(trace), ["withdraw(10)"]);
    }
    assert_eq!(forbidden_calls.get(), 0);
}

#[test]
fn a_case_of_fifty_steps_that_fails_at_the_second_is_cut_at_once() {
    static MOST_CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let config = Config { max_shrink_iters: 0, ..seeded(0, 1) };
    let start = Counter { most: 1, count: 1 };
    let report = check(start).max_steps(0).walk_length(50).config(config).run(tally(|n, calls| {
        MOST_CALLS.fetch_max(calls + 1, std::sync::atomic::Ordering::SeqCst);
        n
    }));
    assert_eq!(steps(report.assert_breaks("mismatch")), ["down", "up"]);
    assert_eq!(MOST_CALLS.load(std::sync::atomic::Ordering::SeqCst), 2);
    assert_says(&report, "A shorter run may fail too");
}

#[model]
#[derive(Default)]
struct File {
    is_open: bool,
    writes: u8,
}

#[model]
impl File {
    #[action]
    fn open(&mut self) {
        self.is_open = true;
    }

    #[action]
    fn write(&mut self) {
        self.writes = self.writes.saturating_add(1);
    }
}

/// Has two faults: it panics if written before it is opened, and it loses the third write.
#[derive(Default)]
struct Handle(File);

impl FileDriver for Handle {
    fn open(&mut self) {
        self.0.is_open = true;
    }

    fn write(&mut self) {
        assert!(self.0.is_open);
        self.0.writes = 2.min(self.0.writes + 1);
    }

    fn observe(&mut self, state: &mut File) {
        state.writes = self.0.writes;
    }
}

#[test]
fn shrinking_never_slides_to_a_different_failure() {
    let mut lost_writes = 0;
    for seed in 0..30 {
        let run =
            |config| check(File::default()).max_steps(0).config(config).run(|_| Handle::default());
        let found = run(Config { max_shrink_iters: 0, ..seeded(seed, 8) });
        let shrunk = run(seeded(seed, 8));
        if found.verdict_of("mismatch") == Verdict::Broken {
            assert_eq!(
                steps(shrunk.assert_breaks("mismatch")),
                ["open", "write", "write", "write"]
            );
            lost_writes += 1;
        } else {
            assert_eq!(steps(shrunk.assert_breaks("panic")), ["write"]);
        }
    }
    assert!((1..30).contains(&lost_writes));
}

#[model]
struct Road {
    mile: u8,
}

#[model]
impl Road {
    #[action]
    fn walk(&mut self) {
        require!(self.mile < 6);
        self.mile += 1;
    }

    #[action]
    fn ride(&mut self) {
        require!(self.mile == 0);
        self.mile = 6;
    }

    #[action]
    fn arrive(&mut self) -> bool {
        require!(self.mile == 6);
        true
    }
}

struct Lost;

impl RoadDriver for Lost {
    fn walk(&mut self) {}

    fn ride(&mut self) {}

    fn arrive(&mut self) -> bool {
        false
    }

    fn observe(&mut self, _state: &mut Road) {}
}

#[test]
fn the_last_search_finds_a_shortcut_that_no_removal_can() {
    for seed in 0..30 {
        let report = check(Road { mile: 0 }).max_steps(0).config(seeded(seed, 1)).run(|_| Lost);
        assert_eq!(steps(report.assert_breaks("mismatch")), ["ride", "arrive"]);
        assert!(!report.to_string().contains("A shorter run"));
    }
}

/// Files are known by their position, and deleting one moves up those after it.
#[model]
struct Files {
    sizes: Vec<u8>,
}

#[model]
impl Files {
    #[action(size in 0..8)]
    fn create(&mut self, size: u8) {
        self.sizes.push(size);
    }

    #[action(size in 0..8, file in 0..self.sizes.len())]
    fn resize(&mut self, size: u8, file: usize) {
        self.sizes[file] = size;
    }

    #[action(index in 0..50)]
    fn stat(&mut self, index: usize) -> u8 {
        require!(index < self.sizes.len());
        self.sizes[index]
    }

    #[action(file in 0..self.sizes.len())]
    fn delete(&mut self, file: usize) {
        self.sizes.remove(file);
    }
}

/// Loses the third resize of a file that began with size 7. Has each file's sizes so far.
struct Disk(Vec<Vec<u8>>);

impl FilesDriver for Disk {
    fn create(&mut self, size: u8) {
        self.0.push(vec![size]);
    }

    fn resize(&mut self, size: u8, file: usize) {
        let size = if let [7, _, last] = self.0[file][..] { last } else { size };
        self.0[file].push(size);
    }

    fn stat(&mut self, index: usize) -> u8 {
        *self.0[index].last().unwrap()
    }

    fn delete(&mut self, file: usize) {
        self.0.remove(file);
    }

    fn observe(&mut self, _: &mut Files) {}
}

#[test]
fn dropping_what_made_a_handle_renumbers_the_later_ones() {
    for seed in 3..6 {
        let check = check(Files { sizes: Vec::new() }).max_steps(0).config(seeded(seed, 2000));
        let report = check.run(|_| Disk(Vec::new()));
        assert_eq!(report.assert_breaks("mismatch").len(), 5, "{report}");
    }
}
