//! Pause points, recorded histories and `Linearizable`. Searches of schedules need shuttle, and
//! are in `interop`.

mod abd;
mod history;
mod keys;
mod linearizable;
mod models;
mod pause;
pub mod support;
