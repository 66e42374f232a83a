//! Real code held to a model.

mod choices;
mod coverage;
mod crashes;
mod failures;
mod generated;
mod limits;
mod nondeterminism;
mod observing;
mod saved;
mod shrinking;
mod strategy;
mod support;
mod tasks;
mod todo;
mod unchecked;
