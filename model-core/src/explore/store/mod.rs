//! Keeps every state whole. Nothing here is generic, so it is compiled once.

pub(super) mod arena;
mod machine;
mod packing;
pub(super) mod parents;
pub(super) mod recent;
pub(super) mod table;
#[cfg(test)]
mod tests;

pub(super) use machine::prefetch;

/// An allocation was refused.
#[derive(Debug)]
pub(super) struct OutOfMemory;
