//! Paxos for Stateright, with model-core's state type, steps and invariant.

use super::paxos::{Message, Paxos, PaxosAction, Value};
use stateright::{Model, Property};

pub struct Start(pub Paxos);

impl Model for Start {
    type State = Paxos;
    type Action = PaxosAction;

    fn init_states(&self) -> Vec<Paxos> {
        vec![self.0.clone()]
    }

    fn actions(&self, state: &Paxos, actions: &mut Vec<PaxosAction>) {
        for b in 0..state.ballots {
            actions.push(PaxosAction::Prepare { b });
            let is_prepared = state.msgs.contains(&Message::Prepare(b));
            for (&a, &promised) in &state.promised {
                if is_prepared && Some(b) > promised {
                    actions.push(PaxosAction::Promise { a, b });
                }
            }
            let is_proposed = state.is_proposed(b);
            for v in (0..state.values).map(Value) {
                if !is_proposed && state.permits(b, v) {
                    actions.push(PaxosAction::Propose { b, v });
                } else if is_proposed && state.msgs.contains(&Message::Accept(b, v)) {
                    let willing =
                        state.promised.iter().filter(|&(_, &promised)| Some(b) >= promised);
                    actions.extend(willing.map(|(&a, _)| PaxosAction::Accept { a, b, v }));
                }
            }
        }
    }

    fn next_state(&self, state: &Paxos, action: PaxosAction) -> Option<Paxos> {
        crate::peers::after(state, &action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("agreement", |_, state: &Paxos| state.agreement())]
    }
}
