//! Three servers on a lossy network, and what Raft promises of them.

use super::node::{Entry, Id, Message, Node, Role};
use model_core::net::{Envelope, Network};
use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, State)]
pub struct Size {
    pub terms: u8,
    pub entries: usize,
    pub in_flight: usize,
}

#[model]
#[derive(PartialEq, Eq, Hash)]
pub struct Raft {
    #[constant]
    pub size: Size,
    pub nodes: Map<Id, Node>,
    pub net: Network<Id, Message>,
    /// Each index that a leader has committed: its entry, and the term in which that first was.
    committed: Vec<(Entry, u8)>,
}

#[model]
impl Raft {
    pub fn new(size: Size) -> Self {
        let nodes = Id::each().map(|id| (id, Node::default())).collect();
        Self { size, nodes, net: Network::unordered().lossy(), committed: Vec::new() }
    }

    /// {id}
    #[part]
    fn node(&self, id: Id) -> &Node {
        &self.nodes[&id]
    }

    #[part]
    fn net(&self) -> &Network<Id, Message> {
        &self.net
    }

    fn node_mut(&mut self, id: Id) -> &mut Node {
        self.nodes.get_mut(&id).expect("every id has a node")
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = Id> {
        self.nodes.iter().filter(move |(_, node)| node.role == role).map(|(&id, _)| id)
    }

    /// {id} times out and stands for election
    #[action]
    fn time_out(&mut self, id: Id) {
        require!(self.node(id).role != Role::Leader && self.node(id).term < self.size.terms);
        self.node_mut(id).stand(id);
    }

    /// {id} asks {peer} for its vote
    #[action(id in self.all(Role::Candidate))]
    fn ask(&mut self, id: Id, peer: Id) {
        require!(peer != id && self.net.len() < self.size.in_flight);
        self.net.send(id, peer, self.nodes[&id].ask_vote());
    }

    /// {id} takes a client's command
    #[action(id in self.all(Role::Leader))]
    fn write(&mut self, id: Id) {
        require!(self.node(id).log.len() < self.size.entries);
        let node = self.node_mut(id);
        node.log.push(Entry(node.term, id));
    }

    /// {id} sends entry {index} to {peer}
    #[action(id in self.all(Role::Leader), index in 1..=self.node(id).log.len())]
    fn replicate(&mut self, id: Id, peer: Id, index: usize) {
        require!(peer != id && self.net.len() < self.size.in_flight);
        self.net.send(id, peer, self.nodes[&id].append(index));
    }

    /// {sent} arrives
    #[action(sent in self.net.deliverable())]
    fn deliver(&mut self, sent: Envelope<Id, Message>) {
        self.net.receive(&sent);
        if let Some(reply) = self.node_mut(sent.to).receive(sent.from, sent.message) {
            self.net.send(sent.to, sent.from, reply);
        }
        let node = &self.nodes[&sent.to];
        let new = node.log.iter().take(node.commit).skip(self.committed.len());
        self.committed.extend(new.map(|&entry| (entry, node.term)));
    }

    /// A term has at most one leader
    #[invariant(a in self.all(Role::Leader), b in self.all(Role::Leader), broken_by = "forgotten_vote")]
    pub fn election_safety(&self, a: Id, b: Id) -> bool {
        a == b || self.node(a).term != self.node(b).term
    }

    /// Logs with one term at one index are the same up to there
    #[invariant(broken_by = "forgotten_vote")]
    pub fn log_matching(&self) -> bool {
        [(Id::S1, Id::S2), (Id::S1, Id::S3), (Id::S2, Id::S3)].into_iter().all(|(a, b)| {
            let (a, b) = (&self.node(a).log, &self.node(b).log);
            (0..a.len().min(b.len())).all(|i| a[i].0 != b[i].0 || a[..=i] == b[..=i])
        })
    }

    /// A leader has every entry that was committed in an earlier term
    #[invariant(id in self.all(Role::Leader), broken_by = "figure_8")]
    pub fn leader_completeness(&self, id: Id) -> bool {
        let Node { term, log, .. } = self.node(id);
        let mut committed = self.committed.iter().enumerate();
        committed.all(|(i, (entry, when))| when >= term || log.get(i) == Some(entry))
    }
}
