//! Works on a state field by field, so that a step costs only what it changes.
//!
//! A search keeps a state as its *stored code*, which is a row of *slots*. A field takes one slot,
//! but a struct or an array that owns memory takes one for each of its own fields or items.
//!
//! | A slot with | Holds |
//! |---|---|
//! | A value that owns no memory | Its plain code |
//! | A set of such values | A bitmap: see [`bitmaps`] |
//! | A vector or a `Map` of them | One numbered part if it is short, or else its plain code, which is patched item by item |
//! | A sequence of values that own memory | Its length, and each item as a numbered part: see [`parts`] |
//! | Anything else | One numbered part |
//!
//! So the stored code of a state that owns no memory is its plain code.

pub(super) mod bitmaps;
mod cursor;
mod loader;
pub(super) mod members;
pub(super) mod parts;
mod patch;
pub(super) mod sequences;
mod spares;

pub(crate) use cursor::Cursor;
pub use loader::Loader;
pub use patch::{Patch, PlainPatch};

use super::Codec;
use super::collections::sealed::Seal;
use std::any::Any;
use std::marker::PhantomData;
use std::ops::DerefMut;

/// Bit `i` stands for field `i`. The last bit stands for all fields from the 64th on.
pub type FieldSet = u64;

pub const ALL_FIELDS: FieldSet = !0;
pub(crate) const FIELD_SLOTS: usize = FieldSet::BITS as usize;

/// The fields that code may change, given the `names` that it uses after `self.`.
///
/// A name that is no field could change any.
pub const fn fields_named(fields: &[&str], names: &[&str]) -> FieldSet {
    let mut set = 0;
    let mut n = 0;
    while n < names.len() {
        let mut f = 0;
        while f < fields.len() && !is_same_text(fields[f], names[n]) {
            f += 1;
        }
        if f == fields.len() {
            return ALL_FIELDS;
        }
        set |= 1 << if f < FIELD_SLOTS { f } else { FIELD_SLOTS - 1 };
        n += 1;
    }
    set
}

/// `FIELDS` are those that `self.name` may change besides `name`: all if `T` is `DerefMut`, since
/// the compiler goes on to its target where the field of that name is private.
pub struct ThroughDerefMut<T>(PhantomData<T>);

impl<T: DerefMut> ThroughDerefMut<T> {
    pub const FIELDS: FieldSet = ALL_FIELDS;
}

/// A trait's constant is used only where the type's own does not apply.
pub trait WithoutDerefMut {
    const FIELDS: FieldSet = 0;
}

impl<T> WithoutDerefMut for ThroughDerefMut<T> {}

const fn is_same_text(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut i = 0;
    while i < a.len() && i < b.len() && a[i] == b[i] {
        i += 1;
    }
    i == a.len() && i == b.len()
}

/// A struct or an array with more slots than this is one part instead, where it is a field.
pub(super) const MAX_INNER_SLOTS: usize = 32;

/// Where each slot starts in a code. The entry after the last slot's is the code's length.
type Starts = [usize; FIELD_SLOTS * MAX_INNER_SLOTS + 1];

/// A state's stored code.
pub struct Layout {
    pub(crate) words: Vec<u64>,
    pub(super) first_word: u64,
    pub(crate) len: usize,
    /// Whether the state being loaded into still holds this code's value.
    is_loaded: bool,
    starts: Starts,
}

impl Layout {
    pub(crate) fn empty() -> Box<Self> {
        Box::new(Self {
            words: Vec::new(),
            first_word: 0,
            starts: [0; FIELD_SLOTS * MAX_INNER_SLOTS + 1],
            len: 0,
            is_loaded: false,
        })
    }

    /// Fills an empty vector with the words, and with zeros up to a word past the code's end.
    #[inline]
    fn copy_padded(&self, copy: &mut Vec<u64>) {
        let words = self.words.as_slice();
        if self.len < 3 * 64 {
            // A call of `memcpy` costs more.
            let word = |i| if i < words.len() { words[i] } else { 0 };
            copy.extend_from_slice(&[word(0), word(1), word(2), 0]);
        } else {
            copy.extend_from_slice(words);
            copy.resize(self.len / 64 + 2, 0);
        }
    }
}

/// How a sequence or a set is stored.
#[derive(Clone, Copy, Default)]
enum Form {
    #[default]
    Plain,
    Parts,
    Bitmap(members::Bitmap),
    /// One part.
    Whole,
    /// Plain, after a header of this many bits, which says that it is no bitmap or no part.
    List(usize),
}

impl Form {
    #[inline(always)]
    fn header_bits(self) -> usize {
        if let Self::List(bits) = self { bits } else { 0 }
    }
}

/// What one slot holds in the loaded state. One that is not decoded again keeps it.
#[derive(Default)]
struct Loaded {
    form: Form,
    /// Where each item of a sequence starts, from the start of the slot, and where the last ends.
    offsets: Vec<usize>,
    /// Of its parts. Those past the end are not known.
    numbers: Vec<parts::Number>,
    /// A number for its value, which no other slot or value ever gets.
    seal: Option<Seal>,
    spares: Option<Box<dyn Any>>,
}

impl Loaded {
    #[inline(always)]
    fn replace_number(&mut self, index: usize, number: parts::Number) -> parts::Number {
        if index >= self.numbers.len() {
            self.numbers.resize(index + 1, parts::UNNUMBERED);
        }
        std::mem::replace(&mut self.numbers.as_mut_slice()[index], number)
    }
}

/// How many bits of a [`FieldSet`] stand for fields of `T`.
pub(crate) const fn slots_of<T: Codec>() -> usize {
    if T::FIELD_NAMES.len() < FIELD_SLOTS { T::FIELD_NAMES.len() } else { FIELD_SLOTS }
}

/// The slots of a `T` that is a whole state.
const fn stored_slots<T: Codec>() -> usize {
    match T::SLOTS_OF_FIELDS {
        Some(slots) => slots,
        None => 1,
    }
}

/// Whether a field of this type gives each of its own fields a slot.
pub(super) const fn is_split<T: Codec>() -> bool {
    std::mem::needs_drop::<T>() && matches!(T::SLOTS_OF_FIELDS, Some(1..=MAX_INNER_SLOTS))
}
