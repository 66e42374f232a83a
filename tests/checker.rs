//! The search and what it stands on.

mod classics;
mod collections;
mod reference;
mod search;
