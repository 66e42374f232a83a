//! `Network`, against a naive one that is the list of what was sent.

use model_core::net::{Envelope, Network, NetworkAction};
use model_core::prelude::*;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
struct Id(u8);

/// It holds an id, so a renaming also reorders the messages of one channel.
type Sent = Envelope<Id, Id>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Ordered,
    Unordered,
    Repeating,
}

const KINDS: [Kind; 3] = [Kind::Ordered, Kind::Unordered, Kind::Repeating];
const IDS: [Id; 2] = [Id(0), Id(1)];
const MAX_IN_FLIGHT: usize = 3;

impl Kind {
    fn network<I, M>(self) -> Network<I, M> {
        match self {
            Self::Ordered => Network::ordered(),
            Self::Unordered => Network::unordered(),
            Self::Repeating => Network::repeating(),
        }
    }

    fn deliverable(self, list: &[Sent]) -> BTreeSet<Sent> {
        let waits =
            |i: usize| list[..i].iter().any(|it| (it.from, it.to) == (list[i].from, list[i].to));
        (0..list.len()).filter(|&i| self != Self::Ordered || !waits(i)).map(|i| list[i]).collect()
    }

    fn send(self, list: &mut Vec<Sent>, sent: Sent) {
        if self != Self::Repeating || !list.contains(&sent) {
            list.push(sent);
        }
    }

    /// One list for all that can deliver the same.
    fn normal(self, mut list: Vec<Sent>) -> Vec<Sent> {
        list.sort_by_key(|it| (it.from, it.to, (self != Self::Ordered).then_some(it.message)));
        list
    }

    /// Every network of up to `MAX_IN_FLIGHT` messages.
    fn all(self) -> BTreeSet<Vec<Sent>> {
        let mut all = BTreeSet::from([Vec::new()]);
        for _ in 0..MAX_IN_FLIGHT {
            for (mut list, n) in all.clone().iter().flat_map(|it| (0..8).map(|n| (it.clone(), n))) {
                self.send(&mut list, numbered(n));
                all.insert(self.normal(list));
            }
        }
        all
    }
}

fn numbered(n: u8) -> Sent {
    Envelope { from: Id(n & 1), to: Id(n >> 1 & 1), message: Id(n >> 2 & 1) }
}

#[test]
fn it_delivers_what_a_list_would() {
    let mut seed = 1u32;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) as usize % below
    };
    for kind in KINDS {
        let (mut net, mut list) = (kind.network().lossy(), Vec::new());
        let mut longest = 0;
        for _ in 0..2000 {
            let deliverable = Vec::from_iter(kind.deliverable(&list));
            assert!(net.deliverable().eq(&deliverable), "{net:?} against {list:?}");
            assert!(net.iter().eq(&kind.normal(list.clone())));
            assert_eq!((net.len(), net.is_empty()), (list.len(), list.is_empty()));
            let losses = deliverable.iter().map(|&sent| NetworkAction::Lose { sent });
            assert_eq!(net.actions(), Vec::from_iter(losses));
            longest = longest.max(list.len());
            if random(14) >= list.len() {
                let sent = numbered(random(8) as u8);
                net.send(sent.from, sent.to, sent.message);
                kind.send(&mut list, sent);
                continue;
            }
            let (sent, is_lost) = (deliverable[random(deliverable.len())], random(2) == 0);
            if is_lost {
                net.apply(&NetworkAction::Lose { sent });
            } else {
                net.receive(&sent);
            }
            if is_lost || kind != Kind::Repeating {
                list.remove(list.iter().position(|it| *it == sent).unwrap());
            }
        }
        assert!(longest >= 8);
    }
}

#[model]
struct Chatter {
    ids: Set<Id>,
    net: Network<Id, Id>,
    /// Comes after the network in the code, so that a wrong patch would show.
    is_on: bool,
}

#[model]
impl Chatter {
    fn new(net: Network<Id, Id>) -> Self {
        Self { ids: IDS.into(), net, is_on: true }
    }

    #[action(from in &self.ids, to in &self.ids, about in &self.ids)]
    fn send(&mut self, from: Id, to: Id, about: Id) {
        require!(self.net.len() < MAX_IN_FLIGHT);
        self.net.send(from, to, about);
    }

    /// {sent} is answered
    #[action(sent in self.net.deliverable())]
    fn answer(&mut self, sent: Sent) {
        self.net.receive(&sent);
        if self.net.len() < MAX_IN_FLIGHT {
            self.net.send(sent.to, sent.from, sent.message);
        }
    }

    #[invariant]
    fn stays_on(&self) -> bool {
        self.is_on
    }
}

#[test]
fn a_search_counts_each_network_once_and_with_symmetry_each_orbit() {
    for kind in KINDS {
        let all = kind.all();
        let start = Chatter::new(kind.network());
        assert_eq!(verify(start.clone()).states(), all.len() as u64, "{kind:?}");

        let other = |id: Id| Id(1 - id.0);
        let swap = |it: &Sent| Envelope {
            from: other(it.from),
            to: other(it.to),
            message: other(it.message),
        };
        let orbits = all.iter().filter(|&it| *it <= kind.normal(it.iter().map(swap).collect()));
        let report = Checker::new(start).symmetry().run();
        report.assert_holds();
        assert_eq!(report.states(), orbits.count() as u64, "{kind:?}");
    }
}

#[model]
struct Healing<M: State + Ord> {
    net: Network<(), M>,
    healed: u8,
}

#[model]
impl<M: State + Finite + Ord> Healing<M> {
    #[action]
    fn send(&mut self, message: M) {
        require!(self.net.len() < 2);
        self.net.send((), (), message);
    }

    #[action]
    fn heal(&mut self) {
        (self.net, self.healed) = (Network::ordered(), 1);
    }
}

#[test]
fn a_step_may_replace_the_network_with_another_kind() {
    // An envelope of one byte and a larger one are written in different ways.
    let small = Healing::<bool> { net: Network::unordered().lossy(), healed: 0 };
    assert_eq!(verify(small).states(), (1 + 2 + 3) + (1 + 2 + 4));
    let large = Healing::<(bool, bool)> { net: Network::unordered().lossy(), healed: 0 };
    assert_eq!(verify(large).states(), (1 + 4 + 10) + (1 + 4 + 16));
}

#[test]
fn only_a_lossy_network_loses() {
    let states = |mut net: Network<u8, char>| {
        "ab".chars().for_each(|message| net.send(0, 1, message));
        Checker::new(net).run().states()
    };
    assert_eq!(KINDS.map(|kind| states(kind.network())), [1; 3]);
    assert_eq!(KINDS.map(|kind| states(kind.network().lossy())), [3, 4, 4]);
}

#[test]
#[should_panic(expected = "this message is not deliverable")]
fn a_message_cannot_overtake_in_an_ordered_network() {
    let mut net = Network::ordered();
    net.send(0, 1, "first");
    net.send(0, 1, "second");
    net.receive(&Envelope { from: 0, to: 1, message: "second" });
}

#[test]
fn an_envelope_reads_as_an_arrow() {
    let steps = ["send(Id(0), Id(1), Id(1))", "answer(Id(0) → Id(1): Id(1))"];
    let trace = replay(Chatter::new(Network::ordered()), &steps).unwrap();
    assert!(trace.to_string().contains("2. Id(0) → Id(1): Id(1) is answered"), "{trace}");
    assert_eq!(numbered(6).to_string(), "Id(0) → Id(1): Id(1)");
}
