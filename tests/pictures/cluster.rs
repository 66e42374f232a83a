//! Models with a network.

use model_core::net::{Envelope, Network, NetworkAction};
use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub enum Message {
    RequestVote { term: u8, last_index: u8, last_term: u8 },
    Vote { term: u8 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
pub enum Role {
    #[default]
    Follower,
    Candidate,
    Leader,
}

#[derive(Clone, Debug, Default, State)]
pub struct Voter {
    role: Role,
    term: u8,
    voted_for: Option<usize>,
}

/// A voter that restarts forgets its vote, so two leaders can be elected.
#[model]
#[derive(Debug)]
pub struct Election {
    #[constant]
    terms: u8,
    nodes: [Voter; 3],
    net: Network<usize, Message>,
}

#[model]
impl Election {
    pub fn new(net: Network<usize, Message>) -> Self {
        Self { terms: 1, nodes: Default::default(), net }
    }

    /// node {n} times out
    #[action(n in [0, 2])]
    fn time_out(&mut self, n: usize) {
        require!(self.nodes[n].term < self.terms);
        let term = self.nodes[n].term + 1;
        self.nodes[n] = Voter { role: Role::Candidate, term, voted_for: Some(n) };
        for other in (0..3).filter(|&other| other != n) {
            self.net.send(n, other, Message::RequestVote { term, last_index: 0, last_term: 0 });
        }
    }

    /// {sent} arrives
    #[action(sent in self.net.deliverable())]
    fn deliver(&mut self, sent: Envelope<usize, Message>) {
        self.net.receive(&sent);
        let node = &mut self.nodes[sent.to];
        match sent.message {
            Message::RequestVote { term, .. } if node.voted_for.is_none() => {
                (node.term, node.voted_for) = (term, Some(sent.from));
                self.net.send(sent.to, sent.from, Message::Vote { term });
            }
            Message::RequestVote { .. } => {}
            Message::Vote { .. } => node.role = Role::Leader,
        }
    }

    /// {sent} is lost
    #[action(sent in self.net.deliverable())]
    fn lose(&mut self, sent: Envelope<usize, Message>) {
        self.net.apply(&NetworkAction::Lose { sent });
    }

    /// the middle node restarts
    #[action]
    fn restart(&mut self) {
        self.nodes[1].voted_for = None;
    }

    /// There is at most one leader
    #[invariant]
    fn one_leader(&self) -> bool {
        // All are in the first term.
        self.nodes.iter().filter(|node| node.role == Role::Leader).count() <= 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub enum Party {
    Shop,
    Bank,
}

/// Weak fairness lets every request be lost.
#[model]
pub struct Retry {
    net: Network<Party, &'static str>,
    bank: u8,
    is_open: bool,
}

#[model]
impl Retry {
    pub fn new() -> Self {
        Self { net: Network::unordered(), bank: 0, is_open: false }
    }

    /// the shop opens
    #[action(fair = weak)]
    fn open(&mut self) {
        require!(!self.is_open);
        self.is_open = true;
    }

    /// the shop asks
    #[action(fair = weak)]
    fn ask(&mut self) {
        require!(self.is_open && self.bank == 0 && self.net.is_empty());
        self.net.send(Party::Shop, Party::Bank, "charge");
    }

    /// the bank reads its mail
    #[action(fair = weak)]
    fn read(&mut self) {
        require!(!self.net.is_empty());
        let sent = *self.net.deliverable().next().unwrap();
        self.net.receive(&sent);
        self.bank += 1;
    }

    /// {sent} is lost
    #[action(sent in self.net.deliverable())]
    fn lose(&mut self, sent: Envelope<Party, &'static str>) {
        self.net.apply(&NetworkAction::Lose { sent });
    }

    /// The bank is asked in the end
    #[eventually]
    fn is_charged(&self) -> bool {
        self.bank > 0
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.bank > 0
    }
}

/// Shown as it is, where a string would be quoted and escaped.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Raw(pub &'static str);

impl std::fmt::Debug for Raw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

type Text = model_core::Opaque<Raw>;

/// Passes some texts on, each as a message to a node of that name.
#[model]
pub struct Relay {
    #[constant]
    texts: Vec<&'static str>,
    position: usize,
    net: Network<&'static str, Text>,
}

#[model]
impl Relay {
    pub fn trace(texts: &[&'static str]) -> model_core::Trace<Self> {
        let start = Self { texts: texts.to_vec(), position: 0, net: Network::ordered() };
        replay(start, &vec!["pass"; texts.len()]).unwrap()
    }

    #[action]
    fn pass(&mut self) {
        let (text, sent) = (self.texts[self.position], self.net.deliverable().next().cloned());
        sent.inspect(|sent| self.net.receive(sent));
        self.net.send("first", text, Raw(text).into());
        self.position += 1;
    }
}
