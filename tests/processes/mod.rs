//! Real code in the state.

mod claims;
mod machines;
mod mutants;
mod reference;
mod reports;
mod system;
mod values;
