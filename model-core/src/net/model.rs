//! The network's own action. It is written by hand, so that a user's lock has no digest of this
//! crate's code, and a user's mutation check no variant of it.

use super::{Envelope, Network};
use crate::model::description::Description;
use crate::model::listing::Listing;
use crate::model::{Flow, Model, StepSink};
use crate::state::fields::ALL_FIELDS;
use crate::state::{Codec, State};
use std::fmt;

/// What a [`Network`] does by itself.
#[derive(Clone, PartialEq, Eq, model_macros::State)]
#[state(crate = crate)]
#[non_exhaustive]
pub enum NetworkAction<Id, Message> {
    /// A [`lossy`](Network::lossy) network drops one copy of a deliverable message.
    Lose {
        /// The message that is lost.
        sent: Envelope<Id, Message>,
    },
}

impl<Id: State, Message: State> fmt::Debug for NetworkAction<Id, Message> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}

impl<Id: Ord + Clone, Message: Ord + Clone> Network<Id, Message> {
    fn losses(&self) -> impl Iterator<Item = NetworkAction<Id, Message>> {
        let at_risk = self.deliverable().take_while(|_| self.is_lossy);
        at_risk.map(|sent| NetworkAction::Lose { sent: sent.clone() })
    }
}

impl<Id: State + Ord, Message: State + Ord> Model for Network<Id, Message> {
    type Action = NetworkAction<Id, Message>;
    type Output = ();

    fn describe() -> Description<Self> {
        Description::new("Network").action("lose", "{sent} is lost")
    }

    fn actions(&self) -> Vec<Self::Action> {
        self.losses().collect()
    }

    #[inline]
    fn apply(&mut self, NetworkAction::Lose { sent }: &Self::Action) {
        let position = self.position_of(sent);
        self.in_flight.remove(position);
    }

    fn candidates(
        state: &Self,
        _: usize,
        _: &mut Listing<'_>,
        offer: &mut dyn FnMut(Self::Action) -> Flow,
    ) -> Flow {
        state.losses().try_for_each(offer)
    }

    #[inline]
    fn take_steps<S: StepSink<Self>>(state: &Self, sink: &mut S) {
        if !state.is_lossy {
            return;
        }
        sink.enter_action(0);
        for sent in state.deliverable() {
            if sink.must_stop() {
                return;
            }
            let action = NetworkAction::Lose { sent: sent.clone() };
            sink.scratch().apply(&action);
            sink.stepped(state, ALL_FIELDS, action, ());
        }
    }
}
