//! Values that a code names by number: opaque values, constants, and the parts and members of
//! stored states.

use super::fields::{members::Members, parts::Parts};
use super::hash::MixedMap;
use super::memory::{Held, size_by_hash};
use super::opaque::OpaqueValue;
use std::any::Any;
use std::hash::Hash;
use std::rc::Rc;

/// What a value takes in an [`Interner`], besides itself.
const ENTRY_BYTES: u64 = 80;

/// Numbers distinct values in the order in which they are first seen.
pub(crate) struct Interner<T: ?Sized> {
    numbers: MixedMap<Rc<T>, usize>,
    values: Vec<Rc<T>>,
    held: Held,
}

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self { numbers: MixedMap::default(), values: Vec::new(), held: Held::default() }
    }
}

impl<T: ?Sized + Eq + Hash + ToOwned> Interner<T>
where
    Rc<T>: From<T::Owned>,
{
    pub fn intern(&mut self, value: &T) -> usize {
        if let Some(&number) = self.numbers.get(value) {
            return number;
        }
        self.add(Rc::from(value.to_owned()))
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub fn number(&mut self, value: T) -> u32 {
        self.numbers.get(&value).copied().unwrap_or_else(|| self.add(Rc::new(value))) as u32
    }

    pub fn into_items(self) -> Vec<T> {
        drop(self.numbers);
        self.values.into_iter().filter_map(Rc::into_inner).collect()
    }
}

impl<T: ?Sized + Eq + Hash> Interner<T> {
    fn add(&mut self, value: Rc<T>) -> usize {
        self.held.add(size_by_hash(&*value) + ENTRY_BYTES);
        self.numbers.insert(Rc::clone(&value), self.values.len());
        self.values.push(value);
        self.values.len() - 1
    }

    pub fn find(&self, value: &T) -> Option<usize> {
        self.numbers.get(value).copied()
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn get(&self, number: usize) -> &T {
        &self.values[number]
    }
}

#[derive(Default)]
pub(crate) struct Tables {
    pub(super) constants: Interner<[u64]>,
    /// One `Interner` for each opaque type.
    opaque: Vec<Box<dyn Any>>,
    pub(super) slots: Vec<SlotTables>,
}

#[derive(Default)]
pub(super) struct SlotTables {
    pub parts: Parts,
    pub members: Members,
}

impl Tables {
    #[inline(always)]
    pub(super) fn slot(&mut self, slot: usize) -> &mut SlotTables {
        if slot >= self.slots.len() {
            self.add_slots(slot + 1);
        }
        &mut self.slots.as_mut_slice()[slot]
    }

    #[cold]
    fn add_slots(&mut self, len: usize) {
        self.slots.resize_with(len, SlotTables::default);
    }

    /// The opaque values in order, if all are of the type `T`.
    pub(super) fn only<T: OpaqueValue>(&self) -> Option<Vec<T>> {
        let Some((first, [])) = self.opaque.split_first() else {
            return self.opaque.is_empty().then(Vec::new);
        };
        Some(first.downcast_ref::<Interner<T>>()?.values.iter().map(|it| T::clone(it)).collect())
    }

    pub(super) fn intern<T: OpaqueValue>(&mut self, value: &T) -> u64 {
        let known = self.opaque.iter_mut().find_map(|any| any.downcast_mut::<Interner<T>>());
        if let Some(interner) = known {
            return interner.intern(value) as u64;
        }
        self.opaque.push(Box::new(Interner::<T>::default()));
        self.intern(value)
    }

    /// Whether each value of this type is still found under the hash that it had.
    pub(super) fn is_intact<T: OpaqueValue>(&self) -> bool {
        let mut interners = self.opaque.iter().filter_map(|any| any.downcast_ref::<Interner<T>>());
        interners.all(|it| (0..it.len()).all(|n| it.numbers.get(it.get(n)) == Some(&n)))
    }

    pub(super) fn get<T: OpaqueValue>(&self, number: u64) -> &T {
        let interner = self.opaque.iter().find_map(|any| any.downcast_ref::<Interner<T>>());
        interner.expect("a code is decoded with the tables that encoded it").get(number as usize)
    }
}
