//! Locks: files that say what a check checks, so that checking less is a change to review.

pub(crate) mod change;
pub(crate) mod compare;
pub(crate) mod contents;
pub(crate) mod format;
pub(crate) mod keeper;
mod of_model;
mod renaming;
mod rewording;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod tests;
