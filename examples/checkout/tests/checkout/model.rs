//! The design. Orders are numbered as they are first seen, and a job goes by its order's number.

use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, State, Finite)]
pub enum Card {
    Good,
    Declined,
    /// The bank never answers.
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub enum Refusal {
    Declined,
    TimedOut,
    KeyInUse,
}

#[derive(Clone, State)]
pub struct Order {
    pub key: u8,
    pub is_paid: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, State)]
pub struct Job {
    pub order: usize,
    pub worker: Option<u8>,
}

#[model]
pub struct Shop {
    #[constant]
    keys: u8,
    pub orders: Vec<Order>,
    pub jobs: Vec<Job>,
}

#[model]
impl Shop {
    pub fn new(keys: u8) -> Self {
        Self { keys, orders: Vec::new(), jobs: Vec::new() }
    }

    fn order_for(&mut self, key: u8) -> usize {
        self.orders.iter().position(|order| order.key == key).unwrap_or_else(|| {
            self.orders.push(Order { key, is_paid: false });
            self.orders.len() - 1
        })
    }

    /// a client orders with key {key} and a {card} card
    #[action(key in 0..self.keys)]
    fn place(&mut self, key: u8, card: Card) -> Result<usize, Refusal> {
        let order = self.order_for(key);
        match card {
            Card::Good => Ok(order),
            Card::Declined => Err(Refusal::Declined),
            Card::Silent => {
                // The time-out is as long as a lease.
                self.wait();
                Err(Refusal::TimedOut)
            }
        }
    }

    /// a client orders with key {key} and hangs up
    #[action(key in 0..self.keys)]
    fn hang_up(&mut self, key: u8, #[picked] got_through: bool) {
        if got_through {
            self.order_for(key);
        }
    }

    /// the bank says that order {order} is paid
    #[action(order in 0..self.orders.len())]
    fn webhook(&mut self, order: usize) {
        if !self.orders[order].is_paid {
            self.orders[order].is_paid = true;
            self.jobs.push(Job { order, worker: None });
            self.jobs.sort();
        }
    }

    /// The orders whose jobs nobody holds, or else none.
    fn on_offer(&self) -> Vec<Option<usize>> {
        let free = self.jobs.iter().filter(|job| job.worker.is_none());
        let free: Vec<_> = free.map(|job| Some(job.order)).collect();
        if free.is_empty() { vec![None] } else { free }
    }

    /// worker {worker} asks for a job
    #[action(worker in 0..2, order in self.on_offer())]
    fn claim(&mut self, worker: u8, #[picked] order: Option<usize>) -> Option<usize> {
        self.jobs.iter_mut().find(|job| Some(job.order) == order)?.worker = Some(worker);
        order
    }

    /// worker {worker} reports order {order} as shipped
    #[action(worker in 0..2, order in 0..self.orders.len())]
    fn finish(&mut self, worker: u8, order: usize) -> bool {
        let held = self.jobs.iter().position(|&job| job == Job { order, worker: Some(worker) });
        held.map(|position| self.jobs.remove(position)).is_some()
    }

    /// the leases run out
    #[action]
    fn wait(&mut self) {
        self.jobs.iter_mut().for_each(|job| job.worker = None);
    }

    /// Key {key} has one order
    #[invariant(key in 0..self.keys)]
    fn one_order_for_a_key(&self, key: u8) -> bool {
        self.orders.iter().filter(|order| order.key == key).count() <= 1
    }

    /// Order {order} ships once
    #[invariant(order in 0..self.orders.len())]
    fn ships_once(&self, order: usize) -> bool {
        self.jobs.iter().filter(|job| job.order == order).count() <= 1
    }

    /// A job that is held goes to no other worker
    #[step(job in &self.jobs, when = job.worker.is_some())]
    fn held_by_one(&self, next: &Self, job: Job) -> bool {
        let mut later = next.jobs.iter().filter(|later| later.order == job.order);
        later.all(|later| later.worker.is_none() || later.worker == job.worker)
    }
}
