//! Runs the real `cargo-model` on scratch crates. Building them is slow, so `.ci/locks` runs these.

mod accepting;
mod comparing;
mod exploring;
mod other_kinds;
mod scratch;
mod shortcuts;
mod starting;
mod weakening;
mod workspaces;
