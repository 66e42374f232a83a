//! A hash of a value as reports show it, whatever types hold it and however they are encoded.
//!
//! Users' locks hold sums of these, so nothing here may ever change. [`of_value`] defines it, and
//! `Codec::fingerprint` gives the same without building the tree. The names of fields and variants
//! count, but not their order, nor the names of types.

use super::Codec;
use super::value::{Record, Value};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const NUMBER: u64 = key("a number");
const ITEM: u64 = key("an item");
const ENTRY: u64 = key("an entry");

/// The fingerprint of `inner` in the place that `key` stands for. A value's is the sum of those of
/// its parts, so that no part waits for another.
#[inline(always)]
pub const fn keyed(key: u64, inner: u64) -> u64 {
    let product = (key ^ inner) as u128 * 0xd1b5_4a32_d192_ed03;
    product as u64 ^ (product >> 64) as u64
}

/// For a name, and for any other text.
pub const fn key(text: &str) -> u64 {
    let (mut rest, mut hash) = (text.as_bytes(), keyed(GOLDEN, text.len() as u64));
    while let Some((word, after)) = rest.split_first_chunk() {
        (hash, rest) = (keyed(hash, u64::from_le_bytes(*word)), after);
    }
    let mut last = 0;
    while let [byte, after @ ..] = rest {
        (last, rest) = (last << 8 | *byte as u64, after);
    }
    keyed(keyed(hash, last), GOLDEN)
}

#[inline(always)]
pub(super) const fn of_number(number: i128) -> u64 {
    keyed(NUMBER ^ ((number >> 64) as u64).wrapping_mul(GOLDEN), number as u64)
}

#[inline(always)]
pub(super) const fn at(position: u64, item: u64) -> u64 {
    keyed((position + 1).wrapping_mul(GOLDEN), item)
}

#[inline(always)]
pub(crate) fn of_list(items: impl IntoIterator<Item = u64>) -> u64 {
    (0..).zip(items).fold(0, |sum, (position, item)| sum.wrapping_add(at(position, item)))
}

/// Also of a bag.
#[inline(always)]
pub(crate) fn of_set(items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().fold(0, |sum, item| sum.wrapping_add(keyed(ITEM, item)))
}

#[inline(always)]
fn of_entry(key: u64, value: u64) -> u64 {
    keyed(keyed(ENTRY, key), value)
}

#[inline(always)]
pub(super) fn of_map<'a, K: Codec, V: Codec>(entries: impl Iterator<Item = (&'a K, &'a V)>) -> u64 {
    of_set(entries.map(|(key, value)| of_entry(key.fingerprint(), value.fingerprint())))
}

/// Of a variant with one unnamed field.
#[inline(always)]
pub(super) fn holding(variant: u64, inner: u64) -> u64 {
    keyed(variant, keyed(const { key("0") }, inner))
}

/// By value, so that the compiler sees that a number has nothing to drop.
#[inline(always)]
pub(super) fn of_scalar(value: Value) -> u64 {
    let value = std::mem::ManuallyDrop::new(value);
    match *value {
        Value::Bool(it) => of_number(it.into()),
        Value::Int(it) => of_number(it),
        _ => of_value(&std::mem::ManuallyDrop::into_inner(value)),
    }
}

pub(crate) fn of_value(value: &Value) -> u64 {
    let of_fields = |record: &Record| {
        let fields = record.fields.iter().map(|it| keyed(key(it.name), of_value(&it.value)));
        fields.fold(0, u64::wrapping_add)
    };
    match value {
        Value::Bool(it) => of_number((*it).into()),
        Value::Int(it) => of_number(*it),
        Value::HugeInt(it) => of_number(*it as i128),
        Value::Char(it) => of_number(u32::from(*it).into()),
        Value::Text(text) | Value::Atom(text) => key(text),
        Value::Tuple(items) | Value::List(items) => of_list(items.iter().map(of_value)),
        Value::Set(items) | Value::Bag(items) => of_set(items.iter().map(of_value)),
        Value::Map(entries) => {
            of_set(entries.iter().map(|(key, value)| of_entry(of_value(key), of_value(value))))
        }
        Value::Struct(record) => of_fields(record),
        Value::Variant(record) => keyed(key(record.name), of_fields(record)),
    }
}
