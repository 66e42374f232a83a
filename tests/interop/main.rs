//! The library with shuttle, tokio and other crates, which only the feature `heavy` builds.

#[path = "../search/child.rs"]
mod child;
#[path = "../../examples/todo/fate.rs"]
mod fate;
#[path = "../threads/models.rs"]
mod models;
#[path = "../../examples/todo/naive.rs"]
mod naive;
#[allow(dead_code, reason = "only some of these are exported")]
#[path = "../pictures/models.rs"]
mod pictured;
#[path = "../macros/stored.rs"]
mod stored;
#[path = "../threads/support.rs"]
mod support;
#[path = "../processes/system.rs"]
mod system;

mod async_drivers;
mod foreign;
mod itf;
mod loom;
mod on_tokio;
mod overlap;
mod process;
mod processes;
mod schedules;
mod tokio;
