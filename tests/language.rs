//! What the macros make of users' code: models, their variants, and theorems.

mod macros;
mod mutation;
mod proofs;
