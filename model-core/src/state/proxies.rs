//! `Codec` for std's small structs and enums.

use super::Codec;
use super::decoder::Decoder;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::{Field, Record, Value};
use super::writer::Writer;
use std::any::Any;
use std::cmp::{Ordering, Reverse};
use std::convert::Infallible;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::{Saturating, Wrapping};
use std::ops::{
    Bound, ControlFlow, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo,
    RangeToInclusive,
};
use std::task::Poll;

/// Each variant has a name, its tag, and its fields with their names, variables and types.
macro_rules! by_parts {
    ($ty:ty, [$($parameter:ident)*], $shape:ident, $width:literal bits:
        $($name:literal $tag:literal $($path:ident)::+ { $($field:tt: $own:ident $theirs:ident $part:ty),* })+
    ) => {
        #[allow(unused_variables, unreachable_patterns, clippy::init_numbered_fields)]
        impl<$($parameter: Codec),*> Codec for $ty {
            #[inline]
            fn encode<W: Writer>(&self, out: &mut W) {
                match self {
                    $($($path)::+ { $($field: $own),* } => {
                        out.bits($tag, $width);
                        $($own.encode(out);)*
                    })+
                }
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Self {
                match input.bits($width) {
                    $($tag => $($path)::+ { $($field: <$part>::decode(input)),* },)+
                    _ => unreachable!("it was a variant when encoded"),
                }
            }

            #[inline]
            fn same(&self, other: &Self) -> bool {
                match (self, other) {
                    $(($($path)::+ { $($field: $own),* }, $($path)::+ { $($field: $theirs),* }) => {
                        true $(&& $own.same($theirs))*
                    })+
                    _ => false,
                }
            }

            fn survey(survey: &mut Survey) {
                $(survey.part::<$parameter>();)*
            }

            fn to_value(&self) -> Value {
                match self {
                    $($($path)::+ { $($field: $own),* } => Value::$shape(Record {
                        name: $name,
                        fields: vec![$(field(stringify!($field), $own)),*],
                    }),)+
                }
            }

            fn rename(&mut self, renaming: &Renaming) {
                match self {
                    $($($path)::+ { $($field: $own),* } => { $($own.rename(renaming);)* })+
                }
            }
        }
    };
}

fn field(name: &'static str, value: &impl Codec) -> Field {
    Field { name, value: value.to_value(), is_constant: false }
}

by_parts!(Reverse<T>, [T], Struct, 0 bits: "Reverse" 0 Self { 0: a b T });
by_parts!(Wrapping<T>, [T], Struct, 0 bits: "Wrapping" 0 Self { 0: a b T });
by_parts!(Saturating<T>, [T], Struct, 0 bits: "Saturating" 0 Self { 0: a b T });
by_parts!(Range<T>, [T], Struct, 0 bits: "Range" 0 Self { start: a b T, end: c d T });
by_parts!(RangeFrom<T>, [T], Struct, 0 bits: "RangeFrom" 0 Self { start: a b T });
by_parts!(RangeTo<T>, [T], Struct, 0 bits: "RangeTo" 0 Self { end: a b T });
by_parts!(RangeToInclusive<T>, [T], Struct, 0 bits: "RangeToInclusive" 0 Self { end: a b T });
by_parts!(RangeFull, [], Struct, 0 bits: "RangeFull" 0 Self {});
by_parts!(Ordering, [], Variant, 2 bits:
    "Less" 0 Self::Less {}
    "Equal" 1 Self::Equal {}
    "Greater" 2 Self::Greater {}
);
by_parts!(Bound<T>, [T], Variant, 2 bits:
    "Included" 0 Self::Included { 0: a b T }
    "Excluded" 1 Self::Excluded { 0: a b T }
    "Unbounded" 2 Self::Unbounded {}
);
by_parts!(Poll<T>, [T], Variant, 1 bits:
    "Pending" 0 Self::Pending {}
    "Ready" 1 Self::Ready { 0: a b T }
);
by_parts!(ControlFlow<B, C>, [B C], Variant, 1 bits:
    "Continue" 0 Self::Continue { 0: a b C }
    "Break" 1 Self::Break { 0: a b B }
);

impl Codec for Infallible {
    fn encode<W: Writer>(&self, _: &mut W) {}

    fn decode(_: &mut Decoder<'_>) -> Self {
        unreachable!("none was encoded")
    }

    fn same(&self, _: &Self) -> bool {
        true
    }

    fn to_value(&self) -> Value {
        match *self {}
    }
}

impl<T: Codec> Codec for RangeInclusive<T> {
    fn encode<W: Writer>(&self, out: &mut W) {
        self.start().encode(out);
        self.end().encode(out);
        is_exhausted(self).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        let mut range = T::decode(input)..=T::decode(input);
        if bool::decode(input) {
            exhaust(&mut range);
        }
        range
    }

    fn same(&self, other: &Self) -> bool {
        self.start().same(other.start())
            && self.end().same(other.end())
            && is_exhausted(self) == is_exhausted(other)
    }

    fn survey(survey: &mut Survey) {
        survey.part::<T>();
    }

    fn to_value(&self) -> Value {
        let mut fields = vec![field("start", self.start()), field("end", self.end())];
        fields.extend(is_exhausted(self).then(|| field("exhausted", &true)));
        Value::Struct(Record { name: "RangeInclusive", fields })
    }

    fn rename(&mut self, renaming: &Renaming) {
        // No type that can be iterated holds an id.
        if !is_exhausted(self) {
            let mut ends = self.clone().into_inner();
            ends.rename(renaming);
            *self = ends.0..=ends.1;
        }
    }
}

/// Whether it has been iterated to its end, which `start` and `end` do not show.
fn is_exhausted<T>(range: &RangeInclusive<T>) -> bool {
    matches!(range.end_bound(), Bound::Excluded(_))
}

/// `Step` is unstable, so these are all the types that have it.
fn exhaust(range: &mut dyn Any) {
    macro_rules! try_each {
        ($($ty:ty)*) => {$(
            if let Some(range) = range.downcast_mut::<RangeInclusive<$ty>>() {
                range.next();
            }
        )*};
    }
    try_each!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize char Ipv4Addr Ipv6Addr);
}
