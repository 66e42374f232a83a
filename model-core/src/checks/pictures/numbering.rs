use crate::state::hash::MixedMap;
use std::hash::Hash;

/// Numbers distinct items in the order first seen, and hands them back in that order at the end.
pub(crate) struct Numbering<T>(MixedMap<T, u32>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(MixedMap::default())
    }
}

impl<T: Eq + Hash> Numbering<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn number(&mut self, item: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(item).or_insert(next)
    }

    pub fn into_items(self) -> Vec<T> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(item, _)| item).collect()
    }
}
