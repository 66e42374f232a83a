//! `Set` and `Map` are held to std's `BTreeSet` and `BTreeMap`, and `Bag` to a sorted `Vec`.

#[macro_use]
mod support;

mod bag;
mod map;
mod set;
