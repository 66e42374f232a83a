//! The public API, as two whole programs use it.

mod inventory;
mod todo;
