//! What the service logs, a step for each line. The domains of ids and amounts are only samples.

use model_core::prelude::*;

#[derive(Clone, Copy, PartialEq, State)]
enum Stage {
    Placed,
    Paid,
    Queued,
    Shipped,
}

#[derive(Clone, State)]
struct Order {
    key: String,
    cents: u64,
    stage: Stage,
}

#[derive(Clone, State)]
struct Job {
    order: String,
    worker: Option<String>,
}

#[model]
#[derive(Default)]
pub struct Ledger {
    orders: Map<String, Order>,
    jobs: Map<String, Job>,
}

fn two(name: &str) -> [String; 2] {
    [format!("{name} 1"), format!("{name} 2")]
}

#[model]
impl Ledger {
    fn advance(&mut self, order: &str, stage: Stage) {
        self.orders.get_mut(order).unwrap().stage = stage;
    }

    /// order {order} is placed
    #[action(order in two("order"), key in two("key"), cents in [1999])]
    fn place(&mut self, #[any] order: String, #[any] key: String, #[any] cents: u64) {
        require!(!self.orders.contains_key(&order) && cents > 0);
        require!(self.orders.values().all(|order| order.key != key));
        self.orders.insert(order, Order { key, cents, stage: Stage::Placed });
    }

    /// order {order} is paid
    #[action(order in self.orders.keys())]
    fn pay(&mut self, order: String) {
        require!(self.orders[&order].stage == Stage::Placed);
        self.advance(&order, Stage::Paid);
    }

    /// job {job} is pushed
    #[action(job in two("job"), order in self.orders.keys())]
    fn push(&mut self, #[any] job: String, order: String) {
        require!(self.orders[&order].stage == Stage::Paid);
        require!(!self.jobs.contains_key(&job));
        self.advance(&order, Stage::Queued);
        self.jobs.insert(job, Job { order, worker: None });
    }

    /// {worker} claims job {job}
    #[action(job in self.jobs.keys(), worker in two("worker"))]
    fn claim(&mut self, job: String, #[any] worker: String) {
        require!(self.jobs[&job].worker.is_none());
        self.jobs.get_mut(&job).unwrap().worker = Some(worker);
    }

    /// the lease of {worker} on job {job} runs out
    #[action(job in self.jobs.keys(), worker in &self.jobs[&job].worker)]
    fn expire(&mut self, job: String, worker: String) {
        self.jobs.get_mut(&job).unwrap().worker.take_if(|holder| *holder == worker);
    }

    /// {worker} ships job {job}
    #[action(job in self.jobs.keys(), worker in &self.jobs[&job].worker)]
    fn finish(&mut self, job: String, worker: String) {
        let Job { order, worker: holder } = self.jobs.remove(&job).unwrap();
        assert_eq!(holder, Some(worker));
        self.advance(&order, Stage::Shipped);
    }

    /// {order} has one job while it is queued, and none otherwise
    #[invariant(order in self.orders.keys())]
    fn ships_once(&self, order: String) -> bool {
        let jobs = self.jobs.values().filter(|job| job.order == order).count();
        jobs == usize::from(self.orders[&order].stage == Stage::Queued)
    }

    #[terminal]
    fn is_all_shipped(&self) -> bool {
        self.orders.values().all(|order| order.stage == Stage::Shipped)
    }
}
