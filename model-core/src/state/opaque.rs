//! Values that are only compared and shown: `#[state(opaque)]` fields, and [`Opaque`].

use super::Codec;
use super::decoder::Decoder;
use super::fingerprint;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

/// Makes any `Clone + Eq + Hash + Debug` value a [`State`](trait@crate::State).
///
/// It is `#[state(opaque)]` as a type, for parameters, results and the items of collections. Values
/// that are `==` count as one, and reports show them by their `Debug`. It must hold no symmetric id.
///
/// ```
/// use model_core::{Opaque, prelude::*};
///
/// # #[derive(Clone, Debug, PartialEq, Eq, Hash)] struct Url(&'static str);
/// #[model]
/// struct Tabs {
///     open: Vec<Opaque<Url>>,
/// }
///
/// #[model]
/// impl Tabs {
///     #[action(url in [Url("a"), Url("b")].map(Opaque))]
///     fn visit(&mut self, url: Opaque<Url>) -> Option<Opaque<Url>> {
///         self.open.push(url);
///         (self.open.len() > 2).then(|| self.open.remove(0))
///     }
/// }
///
/// assert_eq!(verify(Tabs { open: vec![] }).states(), 7);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque<T>(pub T);

/// Shows only the value.
impl<T: Debug> Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Opaque<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> From<T> for Opaque<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: Clone + Eq + Hash + Debug + 'static> Codec for Opaque<T> {
    const IS_WORTH_NUMBERING: bool = false;

    fn encode<W: Writer>(&self, out: &mut W) {
        out.opaque(&self.0);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self(OpaqueField::decode(input))
    }

    fn same(&self, other: &Self) -> bool {
        self == other
    }

    fn survey(survey: &mut Survey) {
        survey.opaque::<T>(std::any::type_name::<T>());
    }

    fn to_value(&self) -> Value {
        OpaqueField::to_value(&self.0)
    }
}

pub trait OpaqueValue: Clone + Eq + Hash + Debug + 'static {}

impl<T: Clone + Eq + Hash + Debug + 'static> OpaqueValue for T {}

/// Its methods mirror `Codec`'s, so the derive can call either trait. It has no supertraits, since a missing one would be reported once for each method.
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

    fn fingerprint(&self) -> u64 {
        fingerprint::of_value(&self.to_value())
    }
}

#[diagnostic::do_not_recommend]
impl<T: OpaqueValue> OpaqueField for T {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        out.opaque(self);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        input.opaque::<Self>().clone()
    }

    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        self.clone_from(input.opaque());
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
