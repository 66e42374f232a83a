//! Puts values through a search's store.

use model_core::prelude::*;
use std::fmt::Debug;

#[model]
struct Slot<T: State + Debug> {
    #[constant]
    values: Vec<T>,
    value: Option<T>,
}

#[model]
impl<T: State + Debug> Slot<T> {
    #[action(value in &self.values)]
    fn set(&mut self, value: T) {
        self.value = Some(value);
    }

    #[reachable(position in 0..self.values.len())]
    fn comes_back(&self, position: usize) -> bool {
        format!("{:?}", self.value) == format!("{:?}", Some(&self.values[position]))
    }
}

/// Each of the values must be a state of its own, and be read back as it was.
#[track_caller]
pub fn assert_stored<T: State + Debug, const N: usize>(values: [T; N]) {
    assert_eq!(verify(Slot { values: values.into(), value: None }).states(), N as u64 + 1);
}
