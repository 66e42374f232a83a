//! `Codec` for `BinaryHeap`, whose layout is no part of its code.

use super::Codec;
use super::containers::{counted, decode_all, rename_all, values_of};
use super::decoder::Decoder;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;
use std::collections::BinaryHeap;

impl<T: Codec + Ord> Codec for BinaryHeap<T> {
    fn encode<W: Writer>(&self, out: &mut W) {
        counted(self.len(), out, |out| out.shuffled(self.iter(), T::encode));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        decode_all(input)
    }

    /// Sorting would not do, since items that differ may have one priority.
    fn same(&self, other: &Self) -> bool {
        let copies = |heap: &Self, item: &T| heap.iter().filter(|it| it.same(item)).count();
        self.len() == other.len()
            && (self.iter().zip(other).all(|(a, b)| a.same(b))
                || self.iter().all(|item| copies(self, item) == copies(other, item)))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    fn to_value(&self) -> Value {
        let mut items = values_of(self);
        items.sort_unstable();
        Value::Bag(items)
    }

    fn rename(&mut self, renaming: &Renaming) {
        rename_all(self, renaming);
    }
}
