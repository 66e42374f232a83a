//! Paxos Commit, over a set of messages that only grows. After Jim Gray and Leslie Lamport.

use model_core::prelude::*;

pub const MANAGERS: u8 = 2;
pub const ACCEPTORS: u8 = 3;
pub const BALLOTS: u8 = 2;
pub const MAJORITIES: [[u8; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, State)]
pub enum Manager {
    Working,
    Prepared,
    Committed,
    Aborted,
}

/// A ballot, and whether the manager is prepared.
pub type Vote = (u8, bool);

/// Each manager has an instance of Paxos.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
pub enum Message {
    Prepare { instance: u8, ballot: u8 },
    Promise { instance: u8, ballot: u8, last: Option<Vote>, acceptor: u8 },
    Accept { instance: u8, vote: Vote },
    Accepted { instance: u8, vote: Vote, acceptor: u8 },
    Commit,
    Abort,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, State)]
pub struct Acceptor {
    pub promised: u8,
    last: Option<Vote>,
}

#[model]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PaxosCommit {
    pub managers: [Manager; MANAGERS as usize],
    acceptors: [[Acceptor; ACCEPTORS as usize]; MANAGERS as usize],
    pub msgs: Set<Message>,
}

#[model]
impl PaxosCommit {
    pub fn new() -> Self {
        Self { managers: [Manager::Working; 2], acceptors: Default::default(), msgs: Set::new() }
    }

    pub fn acceptor(&self, instance: u8, acceptor: u8) -> Acceptor {
        self.acceptors[usize::from(instance)][usize::from(acceptor)]
    }

    pub fn is_proposed(&self, instance: u8, vote: Vote) -> bool {
        self.msgs.contains(&Message::Accept { instance, vote })
    }

    pub fn is_decided(&self, instance: u8, is_prepared: bool) -> bool {
        (0..BALLOTS).map(|ballot| (ballot, is_prepared)).any(|vote| {
            let has_accepted = |&acceptor: &u8| {
                self.msgs.contains(&Message::Accepted { instance, vote, acceptor })
            };
            MAJORITIES.iter().any(|majority| majority.iter().all(has_accepted))
        })
    }

    pub fn last_vote(&self, instance: u8, ballot: u8, acceptor: u8) -> Option<Option<Vote>> {
        let mut lasts = [None, Some((0, false)), Some((0, true))].into_iter();
        lasts.find(|&last| {
            self.msgs.contains(&Message::Promise { instance, ballot, last, acceptor })
        })
    }

    #[action(instance in 0..MANAGERS)]
    fn choose(&mut self, instance: u8, is_prepared: bool) {
        require!(self.managers[usize::from(instance)] == Manager::Working);
        self.managers[usize::from(instance)] =
            if is_prepared { Manager::Prepared } else { Manager::Aborted };
        self.msgs.insert(Message::Accept { instance, vote: (0, is_prepared) });
    }

    #[action(instance in 0..MANAGERS)]
    fn learn(&mut self, instance: u8, commits: bool) {
        require!(self.msgs.contains(if commits { &Message::Commit } else { &Message::Abort }));
        self.managers[usize::from(instance)] =
            if commits { Manager::Committed } else { Manager::Aborted };
    }

    #[action(instance in 0..MANAGERS, ballot in 1..BALLOTS)]
    fn prepare(&mut self, instance: u8, ballot: u8) {
        self.msgs.insert(Message::Prepare { instance, ballot });
    }

    #[action(instance in 0..MANAGERS, ballot in 1..BALLOTS, majority in MAJORITIES)]
    fn propose(&mut self, instance: u8, ballot: u8, majority: [u8; 2]) {
        require!(
            !self.is_proposed(instance, (ballot, true))
                && !self.is_proposed(instance, (ballot, false))
        );
        require!(let Some(first) = self.last_vote(instance, ballot, majority[0]));
        require!(let Some(second) = self.last_vote(instance, ballot, majority[1]));
        let is_prepared = first.max(second).is_some_and(|(_, is_prepared)| is_prepared);
        self.msgs.insert(Message::Accept { instance, vote: (ballot, is_prepared) });
    }

    #[action]
    fn commit(&mut self) {
        require!((0..MANAGERS).all(|instance| self.is_decided(instance, true)));
        self.msgs.insert(Message::Commit);
    }

    #[action]
    fn abort(&mut self) {
        require!((0..MANAGERS).any(|instance| self.is_decided(instance, false)));
        self.msgs.insert(Message::Abort);
    }

    #[action(instance in 0..MANAGERS, ballot in 1..BALLOTS, acceptor in 0..ACCEPTORS)]
    fn promise(&mut self, instance: u8, ballot: u8, acceptor: u8) {
        let Acceptor { promised, last } = self.acceptor(instance, acceptor);
        require!(promised < ballot && self.msgs.contains(&Message::Prepare { instance, ballot }));
        self.acceptors[usize::from(instance)][usize::from(acceptor)].promised = ballot;
        self.msgs.insert(Message::Promise { instance, ballot, last, acceptor });
    }

    #[action(instance in 0..MANAGERS, ballot in 0..BALLOTS, acceptor in 0..ACCEPTORS)]
    fn accept(&mut self, instance: u8, ballot: u8, is_prepared: bool, acceptor: u8) {
        let vote = (ballot, is_prepared);
        require!(self.acceptor(instance, acceptor).promised <= ballot);
        require!(self.is_proposed(instance, vote));
        self.acceptors[usize::from(instance)][usize::from(acceptor)] =
            Acceptor { promised: ballot, last: Some(vote) };
        self.msgs.insert(Message::Accepted { instance, vote, acceptor });
    }

    #[invariant]
    pub fn is_consistent(&self) -> bool {
        !(self.managers.contains(&Manager::Committed) && self.managers.contains(&Manager::Aborted))
    }
}
