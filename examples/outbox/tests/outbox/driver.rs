//! Takes the model's steps in the real code, on real SQLite.

use crate::code::Code;
use crate::model::{Ending, Fate, Order, Outbox, OutboxDriver, Relay, Row};
use crate::process::{Ports, Process};
use model_core::prelude::*;
use outbox::{Message, shop, warehouse};
use rusqlite::Connection;
use std::rc::Rc;

pub struct System<C> {
    code: C,
    shop: Rc<Connection>,
    warehouse: Rc<Connection>,
    relays: Map<Relay, Process>,
    broker: Vec<Message>,
}

impl<C: Code> System<C> {
    pub fn new(code: C) -> Self {
        let (shop, warehouse) = (open(shop::SCHEMA).into(), open(warehouse::SCHEMA).into());
        Self { code, shop, warehouse, relays: Map::new(), broker: Vec::new() }
    }

    /// Runs a process until it ends or sleeps, or crashes it on the way.
    ///
    /// It does not assume how many calls the code makes, so code that splits a transaction in two
    /// is crashed between them.
    fn run(&mut self, mut process: Process, ending: Ending) -> Option<Process> {
        let calls = match ending {
            Ending::Done => 100,
            Ending::CrashBeforeCommit => 0,
            Ending::CrashAfterCommit => 1,
        };
        for _ in 0..calls {
            if process.is_busy() {
                process.step(Fate::Answered, &mut self.broker);
            }
        }
        (ending == Ending::Done).then_some(process)
    }

    fn step(&mut self, relay: Relay, fate: Fate) {
        self.relays.get_mut(&relay).expect("the relay is up").step(fate, &mut self.broker);
    }
}

impl<C: Code> OutboxDriver for System<C> {
    fn place(&mut self, order: Order, ending: Ending) {
        let code = self.code;
        self.run(Process::spawn(&self.shop, async move |db| code.place(db, order).await), ending);
    }

    fn start(&mut self, relay: Relay, ending: Ending) {
        let (code, id) = (self.code, relay.try_into().unwrap());
        let process = Process::spawn(&self.shop, async move |ports| code.relay(ports, id).await);
        if let Some(process) = self.run(process, ending) {
            self.relays.insert(relay, process);
        }
    }

    fn claim(&mut self, relay: Relay) {
        if self.relays[&relay].is_asleep() {
            self.step(relay, Fate::Answered);
        }
        self.step(relay, Fate::Answered);
    }

    fn publish(&mut self, relay: Relay, fate: Fate) {
        self.step(relay, fate);
        if fate != Fate::Answered {
            // It should have stopped. If it goes on, what it does will show.
            let process = self.relays.remove(&relay).expect("the relay is up");
            self.run(process, Ending::Done);
        }
    }

    fn mark(&mut self, relay: Relay) {
        self.step(relay, Fate::Answered);
    }

    fn crash(&mut self, relay: Relay) {
        self.relays.remove(&relay);
    }

    fn deliver(&mut self, order: Order, ending: Ending) {
        // The newest copy, so that a repeat which differs from the first would be noticed.
        let message = *self.broker.iter().rfind(|message| message.order == order).unwrap();
        let receive = async move |db: &Ports| warehouse::receive(db, message).await;
        self.run(Process::spawn(&self.warehouse, receive), ending);
    }

    fn observe(&mut self, state: &mut Outbox) {
        state.orders = select(&self.shop, "SELECT id FROM orders", |row| row.get(0));
        state.rows =
            select(&self.shop, "SELECT order_id, is_sent, claimed_by FROM outbox", |row| {
                let status = match (row.get(1)?, row.get(2)?) {
                    (true, _) => Row::Sent,
                    (false, Some(relay)) => Row::Claimed(relay),
                    (false, None) => Row::Waiting,
                };
                Ok((row.get(0)?, status))
            });
        state.published = self.broker.iter().map(|message| message.order).collect();
        state.shipped = select(&self.warehouse, "SELECT order_id FROM shipments", |row| row.get(0));
    }
}

pub fn open(schema: &str) -> Connection {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(schema).unwrap();
    db
}

fn select<T, All: FromIterator<T>>(
    db: &Connection,
    sql: &str,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> All {
    db.prepare_cached(sql).unwrap().query_map([], read).unwrap().map(Result::unwrap).collect()
}
