//! The Raft example for Stateright, with its state type, steps and invariants.

use crate::ours::raft::cluster::{Raft, RaftAction as Action, Size};
use crate::ours::raft::node::{NodeAction, Role};
use model_core::net::NetworkAction;
use stateright::{Model, Property};

pub struct Start(pub Raft);

pub fn start() -> Start {
    Start(Raft::new(Size { terms: 4, entries: 1, in_flight: 1 }))
}

impl Model for Start {
    type State = Raft;
    type Action = Action;

    fn init_states(&self) -> Vec<Raft> {
        vec![self.0.clone()]
    }

    fn actions(&self, state: &Raft, actions: &mut Vec<Action>) {
        let has_room = state.net.len() < state.size.in_flight;
        for (&id, node) in &state.nodes {
            actions.push(Action::Node { id, action: NodeAction::Crash });
            if node.role != Role::Leader && node.term < state.size.terms {
                actions.push(Action::TimeOut { id });
            }
            if node.role == Role::Leader && node.log.len() < state.size.entries {
                actions.push(Action::Write { id });
            }
            for &peer in state.nodes.keys().filter(|&&peer| has_room && peer != id) {
                match node.role {
                    Role::Follower => {}
                    Role::Candidate => actions.push(Action::Ask { id, peer }),
                    Role::Leader => {
                        actions.extend((1..=node.log.len()).map(|index| Action::Replicate {
                            id,
                            peer,
                            index,
                        }))
                    }
                }
            }
        }
        for &sent in state.net.deliverable() {
            actions.extend([
                Action::Deliver { sent },
                Action::Net { action: NetworkAction::Lose { sent } },
            ]);
        }
    }

    fn next_state(&self, state: &Raft, action: Action) -> Option<Raft> {
        super::after(state, &action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("election_safety", |_, state: &Raft| {
                let leaders = || state.all(Role::Leader);
                leaders().all(|a| leaders().all(|b| state.election_safety(a, b)))
            }),
            Property::always("log_matching", |_, state: &Raft| state.log_matching()),
            Property::always("leader_completeness", |_, state: &Raft| {
                state.all(Role::Leader).all(|id| state.leader_completeness(id))
            }),
        ]
    }
}
