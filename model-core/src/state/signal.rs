//! Tells every loop in the process that it is time to look at its limits.
//!
//! A loop keeps the value that it last saw, so asking costs one read. Counting turns between looks
//! would not do: one slow action could overrun a limit many times.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static EPOCH: AtomicU32 = AtomicU32::new(0);

#[inline(always)]
pub(crate) fn epoch() -> u32 {
    EPOCH.load(Relaxed)
}

pub(crate) fn raise() {
    EPOCH.fetch_add(1, Relaxed);
}
