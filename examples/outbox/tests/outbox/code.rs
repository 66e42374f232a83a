//! The code under test, so that a check can be given a faulty copy in its place.

use crate::model::Order;
use model_core::State;
use outbox::{Broker, Database, Error, Timer, relay, shop};

pub trait Ports: Database + Broker + Timer {}

impl<T: Database + Broker + Timer> Ports for T {}

/// By default, that of `src/`.
pub trait Code: State + Copy + std::fmt::Debug {
    async fn place(self, ports: &impl Ports, order: Order) -> Result<(), Error> {
        shop::place(ports, order).await
    }

    async fn relay(self, ports: &impl Ports, id: u32) -> Result<(), Error> {
        relay::run(id, ports, ports, ports).await
    }
}

#[derive(Clone, Copy, Debug, State)]
pub struct Production;

impl Code for Production {}
