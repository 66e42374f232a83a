//! `Codec` for `IndexSet` and `IndexMap`, whose order is part of their code.

use super::Codec;
use super::containers::{counted, decode_all, encode_entry, rename_all, values_of};
use super::decoder::Decoder;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;
use indexmap::{IndexMap, IndexSet};
use std::hash::{BuildHasher, Hash};

impl<T, S> Codec for IndexSet<T, S>
where
    T: Codec + Eq + Hash,
    S: BuildHasher + Clone + Default + 'static,
{
    fn encode<W: Writer>(&self, out: &mut W) {
        counted(self.len(), out, |out| self.iter().for_each(|item| item.encode(out)));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    fn same(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.same(b))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    fn to_value(&self) -> Value {
        Value::List(values_of(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        rename_all(self, renaming);
    }
}

impl<K, V, S> Codec for IndexMap<K, V, S>
where
    K: Codec + Eq + Hash,
    V: Codec,
    S: BuildHasher + Clone + Default + 'static,
{
    fn encode<W: Writer>(&self, out: &mut W) {
        counted(self.len(), out, |out| self.iter().for_each(|entry| encode_entry(entry, out)));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    fn same(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.iter().zip(other).all(|(a, b)| a.0.same(b.0) && a.1.same(b.1))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<(K, V)>();
    }

    /// A list of entries, since a map's value would hide a change of order.
    fn to_value(&self) -> Value {
        let entry = |(key, value): (&K, &V)| Value::Tuple(vec![key.to_value(), value.to_value()]);
        Value::List(self.iter().map(entry).collect())
    }

    fn rename(&mut self, renaming: &Renaming) {
        rename_all(self, renaming);
    }
}
