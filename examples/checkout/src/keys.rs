//! Lets one request at a time use an idempotency key.

use std::collections::HashSet;
use std::sync::Mutex;
use tokio::sync::Notify;

#[derive(Default)]
pub struct KeyLocks {
    held: Mutex<HashSet<String>>,
    released: Notify,
}

/// Releases its key also when a client hangs up, and the request is dropped.
pub struct KeyGuard<'a> {
    locks: &'a KeyLocks,
    key: String,
}

impl KeyLocks {
    pub async fn lock(&self, key: &str) -> KeyGuard<'_> {
        loop {
            let released = self.released.notified();
            if self.held.lock().unwrap().insert(key.to_owned()) {
                return KeyGuard { locks: self, key: key.to_owned() };
            }
            released.await;
        }
    }
}

impl Drop for KeyGuard<'_> {
    fn drop(&mut self) {
        self.locks.held.lock().unwrap().remove(&self.key);
        self.locks.released.notify_waiters();
    }
}
