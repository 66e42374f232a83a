//! `Codec` for `BTreeSet` and `BTreeMap`.
//!
//! Walking a tree costs as much as encoding small items does. So a map of small entries is one
//! part, and only items that own memory are stored one by one.

use super::Codec;
use super::codec::{commit_slot, commit_whole, decode_slot, load_slot, store_slot};
use super::containers::{encode_entry, encode_members, entry_values, rename_all, values_of};
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::bitmaps::{self, Sorted};
use super::fields::members::Edit;
use super::fields::parts::{self, Part};
use super::fields::{Loader, Patch, sequences};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::{Writer, is_small};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

/// What is left of a sequence and an older one, without the items at either end that are the same.
struct Difference<I: Iterator> {
    head: usize,
    added: Segment<I>,
    removed: Segment<I>,
}

/// The `len` items that start with `first` and go on in `rest`.
struct Segment<I: Iterator> {
    len: usize,
    first: Option<I::Item>,
    rest: I,
}

impl<I: ExactSizeIterator<Item: Copy> + DoubleEndedIterator + Clone> Difference<I> {
    #[inline]
    fn between(mut new: I, mut old: I, same: impl Fn(I::Item, I::Item) -> bool) -> Option<Self> {
        let (len, old_len, mut head) = (new.len(), old.len(), 0);
        let (first, old_first) = loop {
            match (new.next(), old.next()) {
                (None, None) => return None,
                (Some(a), Some(b)) if same(a, b) => head += 1,
                firsts => break firsts,
            }
        };
        let mut added = Segment { len: len - head, first, rest: new.clone() };
        let mut removed = Segment { len: old_len - head, first: old_first, rest: old.clone() };
        // Where the lengths are equal, the first items are known to differ.
        while added.len.min(removed.len) > usize::from(len == old_len)
            && let (Some(a), Some(b)) = (new.next_back().or(first), old.next_back().or(old_first))
            && same(a, b)
        {
            added.len -= 1;
            removed.len -= 1;
        }
        Some(Self { head, added, removed })
    }

    /// The item added and the item removed, unless there are more than one of either.
    #[inline(always)]
    fn as_single(&self) -> Option<[Option<I::Item>; 2]> {
        let only = |segment: &Segment<I>| segment.first.filter(|_| segment.len == 1);
        (self.added.len <= 1 && self.removed.len <= 1)
            .then(|| [only(&self.added), only(&self.removed)])
    }

    /// For a tree that now has `len` items of the type `T`.
    #[inline(always)]
    fn splice<T: Codec>(&self, len: usize, patch: &mut Patch<'_>, slot: usize)
    where
        I::Item: Part,
    {
        let Self { head, added, removed } = self;
        patch.splice(slot, *head..head + removed.len, len, |out| {
            parts::encode_items::<T>(added.items(), len, out, slot);
        });
    }
}

impl<I: Iterator<Item: Copy> + Clone> Segment<I> {
    #[inline(always)]
    fn items(&self) -> impl Iterator<Item = I::Item> + use<I> {
        self.first.into_iter().chain(self.rest.clone()).take(self.len)
    }
}

/// Loads the items of two trees as those of vectors. `insert` adds one after the others.
#[inline]
fn load_items<T: Codec, C: Default + IntoIterator<Item = T>>(
    trees: [&mut C; 2],
    loader: &mut Loader<'_>,
    slot: usize,
    insert: impl Fn(&mut C, T),
) {
    let [(tree, mut items), (copy, mut copies)] = trees.map(|tree| {
        let items = Vec::from_iter(take(tree));
        (tree, items)
    });
    sequences::load_items(&mut items, &mut copies, loader, slot);
    items.into_iter().for_each(|item| insert(tree, item));
    copies.into_iter().for_each(|item| insert(copy, item));
}

/// Fails if a tree cannot find its own member, as under an `Ord` that never says `Equal`.
fn undo_member<T: Ord>(
    set: &mut BTreeSet<T>,
    base: &BTreeSet<T>,
    [added, removed]: [Option<T>; 2],
) -> Option<()> {
    if let Some(added) = added {
        set.take(&added)?;
    }
    if let Some(removed) = removed {
        base.get(&removed)?;
        set.insert(removed);
    }
    Some(())
}

/// The methods that sets and maps share. An item is made of the `parts`.
macro_rules! tree_methods {
    (item: $item:ty, parts: ($($ty:ty),+), encode: $encode:path, same: $same:path, ends: $first:ident $last:ident) => {
        #[inline]
        fn encode<W: Writer>(&self, out: &mut W) {
            encode_members(self.iter(), out, $encode);
        }

        fn decode(input: &mut Decoder<'_>) -> Self {
            let mut tree = Self::new();
            for _ in 0..input.number() {
                tree.insert($(<$ty>::decode(input)),+);
            }
            tree
        }

        #[inline]
        fn same(&self, other: &Self) -> bool {
            // To find the ends of a tree is quicker than to walk it.
            match self.len() {
                len if len != other.len() => false,
                0 => true,
                len @ (1 | 2) => {
                    let same = |pair: Option<_>| pair.is_some_and(|(a, b)| $same(a, b));
                    same(self.$first().zip(other.$first())) && (len == 1 || same(self.$last().zip(other.$last())))
                }
                _ => self.iter().zip(other).all(|(a, b)| $same(a, b)),
            }
        }

        fn survey(survey: &mut Survey) {
            survey.part::<$item>();
        }

        fn rename(&mut self, renaming: &Renaming) {
            rename_all(self, renaming);
        }
    };
}

impl<T: Codec + Ord> Codec for BTreeSet<T> {
    tree_methods! {
        item: T, parts: (T), encode: T::encode, same: T::same, ends: first last
    }

