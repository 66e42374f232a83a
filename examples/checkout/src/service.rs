//! The request handlers.

use super::bank::{Bank, Declined};
use super::keys::KeyLocks;
use super::queue::Queue;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::timeout;
use tracing::info;
use uuid::Uuid;

pub const BANK_TIMEOUT: Duration = Duration::from_secs(30);
const KEY_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Order {
    pub id: Uuid,
    pub key: String,
    pub cents: u64,
    pub is_paid: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another request is using this idempotency key")]
    KeyInUse,
    #[error("the bank did not answer; try again with the same key")]
    BankTimedOut,
    #[error(transparent)]
    Declined(#[from] Declined),
    #[error("there is no order {0}")]
    UnknownOrder(Uuid),
}

pub struct Checkout {
    bank: Arc<dyn Bank>,
    keys: KeyLocks,
    orders: Mutex<HashMap<Uuid, Order>>,
    pub queue: Queue,
}

impl Checkout {
    pub fn start(bank: Arc<dyn Bank>) -> Self {
        Self { bank, keys: KeyLocks::default(), orders: Mutex::default(), queue: Queue::start() }
    }

    /// A retry with the same key is the same order.
    pub async fn place(&self, key: &str, card: &str, cents: u64) -> Result<Uuid, Error> {
        let _guard =
            timeout(KEY_TIMEOUT, self.keys.lock(key)).await.map_err(|_| Error::KeyInUse)?;
        let order = self.order_for(key, cents).await;
        let charged = timeout(BANK_TIMEOUT, self.bank.charge(order, card, cents)).await;
        charged.map_err(|_| Error::BankTimedOut)??;
        Ok(order)
    }

    async fn order_for(&self, key: &str, cents: u64) -> Uuid {
        let mut orders = self.orders.lock().await;
        if let Some(order) = orders.values().find(|order| order.key == key) {
            return order.id;
        }
        let id = Uuid::new_v4();
        orders.insert(id, Order { id, key: key.to_owned(), cents, is_paid: false });
        info!(order = %id, key, cents, "order placed");
        id
    }

    /// The bank's webhook.
    pub async fn on_paid(&self, id: Uuid) -> Result<(), Error> {
        let mut orders = self.orders.lock().await;
        let order = orders.get_mut(&id).ok_or(Error::UnknownOrder(id))?;
        if order.is_paid {
            return Ok(());
        }
        order.is_paid = true;
        info!(order = %id, "order paid");
        self.queue.push(id).await;
        Ok(())
    }

    pub async fn orders(&self) -> Vec<Order> {
        self.orders.lock().await.values().cloned().collect()
    }
}
