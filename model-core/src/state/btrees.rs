//! `Codec` for `BTreeSet` and `BTreeMap`.
//!
//! Walking a tree costs as much as encoding small items does. So only a field whose items own
//! memory is loaded, encoded and restored item by item.

use super::Codec;
use super::codec::commit_whole;
use super::containers::{encode_entry, encode_members, entry_values, rename_all, values_of};
use super::decoder::Decoder;
use super::fields::{Loader, Patch};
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

    #[inline(always)]
    fn splice<W: Writer>(
        &self,
        len: usize,
        patch: &mut Patch<'_, W>,
        field: usize,
        write: impl Fn(I::Item, &mut W),
    ) {
        let Self { head, added, removed } = self;
        patch.splice(field, *head..head + removed.len, len, |out| {
            let items = added.first.into_iter().chain(added.rest.clone());
            items.take(added.len).for_each(|item| write(item, out));
        });
    }
}

/// The item that is loaded next, taken from the `old` ones if it is the same.
#[inline(always)]
fn next_item<T: Codec>(
    loader: &mut Loader<'_>,
    field: usize,
    index: usize,
    old: &mut impl Iterator<Item = T>,
) -> T {
    match (loader.start_item_if_changed(field, index), old.next()) {
        (false, Some(kept)) => kept,
        _ => T::decode(&mut loader.input),
    }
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

/// The methods that sets and maps share. An item is made of the `parts`, and `undo` takes the
/// `key`s of the item added and the item removed. If that fails, `reset` copies the whole tree.
macro_rules! tree_methods {
    (
        item: $item:ty = $pattern:pat, parts: ($($part:ident: $ty:ty),+),
        encode: $encode:path, same: $same:path,
        key: $key:expr, undo: $undo:path, reset: $reset:ident
    ) => {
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
            self.len() == other.len()
                && (self.is_empty() || self.iter().zip(other).all(|(a, b)| $same(a, b)))
        }

        fn load_as_field(&mut self, loader: &mut Loader<'_>, field: usize) {
            if const { is_small::<$item>() } {
                return self.decode_into(&mut loader.input);
            }
            let (len, mut old) = (loader.input.number() as usize, take(self).into_iter());
            for index in 0..len {
                let $pattern = next_item(loader, field, index, &mut old);
                self.insert($($part),+);
            }
            loader.end_items(field, len);
        }

        fn commit_as_field<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize) {
            if const { is_small::<$item>() } {
                return commit_whole(self, base, patch, field);
            }
            let Some(difference) = Difference::between(self.iter(), base.iter(), $same) else {
                return;
            };
            difference.splice(self.len(), patch, field, $encode);
            if !patch.is_within_limits() {
                return;
            }
            let keys = difference.as_single().map(|items| items.map($key));
            if keys.and_then(|keys| $undo(self, base, keys)).is_none() {
                self.$reset(base);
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
        item: T = member, parts: (member: T),
        encode: T::encode, same: T::same,
        key: Option::<&T>::cloned, undo: undo_member, reset: clone_from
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
        item: (K, V) = (key, value), parts: (key: K, value: V),
        encode: encode_entry, same: same_entry,
        key: |entry| entry.map(|(key, _)| key.clone()), undo: undo_entry, reset: restore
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
