//! What users of release 0.1.0 could write and store. Never edit these files.

// A later compiler, clippy or deprecation must not force an edit.
#![allow(warnings, unknown_lints, unused, deprecated)]
#![allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]

mod auto_traits;
mod checking;
mod collections;
mod command;
mod conformance;
mod locks;
mod markers;
mod models;
mod seeds;
mod stored;
mod support;
mod tasks;
mod theorems;
mod threads;
mod variables;
