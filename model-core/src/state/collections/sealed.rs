//! A vector that knows which of its items may have changed, so that the search need not compare
//! the rest after each step.
//!
//! The search seals a field while it equals that of the state being expanded, with a number that it
//! uses for no other field or value. So a vector that was moved there from elsewhere is not trusted.

use smallvec::{Array, SmallVec};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};

pub(crate) type Seal = NonZeroU32;

/// How many items at each end have not changed. The two may overlap, and exceed the length.
#[derive(Clone, Copy)]
pub(crate) struct Untouched {
    pub head: u16,
    pub tail: u16,
}

impl Untouched {
    pub const NONE: Self = Self { head: 0, tail: 0 };
    const ALL: Self = Self { head: u16::MAX, tail: u16::MAX };
}

pub(crate) struct Sealed<A: Array> {
    items: SmallVec<A>,
    seal: Option<Seal>,
    untouched: Untouched,
}

impl<A: Array> Sealed<A> {
    #[inline(always)]
    pub const fn new(items: SmallVec<A>) -> Self {
        Self { items, seal: None, untouched: Untouched::NONE }
    }

    #[inline(always)]
    pub fn into_inner(self) -> SmallVec<A> {
        self.items
    }

    #[inline(always)]
    pub fn seal(&mut self, seal: Option<Seal>) {
        (self.seal, self.untouched) = (seal, Untouched::ALL);
    }

    #[inline(always)]
    pub fn untouched_since(&self, seal: Option<Seal>) -> Untouched {
        match (self.seal, seal) {
            (Some(own), Some(seal)) if own.get() == seal.get() => self.untouched,
            _ => Untouched::NONE,
        }
    }

    /// Whether nothing has changed it since it got this seal.
    #[inline(always)]
    pub fn is_intact(&self, seal: Option<Seal>) -> bool {
        self.untouched_since(seal).head == u16::MAX
    }

    /// Notes a change with `before` items before it and `after` after it.
    #[inline(always)]
    fn touch(&mut self, before: usize, after: usize) {
        let Untouched { head, tail } = &mut self.untouched;
        // The greatest head says that nothing was touched.
        let most = *head - (*head == u16::MAX) as u16;
        *head = if before < most as usize { before as u16 } else { most };
        *tail = if after < *tail as usize { after as u16 } else { *tail };
    }

    #[inline(always)]
    pub fn item_mut(&mut self, index: usize) -> &mut A::Item {
        self.touch(index, self.items.len() - 1 - index);
        &mut self.items.as_mut_slice()[index]
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize, item: A::Item) {
        self.touch(index, self.items.len() - index);
        self.items.insert(index, item);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) -> A::Item {
        self.touch(index, self.items.len() - 1 - index);
        self.items.remove(index)
    }
}

impl<A: Array> Deref for Sealed<A> {
    type Target = SmallVec<A>;

    #[inline(always)]
    fn deref(&self) -> &SmallVec<A> {
        &self.items
    }
}

/// Any other change may touch every item.
impl<A: Array> DerefMut for Sealed<A> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut SmallVec<A> {
        self.untouched = Untouched::NONE;
        &mut self.items
    }
}

impl<A: Array<Item: PartialEq>> PartialEq for Sealed<A> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<A: Array<Item: Eq>> Eq for Sealed<A> {}

impl<A: Array<Item: PartialOrd>> PartialOrd for Sealed<A> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.items.partial_cmp(&other.items)
    }
}

impl<A: Array<Item: Ord>> Ord for Sealed<A> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.items.cmp(&other.items)
    }
}

impl<A: Array<Item: Hash>> Hash for Sealed<A> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.items.hash(hasher);
    }
}
