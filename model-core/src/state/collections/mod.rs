//! Sorted collections that are cheap to copy.
//!
//! The checker copies a state for every step that it tries. These collections keep their first few
//! elements inline, so a copy seldom allocates, and keep them sorted, so equal contents make equal
//! states. In exchange, an insertion or a removal takes time linear in the length.

pub mod bag;
mod iterator;
pub mod map;
pub(crate) mod sealed;
pub mod set;
mod sorted;
mod traits;

pub use bag::Bag;
pub use map::Map;
pub use set::Set;
