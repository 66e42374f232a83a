//! Lamport's mutex for Stateright, with model-core's state type, steps, bound and invariant.

use crate::ours::mutex::{Mutex, MutexAction as Action};
use stateright::{Model, Property};

pub struct Start(pub Mutex);

pub fn start() -> Start {
    Start(Mutex::new(3, 7))
}

impl Model for Start {
    type State = Mutex;
    type Action = Action;

    fn init_states(&self) -> Vec<Mutex> {
        vec![self.0.clone()]
    }

    fn actions(&self, state: &Mutex, actions: &mut Vec<Action>) {
        let all = 0..state.clock.len();
        for p in all.clone() {
            if state.requests[p][p] == 0 {
                actions.push(Action::Request { p });
            }
            let senders = all.clone().filter(|&q| !state.channels[q][p].is_empty());
            actions.extend(senders.map(|q| Action::Receive { p, q }));
            if state.acks[p].len() == all.len() && state.is_first(p) {
                actions.push(Action::Enter { p });
            }
        }
        actions.extend(state.critical.iter().map(|&p| Action::Exit { p }));
    }

    fn next_state(&self, state: &Mutex, action: Action) -> Option<Mutex> {
        super::after(state, &action)
    }

    fn within_boundary(&self, state: &Mutex) -> bool {
        state.is_early()
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("excludes", |_, state: &Mutex| state.excludes())]
    }
}
