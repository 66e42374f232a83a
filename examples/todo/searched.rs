//! Searches the real client and server themselves. Only the network and the user are modelled.

use super::{fate::Fate, fault::Fault, queued::Status, save_queue::SaveQueue, server::*};
use model_core::prelude::*;
use model_core::process::{Io, Machine, Process, Replayed, Step};
use std::{cell::Cell, future::poll_fn, pin::Pin, task::Poll};

/// Each fault, and the rule that it breaks here.
pub const FAULTS: [(Fault, &str); 4] = [
    (Fault::NoDedupe, "saved_once"),
    (Fault::NewIdEachRequest, "saved_once"),
    (Fault::TwoInFlight, "in_order"),
    (Fault::SavedTooEarly, "honest_spinner"),
];

/// A position in [`FAULTS`].
type Setup = Option<usize>;

const CHANGES: u8 = 2;

/// The server, and the ids that it was sent, which it keeps to itself.
struct Backend(Server, Set<u64>);

impl Machine for Backend {
    type Setup = Setup;
    type Input = (u64, u8);
    type Output = ();
    type View = (Vec<u8>, Set<u64>);

    fn new(fault: &Setup) -> Self {
        Self(Server::new(fault.map(|it| FAULTS[it].0)), Set::new())
    }

    fn feed(&mut self, &(id, change): &(u64, u8)) {
        self.0.save(Save { id, change });
        self.1.insert(id);
    }

    fn view(&self) -> Self::View {
        (self.0.applied().to_vec(), self.1.clone())
    }
}

#[derive(Clone, Debug, State)]
struct World {
    server: Replayed<Backend>,
    /// How many changes were made when the spinner said that all was saved.
    promised: u8,
}

async fn post(io: Io<World>, Save { id, change }: Save) -> Result<(), ()> {
    let fates = [Fate::Saved, Fate::RequestLost, Fate::AnswerLost];
    let deliver = move |world: &mut World, fate| {
        if fate != Fate::RequestLost {
            world.server.feed((id, change));
        }
        if fate == Fate::Saved { Ok(()) } else { Err(()) }
    };
    io.step_any(format!("sends change {change}"), fates, deliver).await
}

/// The user makes changes, presses Retry once and looks at the spinner once, each at any time.
async fn browser(io: Io<World>, fault: Setup) {
    let network = io.clone();
    let client = SaveQueue::new(move |it| post(network.clone(), it), fault.map(|it| FAULTS[it].0));
    let (io, client, made) = (&io, &client, &Cell::new(0));
    let change = |change| async move {
        poll_fn(|_| ready_if(made.get() == change)).await;
        io.step("makes a change", |_| ()).await;
        made.set(change + 1);
        client.clone().push(change).await;
    };
    let retry = async {
        io.step("presses Retry", |_| ()).await;
        client.clone().retry().await;
    };
    let look = async {
        io.step("looks at the spinner", |_| ()).await;
        let made = made.get();
        if client.status() == Status::Saved {
            io.step("sees that all is saved", move |world| world.promised = made).await;
        }
    };
    let mut all: Vec<Pin<Box<dyn Future<Output = ()>>>> = vec![Box::pin(retry), Box::pin(look)];
    all.extend((0..CHANGES).map(|it| Box::pin(change(it)) as _));
    poll_fn(|context| {
        all.retain_mut(|it| it.as_mut().poll(context).is_pending());
        ready_if(all.is_empty())
    })
    .await;
}

fn ready_if(is_ready: bool) -> Poll<()> {
    if is_ready { Poll::Ready(()) } else { Poll::Pending }
}

#[model]
pub struct Searched {
    world: World,
    browser: Process<World>,
}

#[model]
impl Searched {
    pub fn new(fault: Setup) -> Self {
        let world = World { server: Replayed::new(fault), promised: 0 };
        Self { world, browser: Process::new(browser, fault) }
    }

    fn applied(&self) -> &[u8] {
        &self.world.server.view().0
    }

    /// the browser {step}
    #[action(step in self.browser.steps(&self.world))]
    fn run(&mut self, step: Step) {
        self.browser.take(step, &mut self.world);
    }

    /// No change is saved twice
    #[invariant]
    fn saved_once(&self) -> bool {
        self.applied().iter().collect::<Set<_>>().len() == self.applied().len()
    }

    /// The spinner is honest
    #[invariant(c in 0..self.world.promised)]
    fn honest_spinner(&self, c: u8) -> bool {
        self.applied().contains(&c)
    }

    /// Changes arrive in order
    #[invariant]
    fn in_order(&self) -> bool {
        self.applied().is_sorted()
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.browser.is_finished()
    }
}
