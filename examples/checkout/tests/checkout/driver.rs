//! Takes the model's steps in the service, or in a faulty copy of it.

use super::code::bank::{Bank, Declined};
use super::code::queue::LEASE;
use super::code::service::{Checkout, Error};
use crate::model::{Card, Job, Order, Refusal, Shop, ShopDriver};
use model_core::{Ids, model};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

pub struct TestCards;

#[async_trait::async_trait]
impl Bank for TestCards {
    async fn charge(&self, _: Uuid, card: &str, _: u64) -> Result<(), Declined> {
        match card {
            "Good" => Ok(()),
            "Declined" => Err(Declined),
            _ => std::future::pending().await,
        }
    }
}

/// Clones share all of it.
#[derive(Clone)]
pub struct System {
    service: Arc<Checkout>,
    orders: Arc<Mutex<Ids<Uuid>>>,
    /// The id of each order's job, once a worker has been told it.
    jobs: Arc<Mutex<HashMap<usize, Uuid>>>,
}

impl System {
    pub fn new(_: &Shop) -> Self {
        let service = Arc::new(Checkout::start(Arc::new(TestCards)));
        Self { service, orders: Arc::default(), jobs: Arc::default() }
    }

    fn number(&self, order: Uuid) -> usize {
        self.orders.lock().unwrap().number(order)
    }
}

#[model(driver)]
impl ShopDriver for System {
    async fn place(&mut self, key: u8, card: Card) -> Result<usize, Refusal> {
        match self.service.place(&key.to_string(), &format!("{card:?}"), 1999).await {
            Ok(order) => Ok(self.number(order)),
            Err(Error::Declined(_)) => Err(Refusal::Declined),
            Err(Error::BankTimedOut) => Err(Refusal::TimedOut),
            Err(Error::KeyInUse) => Err(Refusal::KeyInUse),
            Err(other) => panic!("{other}"),
        }
    }

    async fn hang_up(&mut self, key: u8) {
        timeout(Duration::ZERO, self.place(key, Card::Silent)).await.unwrap_err();
    }

    async fn webhook(&mut self, order: usize) {
        let id = self.orders.lock().unwrap()[order];
        self.service.on_paid(id).await.unwrap();
    }

    async fn claim(&mut self, worker: u8) -> Option<usize> {
        let job = self.service.queue.claim(&worker.to_string()).await?;
        self.jobs.lock().unwrap().insert(self.number(job.order), job.id);
        Some(self.number(job.order))
    }

    async fn finish(&mut self, worker: u8, order: usize) -> bool {
        let id = self.jobs.lock().unwrap().get(&order).copied().unwrap_or_default();
        self.service.queue.finish(id, &worker.to_string()).await.is_ok()
    }

    async fn wait(&mut self) {
        sleep(LEASE).await;
    }

    async fn observe(&mut self, state: &mut Shop) {
        let orders = self.service.orders().await.into_iter().map(|order| {
            (
                self.number(order.id),
                Order { key: order.key.parse().unwrap(), is_paid: order.is_paid },
            )
        });
        state.orders = BTreeMap::from_iter(orders).into_values().collect();
        let jobs = self.service.queue.list().await.into_iter().map(|job| Job {
            order: self.number(job.order),
            worker: job.lease.map(|lease| lease.worker.parse().unwrap()),
        });
        state.jobs = jobs.collect();
        state.jobs.sort();
    }
}
