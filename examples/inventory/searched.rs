//! Searches the real code itself, with no model of its logic. Each atomic operation is a step.

#[allow(clippy::duplicate_mod, reason = "the same code, on other atomics")]
#[path = "stock.rs"]
mod stock;

use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use model_core::threads::pause;
use std::cell::RefCell;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;
use stock::Stock;

#[derive(Clone, Copy)]
enum Operation {
    Load,
    Subtract(i32),
    Swap { from: i32, to: i32 },
}

thread_local! {
    /// What the stock was at each operation so far, the first last.
    static ANSWERS: RefCell<Vec<i32>> = RefCell::default();
}

/// `Stock` is not async, so it cannot wait for a step. It unwinds at the first operation that has
/// no answer yet, and is called again with one more.
struct AtomicI32;

impl AtomicI32 {
    fn new(_: i32) -> Self {
        Self
    }

    fn answer(operation: Operation) -> i32 {
        ANSWERS.with_borrow_mut(Vec::pop).unwrap_or_else(|| resume_unwind(Box::new(operation)))
    }

    fn load(&self, _: Ordering) -> i32 {
        Self::answer(Operation::Load)
    }

    fn fetch_sub(&self, amount: i32, _: Ordering) -> i32 {
        Self::answer(Operation::Subtract(amount))
    }

    fn compare_exchange(&self, from: i32, to: i32, _: Ordering, _: Ordering) -> Result<i32, i32> {
        let seen = Self::answer(Operation::Swap { from, to });
        if seen == from { Ok(seen) } else { Err(seen) }
    }
}

async fn perform(io: &Io<i32>, operation: Operation) -> i32 {
    use std::mem::replace;
    match operation {
        Operation::Load => io.step("reads the stock", |stock| *stock).await,
        Operation::Subtract(n) => io.step("takes an item", move |it| replace(it, *it - n)).await,
        Operation::Swap { from, to } => {
            let swap = move |it: &mut i32| if *it == from { replace(it, to) } else { *it };
            io.step(format!("swaps {from} for {to}"), swap).await
        }
    }
}

async fn caller(io: Io<i32>, is_racy: bool) -> bool {
    let reserve = if is_racy { Stock::reserve_racy } else { Stock::reserve };
    let mut answers = Vec::new();
    loop {
        ANSWERS.set(answers.clone());
        match catch_unwind(|| reserve(&Stock::new(0))).map_err(|it| it.downcast()) {
            Ok(has_reserved) => return has_reserved,
            Err(Ok(operation)) => answers.insert(0, perform(&io, *operation).await),
            Err(Err(panic)) => resume_unwind(panic),
        }
    }
}

#[model]
pub struct Searched {
    stock: i32,
    callers: Vec<Process<i32, bool>>,
}

#[model]
impl Searched {
    pub fn new(stock: i32, callers: usize, is_racy: bool) -> Self {
        Self { stock, callers: vec![Process::new(caller, is_racy); callers] }
    }

    /// caller {c} {step}
    #[action(c in 0..self.callers.len(), step in self.callers[c].steps(&self.stock))]
    fn run(&mut self, c: usize, step: Step) {
        self.callers[c].take(step, &mut self.stock);
    }

    /// Stock never becomes negative
    #[invariant]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    #[terminal]
    fn everyone_is_done(&self) -> bool {
        self.callers.iter().all(Process::is_finished)
    }
}
