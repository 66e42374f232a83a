//! One server, as in Figure 2 of Ongaro and Ousterhout's "In Search of an Understandable Consensus
//! Algorithm". A log's indices count from 1.

use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State, Finite)]
#[state(symmetric)]
pub enum Id {
    S1,
    S2,
    S3,
}

/// An entry's term, and its command, which is known by the leader that took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
pub struct Entry(pub u8, pub Id);

/// `last` and `after` are an entry's term and index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
pub enum Message {
    AskVote { term: u8, last: (u8, usize) },
    Vote { term: u8 },
    Append { term: u8, after: (u8, usize), entry: Entry },
    Stored { term: u8, index: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, State)]
pub enum Role {
    #[default]
    Follower,
    Candidate,
    Leader,
}

#[model]
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub term: u8,
    pub voted_for: Option<Id>,
    pub log: Vec<Entry>,
    // A crash loses the rest.
    pub role: Role,
    pub commit: usize,
}

#[model]
impl Node {
    /// it crashes and restarts
    #[action]
    fn crash(&mut self) {
        (self.role, self.commit) = (Role::Follower, 0);
        if bug!("forgotten_vote") {
            self.voted_for = None;
        }
    }
}

// Of three servers, a node and one other are a majority. So it need not count votes or copies.
#[model(helpers)]
impl Node {
    pub fn stand(&mut self, me: Id) {
        self.term += 1;
        (self.role, self.voted_for) = (Role::Candidate, Some(me));
    }

    pub fn ask_vote(&self) -> Message {
        Message::AskVote { term: self.term, last: self.position(self.log.len()) }
    }

    pub fn append(&self, index: usize) -> Message {
        let (after, entry) = (self.position(index - 1), self.log[index - 1]);
        Message::Append { term: self.term, after, entry }
    }

    /// Gives the reply. A refusal is as good as a lost reply, so there is none.
    pub fn receive(&mut self, from: Id, message: Message) -> Option<Message> {
        use Message::{Append, AskVote, Stored, Vote};
        let (AskVote { term, .. } | Vote { term } | Append { term, .. } | Stored { term, .. }) =
            message;
        if term > self.term {
            (self.term, self.role, self.voted_for) = (term, Role::Follower, None);
        }
        match (message, self.role) {
            _ if term < self.term => {}
            (AskVote { last, .. }, _) => return self.vote(from, last).then_some(Vote { term }),
            (Append { after, entry, .. }, _) => {
                self.role = Role::Follower;
                return self.store(after, entry).then_some(Stored { term, index: after.1 + 1 });
            }
            (Vote { .. }, Role::Candidate) => self.role = Role::Leader,
            (Stored { index, .. }, Role::Leader) => self.advance_commit(index),
            (Vote { .. } | Stored { .. }, _) => {}
        }
        None
    }

    fn vote(&mut self, candidate: Id, last: (u8, usize)) -> bool {
        let is_up_to_date = last >= self.position(self.log.len());
        is_up_to_date && *self.voted_for.get_or_insert(candidate) == candidate
    }

    fn store(&mut self, after @ (_, before): (u8, usize), entry: Entry) -> bool {
        let fits = before <= self.log.len() && self.position(before) == after;
        if fits && self.log.get(before).is_none_or(|own| own.0 != entry.0) {
            self.log.truncate(before);
            self.log.push(entry);
        }
        fits
    }

    /// A majority has the entry. If that is of an older term, a later leader may still overwrite it.
    fn advance_commit(&mut self, index: usize) {
        if self.log[index - 1].0 == self.term || bug!("figure_8") {
            self.commit = self.commit.max(index);
        }
    }

    fn position(&self, index: usize) -> (u8, usize) {
        (if index == 0 { 0 } else { self.log[index - 1].0 }, index)
    }
}
