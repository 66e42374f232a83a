//! `Codec` for values with a fixed number of parts: tuples, arrays, options, results, pointers.

use super::Codec;
use super::codec::{commit_slot, decode_slot, load_slot, store_slot};
use super::containers::{restore_items, same_items, values_of};
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::{ALL_FIELDS, FieldSet, Loader, MAX_INNER_SLOTS, Patch};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::{Record, Value};
use super::writer::{Word, Writer, encode_items, is_small};
use std::rc::Rc;
use std::sync::Arc;

macro_rules! tuple {
    ($($part:ident $i:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "for the empty tuple")]
        impl<$($part: Codec),*> Codec for ($($part,)*) {
            const MAY_HAVE_CONSTANTS: bool = false $(|| $part::MAY_HAVE_CONSTANTS)*;
            const IS_WORTH_NUMBERING: bool = false $(|| $part::IS_WORTH_NUMBERING)*;

            #[inline(always)]
            fn encode<W: Writer>(&self, out: &mut W) {
                $(self.$i.encode(out);)*
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Self {
                ($($part::decode(input),)*)
            }

            #[inline]
            fn decode_into(&mut self, input: &mut Decoder<'_>) {
                $(self.$i.decode_into(input);)*
            }

            #[inline]
            fn same(&self, other: &Self) -> bool {
                true $(&& self.$i.same(&other.$i))*
            }

            #[inline]
            fn restore(&mut self, from: &Self) {
                $(self.$i.restore(&from.$i);)*
            }

            // Unoptimized, a tuple's `clone` is a call, and a part's key is copied for every step.
            #[inline(always)]
            fn duplicate(&self) -> Self {
                ($(self.$i.duplicate(),)*)
            }

            fn survey(survey: &mut Survey) {
                $(survey.part::<$part>();)*
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                0u64 $(.wrapping_add(fingerprint::at($i, self.$i.fingerprint())))*
            }

            fn to_value(&self) -> Value {
                Value::Tuple(vec![$(self.$i.to_value()),*])
            }

            #[inline]
            fn changed_constant(&self, other: &Self, _: FieldSet) -> Option<&'static str> {
                None $(.or(self.$i.changed_constant(&other.$i, ALL_FIELDS)))*
            }

            fn rename(&mut self, renaming: &Renaming) {
                $(self.$i.rename(renaming);)*
            }
        }
    };
}
for_each_tuple!(tuple);

impl<T: Codec, const N: usize> Codec for [T; N] {
    const IS_WORTH_NUMBERING: bool = N > 0 && T::IS_WORTH_NUMBERING;
    const MAY_HAVE_CONSTANTS: bool = T::MAY_HAVE_CONSTANTS;

    #[inline(always)]
    fn encode<W: Writer>(&self, out: &mut W) {
        if const { W::TAKES_PACKED && is_small::<Self>() && N < 64 } {
            // Starting from zero, the compiler knows where each item of a fixed width goes.
            let mut word = Word::EMPTY;
            let mut i = 0;
            while i < N {
                self[i].encode(&mut word);
                i += 1;
            }
            if word.fits() {
                return out.bits(word.bits, word.len);
            }
        }
        encode_long_array(self, out);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Self {
        std::array::from_fn(|_| T::decode(input))
    }

    #[inline(always)]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        let mut i = 0;
        while i < N {
            self[i].decode_into(input);
            i += 1;
        }
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        same_items(self, other)
    }

    #[inline(always)]
    fn restore(&mut self, from: &Self) {
        if const { std::mem::needs_drop::<T>() } {
            restore_items(self, from);
        } else {
            *self = from.clone();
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

    #[inline(always)]
    fn changed_constant(&self, other: &Self, _: FieldSet) -> Option<&'static str> {
        let mut i = 0;
        while i < N && T::MAY_HAVE_CONSTANTS {
            if let found @ Some(_) = self[i].changed_constant(&other[i], ALL_FIELDS) {
                return found;
            }
            i += 1;
        }
        None
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.iter_mut().for_each(|item| item.rename(renaming));
    }

    const SLOTS: usize = if has_slot_for_each::<T, N>() { N } else { 1 };

    #[inline(always)]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        if const { has_slot_for_each::<T, N>() } {
            (0..N).for_each(|i| store_slot(&self[i], out, slot + i));
        } else {
            store_slot(self, out, slot);
        }
    }

    #[inline(always)]
    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        if const { has_slot_for_each::<T, N>() } {
            std::array::from_fn(|i| decode_slot(input, slot + i))
        } else {
            decode_slot(input, slot)
        }
    }

    #[inline(always)]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        if const { has_slot_for_each::<T, N>() } {
            (0..N).for_each(|i| load_slot(&mut self[i], &mut copy[i], loader, slot + i));
        } else {
            load_slot(self, copy, loader, slot);
        }
    }

    #[inline(always)]
    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        if const { has_slot_for_each::<T, N>() } {
            (0..N).for_each(|i| commit_slot(&mut self[i], &base[i], patch, slot + i));
        } else {
            commit_slot(self, base, patch, slot);
        }
    }
}

