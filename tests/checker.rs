//! The search and what it stands on.

mod classics;
mod collections;
mod net;
mod reference;
mod search;
