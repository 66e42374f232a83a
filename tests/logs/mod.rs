//! Logs, and traces from other tools.

mod itf;
mod lines;
