//! `Codec` for our `Set`, `Map` and `Bag`.

use super::Codec;
use super::collections::sealed::Sealed;
use super::collections::{Bag, Map, Set};
use super::containers::{encode_members, entry_values, values_of};
use super::decoder::Decoder;
use super::fields::{Loader, Patch};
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

        #[inline(always)]
        fn load_as_field(&mut self, loader: &mut Loader<'_>, field: usize) {
            self.$inner.load_as_field(loader, field);
        }
    };
}

/// `Set` and `Map` are their sorted vectors, except when ids are involved.
macro_rules! sorted_vector {
    ($vector:ident: $item:ty, |$this:ident| $value:expr, $fingerprint:expr, $order:expr, $($head:tt)*) => {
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

            #[inline(always)]
            fn commit_as_field<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize) {
                self.$vector.commit(&base.$vector, patch, field);
            }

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
    impl<T: Codec + Ord> Codec for Set<T>
);
sorted_vector!(
    entries: (K, V),
    |map| Value::Map(entry_values(map)),
    fingerprint::of_map(map.iter()),
    |a, b| a.0.cmp(&b.0),
    impl<K: Codec + Ord, V: Codec> Codec for Map<K, V>
);

impl<T: Codec + Ord> Codec for Bag<T> {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        self.counts.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self { counts: Codec::decode(input) }
    }

    forward!(counts, #[inline]);

    #[inline(always)]
    fn commit_as_field<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize) {
        self.counts.commit_as_field(&base.counts, patch, field);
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
