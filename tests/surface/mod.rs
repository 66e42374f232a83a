//! The public API, as whole programs use it.

mod choices;
mod inventory;
mod logs;
mod parts;
mod processes;
mod todo;
