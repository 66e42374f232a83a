//! Holds concurrent code to a model: forces a counterexample on real threads, and checks
//! linearizability.

mod gate;
mod linearizable;
mod pause;

#[cfg(feature = "shuttle")]
pub use crate::checks::linearizability::Linearizability;
pub use crate::checks::linearizability::{History, LinearizabilityReport};
pub use gate::pause;
pub use linearizable::Linearizable;
pub use pause::Threads;
