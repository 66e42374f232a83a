//! Lamport's distributed mutual exclusion, over FIFO channels. After Stephan Merz's specification.

use model_core::prelude::*;
use std::collections::{BTreeSet, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, State)]
pub enum Message {
    Request(u8),
    Ack,
    Release,
}

#[model]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mutex {
    #[constant]
    max_clock: u8,
    pub clock: Vec<u8>,
    /// What each process knows of each one's request: its time, or 0.
    pub requests: Vec<Vec<u8>>,
    pub acks: Vec<BTreeSet<usize>>,
    pub channels: Vec<Vec<VecDeque<Message>>>,
    pub critical: BTreeSet<usize>,
}

#[model]
impl Mutex {
    pub fn new(processes: usize, max_clock: u8) -> Self {
        Self {
            max_clock,
            clock: vec![1; processes],
            requests: vec![vec![0; processes]; processes],
            acks: vec![BTreeSet::new(); processes],
            channels: vec![vec![VecDeque::new(); processes]; processes],
            critical: BTreeSet::new(),
        }
    }

    pub fn is_first(&self, p: usize) -> bool {
        let known = &self.requests[p];
        (0..known.len()).all(|q| q == p || known[q] == 0 || (known[p], p) < (known[q], q))
    }

    fn broadcast(&mut self, p: usize, message: Message) {
        let others = self.channels[p].iter_mut().enumerate().filter(|&(q, _)| q != p);
        others.for_each(|(_, channel)| channel.push_back(message));
    }

    #[action(p in 0..self.clock.len())]
    fn request(&mut self, p: usize) {
        require!(self.requests[p][p] == 0);
        self.requests[p][p] = self.clock[p];
        self.broadcast(p, Message::Request(self.clock[p]));
        self.acks[p] = BTreeSet::from([p]);
    }

    #[action(p in 0..self.clock.len(), q in 0..self.clock.len())]
    fn receive(&mut self, p: usize, q: usize) {
        require!(let Some(&message) = self.channels[q][p].front());
        self.channels[q][p].pop_front();
        match message {
            Message::Request(time) => {
                self.requests[p][q] = time;
                self.clock[p] = self.clock[p].max(time) + 1;
                self.channels[p][q].push_back(Message::Ack);
            }
            Message::Ack => _ = self.acks[p].insert(q),
            Message::Release => self.requests[p][q] = 0,
        }
    }

    #[action(p in 0..self.clock.len())]
    fn enter(&mut self, p: usize) {
        require!(self.acks[p].len() == self.clock.len());
        require!(self.is_first(p));
        self.critical.insert(p);
    }

    #[action(p in &self.critical)]
    fn exit(&mut self, p: usize) {
        self.critical.remove(&p);
        self.broadcast(p, Message::Release);
        self.requests[p][p] = 0;
        self.acks[p].clear();
    }

    #[bound]
    pub fn is_early(&self) -> bool {
        self.clock.iter().all(|&time| time <= self.max_clock)
    }

    #[invariant]
    pub fn excludes(&self) -> bool {
        self.critical.len() <= 1
    }
}
