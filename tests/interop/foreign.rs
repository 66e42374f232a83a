//! Other people's crates, unchanged.

use super::stored::assert_stored;
use indexmap::{IndexMap, IndexSet};
use model_core::prelude::*;
use proptest::test_runner::Config;

#[test]
fn their_types_are_states() {
    assert_stored([uuid::Uuid::nil(), uuid::Uuid::max()]);
    assert_stored(["", "a", "b"].map(bytes::Bytes::from));
    assert_stored(["", "a"].map(bytes::BytesMut::from));
    assert_stored([[1, 2], [2, 1]].map(IndexSet::from));
    assert_stored([[(1, 0), (2, 0)], [(2, 0), (1, 0)], [(1, 0), (2, 1)]].map(IndexMap::from));
}

#[model]
#[derive(Default)]
pub struct Slots {
    values: Map<usize, bool>,
}

#[model]
impl Slots {
    #[action(key in 0..3)]
    fn insert(&mut self, value: bool, #[picked] key: usize) -> usize {
        require!(!self.values.contains_key(&key));
        self.values.insert(key, value);
        key
    }

    #[action(key in 0..3)]
    fn remove(&mut self, key: usize) -> Option<bool> {
        self.values.remove(&key)
    }
}

impl SlotsDriver for slab::Slab<bool> {
    fn insert(&mut self, value: bool) -> usize {
        self.insert(value)
    }

    fn remove(&mut self, key: usize) -> Option<bool> {
        self.try_remove(key)
    }

    fn observe(&mut self, state: &mut Slots) {
        state.values = self.iter().map(|(key, value)| (key, *value)).collect();
    }
}

#[test]
fn a_slab_hands_out_any_free_key() {
    let check = Conformance::new(Slots::default()).no_saved_failures();
    let report = check.run(|_| slab::Slab::new());
    report.assert_holds();
    assert_eq!(report.states(), 27);
}

#[model]
#[derive(Default)]
struct Cached {
    entries: Map<u8, bool>,
}

#[model]
impl Cached {
    #[action(key in 0..3)]
    fn put(&mut self, key: u8, value: bool) {
        self.entries.insert(key, value);
    }

    #[action(key in 0..3)]
    fn get(&mut self, key: u8) -> Option<bool> {
        self.entries.get(&key).copied()
    }

    #[action]
    fn tidy(&mut self) {}

    #[action(internal, key in self.entries.keys())]
    fn evict(&mut self, key: u8) {
        self.entries.remove(&key);
    }
}

struct Moka(moka::sync::Cache<u8, bool>);

impl CachedDriver for Moka {
    fn put(&mut self, key: u8, value: bool) {
        self.0.insert(key, value);
    }

    fn get(&mut self, key: u8) -> Option<bool> {
        self.0.get(&key)
    }

    fn tidy(&mut self) {
        self.0.run_pending_tasks();
    }

    fn observe(&mut self, state: &mut Cached) {
        state.entries = self.0.iter().map(|(key, value)| (*key, value)).collect();
    }
}

#[test]
fn moka_evicts_as_it_likes() {
    let check = Conformance::new(Cached::default()).config(Config::with_cases(16));
    let report = check.no_saved_failures().run(|_| Moka(moka::sync::Cache::new(2)));
    report.assert_no_failure();
    assert!(!report.to_string().contains("never needed"), "{report}");
}