const fn has_slot_for_each<T, const N: usize>() -> bool {
    std::mem::needs_drop::<T>() && 0 < N && N <= MAX_INNER_SLOTS
}

#[inline]
fn encode_long_array<T: Codec, W: Writer>(items: &[T], out: &mut W) {
    encode_items(items, out);
}

impl<T: Codec> Codec for Option<T> {
    const IS_WORTH_NUMBERING: bool = T::IS_WORTH_NUMBERING;

    #[inline(always)]
    fn encode<W: Writer>(&self, out: &mut W) {
        match self {
            None => out.bits(0, 1),
            Some(value) => {
                out.bits(1, 1);
                value.encode(out);
            }
        }
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Self {
        if input.bits(1) == 0 { None } else { Some(T::decode(input)) }
    }

    #[inline]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        match self {
            Some(value) if const { std::mem::needs_drop::<T>() } => match input.bits(1) {
                0 => *self = None,
                _ => value.decode_into(input),
            },
            _ => *self = Self::decode(input),
        }
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(a), Some(b)) => a.same(b),
            (None, None) => true,
            _ => false,
        }
    }

    #[inline]
    fn restore(&mut self, from: &Self) {
        match (self, from) {
            (Some(value), Some(from)) if const { std::mem::needs_drop::<T>() } => {
                value.restore(from)
            }
            (this, _) => *this = from.clone(),
        }
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        match self {
            None => const { fingerprint::keyed(fingerprint::key("None"), 0) },
            Some(value) => {
                fingerprint::holding(const { fingerprint::key("Some") }, value.fingerprint())
            }
        }
    }

    fn to_value(&self) -> Value {
        Value::Variant(match self {
            None => Record { name: "None", fields: Vec::new() },
            Some(value) => Record::holding("Some", value.to_value()),
        })
    }

    fn rename(&mut self, renaming: &Renaming) {
        if let Some(value) = self {
            value.rename(renaming);
        }
    }
}

impl<T: Codec, E: Codec> Codec for Result<T, E> {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        out.bits(self.is_err() as u64, 1);
        match self {
            Ok(value) => value.encode(out),
            Err(error) => error.encode(out),
        }
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Self {
        if input.bits(1) == 0 { Ok(T::decode(input)) } else { Err(E::decode(input)) }
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Ok(a), Ok(b)) => a.same(b),
            (Err(a), Err(b)) => a.same(b),
            _ => false,
        }
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
        survey.part::<E>();
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        match self {
            Ok(value) => {
                fingerprint::holding(const { fingerprint::key("Ok") }, value.fingerprint())
            }
            Err(error) => {
                fingerprint::holding(const { fingerprint::key("Err") }, error.fingerprint())
            }
        }
    }

    fn to_value(&self) -> Value {
        Value::Variant(match self {
            Ok(value) => Record::holding("Ok", value.to_value()),
            Err(error) => Record::holding("Err", error.to_value()),
        })
    }

    fn rename(&mut self, renaming: &Renaming) {
        match self {
            Ok(value) => value.rename(renaming),
            Err(error) => error.rename(renaming),
        }
    }
}

macro_rules! pointer {
    ($pointer:ident, $make_mut:path, $get_mut:expr, is_counted: $is_counted:literal) => {
        impl<T: Codec> Codec for $pointer<T> {
            const MAY_HAVE_CONSTANTS: bool = T::MAY_HAVE_CONSTANTS;

            #[inline]
            fn changed_constant(&self, other: &Self, _: FieldSet) -> Option<&'static str> {
                T::changed_constant(self, other, ALL_FIELDS)
            }

            #[inline]
            fn encode<W: Writer>(&self, out: &mut W) {
                if $is_counted {
                    out.counted_pointer(std::ptr::from_ref::<T>(self).addr());
                }
                if out.enter(1) {
                    T::encode(self, out);
                    out.leave();
                }
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Self {
                Self::new(T::decode(input))
            }

            /// Afterwards the pointer is shared with no other.
            #[inline]
            fn decode_into(&mut self, input: &mut Decoder<'_>) {
                match $get_mut(self) {
                    Some(value) => T::decode_into(value, input),
                    None => *self = Self::decode(input),
                }
            }

            #[inline]
            fn same(&self, other: &Self) -> bool {
                std::ptr::eq::<T>(&**self, &**other) || T::same(self, other)
            }

            fn survey(survey: &mut Survey) {
                survey.shape.has_counted_pointer |= $is_counted;
                survey.part::<T>();
            }

            #[inline]
            fn fingerprint(&self) -> u64 {
                T::fingerprint(self)
            }

            fn to_value(&self) -> Value {
                T::to_value(self)
            }

            fn rename(&mut self, renaming: &Renaming) {
                T::rename($make_mut(self), renaming);
            }
        }
    };
}
pointer!(Box, Box::as_mut, |it| Some(Box::as_mut(it)), is_counted: false);
pointer!(Rc, Rc::make_mut, Rc::get_mut, is_counted: true);
pointer!(Arc, Arc::make_mut, Arc::get_mut, is_counted: true);
