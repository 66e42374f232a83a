//! The places and types that a part may have. No search is compiled for them.

use model_core::Description;
use model_core::net::{Network, NetworkAction};
use model_core::prelude::*;
use std::collections::{BTreeMap, HashMap, VecDeque};

#[model]
#[derive(Default)]
struct Lamp {
    is_on: bool,
}

#[model]
impl Lamp {
    /// it is lit
    #[action]
    fn light(&mut self) {
        require!(!self.is_on);
        self.is_on = true;
    }
}

#[derive(Clone, State)]
struct ByHand(u8);

#[derive(Clone, Debug, PartialEq, State)]
enum Change {
    Up,
    Set { to: u8 },
}

impl Model for ByHand {
    type Action = Change;
    type Output = u8;

    fn describe() -> Description<Self> {
        Description::new("ByHand").action("up", "").action("set", "it is set to {to}")
    }

    fn actions(&self) -> Vec<Change> {
        if self.0 == 0 { vec![Change::Set { to: 2 }, Change::Up] } else { Vec::new() }
    }

    fn apply(&mut self, action: &Change) -> u8 {
        self.0 = if let Change::Set { to } = action { *to } else { 1 };
        self.0
    }
}

#[model]
pub struct House<P, Id: Ord> {
    boxed: Box<Lamp>,
    pair: (u8, VecDeque<Lamp>),
    named: BTreeMap<String, Lamp>,
    hashed: HashMap<u8, Lamp>,
    current: u8,
    any: P,
    net: Network<Id, u8>,
}

#[model]
impl<P: Model, Id: State + Ord> House<P, Id> {
    #[part]
    fn boxed(&self) -> &Lamp {
        &self.boxed
    }

    #[part]
    fn last(&self) -> &Lamp {
        &self.pair.1[self.pair.1.len() - 1]
    }

    #[part(name in self.named.keys())]
    fn named(&self, name: String) -> &Lamp {
        &self.named[name.as_str()]
    }

    #[part]
    fn current(&self) -> &Lamp {
        &self.hashed[&self.current]
    }

    #[part]
    fn any(&self) -> &P {
        &self.any
    }

    #[part]
    fn net(&self) -> &Network<Id, u8> {
        &self.net
    }
}

#[test]
fn each_place_is_changed_where_it_is_read() {
    let mut house = House {
        boxed: Box::default(),
        pair: (0, [Lamp { is_on: true }, Lamp::default()].into()),
        named: [("hall (a.b, c)".to_owned(), Lamp::default())].into(),
        hashed: [(3, Lamp { is_on: true }), (7, Lamp::default())].into(),
        current: 7,
        any: ByHand(0),
        net: Network::unordered().lossy(),
    };
    house.net.send('a', 'b', 1);
    let steps = [
        "boxed.light",
        "last.light",
        "named(\"hall (a.b, c)\").light",
        "current.light",
        "any.up",
        "any.set(2)",
        "net.lose('a' → 'b': 1)",
    ];
    assert_eq!(Vec::from_iter(house.actions().iter().map(ToString::to_string)), steps);
    let last = house.actions().pop();
    assert!(matches!(last, Some(HouseAction::Net { action: NetworkAction::Lose { .. } })));

    let trace = replay(house, &[&steps[..4], &steps[5..]].concat()).unwrap();
    assert!(trace.last_state().actions().is_empty());
    super::assert_says(
        &trace,
        &[
            "1. boxed: it is lit",
            "3. named(\"hall (a.b, c)\"): it is lit",
            "5. it is set to 2 returns 2",
            "6. 'a' → 'b': 1 is lost",
        ],
    );
}
