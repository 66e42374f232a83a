//! Keeps the names that are made at run time, since descriptions hold `&'static str`s.
//!
//! Each is kept once, so describing a model again takes no more memory.

use crate::model::code::NamedConstant;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub(super) struct Pool<T: ?Sized + 'static>(Mutex<BTreeSet<&'static T>>);

pub(super) static TEXTS: Pool<str> = Pool::new();
pub(super) static LISTS: Pool<[&str]> = Pool::new();
pub(super) static PAIRS: Pool<[(&str, &str)]> = Pool::new();
pub(super) static CONSTANTS: Pool<[NamedConstant]> = Pool::new();
pub(super) static COUNTS: Pool<[usize]> = Pool::new();

impl<T: ?Sized + Ord> Pool<T> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeSet::new()))
    }

    pub fn keep(&self, value: impl Into<Box<T>>) -> &'static T {
        let value = value.into();
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(&*value).copied().unwrap_or_else(|| {
            let value = &*Box::leak(value);
            kept.insert(value);
            value
        })
    }
}