    #[inline]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        if const { bitmaps::suits::<T>() } {
            bitmaps::encode(self.iter(), out, slot);
        } else {
            parts::encode_sequence::<T, _>(self.iter(), out, slot);
        }
    }

    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        if const { bitmaps::suits::<T>() } {
            return bitmaps::decode(input, slot);
        }
        let mut set = Self::new();
        set.extend(parts::decode_sequence::<T>(input, slot));
        set
    }

    #[inline]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        if loader.start_if_changed(slot)
            && !(const { bitmaps::suits::<T>() } && bitmaps::load(self, copy, loader, slot))
        {
            load_items([self, copy], loader, slot, |set, member| _ = set.insert(member));
        }
    }

    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        if !sequences::is_patched::<T>([self.len(), base.len()]) {
            return commit_whole(self, base, patch, slot, |set, out| set.store_as_field(out, slot));
        }
        let Some(difference) = Difference::between(self.iter(), base.iter(), T::same) else {
            return;
        };
        let Difference { head, added, removed } = &difference;
        let edit = || Edit { position: *head, added: added.items(), removed: removed.items() };
        if !(const { bitmaps::suits::<T>() } && bitmaps::commit(self.iter(), edit(), patch, slot)) {
            difference.splice::<T>(self.len(), patch, slot);
        }
        if patch.is_within_limits() {
            let members = difference.as_single().map(|members| members.map(Option::<&T>::cloned));
            if members.and_then(|members| undo_member(self, base, members)).is_none() {
                self.clone_from(base);
            }
        }
    }

    #[inline]
    fn restore(&mut self, from: &Self) {
        if !self.same(from) {
            self.clone_from(from);
        }
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_set(self.iter().map(T::fingerprint))
    }

    fn to_value(&self) -> Value {
        Value::Set(values_of(self))
    }
}

impl<T: Codec + Ord> Sorted for BTreeSet<T> {
    type Member = T;

    #[inline]
    fn insert_at(&mut self, _: usize, member: T) {
        self.insert(member);
    }

    #[inline]
    fn remove_at(&mut self, _: usize, member: impl FnOnce() -> T) {
        self.remove(&member());
    }
}

#[inline(always)]
fn same_entry<K: Codec, V: Codec>(a: (&K, &V), b: (&K, &V)) -> bool {
    a.0.same(b.0) && a.1.same(b.1)
}

/// Fails as [`undo_member`] does.
fn undo_entry<K: Codec + Ord, V: Codec>(
    map: &mut BTreeMap<K, V>,
    base: &BTreeMap<K, V>,
    keys: [Option<K>; 2],
) -> Option<()> {
    match keys {
        [Some(added), Some(removed)] if added.same(&removed) => {
            map.get_mut(&added)?.restore(base.get(&removed)?)
        }
        [added, removed] => {
            if let Some(key) = added {
                map.remove(&key)?;
            }
            if let Some(key) = removed {
                let value = base.get(&key)?.clone();
                map.insert(key, value);
            }
        }
    }
    Some(())
}

impl<K: Codec + Ord, V: Codec> Codec for BTreeMap<K, V> {
    tree_methods! {
        item: (K, V), parts: (K, V), encode: encode_entry, same: same_entry,
        ends: first_key_value last_key_value
    }

    #[inline]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        if const { is_small::<(K, V)>() } {
            store_slot(self, out, slot);
        } else {
            parts::encode_sequence::<(K, V), _>(self.iter(), out, slot);
        }
    }

    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        if const { is_small::<(K, V)>() } {
            return decode_slot(input, slot);
        }
        let mut map = Self::new();
        map.extend(parts::decode_sequence::<(K, V)>(input, slot));
        map
    }

    #[inline]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        if const { is_small::<(K, V)>() } {
            load_slot(self, copy, loader, slot);
        } else if loader.start_if_changed(slot) {
            load_items([self, copy], loader, slot, |map, (key, value)| _ = map.insert(key, value));
        }
    }

    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        if const { is_small::<(K, V)>() } {
            return commit_slot(self, base, patch, slot);
        } else if !sequences::is_patched::<(K, V)>([self.len(), base.len()]) {
            return commit_whole(self, base, patch, slot, |map, out| map.store_as_field(out, slot));
        }
        let Some(difference) = Difference::between(self.iter(), base.iter(), same_entry) else {
            return;
        };
        difference.splice::<(K, V)>(self.len(), patch, slot);
        if patch.is_within_limits() {
            let key = |entry: Option<(&K, _)>| entry.map(|(key, _)| key.clone());
            let keys = difference.as_single().map(|entries| entries.map(key));
            if keys.and_then(|keys| undo_entry(self, base, keys)).is_none() {
                self.restore(base);
            }
        }
    }

    /// Usually the keys are the same, and only one value differs.
    fn restore(&mut self, from: &Self) {
        let restore_entry = |((key, value), (old_key, old_value)): ((&K, &mut V), (&K, &V))| {
            if !value.same(old_value) {
                value.restore(old_value);
            }
            key.same(old_key)
        };
        if self.len() != from.len() || !self.iter_mut().zip(from).all(restore_entry) {
            *self = from.clone();
        }
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_map(self.iter())
    }

    fn to_value(&self) -> Value {
        Value::Map(entry_values(self))
    }
}
