//! Lets a model speak of the code's own ids by number.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::ops::Index;

/// Numbers the ids that the real code makes, from 0, in the order first seen.
///
/// ```
/// let mut ids = model_core::Ids::new();
/// assert_eq!([ids.number("f3a9"), ids.number("07c1"), ids.number("f3a9")], [0, 1, 0]);
/// assert_eq!((ids[1], ids.get(&"07c1"), ids.get(&"none")), ("07c1", Some(1), None));
/// ```
#[derive(Clone)]
pub struct Ids<T> {
    ids: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Ids<T> {
    /// No ids yet.
    #[must_use]
    pub fn new() -> Self {
        Self { ids: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Ids<T> {
    /// The id's number. A new id gets the next.
    pub fn number(&mut self, id: T) -> usize {
        *self.numbers.entry(id).or_insert_with_key(|id| {
            self.ids.push(id.clone());
            self.ids.len() - 1
        })
    }

    /// The id's number, if it has one.
    #[must_use]
    pub fn get<Q: ?Sized + Eq + Hash>(&self, id: &Q) -> Option<usize>
    where
        T: Borrow<Q>,
    {
        self.numbers.get(id).copied()
    }
}

impl<T> Default for Ids<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// The id that has a number. Panics if none has.
impl<T> Index<usize> for Ids<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, number: usize) -> &T {
        let Some(id) = self.ids.get(number) else {
            panic!(
                "no id has the number {number}, as only {} were seen; give each new id to `Ids::number`",
                self.ids.len()
            )
        };
        id
    }
}

impl<T: fmt::Debug> fmt::Debug for Ids<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.ids.iter().enumerate()).finish()
    }
}
