//! `Codec` for values without parts.

use super::Codec;
use super::decoder::Decoder;
use super::fingerprint;
use super::value::Value;
use super::writer::Writer;
use std::marker::PhantomData;
use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

/// Implements `Codec` for a type whose `==` is exact.
macro_rules! scalar {
    ($ty:ty, |$this:ident, $out:ident| $encode:expr, |$input:ident| $decode:expr, $value:expr $(, $parse:expr)?) => {
        impl Codec for $ty {
            #[inline(always)]
            fn encode<W: Writer>(&self, $out: &mut W) {
                let $this = *self;
                $encode;
            }

            #[inline(always)]
            fn decode($input: &mut Decoder<'_>) -> Self {
                $decode
            }

            #[inline(always)]
            fn same(&self, other: &Self) -> bool {
                *self == *other
            }

            #[inline(always)]
            fn restore(&mut self, from: &Self) {
                *self = *from;
            }

            fn to_value(&self) -> Value {
                let $this = *self;
                $value
            }

            #[inline(always)]
            fn fingerprint(&self) -> u64 {
                let $this = *self;
                fingerprint::of_scalar($value)
            }

            $(fn from_text(text: &str) -> Option<Self> {
                $parse(text)
            })?
        }
    };
}

/// The choice is made at compile time, so that it costs an unoptimized search nothing.
macro_rules! write_integer {
    ($out:ident, $code:expr, $is_signed:literal) => {
        if const { W::TAKES_INTEGERS } {
            $out.integer($code, $is_signed)
        } else {
            $out.number($code)
        }
    };
}

macro_rules! unsigned {
    ($($int:ty)*) => {$(
        scalar!($int, |n, out| write_integer!(out, n as u64, false), |input| input.number() as Self, Value::Int(n as i128), parsed);
    )*};
}
unsigned!(u8 u16 u32 u64 usize);

// Zigzag order (0, -1, 1, -2, …) keeps numbers near zero short.
macro_rules! signed {
    ($($int:ty)*) => {$(
        scalar!(
            $int,
            |n, out| write_integer!(out, ((n as i64) << 1 ^ (n as i64) >> 63) as u64, true),
            |input| {
                let zigzag = input.number();
                ((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)) as Self
            },
            Value::Int(n as i128),
            parsed
        );
    )*};
}
signed!(i8 i16 i32 i64 isize);

scalar!(
    u128,
    |n, out| (n as u64, (n >> 64) as u64).encode(out),
    |input| input.number() as u128 | (input.number() as u128) << 64,
    i128::try_from(n).map_or(Value::HugeInt(n), Value::Int),
    parsed
);

scalar!(
    i128,
    |n, out| Codec::encode(&((n << 1 ^ n >> 127) as u128), out),
    |input| {
        let zigzag = <u128 as Codec>::decode(input);
        (zigzag >> 1) as i128 ^ -((zigzag & 1) as i128)
    },
    Value::Int(n),
    parsed
);

macro_rules! non_zero {
    ($($int:ty)*) => {$(
        scalar!(
            NonZero<$int>,
            |n, out| Codec::encode(&n.get(), out),
            |input| Self::new(Codec::decode(input)).expect("it was not zero when encoded"),
            Codec::to_value(&n.get()),
            parsed
        );
    )*};
}
non_zero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

scalar!(bool, |b, out| out.bits(b as u64, 1), |input| input.bits(1) != 0, Value::Bool(b));

scalar!(
    char,
    |c, out| out.number(c as u64),
    |input| char::from_u32(input.number() as u32).expect("it was a char when encoded"),
    Value::Char(c)
);

scalar!(
    Duration,
    |time, out| (time.as_secs(), time.subsec_nanos()).encode(out),
    |input| Duration::new(input.number(), input.number() as u32),
    Value::Atom(format!("{time:?}"))
);

scalar!(
    &'static str,
    |text, out| out.opaque(&text),
    |input| super::opaque::OpaqueField::decode(input),
    Value::Text(text.to_owned()),
    |text| unquoted(text).map(|text| &*text.leak())
);

macro_rules! floats {
    ($($float:ident)*) => {$(
        impl Codec for $float {
            // Reversed, round numbers have few bits.
            #[inline]
            fn encode<W: Writer>(&self, out: &mut W) {
                out.number(self.to_bits().reverse_bits() as u64);
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Self {
                let reversed = input.number() << (64 - 8 * size_of::<Self>());
                Self::from_bits(reversed.reverse_bits() as _)
            }

            #[inline]
            fn same(&self, other: &Self) -> bool {
                self.to_bits() == other.to_bits()
            }

            fn to_value(&self) -> Value {
                if self.is_nan() && !self.same(&Self::NAN) {
                    Value::Atom(format!("NaN({:#x})", self.to_bits()))
                } else {
                    Value::Atom(format!("{self:?}"))
                }
            }

            fn from_text(text: &str) -> Option<Self> {
                parsed(text)
            }
        }
    )*};
}
floats!(f32 f64);

#[inline]
pub(super) fn encode_text(text: &str, out: &mut impl Writer) {
    if out.enter(text.len()) {
        out.number(text.len() as u64);
        for byte in text.bytes() {
            out.bits(byte.into(), 8);
        }
        out.leave();
    }
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// Undoes `Debug` for a string.
fn unquoted(text: &str) -> Option<String> {
    let mut chars = text.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut plain = String::new();
    while let Some(c) = chars.next() {
        plain.push(match (c, (c == '\\').then(|| chars.next())) {
            (c, None) => c,
            (_, Some(Some('u'))) => {
                let digits: String = chars.by_ref().skip(1).take_while(|&c| c != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            (_, Some(Some('n'))) => '\n',
            (_, Some(Some('r'))) => '\r',
            (_, Some(Some('t'))) => '\t',
            (_, Some(Some('0'))) => '\0',
            (_, Some(other)) => other?,
        });
    }
    Some(plain)
}

impl Codec for String {
    fn encode<W: Writer>(&self, out: &mut W) {
        encode_text(self, out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        let mut text = Self::new();
        text.decode_into(input);
        text
    }

    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        let mut bytes = std::mem::take(self).into_bytes();
        bytes.clear();
        bytes.extend((0..input.number()).map(|_| input.bits(8) as u8));
        *self = Self::from_utf8(bytes).expect("it was UTF-8 when encoded");
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self == other
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        fingerprint::key(self)
    }

    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn from_text(text: &str) -> Option<Self> {
        unquoted(text)
    }
}

impl<T: ?Sized + 'static> Codec for PhantomData<T> {
    fn encode<W: Writer>(&self, _: &mut W) {}

    fn decode(_: &mut Decoder<'_>) -> Self {
        Self
    }

    fn same(&self, _: &Self) -> bool {
        true
    }

    fn to_value(&self) -> Value {
        Value::Atom("PhantomData".to_owned())
    }
}
