//! Drives async code one decision at a time, on no particular runtime.
//!
//! A [`Wire`] stands in for whatever the code awaits: each request waits on it until the test
//! answers or loses it. [`Tasks`] runs the code until it can go no further, and can crash it there.
//!
//! ```
//! use model_core::tasks::{Lost, Tasks, Wire};
//! use std::{cell::Cell, rc::Rc};
//!
//! let (mut tasks, wire) = (Tasks::new(), Wire::new());
//! let result = Rc::new(Cell::new(None));
//! let (call, seen) = (wire.call(20), Rc::clone(&result));
//! tasks.spawn(async move { seen.set(Some(call.await)) });
//! tasks.run_until_stalled();
//!
//! let mut total = 0;
//! wire.take(0).lose_answer(|amount| total += amount);
//! tasks.run_until_stalled();
//! assert_eq!((total, result.get()), (20, Some(Err(Lost))));
//! ```

mod executor;
mod wire;

pub use executor::{Spawner, Task, Tasks};
pub use wire::{Lost, Reply, Request, Wire};
