//! An outbox, whose two awaits must come in the right order for it to survive a crash.

use super::support::*;
use model_core::prelude::*;
use model_core::tasks::{Tasks, Wire};

#[model]
#[derive(Default)]
struct Outbox {
    is_published: bool,
    is_marked: bool,
    has_crashed: bool,
}

#[model]
impl Outbox {
    /// the relay runs to its end
    #[action]
    fn relay(&mut self) {
        require!(!self.is_marked);
        (self.is_published, self.is_marked) = (true, true);
    }

    /// the relay crashes after {writes} of its writes
    #[action(writes in 0..2)]
    fn crash(&mut self, writes: usize) {
        require!(!self.is_marked);
        self.is_published |= writes == 1;
        self.has_crashed = true;
    }

    /// Whatever is marked as sent was published
    #[invariant(when = self.is_marked)]
    fn none_lost(&self) -> bool {
        self.is_published
    }
}

#[derive(Clone, Copy)]
enum Write {
    Publish,
    MarkAsSent,
}

async fn relay(wire: Wire<Write, ()>, [first, second]: [Write; 2]) {
    if wire.call(first).await.is_ok() {
        let _ = wire.call(second).await;
    }
}

struct Service {
    order: [Write; 2],
    done: [bool; 2],
}

impl OutboxDriver for Service {
    fn relay(&mut self) {
        self.crash(2);
    }

    fn crash(&mut self, writes: usize) {
        let (mut tasks, wire) = (Tasks::new(), Wire::new());
        let task = tasks.spawn(relay(wire.clone(), self.order));
        tasks.run_until_stalled();
        for _ in 0..writes {
            wire.take(0).answer(|write| self.done[write as usize] = true);
            tasks.run_until_stalled();
        }
        assert_eq!(tasks.is_running(task), writes < 2);
        tasks.crash(task);
    }

    fn observe(&mut self, state: &mut Outbox) {
        [state.is_published, state.is_marked] = self.done;
    }
}

#[test]
fn swapped_awaits_are_caught_by_a_crash_between_them() {
    let run = |order| check(Outbox::default()).run(|_| Service { order, done: [false; 2] });
    run([Write::Publish, Write::MarkAsSent]).assert_holds();
    let swapped = run([Write::MarkAsSent, Write::Publish]);
    assert_eq!(steps(swapped.assert_breaks("none_lost")), ["crash(1)"]);
}
