//! The library with shuttle, loom, tokio and itf, which only the feature `heavy` builds.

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
#[path = "../threads/support.rs"]
mod support;

mod itf;
mod loom;
mod process;
mod schedules;
mod tokio;
