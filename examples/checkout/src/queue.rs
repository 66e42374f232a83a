//! Shipments to make. A worker holds one for a while, and then another may have it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, oneshot};
use tokio::time::{self, Instant};
use tracing::{info, warn};
use uuid::Uuid;

pub const LEASE: Duration = Duration::from_secs(30);
const SWEEP_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Job {
    pub id: Uuid,
    pub order: Uuid,
    pub lease: Option<Lease>,
}

#[derive(Clone, Debug)]
pub struct Lease {
    pub worker: String,
    pub until: Instant,
}

#[derive(Debug, thiserror::Error)]
#[error("the worker does not hold this job")]
pub struct NotHeld;

type Jobs = Mutex<HashMap<Uuid, Job>>;

pub struct Queue {
    jobs: Arc<Jobs>,
    _stops_the_sweeper: oneshot::Sender<()>,
}

impl Queue {
    pub fn start() -> Self {
        let (jobs, (stop, stopped)) = (Arc::default(), oneshot::channel());
        tokio::spawn(sweep(Arc::clone(&jobs), stopped));
        Self { jobs, _stops_the_sweeper: stop }
    }

    pub async fn push(&self, order: Uuid) {
        let id = Uuid::new_v4();
        self.jobs.lock().await.insert(id, Job { id, order, lease: None });
        info!(job = %id, %order, "job pushed");
    }

    /// Any job that nobody holds.
    pub async fn claim(&self, worker: &str) -> Option<Job> {
        let mut jobs = self.jobs.lock().await;
        let job = jobs.values_mut().find(|job| job.lease.is_none())?;
        job.lease = Some(Lease { worker: worker.to_owned(), until: Instant::now() + LEASE });
        info!(job = %job.id, order = %job.order, worker, "job claimed");
        Some(job.clone())
    }

    pub async fn finish(&self, id: Uuid, worker: &str) -> Result<(), NotHeld> {
        let mut jobs = self.jobs.lock().await;
        let lease = jobs.get(&id).and_then(|job| job.lease.as_ref());
        if lease.is_none_or(|lease| lease.worker != worker) {
            return Err(NotHeld);
        }
        jobs.remove(&id);
        info!(job = %id, worker, "job finished");
        Ok(())
    }

    pub async fn list(&self) -> Vec<Job> {
        self.jobs.lock().await.values().cloned().collect()
    }
}

async fn sweep(jobs: Arc<Jobs>, mut stopped: oneshot::Receiver<()>) {
    let mut ticks = time::interval(SWEEP_EVERY);
    loop {
        tokio::select! {
            _ = &mut stopped => return,
            now = ticks.tick() => {
                for job in jobs.lock().await.values_mut() {
                    if let Some(lease) = job.lease.take_if(|lease| lease.until <= now) {
                        warn!(job = %job.id, worker = lease.worker, "lease ran out");
                    }
                }
            }
        }
    }
}
