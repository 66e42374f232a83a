//! Holds concurrent code to a model: forces a counterexample on real threads, and checks
//! linearizability.

mod gate;
mod pause;

#[cfg(feature = "shuttle")]
pub use crate::checks::linearizability::Linearizability;
pub use crate::checks::linearizability::{History, LinearizabilityReport};
pub use gate::pause;
pub use pause::Threads;
