//! What is done with a model beyond a search.

#[path = "../examples/todo/fate.rs"]
mod fate;
#[path = "../examples/todo/naive.rs"]
mod naive;
#[path = "../examples/todo/queued.rs"]
mod queued;

mod conformance;
mod logs;
mod pictures;
mod surface;
mod threads;
