//! A checkout service: it charges each order once, and queues one shipment for each payment.

pub mod bank;
pub mod keys;
pub mod queue;
pub mod service;
