//! Loads and commits a vector item by item.

use super::bitmaps;
use super::members::Edit;
use super::parts::{self, UNNUMBERED, are_parts};
use super::{Form, Loader, Patch};
use crate::state::Codec;
use crate::state::codec::{commit_slot, commit_whole};
use crate::state::collections::sealed::{Sealed, Untouched};
use crate::state::containers::{counted, restore_items};
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::writer::{Writer, encode_items};
use smallvec::{Array, SmallVec};
use std::mem::needs_drop;

/// A vector of at most this many items that own no memory is one part.
const MAX_IN_ONE_PART: usize = 4;

/// `Vec` or `SmallVec`.
pub(in crate::state) trait Vector: Codec {
    type Item: Codec;

    fn items(&self) -> &[Self::Item];
    fn items_mut(&mut self) -> &mut [Self::Item];
    fn insert(&mut self, index: usize, item: Self::Item);
    fn remove(&mut self, index: usize);
    fn truncate(&mut self, len: usize);
}

/// Whether a change from one of these lengths to the other is patched in. If not, all the items
/// are written anew.
#[inline(always)]
pub(in crate::state) const fn is_patched<T: Codec>([len, old_len]: [usize; 2]) -> bool {
    // An item of one byte is encoded as quickly as it is compared.
    (const { size_of::<T>() > 1 }) && are_parts::<T>(len) == are_parts::<T>(old_len)
}

#[inline(always)]
const fn is_one_part<T>(len: usize) -> bool {
    (const { !needs_drop::<T>() }) && len <= MAX_IN_ONE_PART
}

#[inline]
pub(in crate::state) fn store<V: Vector>(vector: &V, out: &mut Encoder, slot: usize) {
    let items = vector.items();
    if const { needs_drop::<V::Item>() } {
        counted(items.len(), out, |out| store_items(items, items.len(), out, slot));
    } else if is_one_part::<V::Item>(items.len()) {
        parts::encode(vector, out, slot);
    } else {
        parts::encode_unnumbered(vector, out);
    }
}

pub(in crate::state) fn decode<V: Vector + FromIterator<V::Item>>(
    input: &mut Decoder<'_>,
    slot: usize,
) -> V {
    if const { needs_drop::<V::Item>() } {
        parts::decode_sequence(input, slot).collect()
    } else {
        parts::decode(input, slot)
    }
}

#[inline(always)]
fn store_items<T: Codec>(items: &[T], len: usize, out: &mut Encoder, slot: usize) {
    if const { T::IS_WORTH_NUMBERING } && are_parts::<T>(len) {
        let mut i = 0;
        while i < items.len() {
            store_part(&items[i], out, slot);
            i += 1;
        }
    } else {
        encode_items(items, out);
    }
}

#[inline]
fn store_part<T: Codec>(item: &T, out: &mut Encoder, slot: usize) {
    parts::encode(item, out, slot);
}

/// For a slot that has been started.
#[inline(always)]
pub(in crate::state) fn load<V: Vector>(
    vector: &mut V,
    copy: &mut V,
    loader: &mut Loader<'_>,
    slot: usize,
) {
    if const { !needs_drop::<V::Item>() } {
        let number = parts::read_number(&mut loader.input);
        if number != UNNUMBERED {
            loader.set_form(slot, Form::Whole);
            return loader.numbered_part(vector, copy, slot, 0, number);
        }
        loader.set_form(slot, Form::List(parts::HEADER_BITS as usize));
    }
    load_items(vector, copy, loader, slot);
}

/// A length comes next, and then the items.
#[inline]
pub(in crate::state) fn load_items<V: Vector>(
    vector: &mut V,
    copy: &mut V,
    loader: &mut Loader<'_>,
    slot: usize,
) {
    if const { size_of::<V::Item>() <= 1 && !needs_drop::<V::Item>() } {
        return loader.plain(vector, copy);
    }
    let (len, are_parts) = loader.start_items::<V::Item>(slot);
    vector.truncate(len);
    copy.truncate(len);
    let (items, copies) = (vector.items_mut(), copy.items_mut());
    let mut i = 0;
    while i < items.len() {
        if const { V::Item::IS_WORTH_NUMBERING } && are_parts {
            if loader.start_part_if_changed(slot, i) {
                loader.part(&mut items[i], &mut copies[i], slot, i);
            }
        } else if loader.start_item_if_changed(slot, i) {
            loader.plain(&mut items[i], &mut copies[i]);
        }
        i += 1;
    }
    while i < len {
        loader.end_items(slot, i);
        let item: V::Item = match const { V::Item::IS_WORTH_NUMBERING } && are_parts {
            true => loader.new_part(slot, i),
            false => Codec::decode(&mut loader.input),
        };
        copy.insert(i, item.clone());
        vector.insert(i, item);
        i += 1;
    }
    loader.end_items(slot, len);
}

/// How many items are the same at the start of a vector and of an older one, and how many others
/// at the end.
#[derive(Clone, Copy)]
struct Ends {
    head: usize,
    tail: usize,
}

