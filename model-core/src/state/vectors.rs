//! `Codec` for `Vec`, `SmallVec` and `VecDeque`.

use super::Codec;
use super::codec::commit_whole;
use super::collections::sealed::{Sealed, Untouched};
use super::containers::{counted, decode_all, restore_items, same_items, values_of};
use super::decoder::Decoder;
use super::fields::{Loader, Patch};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::{Writer, encode_items, is_small};
use smallvec::{Array, SmallVec};
use std::collections::VecDeque;
use std::mem::take;

/// How many items are the same at the start of both slices, and how many others at the end.
#[inline(always)]
fn same_at_ends<T: Codec>(a: &[T], b: &[T], known: Untouched) -> (usize, usize) {
    let shared = if a.len() < b.len() { a.len() } else { b.len() };
    let mut head = if shared < known.head as usize { shared } else { known.head as usize };
    while head < shared && a[head].same(&b[head]) {
        head += 1;
    }
    let mut tail =
        if shared - head < known.tail as usize { shared - head } else { known.tail as usize };
    // Where the lengths are equal, the item after the head is known to differ.
    let differing = (a.len() == b.len()) as usize;
    while head + differing + tail < shared && a[a.len() - 1 - tail].same(&b[b.len() - 1 - tail]) {
        tail += 1;
    }
    (head, tail)
}

/// Not a loop, which the compiler would turn back into `memcpy`.
#[inline(always)]
fn restore_up_to_three<T: Codec>(items: &mut [T], from: &[T]) {
    let len = items.len();
    if len > 0 {
        items[0].restore(&from[0]);
        items[len / 2].restore(&from[len / 2]);
        items[len - 1].restore(&from[len - 1]);
    }
}

/// An item of one byte is encoded as quickly as it is compared.
const fn is_patched_by_item<T>() -> bool {
    size_of::<T>() > 1
}

trait Vector {
    /// `Codec::commit_as_field`, without a look at the items that are `known` to be the same.
    fn commit_items<W: Writer>(
        &mut self,
        base: &Self,
        patch: &mut Patch<'_, W>,
        field: usize,
        known: Untouched,
    );
}

macro_rules! vector {
    ($vector:ty, $item:ty, $($generics:tt)*) => {
        impl<$($generics)*> Vector for $vector {
            #[inline(always)]
            fn commit_items<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize, known: Untouched) {
                if const { !is_patched_by_item::<$item>() } {
                    return commit_whole(self, base, patch, field);
                }
                let (items, old) = (self.as_mut_slice(), base.as_slice());
                let (head, tail) = same_at_ends(items, old, known);
                let (len, removed) = (items.len(), head..old.len() - tail);
                if head == len && len == old.len() {
                    return;
                }
                let added = &mut items[head..len - tail];
                patch.splice(field, removed.clone(), len, |out| encode_items(added, out));
                if !patch.is_within_limits() {
                    return;
                }
                match (added.len(), removed.len()) {
                    (1, 0) => drop(self.remove(head)),
                    (0, 1) => self.insert(head, old[head].clone()),
                    _ if len == old.len() => restore_items(added, &old[removed]),
                    _ => self.restore(base),
                }
            }
        }

        impl<$($generics)*> Codec for $vector {
            #[inline(always)]
            fn encode<W: Writer>(&self, out: &mut W) {
                let items = self.as_slice();
                counted(items.len(), out, |out| encode_items(items, out));
            }

            fn decode(input: &mut Decoder<'_>) -> Self {
                decode_all(input)
            }

            #[inline]
            fn decode_into(&mut self, input: &mut Decoder<'_>) {
                let len = input.number() as usize;
                self.truncate(len);
                let items = self.as_mut_slice();
                let mut i = 0;
                while i < items.len() {
                    items[i].decode_into(input);
                    i += 1;
                }
                while i < len {
                    self.push(Codec::decode(input));
                    i += 1;
                }
            }

            #[inline]
            fn same(&self, other: &Self) -> bool {
                same_items(self.as_slice(), other.as_slice())
            }

            #[inline(always)]
            fn restore(&mut self, from: &Self) {
                #[inline]
                fn resize<$($generics)*>(vector: &mut $vector, from: &[$item]) {
                    vector.truncate(from.len());
                    let mut kept = vector.len();
                    while kept < from.len() {
                        vector.push(from[kept].clone());
                        kept += 1;
                    }
                }
                let (from, len) = (from.as_slice(), self.len());
                if len != from.len() {
                    resize(self, from);
                }
                let kept = if len < from.len() { len } else { from.len() };
                let (items, from) = (self.as_mut_slice().split_at_mut(kept).0, from.split_at(kept).0);
                // A call of `memcpy` costs more than copying a few items.
                if const { is_small::<$item>() } && kept > 3 {
                    items.clone_from_slice(from);
                } else if const { is_small::<$item>() } {
                    restore_up_to_three(items, from);
                } else {
                    restore_items(items, from);
                }
            }

            #[inline(always)]
            fn load_as_field(&mut self, loader: &mut Loader<'_>, field: usize) {
                if const { !is_patched_by_item::<$item>() } {
                    return self.decode_into(&mut loader.input);
                }
                let len = loader.input.number() as usize;
                self.truncate(len);
                let mut i = 0;
                while i < len {
                    if loader.start_item_if_changed(field, i) {
                        match self.as_mut_slice().get_mut(i) {
                            Some(item) => item.decode_into(&mut loader.input),
                            None => self.push(Codec::decode(&mut loader.input)),
                        }
                    }
                    i += 1;
                }
                loader.end_items(field, len);
            }

            #[inline(always)]
            fn commit_as_field<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize) {
                self.commit_items(base, patch, field, Untouched::NONE);
            }

            fn survey(survey: &mut Survey) {
                survey.part::<$item>();
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                fingerprint::of_list(self.iter().map(Codec::fingerprint))
            }

            fn to_value(&self) -> Value {
                Value::List(values_of(self))
            }

            fn rename(&mut self, renaming: &Renaming) {
                self.iter_mut().for_each(|item| item.rename(renaming));
            }
        }
    };
}
vector!(Vec<T>, T, T: Codec);
vector!(SmallVec<A>, A::Item, A: Array<Item: Codec> + 'static);

impl<A: Array<Item: Codec> + 'static> Sealed<A> {
    /// `Codec::commit_as_field`, without a look at the items that no step has touched.
    #[inline(always)]
    pub(crate) fn commit<W: Writer>(
        &mut self,
        base: &Self,
        patch: &mut Patch<'_, W>,
        field: usize,
    ) {
        let seal = patch.seal(field);
        let known = self.untouched_since(seal);
        self.commit_items(base, patch, field, known);
        if patch.is_within_limits() {
            self.seal(seal);
        }
    }
}

impl<T: Codec> Codec for VecDeque<T> {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        let (front, back) = self.as_slices();
        counted(self.len(), out, |out| {
            encode_items(front, out);
            encode_items(back, out);
        });
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        let mut items = Vec::from(take(self));
        items.decode_into(input);
        *self = items.into();
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.same(b))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_list(self.iter().map(T::fingerprint))
    }

    fn to_value(&self) -> Value {
        Value::List(values_of(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.iter_mut().for_each(|item| item.rename(renaming));
    }
}
