//! `Codec` for text and slices behind a pointer, and for `Cow`.

use super::Codec;
use super::containers::{counted, decode_all, same_items, values_of};
use super::decoder::Decoder;
use super::fingerprint;
use super::ids::Renaming;
use super::scalars::encode_text;
use super::shape::Survey;
use super::value::Value;
use super::writer::{Writer, encode_items};
use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

macro_rules! pointer {
    ($pointer:ident, is_counted: $is_counted:literal) => {
        impl Codec for $pointer<str> {
            fn encode<W: Writer>(&self, out: &mut W) {
                if $is_counted {
                    out.counted_pointer(self.as_ptr().addr());
                }
                encode_text(self, out);
            }

            fn decode(input: &mut Decoder<'_>) -> Self {
                String::decode(input).into()
            }

            fn same(&self, other: &Self) -> bool {
                self == other
            }

            fn survey(survey: &mut Survey) {
                survey.shape.has_counted_pointer |= $is_counted;
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                fingerprint::key(self)
            }

            fn to_value(&self) -> Value {
                Value::Text(self.to_string())
            }

            fn from_text(text: &str) -> Option<Self> {
                String::from_text(text).map(Self::from)
            }
        }

        impl<T: Codec> Codec for $pointer<[T]> {
            fn encode<W: Writer>(&self, out: &mut W) {
                if $is_counted {
                    out.counted_pointer(self.as_ptr().addr());
                }
                counted(self.len(), out, |out| encode_items(self, out));
            }

            fn decode(input: &mut Decoder<'_>) -> Self {
                decode_all(input)
            }

            fn same(&self, other: &Self) -> bool {
                same_items(self, other)
            }

            fn survey(survey: &mut Survey) {
                survey.shape.has_counted_pointer |= $is_counted;
                survey.part::<T>();
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                fingerprint::of_list(self.iter().map(T::fingerprint))
            }

            fn to_value(&self) -> Value {
                Value::List(values_of(self.iter()))
            }

            fn rename(&mut self, renaming: &Renaming) {
                let mut items = self.to_vec();
                items.rename(renaming);
                *self = items.into();
            }
        }
    };
}
pointer!(Box, is_counted: false);
pointer!(Rc, is_counted: true);
pointer!(Arc, is_counted: true);

/// Whether it borrows is no part of a state.
impl<B: ?Sized + ToOwned<Owned: Codec>> Codec for Cow<'static, B> {
    fn encode<W: Writer>(&self, out: &mut W) {
        with_owned(self, |owned| owned.encode(out));
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self::Owned(Codec::decode(input))
    }

    fn same(&self, other: &Self) -> bool {
        with_owned(self, |owned| with_owned(other, |other| owned.same(other)))
    }

    fn survey(survey: &mut Survey) {
        survey.part::<B::Owned>();
    }

    fn to_value(&self) -> Value {
        with_owned(self, Codec::to_value)
    }

    fn from_text(text: &str) -> Option<Self> {
        Codec::from_text(text).map(Self::Owned)
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.to_mut().rename(renaming);
    }
}

#[expect(clippy::ptr_arg, reason = "an owned value needs no copy")]
fn with_owned<B: ?Sized + ToOwned, R>(value: &Cow<'_, B>, read: impl FnOnce(&B::Owned) -> R) -> R {
    match value {
        Cow::Borrowed(borrowed) => read(&(*borrowed).to_owned()),
        Cow::Owned(owned) => read(owned),
    }
}
