//! Conformance through a part.

use super::assert_says;
use model_core::prelude::*;
use proptest::test_runner::Config;

#[model]
#[derive(Default)]
struct Queue {
    waiting: u8,
}

#[model]
impl Queue {
    #[action]
    fn push(&mut self) -> bool {
        let has_room = self.waiting < 2;
        self.waiting += u8::from(has_room);
        has_room
    }

    #[action]
    fn never(&mut self) {
        require!(self.waiting > 2);
    }

    #[action(internal)]
    fn drain(&mut self) {
        self.waiting = 0;
    }
}

#[model]
#[derive(Default)]
struct Coin {
    is_heads: bool,
}

#[model]
impl Coin {
    #[action]
    fn toss(&mut self, #[picked] is_heads: bool) {
        self.is_heads = is_heads;
    }
}

#[model]
#[derive(Default)]
struct Office {
    queues: [Queue; 2],
    coin: Coin,
}

#[model]
impl Office {
    #[part(q in 0..2)]
    fn queue(&self, q: usize) -> &Queue {
        &self.queues[q]
    }

    #[part(internal)]
    fn coin(&self) -> &Coin {
        &self.coin
    }
}

struct Real {
    room: u8,
    waiting: [u8; 2],
}

impl OfficeDriver for Real {
    fn queue(&mut self, q: usize, action: QueueAction) -> QueueOutput {
        assert_eq!(action, QueueAction::Push);
        let has_room = self.waiting[q] < self.room;
        self.waiting[q] = if has_room { self.waiting[q] + 1 } else { 0 };
        QueueOutput::Push(has_room)
    }

    fn observe(&mut self, state: &mut Office) {
        state.queues = self.waiting.map(|waiting| Queue { waiting });
        state.coin.is_heads = self.waiting[0] == 1;
    }
}

#[test]
fn a_driver_is_given_a_parts_calls_and_not_its_internal_actions() {
    let check = |room| {
        let check = Conformance::new(Office::default()).config(Config::with_cases(4));
        let check = check.no_saved_failures();
        check.run(move |_| Real { room, waiting: [0; 2] })
    };
    check(2).assert_holds();
    let report = check(1);
    let steps: Vec<_> =
        report.assert_breaks("mismatch").actions().map(ToString::to_string).collect();
    assert_eq!(steps.iter().filter(|step| step.ends_with(").push")).count(), 2, "{report}");
}

#[model]
struct Game(Coin);

#[model]
impl Game {
    #[part]
    fn coin(&self) -> &Coin {
        &self.0
    }
}

struct Player;

impl GameDriver for Player {
    fn coin(&mut self, _: CoinAction) -> CoinOutput {
        unreachable!("it would be told what to pick")
    }

    fn observe(&mut self, _: &mut Game) {}
}

#[test]
fn a_pick_in_a_part_is_refused() {
    let report = Conformance::new(Game(Coin::default())).no_saved_failures().run(|_| Player);
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, &["`coin.toss` is an action of a part, and has a #[picked] parameter"]);
}
