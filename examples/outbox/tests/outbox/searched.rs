//! Searches the real code itself, over a fake of its ports. Its SQL still runs in SQLite.

use crate::code::Code;
use crate::model::{Fate, Order};
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use outbox::{Broker, Database, Error, Message, Timer, shop};
use rusqlite::{Connection, Transaction};

const CRASHES: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub enum Job {
    Place(Order),
    Relay(u32),
}

#[derive(Clone, Debug, State)]
struct Row {
    id: i64,
    order: Order,
    claimed_by: Option<u32>,
    is_sent: bool,
}

#[derive(Clone, Debug, Default, State)]
struct Tables {
    orders: Vec<Order>,
    outbox: Vec<Row>,
}

impl Tables {
    /// Does `work` on a database with these rows, and gives the rows after it.
    fn run<T>(
        &self,
        scratch: &Connection,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<(T, Self)> {
        let tx = scratch.unchecked_transaction()?;
        for order in &self.orders {
            tx.prepare_cached("INSERT INTO orders VALUES (?)")?.execute([order])?;
        }
        for it in &self.outbox {
            let row = (it.id, it.order, it.claimed_by, it.is_sent);
            tx.prepare_cached("INSERT INTO outbox VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        let result = work(&tx)?;
        let mut orders = tx.prepare_cached("SELECT id FROM orders ORDER BY id")?;
        let orders = orders.query_map([], |it| it.get(0))?.collect::<Result<_, _>>()?;
        let mut outbox = tx.prepare_cached("SELECT * FROM outbox ORDER BY id")?;
        let outbox = outbox.query_map([], |it| {
            let (id, order, claimed_by, is_sent) = it.try_into()?;
            Ok(Row { id, order, claimed_by, is_sent })
        });
        Ok((result, Self { orders, outbox: outbox?.collect::<Result<_, _>>()? }))
    }
}

#[derive(Clone, Debug, Default, State)]
struct World {
    tables: Tables,
    /// Whose transaction is open. SQLite allows one writer.
    writer: Option<Job>,
    published: Set<Order>,
}

struct Fake {
    io: Io<World>,
    job: Job,
}

impl Database for Fake {
    async fn transaction<T>(
        &self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        thread_local! {
            /// Always empty, since its transactions are rolled back.
            static SCRATCH: Connection = crate::driver::open(shop::SCHEMA);
        }
        let job = self.job;
        let begin = move |world: &mut World| {
            world.writer = Some(job);
            world.tables.clone()
        };
        let before = self.io.step_when("begins", |world| world.writer.is_none(), begin).await;
        let (result, after) = SCRATCH.with(|it| before.run(it, work)).expect("the SQL is sound");
        let commit = move |world: &mut World| (world.tables, world.writer) = (after.clone(), None);
        self.io.step("commits", commit).await;
        Ok(result)
    }
}

impl Broker for Fake {
    async fn publish(&self, Message { id, order }: Message) -> Result<(), Error> {
        self.io.checkpoint(id);
        let publish = move |world: &mut World, fate| {
            world.published.extend((fate != Fate::RequestLost).then_some(order));
            fate == Fate::Answered
        };
        let fates = [Fate::Answered, Fate::RequestLost, Fate::AnswerLost];
        let is_answered = self.io.step_any(format!("publishes {order}"), fates, publish).await;
        if is_answered { Ok(()) } else { Err("no answer".into()) }
    }
}

impl Timer for Fake {
    async fn tick(&self) {
        self.io.checkpoint(());
        self.io.step("wakes", |_| ()).await;
    }
}

async fn work<C: Code>(io: Io<World>, (code, job): (C, Job)) {
    let ports = Fake { io, job };
    _ = match job {
        Job::Place(order) => code.place(&ports, order).await,
        Job::Relay(id) => code.relay(&ports, id).await,
    };
}

#[model]
pub struct Searched<C: Code> {
    #[constant]
    code: C,
    #[constant]
    jobs: Vec<Job>,
    world: World,
    running: Vec<Option<Process<World>>>,
    crashes_left: u8,
}

#[model]
impl<C: Code> Searched<C> {
    pub fn new(code: C, orders: Order, relays: u32) -> Self {
        let jobs: Vec<_> = (0..orders).map(Job::Place).chain((0..relays).map(Job::Relay)).collect();
        let running = jobs.iter().map(|&job| Some(Process::new(work, (code, job)))).collect();
        Self { code, jobs, world: World::default(), running, crashes_left: CRASHES }
    }

    fn slot(&self, job: Job) -> usize {
        self.jobs.iter().position(|it| *it == job).expect("it is one of the jobs")
    }

    /// {job} {step}
    #[action(
        job in &self.jobs,
        step in self.running[self.slot(job)].iter().flat_map(|it| it.steps(&self.world)),
        fair = strong,
    )]
    fn run(&mut self, job: Job, step: Step) {
        let slot = self.slot(job);
        let process = self.running[slot].as_mut().expect("it has steps");
        process.take(step, &mut self.world);
        self.running[slot].take_if(|process| process.is_finished());
    }

    /// {job} crashes
    #[action(job in &self.jobs)]
    fn crash(&mut self, job: Job) {
        let slot = self.slot(job);
        require!(self.crashes_left > 0 && self.running[slot].is_some());
        self.crashes_left -= 1;
        self.running[slot] = None;
        self.world.writer.take_if(|writer| *writer == job);
    }

    /// {job} is started again
    #[action(job in &self.jobs, fair = weak)]
    fn restart(&mut self, job: Job) {
        let slot = self.slot(job);
        require!(matches!(job, Job::Relay(_)) && self.running[slot].is_none());
        self.running[slot] = Some(Process::new(work, (self.code, job)));
    }

    /// Every order is published in the end
    #[eventually(order in 0..self.jobs.len() as Order, after = self.world.tables.orders.contains(&order))]
    fn gets_published(&self, order: Order) -> bool {
        self.world.published.contains(&order)
    }
}
