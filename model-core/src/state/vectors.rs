//! `Codec` for `Vec`, `SmallVec` and `VecDeque`.

use super::Codec;
use super::collections::sealed::Untouched;
use super::containers::{counted, decode_all, restore_items, same_items, values_of};
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::sequences::{self, Vector};
use super::fields::{Loader, Patch};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::{Writer, encode_items, is_small};
use smallvec::{Array, SmallVec};
use std::collections::VecDeque;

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

macro_rules! vector {
    ($vector:ty, $item:ty, $($generics:tt)*) => {
        impl<$($generics)*> Vector for $vector {
            type Item = $item;

            #[inline(always)]
            fn items(&self) -> &[$item] {
                self.as_slice()
            }

            #[inline(always)]
            fn items_mut(&mut self) -> &mut [$item] {
                self.as_mut_slice()
            }

            #[inline(always)]
            fn insert(&mut self, index: usize, item: $item) {
                self.insert(index, item);
            }

            #[inline(always)]
            fn remove(&mut self, index: usize) {
                self.remove(index);
            }

            #[inline(always)]
            fn truncate(&mut self, len: usize) {
                self.truncate(len);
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

            #[inline]
            fn store_as_field(&self, out: &mut Encoder, slot: usize) {
                sequences::store(self, out, slot);
            }

            fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
                sequences::decode(input, slot)
            }

            #[inline(always)]
            fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
                if loader.start_if_changed(slot) {
                    sequences::load(self, copy, loader, slot);
                }
            }

            #[inline(always)]
            fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
                sequences::commit(self, base, patch, slot, Untouched::NONE);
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

    #[inline]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        // From the front again, it stays in one piece.
        self.clear();
        for _ in 0..input.number() {
            self.push_back(T::decode(input));
        }
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        let (len, mut i) = (self.len(), 0);
        while i < len && len == other.len() && self[i].same(&other[i]) {
            i += 1;
        }
        i == len && len == other.len()
    }

    #[inline(always)]
    fn restore(&mut self, from: &Self) {
        if !self.same(from) {
            self.clear();
            from.iter().for_each(|item| self.push_back(item.clone()));
        }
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
