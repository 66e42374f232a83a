//! `Codec` for our `Set`, `Map` and `Bag`.

use super::Codec;
use super::collections::sealed::Sealed;
use super::collections::{Bag, Map, Set};
use super::containers::{encode_members, entry_values, values_of};
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::bitmaps::{self, Sorted};
use super::fields::{Loader, Patch, sequences};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;

/// The methods that a collection only passes on to its one field.
macro_rules! forward {
    ($inner:ident, #[$inline:meta]) => {
        #[$inline]
        fn decode_into(&mut self, input: &mut Decoder<'_>) {
            self.$inner.decode_into(input);
        }

        #[$inline]
        fn same(&self, other: &Self) -> bool {
            self.$inner.same(&other.$inner)
        }

        #[$inline]
        fn restore(&mut self, from: &Self) {
            self.$inner.restore(&from.$inner);
        }
    };
}

/// `Set` and `Map` are their sorted vectors, except when ids are involved.
macro_rules! sorted_vector {
    ($vector:ident: $item:ty, |$this:ident| $value:expr, $fingerprint:expr, $order:expr, { $($as_field:tt)* }, $($head:tt)*) => {
        $($head)* {
            #[inline(always)]
            fn encode<W: Writer>(&self, out: &mut W) {
                if W::TAKES_PACKED {
                    self.$vector.encode(out);
                } else {
                    encode_members(self.$vector.iter(), out, Codec::encode);
                }
            }

            fn decode(input: &mut Decoder<'_>) -> Self {
                Self { $vector: Sealed::new(Codec::decode(input)) }
            }

            forward!($vector, #[inline(always)]);

            $($as_field)*

            fn survey(survey: &mut Survey) {
                survey.part::<$item>();
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                let $this = self;
                $fingerprint
            }

            fn to_value(&self) -> Value {
                let $this = self;
                $value
            }

            fn rename(&mut self, renaming: &Renaming) {
                self.$vector.rename(renaming);
                self.$vector.sort_unstable_by($order);
            }
        }
    };
}
sorted_vector!(
    items: T,
    |set| Value::Set(values_of(set)),
    fingerprint::of_set(set.iter().map(T::fingerprint)),
    T::cmp,
    {
        #[inline]
        fn store_as_field(&self, out: &mut Encoder, slot: usize) {
            if const { bitmaps::suits::<T>() } {
                bitmaps::encode(self.items.iter(), out, slot);
            } else {
                self.items.store(out, slot);
            }
        }

        fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
            if const { bitmaps::suits::<T>() } {
                bitmaps::decode(input, slot)
            } else {
                Self { items: Sealed::decode_stored(input, slot) }
            }
        }

        #[inline(always)]
        fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
            if !loader.start_if_changed(slot) {
                return;
            } else if const { !bitmaps::suits::<T>() } {
                return self.items.load(&mut copy.items, loader, slot);
            } else if !bitmaps::load(self, copy, loader, slot) {
                sequences::load_items(&mut *self.items, &mut *copy.items, loader, slot);
            }
            copy.items.seal(loader.new_seal(slot));
        }

        #[inline(always)]
        fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
            if const { bitmaps::suits::<T>() } {
                self.items.commit_members(&base.items, patch, slot);
            } else {
                self.items.commit(&base.items, patch, slot);
            }
        }
    },
    impl<T: Codec + Ord> Codec for Set<T>
);
sorted_vector!(
    entries: (K, V),
    |map| Value::Map(entry_values(map)),
    fingerprint::of_map(map.iter()),
    |a, b| a.0.cmp(&b.0),
    {
        #[inline]
        fn store_as_field(&self, out: &mut Encoder, slot: usize) {
            self.entries.store(out, slot);
        }

        fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
            Self { entries: Sealed::decode_stored(input, slot) }
        }

        #[inline(always)]
        fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
            if loader.start_if_changed(slot) {
                self.entries.load(&mut copy.entries, loader, slot);
            }
        }

        #[inline(always)]
        fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
            self.entries.commit(&base.entries, patch, slot);
        }
    },
    impl<K: Codec + Ord, V: Codec> Codec for Map<K, V>
);

impl<T: Codec + Ord> Sorted for Set<T> {
    type Member = T;

    #[inline(always)]
    fn insert_at(&mut self, position: usize, member: T) {
        self.items.insert(position, member);
    }

    #[inline(always)]
    fn remove_at(&mut self, position: usize, _: impl FnOnce() -> T) {
        self.items.remove(position);
    }
}

impl<T: Codec + Ord> Codec for Bag<T> {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        self.counts.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self { counts: Codec::decode(input) }
    }

    forward!(counts, #[inline]);

    #[inline]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        self.counts.store_as_field(out, slot);
    }

    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        Self { counts: Codec::decode_as_field(input, slot) }
    }

    #[inline(always)]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        self.counts.load_as_field(&mut copy.counts, loader, slot);
    }

    #[inline(always)]
    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        self.counts.commit_as_field(&base.counts, patch, slot);
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_set(self.iter().map(T::fingerprint))
    }

    fn to_value(&self) -> Value {
        Value::Bag(values_of(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.counts.rename(renaming);
    }
}
