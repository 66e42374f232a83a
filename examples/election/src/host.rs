//! A node of the crate `raft`, with the code that any program needs around one.

use model_core::prelude::*;
use model_core::process::Machine;
use raft::prelude::{Config, Message, MessageType, RawNode};
use raft::{StateRole, storage::MemStorage};

pub const IDS: [u64; 3] = [1, 2, 3];

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub enum Fault {
    /// A bug in the host: it stores the term, but not the vote.
    ForgetsVote,
    /// A bug in the check: the view leaves out who has answered a candidate.
    ThinView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub enum Body {
    Request { last_term: u64, last_index: u64 },
    Grant,
    Refusal,
}

/// The messages of an election. The network loses all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub struct Letter {
    pub from: u64,
    pub to: u64,
    pub term: u64,
    pub body: Body,
}

impl Letter {
    fn of(it: &Message) -> Option<Self> {
        let body = match it.get_msg_type() {
            MessageType::MsgRequestVote => {
                Body::Request { last_term: it.log_term, last_index: it.index }
            }
            MessageType::MsgRequestVoteResponse if it.reject => Body::Refusal,
            MessageType::MsgRequestVoteResponse => Body::Grant,
            _ => return None,
        };
        Some(Self { from: it.from, to: it.to, term: it.term, body })
    }

    fn message(self) -> Message {
        let Self { from, to, term, body } = self;
        let mut it =
            Message { from, to, term, reject: body == Body::Refusal, ..Message::default() };
        it.set_msg_type(MessageType::MsgRequestVoteResponse);
        if let Body::Request { last_term, last_index } = body {
            it.set_msg_type(MessageType::MsgRequestVote);
            (it.log_term, it.index) = (last_term, last_index);
        }
        it
    }
}

#[derive(Clone, Copy, Debug, State)]
pub enum Event {
    TimesOut,
    Receives(Letter),
    Restarts,
}

#[derive(Clone, Debug, PartialEq, State)]
pub enum Role {
    Follower,
    Candidate { answers: Map<u64, bool> },
    Leader,
}

#[derive(Clone, Debug, State)]
pub struct View {
    pub term: u64,
    pub role: Role,
    vote: u64,
    last_entry: (u64, u64),
}

pub struct Host {
    node: RawNode<MemStorage>,
    fault: Option<Fault>,
}

fn boot(id: u64, disk: MemStorage) -> RawNode<MemStorage> {
    let logger = slog::Logger::root(slog::Discard, slog::o!());
    RawNode::new(&Config::new(id), disk, &logger).expect("the configuration is valid")
}

impl Machine for Host {
    type Setup = (u64, Option<Fault>);
    type Input = Event;
    type Output = Vec<Letter>;
    type View = View;

    fn new(&(id, fault): &Self::Setup) -> Self {
        Self { node: boot(id, MemStorage::new_with_conf_state((IDS, []))), fault }
    }

    fn feed(&mut self, event: &Event) -> Vec<Letter> {
        let node = &mut self.node;
        match event {
            Event::TimesOut => node.campaign().expect("it is a voter"),
            Event::Receives(letter) => node.step(letter.message()).expect("it is from a voter"),
            Event::Restarts => *node = boot(node.raft.id, node.store().clone()),
        }
        if !node.has_ready() {
            return Vec::new();
        }
        let mut ready = node.ready();
        node.store().wl().append(ready.entries()).expect("the entries follow the log");
        if let Some(mut state) = ready.hs().cloned() {
            if self.fault == Some(Fault::ForgetsVote) {
                state.vote = raft::INVALID_ID;
            }
            node.store().wl().set_hardstate(state);
        }
        let mut sent = [ready.take_messages(), ready.take_persisted_messages()].concat();
        sent.extend(node.advance(ready).take_messages());
        sent.iter().filter_map(Letter::of).collect()
    }

    fn view(&self) -> View {
        let raft = &self.node.raft;
        let answers = raft.prs().votes().iter().filter(|_| self.fault != Some(Fault::ThinView));
        let role = match raft.state {
            StateRole::Follower => Role::Follower,
            StateRole::Leader => Role::Leader,
            _ => Role::Candidate { answers: answers.map(|(&id, &is_yes)| (id, is_yes)).collect() },
        };
        let last_entry = (raft.raft_log.last_term(), raft.raft_log.last_index());
        View { term: raft.term, role, vote: raft.vote, last_entry }
    }
}
