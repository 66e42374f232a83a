use model_core::prelude::*;
use model_core::process::{Io, Process, Step};

// Your code, as it is.
trait Store {
    async fn stock(&self) -> i32;
    async fn decrement(&self);
}

async fn reserve(store: &impl Store) {
    if store.stock().await > 0 {
        store.decrement().await;
    }
}

// A fake of its database. Each call is one step.
impl Store for Io<i32> {
    async fn stock(&self) -> i32 {
        self.step("reads the stock", |stock| *stock).await
    }

    async fn decrement(&self) {
        self.step("takes an item", |stock| *stock -= 1).await
    }
}

#[model]
struct Shop {
    stock: i32,
    buyers: Vec<Process<i32, ()>>,
}

#[model]
impl Shop {
    /// buyer {b} {step}
    #[action(b in 0..2, step in self.buyers[b].steps(&self.stock))]
    fn run(&mut self, b: usize, step: Step) {
        self.buyers[b].take(step, &mut self.stock);
    }

    /// Stock never becomes negative
    #[invariant]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.buyers.iter().all(Process::is_finished)
    }
}

fn shop() -> Shop {
    let buyer = Process::new(|io, ()| async move { reserve(&io).await }, ());
    Shop { stock: 1, buyers: vec![buyer; 2] }
}
