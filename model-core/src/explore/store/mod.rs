//! Keeps every state whole. Nothing here is generic, so it is compiled once.

pub(super) mod arena;
mod machine;
pub(super) mod parents;
pub(super) mod recent;
pub(super) mod table;

pub(super) use machine::prefetch;

/// An allocation was refused.
#[derive(Debug)]
pub(super) struct OutOfMemory;
