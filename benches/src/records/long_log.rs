//! A log in which each step is known. Its ids never repeat, and so neither do its states.

use model_core::logs::{Event, Log};
use model_core::prelude::*;

#[model]
#[derive(Default)]
struct Shop {
    open: Map<u64, u64>,
    takings: u64,
}

#[model]
impl Shop {
    #[action(order in 0..2, cents in [1])]
    fn place(&mut self, #[any] order: u64, #[any] cents: u64) {
        require!(!self.open.contains_key(&order));
        self.open.insert(order, cents);
    }

    #[action(order in self.open.keys())]
    fn pay(&mut self, order: u64) -> u64 {
        self.takings += self.open.remove(&order).unwrap_or_default();
        self.takings
    }

    #[invariant]
    fn keeps_up(&self) -> bool {
        self.open.len() <= 4
    }
}

/// The lines are made as they are read, and each is parsed. Gives how many were events.
pub fn run(lines: u64) -> usize {
    let (cents, mut takings) = (|order: u64| order * 7_919 % 100_000, 0);
    let text = (0..lines).map(|line| match (line / 2, line % 2) {
        (order, 0) => format!("placed {order} {}", cents(order)),
        (order @ 3.., _) => {
            takings += cents(order - 3);
            format!("paid {} {takings}", order - 3)
        }
        _ => "warming up".to_owned(),
    });
    let report = Log::new(Shop::default()).check(text, |line| {
        let mut words = line.split(' ');
        let (word, mut number) = (words.next()?, || words.next()?.parse().ok());
        Some(match (word, number()?, number()?) {
            ("placed", order, cents) => Event::action(ShopAction::Place { order, cents }),
            (_, order, total) => {
                Event::action(ShopAction::Pay { order }).returned(ShopOutput::Pay(total))
            }
        })
    });
    report.assert_holds();
    report.events()
}
