//! The todo example's repair, with `gets_through` made weak. The steps are the example's own.

#[path = "../../examples/todo/fate.rs"]
mod fate;
#[path = "../../examples/todo/queued.rs"]
mod queued;

use super::{assert_replays, assert_says};
use fate::Fate;
use model_core::prelude::*;
use queued::{Queued, QueuedAction};

#[model]
struct Weak(Queued);

#[model]
impl Weak {
    #[action]
    fn change(&mut self) {
        require!(self.0.actions().contains(&QueuedAction::Change));
        self.0.apply(&QueuedAction::Change);
    }

    #[action]
    fn deliver(&mut self, fate: Fate) {
        require!(self.0.actions().contains(&QueuedAction::Deliver { fate }));
        self.0.apply(&QueuedAction::Deliver { fate });
    }

    #[action(fair = weak)]
    fn retry(&mut self) {
        require!(self.0.actions().contains(&QueuedAction::Retry));
        self.0.apply(&QueuedAction::Retry);
    }

    #[fairness(weak)]
    fn gets_through(&self, action: &WeakAction) -> Option<()> {
        matches!(action, WeakAction::Deliver { fate: Fate::Saved }).then_some(())
    }

    #[eventually(c in 0..self.0.changes, after = self.0.queue.contains(&c))]
    fn gets_saved(&self, c: u8) -> bool {
        self.0.applied.contains(&c)
    }

    #[terminal]
    fn all_saved(&self) -> bool {
        self.0.made == self.0.changes && self.0.queue.is_empty()
    }
}

#[test]
fn gets_saved_breaks_with_a_lose_and_retry_loop() {
    let (strong, weak) = (verify(Queued::new(3)), Checker::new(Weak(Queued::new(3))).run());
    assert_eq!((weak.states(), weak.transitions()), (28, strong.transitions()));
    let trace = weak.assert_breaks("gets_saved");
    assert!(trace.actions().map(ToString::to_string).eq([
        "change",
        "deliver(RequestLost)",
        "retry"
    ]));
    assert_eq!(trace.loop_start(), Some(1));
    assert_replays(trace);
    assert_says(
        &weak,
        &["`deliver(Saved)` is enabled again and again", "make `gets_through` strong"],
    );
}
