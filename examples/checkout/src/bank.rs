//! The payment provider.

use async_trait::async_trait;
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
#[error("the card was declined")]
pub struct Declined;

#[async_trait]
pub trait Bank: Send + Sync {
    /// The bank charges an order at most once, and says so later by a webhook, perhaps twice.
    async fn charge(&self, order: Uuid, card: &str, cents: u64) -> Result<(), Declined>;
}
