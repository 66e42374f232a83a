//! Named bugs in the helpers that real code calls. No mutant may use what another left in the tables.

use model_core::WithBug;
use model_core::prelude::*;
use model_core::process::{Io, Machine, Process, Replayed, Step};

struct Tally(u8);

#[model(helpers)]
impl Tally {
    fn count(&mut self) {
        if self.0 < 2 || bug!("counts_on") && self.0 < 3 {
            self.0 += 1;
        }
    }

    fn amount() -> u8 {
        if bug!("overpays") { 9 } else { 1 }
    }
}

impl Machine for Tally {
    type Setup = ();
    type Input = ();
    type Output = ();
    type View = u8;

    fn new((): &()) -> Self {
        Self(0)
    }

    fn feed(&mut self, (): &()) {
        self.count();
    }

    fn view(&self) -> u8 {
        self.0
    }
}

async fn payer(io: Io<u8>, (): ()) {
    loop {
        io.checkpoint(());
        let amount = Tally::amount();
        io.step("pays", move |paid| *paid = amount).await;
    }
}

#[model]
struct Till {
    paid: u8,
    payer: Process<u8>,
    tally: Replayed<Tally>,
}

#[model]
impl Till {
    fn new() -> Self {
        Self { paid: 0, payer: Process::new(payer, ()), tally: Replayed::new(()) }
    }

    #[action(step in self.payer.steps(&self.paid))]
    fn run(&mut self, step: Step) {
        self.payer.take(step, &mut self.paid);
        self.tally.feed(());
    }

    #[invariant(broken_by = "overpays")]
    fn pays_little(&self) -> bool {
        self.paid <= 1
    }

    #[invariant(broken_by = "counts_on")]
    fn counts_to_two(&self) -> bool {
        *self.tally.view() <= 2
    }
}

#[test]
fn each_mutant_runs_the_code_anew() {
    Checker::new(Till::new()).mutate().assert_holds();
}

#[test]
fn a_named_bug_is_a_model_of_its_own() {
    let check = |bug| Checker::new(WithBug::new(Till::new(), bug)).run();
    assert_eq!(check("counts_on").assert_breaks("counts_to_two").len(), 3);
    assert_eq!(check("overpays").assert_breaks("pays_little").len(), 2);
    check("neither").assert_holds();
}
