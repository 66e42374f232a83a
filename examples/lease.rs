//! Workers add to a counter under a lease. A lease can expire while its worker is paused, so without
//! a fencing token an update is lost.

use model_core::prelude::*;
use model_core::process::{Io, Process, Step};

/// A lock service, and a store.
#[derive(Clone, Debug, Default, State)]
struct World {
    /// The token of the lease that has not expired.
    lease: Option<u8>,
    tokens_given: u8,
    /// The highest token that the store has seen.
    fence: u8,
    counter: u8,
}

/// Says whether the store took its write.
async fn worker(io: Io<World>, is_fenced: bool) -> bool {
    let grant = |world: &mut World| {
        world.tokens_given += 1;
        *world.lease.insert(world.tokens_given)
    };
    let token = io.step_when("takes the lease", |world| world.lease.is_none(), grant).await;
    let read = move |world: &mut World| {
        world.fence = world.fence.max(token);
        world.counter
    };
    let seen = io.step("reads the counter", read).await;
    let write = move |world: &mut World| {
        let is_accepted = !is_fenced || token >= world.fence;
        if is_accepted {
            world.counter = seen + 1;
        }
        is_accepted
    };
    let has_added = io.step(format!("writes {}", seen + 1), write).await;
    io.step("releases the lease", move |world| world.lease.take_if(|it| *it == token)).await;
    has_added
}

#[model]
struct Lease {
    world: World,
    workers: Vec<Process<World, bool>>,
}

#[model]
impl Lease {
    fn new(workers: usize, is_fenced: bool) -> Self {
        Self { world: World::default(), workers: vec![Process::new(worker, is_fenced); workers] }
    }

    /// worker {w} {step}
    #[action(w in 0..self.workers.len(), step in self.workers[w].steps(&self.world), fair = weak)]
    fn run(&mut self, w: usize, step: Step) {
        self.workers[w].take(step, &mut self.world);
    }

    /// the lease expires
    #[action]
    fn expire(&mut self) {
        require!(self.world.lease.is_some());
        self.world.lease = None;
    }

    /// No update is lost
    #[invariant(when = self.is_over())]
    fn no_lost_update(&self) -> bool {
        let added = self.workers.iter().filter(|worker| worker.result() == Some(&true));
        added.count() == usize::from(self.world.counter)
    }

    /// Some worker adds to the counter
    #[eventually]
    fn is_added_to(&self) -> bool {
        self.world.counter > 0
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.workers.iter().all(Process::is_finished)
    }
}

fn main() {
    println!("Without a fencing token:");
    let report = Checker::new(Lease::new(2, false)).run();
    report.print();
    report.assert_breaks("no_lost_update");

    println!("\nWith one:");
    verify(Lease::new(3, true)).print();
}

#[test]
fn the_example_runs() {
    main();
}
