use super::support::assert_says;
use model_core::prelude::*;
use model_core::threads::History;

#[model]
#[derive(Default)]
struct Lists(Map<u8, Vec<u8>>);

#[model]
impl Lists {
    #[action(key in 0..2, item in 0..2)]
    fn push(&mut self, #[any] key: u8, #[any] item: u8) {
        self.0.entry(key).or_default().push(item);
    }

    #[action(key in 0..2)]
    fn get(&mut self, #[any] key: u8) -> Vec<u8> {
        self.0.get(&key).cloned().unwrap_or_default()
    }

    /// How many keys there are, which is no matter of one key.
    #[action(key in 0..2)]
    fn count(&mut self, #[any] key: u8) -> usize {
        self.0.len() + usize::from(!self.0.contains_key(&key))
    }
}

use ListsAction::{Count, Get, Push};

fn key(&(Push { key, .. } | Get { key } | Count { key }): &ListsAction) -> u8 {
    key
}

#[test]
fn a_hard_key_does_not_hide_a_broken_one() {
    let history = History::new();
    for key in [0, 1] {
        // None of the 30! orders explains the read.
        (0..30).for_each(|item| history.begin(item.into(), Push { key, item }));
        (0..30).for_each(|thread| history.end(thread, ListsOutput::Push));
        history.record(0, Get { key }, || ListsOutput::Get(vec![99]));
    }
    history.record(3, Push { key: 2, item: 7 }, || ListsOutput::Push);
    history.record(4, Get { key: 2 }, || ListsOutput::Get(Vec::new()));
    let report = history.check_by(Lists::default(), key);
    assert_eq!(report.assert_breaks("linearizable").len(), 2);
    let refusal = "thread 4: get(2) returned [], but the model returns [7]";
    assert_says(report, &["┌ push(2, 7)", refusal, "It has 3 keys", "that of the key 2"]);
}

#[test]
fn keys_that_are_not_independent_give_no_verdict() {
    // Alone, the first would pass and the second would fail. Both would be wrong.
    for keys in [1, 2] {
        let history = History::new();
        history.record(0, Push { key: 0, item: 0 }, || ListsOutput::Push);
        history.record(0, Count { key: 1 }, || ListsOutput::Count(keys));
        let report = history.check_by(Lists::default(), key);
        assert_eq!(report.verdict(), Verdict::Invalid);
        assert_says(report, &["key 1, `count(1)` returns 1", "all the calls, it returns 2"]);
    }
}

#[test]
fn a_history_that_could_not_fail_is_invalid() {
    let history = History::new();
    assert_says(history.check_by(Lists::default(), key), &["INVALID No call returned"]);
    history.begin(1, Get { key: 1 });
    history.record(0, Push { key: 0, item: 0 }, || ListsOutput::Push);
    assert_says(history.check_by(Lists::default(), key), &["INVALID No call returns a value"]);
}
