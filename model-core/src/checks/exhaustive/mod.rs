//! Visits every state of a model, and decides every rule.

mod checker;
pub(super) mod failure;
pub(super) mod liveness;
mod report;
mod search;
mod strategy;
mod symmetry;
#[cfg(test)]
mod tests;
mod wording;

pub use checker::{Checker, verify};
pub use report::Report;
pub(super) use {search::check_all_states, search::explore, strategy::Strategy, wording::Method};
