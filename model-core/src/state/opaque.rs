//! `#[state(opaque)]` fields. The methods mirror `Codec`'s, so the derive can call either trait.

use super::decoder::Decoder;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;
use std::fmt::Debug;
use std::hash::Hash;

pub trait Opaque: Clone + Eq + Hash + Debug + 'static {}

impl<T: Clone + Eq + Hash + Debug + 'static> Opaque for T {}

/// It has no supertraits, since a missing one would be reported once for each method.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an opaque field",
    label = "needs `Clone`, `Eq`, `Hash` and `Debug`"
)]
pub trait OpaqueField: Sized {
    fn encode<W: Writer>(&self, out: &mut W);
    fn decode(input: &mut Decoder<'_>) -> Self;
    fn decode_into(&mut self, input: &mut Decoder<'_>);
    fn same(&self, other: &Self) -> bool;
    fn restore(&mut self, from: &Self);
    fn duplicate(&self) -> Self;
    fn survey(survey: &mut Survey, field: &'static str);
    fn to_value(&self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<T: Opaque> OpaqueField for T {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        out.opaque(self);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        input.tables.get::<Self>(input.number()).clone()
    }

    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        self.clone_from(input.tables.get(input.number()));
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self == other
    }

    #[inline]
    fn restore(&mut self, from: &Self) {
        self.clone_from(from);
    }

    #[inline]
    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn survey(survey: &mut Survey, field: &'static str) {
        survey.opaque::<Self>(field);
    }

    fn to_value(&self) -> Value {
        Value::Atom(format!("{self:?}"))
    }
}