impl Ends {
    /// `None` if the two are the same.
    #[inline(always)]
    fn of<T: Codec>(a: &[T], b: &[T], known: Untouched) -> Option<Self> {
        let shared = if a.len() < b.len() { a.len() } else { b.len() };
        let mut head = if shared < known.head as usize { shared } else { known.head as usize };
        while head < shared && a[head].same(&b[head]) {
            head += 1;
        }
        if head == shared && a.len() == b.len() {
            return None;
        }
        let mut tail =
            if shared - head < known.tail as usize { shared - head } else { known.tail as usize };
        // Where the lengths are equal, the item after the head is known to differ.
        let differing = (a.len() == b.len()) as usize;
        while head + differing + tail < shared && a[a.len() - 1 - tail].same(&b[b.len() - 1 - tail])
        {
            tail += 1;
        }
        Some(Self { head, tail })
    }

    #[inline(always)]
    fn between<T>(self, items: &[T]) -> &[T] {
        &items[self.head..items.len() - self.tail]
    }

    #[inline(always)]
    fn splice<T: Codec>(self, items: &[T], old_len: usize, patch: &mut Patch<'_>, slot: usize) {
        patch.splice(
            slot,
            self.head..old_len - self.tail,
            items.len(),
            #[inline(always)]
            |out| {
                store_items(self.between(items), items.len(), out, slot);
            },
        );
    }

    #[inline(always)]
    fn undo<V: Vector>(self, vector: &mut V, base: &V) {
        let (added, removed) =
            (vector.items().len() - self.head - self.tail, self.between(base.items()));
        match (added, removed) {
            (1, []) => vector.remove(self.head),
            (0, [item]) => vector.insert(self.head, item.clone()),
            _ if added == removed.len() => {
                restore_items(&mut vector.items_mut()[self.head..], removed)
            }
            _ => vector.restore(base),
        }
    }
}

/// `Codec::commit_as_field`, without a look at the items that are `known` to be the same.
#[inline(always)]
pub(in crate::state) fn commit<V: Vector>(
    vector: &mut V,
    base: &V,
    patch: &mut Patch<'_>,
    slot: usize,
    known: Untouched,
) {
    let (len, old) = (vector.items().len(), base.items());
    if const { !needs_drop::<V::Item>() } && is_one_part::<V::Item>(len) {
        commit_slot(vector, base, patch, slot);
    } else if const { size_of::<V::Item>() <= 1 && !needs_drop::<V::Item>() }
        && let Some(word) = parts::unnumbered_word(&*vector)
    {
        if patch.put_if_changed(patch.span(slot), word) {
            vector.restore(base);
        }
    } else if !is_patched::<V::Item>([len, old.len()]) || matches!(patch.form(slot), Form::Whole) {
        commit_whole(vector, base, patch, slot, |vector, out| store(vector, out, slot));
    } else if const { V::Item::IS_WORTH_NUMBERING } && are_parts::<V::Item>(len) && len == old.len()
    {
        commit_parts(vector.items_mut(), old, patch, slot, known);
    } else if let Some(ends) = Ends::of(vector.items(), old, known) {
        ends.splice(vector.items(), old.len(), patch, slot);
        if patch.is_within_limits() {
            ends.undo(vector, base);
        }
    }
}

/// For as many parts as before, of which each that differs is replaced by itself.
#[inline(always)]
fn commit_parts<T: Codec>(
    items: &mut [T],
    old: &[T],
    patch: &mut Patch<'_>,
    slot: usize,
    known: Untouched,
) {
    if !patch.encoder.enter(items.len()) {
        return;
    }
    let mut i = known.head as usize;
    while i + (known.tail as usize) < items.len() {
        if !items[i].same(&old[i]) {
            patch.put_part(patch.span_of_items(slot, i..i + 1), &items[i], slot);
            if patch.is_within_limits() {
                items[i].restore(&old[i]);
            }
        }
        i += 1;
    }
    patch.encoder.leave();
}

impl<A: Array<Item: Codec> + 'static> Sealed<A> {
    /// As [`load`], after which the `copy` notes what steps touch.
    #[inline(always)]
    pub(crate) fn load(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        load::<SmallVec<A>>(self, copy, loader, slot);
        copy.seal(loader.new_seal(slot));
    }

    #[inline(always)]
    pub(crate) fn store(&self, out: &mut Encoder, slot: usize) {
        store::<SmallVec<A>>(self, out, slot);
    }

    pub(crate) fn decode_stored(input: &mut Decoder<'_>, slot: usize) -> Self {
        Self::new(decode(input, slot))
    }

    /// As [`commit`], without a look at the items that no step has touched.
    #[inline(always)]
    pub(crate) fn commit(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        let seal = patch.seal(slot);
        if !self.is_intact(seal) {
            let known = self.untouched_since(seal);
            commit::<SmallVec<A>>(self, base, patch, slot, known);
            self.seal(if patch.is_within_limits() { seal } else { None });
        }
    }

    /// The same for a set that may be stored as a bitmap.
    #[inline(always)]
    pub(crate) fn commit_members(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize)
    where
        A::Item: Ord,
    {
        let seal = patch.seal(slot);
        if self.is_intact(seal) {
            return;
        }
        let (items, old) = (self.as_slice(), base.as_slice());
        if let Some(ends) = Ends::of(items, old, self.untouched_since(seal)) {
            let edit = Edit {
                position: ends.head,
                added: ends.between(items).iter(),
                removed: ends.between(old).iter(),
            };
            if bitmaps::commit(items.iter(), edit, patch, slot) {
            } else if is_patched::<A::Item>([items.len(), old.len()]) {
                ends.splice(items, old.len(), patch, slot);
            } else {
                bitmaps::encode(items.iter(), patch.replace(slot), slot);
            }
            ends.undo::<SmallVec<A>>(self, base);
        }
        self.seal(seal);
    }
}
