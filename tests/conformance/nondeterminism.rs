//! A model that depends on something outside its state.

use super::support::*;
use model_core::prelude::*;
use std::cell::Cell;

thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });

#[derive(Clone, Copy, Debug, PartialEq, State, Finite)]
enum Flaky {
    Guard,
    PanicInGuard,
    PanicInBody,
    HiddenField,
}

#[model]
struct Cache {
    #[constant]
    flaky: Flaky,
    age: u8,
    is_warm: bool,
}

#[model]
impl Cache {
    fn slips(&self, place: Flaky) -> bool {
        self.flaky == place && CALLS.replace(CALLS.get() + 1) % 5 >= 3
    }

    #[action]
    fn tick(&mut self) {
        require!((!self.slips(Flaky::PanicInGuard)).then_some(true).unwrap());
        self.age = (self.age + 1) % 9;
    }

    #[action]
    fn purge(&mut self) {
        require!(!self.slips(Flaky::Guard));
        assert!(!self.slips(Flaky::PanicInBody));
        (self.age, self.is_warm) = (0, self.slips(Flaky::HiddenField));
    }
}

struct Code(u8);

impl CacheDriver for Code {
    fn tick(&mut self) {
        self.0 = (self.0 + 1) % 9;
    }

    fn purge(&mut self) {
        self.0 = 0;
    }

    fn observe(&mut self, state: &mut Cache) {
        state.age = self.0;
    }
}

#[test]
fn it_is_invalid_whether_the_graph_or_a_walk_meets_it() {
    for (flaky, has_graph) in <(Flaky, bool)>::values() {
        for phase in 0..5 {
            CALLS.set(phase);
            let check = check(Cache { flaky, age: 0, is_warm: false });
            let report = check.max_steps(if has_graph { 1000 } else { 0 }).run(|_| Code(0));
            assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
            assert_says(&report, "Look for a clock");
        }
    }
}
