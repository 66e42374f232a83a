//! What the macros make of users' code: models, their parts and variants, and theorems.

mod macros;
mod mutation;
mod parts;
mod proofs;
