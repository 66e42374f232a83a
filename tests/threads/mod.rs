//! Pause points and recorded histories. Searches of schedules need shuttle, and are in `interop`.

mod history;
mod models;
mod pause;
mod support;
