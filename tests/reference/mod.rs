//! Naive checkers, written straight from the definitions, vouch for the fast one on random models.

mod edits;
mod histories;
mod liveness;
mod logs;
mod naive;
mod safety;
mod stored;
mod symmetry;
mod tracker;

use std::hash::{DefaultHasher, Hash, Hasher};

/// A number below `bound` that looks random, and depends on `key` alone.
fn pick(key: impl Hash, bound: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() % bound
}
