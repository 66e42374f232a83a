//! `Codec` for `HashSet` and `HashMap`, whose order is no part of their code.

use super::Codec;
use super::containers::{counted, decode_all, encode_entry, entry_values, rename_all, values_of};
use super::decoder::Decoder;
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}

impl<T, S> Codec for HashSet<T, S>
where
    T: Codec + Eq + Hash,
    S: BuildHasher + Clone + Default + 'static,
{
    fn encode<W: Writer>(&self, out: &mut W) {
        counted(self.len(), out, |out| out.shuffled(self.iter(), T::encode));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    fn same(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|a| other.get(a).is_some_and(|b| a.same(b)))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_set(self.iter().map(T::fingerprint))
    }

    fn to_value(&self) -> Value {
        Value::Set(sorted(values_of(self)))
    }

    fn rename(&mut self, renaming: &Renaming) {
        rename_all(self, renaming);
    }
}

impl<K, V, S> Codec for HashMap<K, V, S>
where
    K: Codec + Eq + Hash,
    V: Codec,
    S: BuildHasher + Clone + Default + 'static,
{
    fn encode<W: Writer>(&self, out: &mut W) {
        counted(self.len(), out, |out| out.shuffled(self.iter(), encode_entry));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    fn same(&self, other: &Self) -> bool {
        let is_in_other = |(key, value): (&K, &V)| {
            other.get_key_value(key).is_some_and(|(k, v)| key.same(k) && value.same(v))
        };
        self.len() == other.len() && self.iter().all(is_in_other)
    }

    fn survey(survey: &mut Survey) {
        survey.part::<(K, V)>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::of_map(self.iter())
    }

    fn to_value(&self) -> Value {
        Value::Map(sorted(entry_values(self)))
    }

    fn rename(&mut self, renaming: &Renaming) {
        rename_all(self, renaming);
    }
}
