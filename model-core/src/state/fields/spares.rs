//! Keeps the parts that loading took out of a state, since a later state will want them back.

use crate::state::Codec;
use crate::state::footprint::footprint;
use crate::state::memory::Held;
use crate::state::shape::Shape;
use std::mem::swap;

/// A part's position in its sequence, and its number.
pub(super) type Key = u32;

const MAX_SPARES: usize = 1 << 12;
/// The largest part that is kept, in bytes.
const MAX_FOOTPRINT: u64 = 1 << 10;
/// The largest item in such a part. A footprint takes each item for small.
const MAX_ITEM_SIZE: usize = 256;

/// One part twice: for the state, and for the copy on which steps are taken.
struct Spare<T> {
    /// `None` if only its memory is of use.
    key: Option<Key>,
    value: T,
    copy: T,
}

/// A cache with one place for each key. It grows with its misses, so a small search has none.
pub(super) struct Spares<T> {
    places: Vec<Option<Box<Spare<T>>>>,
    misses: usize,
    has_small_items: bool,
    /// The footprint of the largest part that it has had.
    largest: u64,
    held: Held,
}

impl<T: Codec> Spares<T> {
    pub fn new() -> Self {
        let has_small_items = Shape::of::<T>().largest <= MAX_ITEM_SIZE;
        Self { places: Vec::new(), misses: 0, has_small_items, largest: 0, held: Held::default() }
    }

    /// Takes in the part `old`, and gives the part `new` for it. If it has no such part it says
    /// false, and leaves any values.
    #[inline(always)]
    pub fn exchange(&mut self, old: Option<Key>, new: Key, value: &mut T, copy: &mut T) -> bool {
        let place = self.place_of(new);
        let is_found =
            matches!(self.places.get(place), Some(Some(spare)) if spare.key == Some(new));
        let spare = if is_found { self.places[place].take() } else { self.make_room(old, value) };
        if let Some(mut spare) = spare {
            swap(value, &mut spare.value);
            swap(copy, &mut spare.copy);
            spare.key = old;
            let place = self.place_of(old.unwrap_or(new));
            self.places[place] = Some(spare);
        }
        is_found
    }

    #[inline(always)]
    fn place_of(&self, key: Key) -> usize {
        key as usize & self.places.len().wrapping_sub(1)
    }

    /// Where to keep `value`, if that is worth it.
    #[inline(never)]
    fn make_room(&mut self, key: Option<Key>, value: &T) -> Option<Box<Spare<T>>> {
        self.misses += usize::from(self.has_small_items);
        if self.misses > 32 + 8 * self.places.len() && self.places.len() < MAX_SPARES {
            let len = (self.places.len() * 2).max(8);
            *self = Self::new();
            self.places.resize_with(len, || None);
        }
        let (place, bytes) = (self.place_of(key?), footprint(value));
        let evicted = self.places.get_mut(place).filter(|_| bytes <= MAX_FOOTPRINT)?.take();
        self.largest = self.largest.max(bytes);
        self.held.set(2 * self.largest * self.places.len() as u64);
        evicted.or_else(|| Some(Box::new(Spare { key, value: value.clone(), copy: value.clone() })))
    }
}
