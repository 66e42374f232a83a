//! What `cargo model` shares with the library. None of it is public API.

use crate::Verdict;

pub use crate::report::page::label;
pub use crate::report::words::{aligned, printable};
pub use crate::run::env::is_ci;
pub use crate::run::files::list as list_folder;
pub use crate::run::lock::change::{Change, Direction};
pub use crate::run::lock::compare::{UPGRADE, changes, changes_of_check};
pub use crate::run::lock::contents::Lock;
pub use crate::run::lock::format::FormatError;
pub use crate::run::lock::store::{EXTENSION, FOLDER, read_lock, write_lock};
pub use crate::run::receipt::{LockNote, RECEIPT_VERSION, RECEIPTS_VARIABLE, Receipt, Rule};

pub fn count(n: usize, noun: &str) -> String {
    crate::report::words::count(n as u64, noun)
}

pub fn severity(verdict: Verdict) -> u8 {
    verdict.severity()
}
