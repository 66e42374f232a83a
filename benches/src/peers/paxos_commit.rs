//! Paxos Commit for Stateright, with model-core's state type, steps and invariant.

use crate::ours::paxos_commit::{
    ACCEPTORS, BALLOTS, MAJORITIES, MANAGERS, Manager, Message, PaxosCommit,
    PaxosCommitAction as Action,
};
use stateright::{Model, Property};

pub struct Start(pub PaxosCommit);

pub fn start() -> Start {
    Start(PaxosCommit::new())
}

fn ballot_actions(state: &PaxosCommit, instance: u8, ballot: u8, actions: &mut Vec<Action>) {
    let promised = |acceptor| state.acceptor(instance, acceptor).promised;
    let mut is_open = ballot > 0;
    for is_prepared in [false, true] {
        if state.is_proposed(instance, (ballot, is_prepared)) {
            is_open = false;
            let willing = (0..ACCEPTORS).filter(|&acceptor| promised(acceptor) <= ballot);
            actions.extend(willing.map(|acceptor| Action::Accept {
                instance,
                ballot,
                is_prepared,
                acceptor,
            }));
        }
    }
    if ballot > 0 {
        actions.push(Action::Prepare { instance, ballot });
        if state.msgs.contains(&Message::Prepare { instance, ballot }) {
            let willing = (0..ACCEPTORS).filter(|&acceptor| promised(acceptor) < ballot);
            actions.extend(willing.map(|acceptor| Action::Promise { instance, ballot, acceptor }));
        }
    }
    let has_promised = |&acceptor: &u8| state.last_vote(instance, ballot, acceptor).is_some();
    let majorities = MAJORITIES.into_iter().filter(|it| is_open && it.iter().all(has_promised));
    actions.extend(majorities.map(|majority| Action::Propose { instance, ballot, majority }));
}

impl Model for Start {
    type State = PaxosCommit;
    type Action = Action;

    fn init_states(&self) -> Vec<PaxosCommit> {
        vec![self.0.clone()]
    }

    fn actions(&self, state: &PaxosCommit, actions: &mut Vec<Action>) {
        for instance in 0..MANAGERS {
            if state.managers[usize::from(instance)] == Manager::Working {
                actions.extend(
                    [false, true].map(|is_prepared| Action::Choose { instance, is_prepared }),
                );
            }
            (0..BALLOTS).for_each(|ballot| ballot_actions(state, instance, ballot, actions));
        }
        for (commits, decision) in [(false, Message::Abort), (true, Message::Commit)] {
            if state.msgs.contains(&decision) {
                actions.extend((0..MANAGERS).map(|instance| Action::Learn { instance, commits }));
            }
        }
        if (0..MANAGERS).all(|instance| state.is_decided(instance, true)) {
            actions.push(Action::Commit);
        }
        if (0..MANAGERS).any(|instance| state.is_decided(instance, false)) {
            actions.push(Action::Abort);
        }
    }

    fn next_state(&self, state: &PaxosCommit, action: Action) -> Option<PaxosCommit> {
        super::after(state, &action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("is_consistent", |_, state: &PaxosCommit| state.is_consistent())]
    }
}
