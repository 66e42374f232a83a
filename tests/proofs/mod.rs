//! Theorems and induction, as users meet them. `.ci/proofs` runs the ignored tests.

#![warn(clippy::pedantic)]

mod both_back_ends;
mod by_exhaustion;
mod by_lean;
mod induction;
mod lean_process;
