//! `Model` without the macro.

use super::support::panic_of;
use model_core::{Description, prelude::*};

/// Describes its second action only if `IS_WHOLE`.
#[derive(Clone, State)]
struct Jug<const IS_WHOLE: bool>(u8);

#[derive(Clone, Debug, PartialEq, State)]
enum Move {
    Fill { litres: u8 },
    Empty,
}

impl<const IS_WHOLE: bool> Model for Jug<IS_WHOLE> {
    type Action = Move;
    type Output = u8;

    fn describe() -> Description<Self> {
        let description = Description::new("Jug")
            .action("fill", "{litres} litres go in")
            .invariant("not_five", "It never holds five", |jug: &Self| jug.0 != 5)
            .step("moves", "Each step moves water", |jug, next, _| jug.0 != next.0)
            .reachable("four", "It can hold four", |jug| jug.0 == 4)
            .bound("small", "It holds at most six", |jug| jug.0 <= 6);
        if IS_WHOLE { description.action("empty", "it is emptied") } else { description }
    }

    fn actions(&self) -> Vec<Move> {
        let empty = (self.0 > 0).then_some(Move::Empty);
        empty.into_iter().chain([2, 3].map(|litres| Move::Fill { litres })).collect()
    }

    fn apply(&mut self, action: &Move) -> u8 {
        self.0 = if let Move::Fill { litres } = action { self.0 + litres } else { 0 };
        self.0
    }
}

#[test]
fn it_is_checked_and_reported_as_any_other() {
    let report = Checker::new(Jug::<true>(0)).run();
    assert_eq!(report.states(), 6);
    assert_eq!(report.assert_breaks("not_five").len(), 2);
    assert_eq!(["moves", "four"].map(|rule| report.verdict_of(rule)), [Verdict::Holds; 2]);
    assert!(report.to_string().contains("3 litres go in"), "{report}");
}

#[test]
fn it_replays() {
    assert_eq!(replay(Jug::<true>(0), &["fill(2)", "empty", "fill(3)"]).unwrap().last_state().0, 3);
    assert_eq!(replay(Jug::<true>(0), &["empty"]).unwrap_err().step(), 1);
}

#[test]
fn an_action_left_out_of_the_description_is_refused() {
    let message = panic_of(|| _ = verify(Jug::<false>(0)));
    assert!(message.contains("names 1 action") && message.contains("2 variants"), "{message}");
}
