//! KeyValueStore for Stateright, with model-core's state type, steps and invariant.

use super::key_value_store::{
    Key, KeyValueStore, KeyValueStoreAction as Action, TxId, Value,
};
use stateright::{Model, Property};

pub struct Start(pub KeyValueStore);

impl Model for Start {
    type State = KeyValueStore;
    type Action = Action;

    fn init_states(&self) -> Vec<KeyValueStore> {
        vec![self.0.clone()]
    }

    fn actions(&self, state: &KeyValueStore, actions: &mut Vec<Action>) {
        for t in (0..state.ids).map(TxId) {
            let Some(tx) = state.open.get(&t) else {
                actions.push(Action::Begin { t });
                continue;
            };
            for k in (0..state.keys).map(Key) {
                let values = (0..state.values).map(Value);
                match tx.view.get(&k) {
                    None => actions.extend(values.map(|v| Action::Insert { t, k, v })),
                    Some(old) => {
                        actions.extend(values.filter(|v| v != old).map(|v| Action::Update {
                            t,
                            k,
                            v,
                        }));
                        actions.push(Action::Delete { t, k });
                    }
                }
            }
            actions.push(Action::RollBack { t });
            if tx.written.is_disjoint(&tx.missed) {
                actions.push(Action::Commit { t });
            }
        }
    }

    fn next_state(&self, state: &KeyValueStore, action: Action) -> Option<KeyValueStore> {
        crate::peers::after(state, &action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("tracked", |_, state: &KeyValueStore| state.tracked())]
    }
}
