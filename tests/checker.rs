//! The search and what it stands on.

mod classics;
mod collections;
mod net;
mod processes;
mod reference;
mod search;
