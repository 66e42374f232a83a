//! A check as part of a test run: the environment, files, progress, locks, and how it ends.

pub(crate) mod console;
pub(crate) mod env;
pub(crate) mod files;
pub(crate) mod finish;
pub(crate) mod lock;
mod memory;
pub(crate) mod polling;
pub(crate) mod receipt;
pub(crate) mod replay;
pub(crate) mod report_methods;
#[cfg(feature = "tokio")]
pub(crate) mod runtime;
pub(crate) mod settings;
mod terminal;
