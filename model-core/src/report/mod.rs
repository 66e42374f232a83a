//! What a check found, and its text. Nothing here reads the environment or writes a file.

pub(crate) mod claims;
pub(crate) mod effects;
pub(crate) mod findings;
pub(crate) mod flaws;
mod layout;
pub(crate) mod limits;
pub(crate) mod page;
pub(crate) mod problem;
pub(crate) mod refusals;
pub(crate) mod stall;
mod state;
pub(crate) mod steps;
pub(crate) mod words;
pub(crate) mod wrap;
