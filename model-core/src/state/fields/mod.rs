//! Works on a state's code field by field, so that a step costs only what it changes.

mod cursor;
mod loader;
mod patch;

pub(crate) use cursor::Cursor;
pub use loader::Loader;
pub use patch::Patch;

use super::Codec;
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

/// A state's code, and where each field starts in it.
pub struct Layout {
    pub(crate) words: Vec<u64>,
    pub(super) first_word: u64,
    /// The entry after the last field's is `len`.
    starts: [usize; FIELD_SLOTS + 1],
    pub(crate) len: usize,
    /// Whether the state being loaded into still holds this code's value.
    is_loaded: bool,
    /// The seal of the first field. The others count up from it, and none is ever reused.
    first_seal: u64,
}

impl Layout {
    pub(crate) fn empty() -> Self {
        let starts = [0; FIELD_SLOTS + 1];
        Self { words: Vec::new(), first_word: 0, starts, len: 0, is_loaded: false, first_seal: 0 }
    }
}

/// Where each item of a sequence starts, from the start of its field, and where the last one ends.
type ItemOffsets = Vec<usize>;

pub(crate) const fn slots_of<T: Codec>() -> usize {
    if T::FIELD_NAMES.len() < FIELD_SLOTS { T::FIELD_NAMES.len() } else { FIELD_SLOTS }
}
