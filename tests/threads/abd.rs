//! The register of Attiya, Bar-Noy and Dolev: replicas, and two rounds of messages to a majority.

use model_core::net::{Envelope, Network};
use model_core::prelude::*;
use model_core::threads::Linearizable;

#[model]
pub struct Register(u8);

#[model]
impl Register {
    #[action(value in 1..2)]
    fn write(&mut self, #[any] value: u8) {
        self.0 = value;
    }

    #[action]
    fn read(&mut self) -> u8 {
        self.0
    }
}

/// A value, after the round and the server that order it among writes.
type Version = (u8, u8, u8);
/// A client, and how many calls it had made before.
type Request = (u8, u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub enum Message {
    /// With the value to write, or else it is a read.
    Call(Request, Option<u8>),
    Query(Request),
    Found(Request, Version),
    Store(Request, Version),
    Stored(Request),
    /// With the value read.
    Return(Option<u8>),
}

/// Where a server is in the one request that it leads.
#[derive(Clone, Copy, State)]
enum Phase {
    Idle,
    Querying { request: Request, write: Option<u8>, newest: Version, answers: u8 },
    Storing { request: Request, read: Option<u8>, answers: u8 },
}

#[derive(Clone, Copy, State)]
struct Server {
    version: Version,
    phase: Phase,
}

/// Servers are numbered from 0, and clients after them.
#[model]
pub struct Abd {
    /// For each client, whether each of its calls is a write.
    #[constant]
    plans: Vec<Vec<bool>>,
    #[constant]
    writes_back: bool,
    servers: Vec<Server>,
    calls_ended: Vec<u8>,
    net: Network<u8, Message>,
    calls: Linearizable<Register>,
}

#[model]
impl Abd {
    pub fn new(servers: u8, plans: Vec<Vec<bool>>, writes_back: bool) -> Self {
        let server = |id| Server { version: (0, id, 0), phase: Phase::Idle };
        let mut abd = Self {
            servers: (0..servers).map(server).collect(),
            calls_ended: vec![0; plans.len()],
            plans,
            writes_back,
            net: Network::unordered(),
            calls: Linearizable::new(Register(0)),
        };
        (0..abd.plans.len()).for_each(|client| abd.call(client));
        abd
    }

    /// Each call goes to the next server.
    fn call(&mut self, client: usize) {
        let (servers, made) = (self.servers.len() as u8, self.calls_ended[client]);
        let Some(&is_write) = self.plans[client].get(usize::from(made)) else { return };
        let (id, write) = (servers + client as u8, is_write.then_some(client as u8 + 1));
        let action = write.map_or(RegisterAction::Read, |value| RegisterAction::Write { value });
        self.calls.begin(client, action);
        self.net.send(id, (id + made) % servers, Message::Call((id, made), write));
    }

    fn is_awaited(&self, sent: &Envelope<u8, Message>) -> bool {
        match (sent.message, self.servers.get(usize::from(sent.to)).map(|it| it.phase)) {
            (Message::Found(own, _), Some(Phase::Querying { request, .. }))
            | (Message::Stored(own), Some(Phase::Storing { request, .. })) => own == request,
            (Message::Call(..), phase) => matches!(phase, Some(Phase::Idle)),
            (message, _) => !matches!(message, Message::Found(..) | Message::Stored(_)),
        }
    }

    fn tell_others(&mut self, from: u8, message: Message) {
        for to in (0..self.servers.len() as u8).filter(|&to| to != from) {
            self.net.send(from, to, message);
        }
    }

    fn answer(&mut self, from: u8, (client, _): Request, read: Option<u8>) -> Phase {
        self.net.send(from, client, Message::Return(read));
        Phase::Idle
    }

    /// {sent}
    #[action(sent in self.net.deliverable())]
    fn receive(&mut self, sent: Envelope<u8, Message>) {
        require!(self.is_awaited(&sent));
        self.net.receive(&sent);
        let (id, majority) = (sent.to, self.servers.len() as u8 / 2 + 1);
        if let Message::Return(read) = sent.message {
            let client = usize::from(id) - self.servers.len();
            self.calls.end(client, read.map_or(RegisterOutput::Write, RegisterOutput::Read));
            self.calls_ended[client] += 1;
            return self.call(client);
        }
        let Server { mut version, mut phase } = self.servers[usize::from(id)];
        match (sent.message, &mut phase) {
            (Message::Call(request, write), _) => {
                self.tell_others(id, Message::Query(request));
                phase = Phase::Querying { request, write, newest: version, answers: 1 };
            }
            (Message::Query(request), _) => {
                self.net.send(id, sent.from, Message::Found(request, version));
            }
            (Message::Found(request, found), Phase::Querying { write, newest, answers, .. }) => {
                (*newest, *answers) = (found.max(*newest), *answers + 1);
                let read = write.is_none().then_some(newest.2);
                let stored = write.map_or(*newest, |value| (newest.0 + 1, id, value));
                if *answers == majority && read.is_some() && !self.writes_back {
                    phase = self.answer(id, request, read);
                } else if *answers == majority {
                    self.tell_others(id, Message::Store(request, stored));
                    version = version.max(stored);
                    phase = Phase::Storing { request, read, answers: 1 };
                }
            }
            (Message::Store(request, stored), _) => {
                version = version.max(stored);
                self.net.send(id, sent.from, Message::Stored(request));
            }
            (Message::Stored(request), Phase::Storing { read, answers, .. }) => {
                *answers += 1;
                if *answers == majority {
                    phase = self.answer(id, request, *read);
                }
            }
            _ => unreachable!("the message is awaited"),
        }
        self.servers[usize::from(id)] = Server { version, phase };
    }

    /// The servers act as one register
    #[invariant]
    fn is_linearizable(&self) -> bool {
        self.calls.holds()
    }

    /// A client is told a value that was written
    #[reachable]
    fn reads_a_write(&self) -> bool {
        self.net.deliverable().any(|sent| matches!(sent.message, Message::Return(Some(1..))))
    }

    #[terminal]
    fn is_done(&self) -> bool {
        self.plans
            .iter()
            .zip(&self.calls_ended)
            .all(|(plan, &ended)| plan.len() == usize::from(ended))
    }
}

/// Two servers, and three clients that each write and then read.
pub fn three_clients() -> Abd {
    Abd::new(2, vec![vec![true, false]; 3], true)
}
