//! What a state is: a value that packs into bits exactly, and that can be shown as a tree.
//!
//! A value's *code* is a string of bits, lowest first, held in `u64` words. Two values of a type
//! have the same code exactly when they are the same, and no code is a prefix of another. So
//! zeros can be added to a code's end, or trimmed from it, without confusing two values.

macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!();
        $implement!(A 0);
        $implement!(A 0 B 1);
        $implement!(A 0 B 1 C 2);
        $implement!(A 0 B 1 C 2 D 3);
        $implement!(A 0 B 1 C 2 D 3 E 4);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10);
        $implement!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
}

mod btrees;
pub(crate) mod canonical;
#[doc(hidden)]
mod codec;
pub mod collections;
mod colouring;
mod compounds;
mod containers;
#[doc(hidden)]
pub(crate) mod decoder;
pub(crate) mod diff;
pub(crate) mod digest;
#[doc(hidden)]
pub(crate) mod encoder;
#[doc(hidden)]
pub(crate) mod fields;
#[doc(hidden)]
pub(crate) mod fingerprint;
pub(crate) mod finite;
pub(crate) mod footprint;
pub(crate) mod hash;
mod hash_tables;
mod heaps;
#[doc(hidden)]
pub(crate) mod ids;
#[cfg(feature = "indexmap")]
mod indexed;
pub(crate) mod integers;
mod leaves;
pub(crate) mod memory;
pub(crate) mod numbering;
#[doc(hidden)]
pub(crate) mod opaque;
pub(crate) mod portable;
mod proxies;
mod scalars;
#[doc(hidden)]
pub(crate) mod shape;
pub(crate) mod sharing;
pub(crate) mod signal;
mod slices;
mod sorted_vectors;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub(crate) mod value;
mod vectors;
#[doc(hidden)]
pub(crate) mod writer;

pub use codec::Codec;

/// A type that can be part of a model's state.
///
/// Get it from [`#[model]`](macro@crate::model) or [`#[derive(State)]`](derive@crate::State).
/// It is implemented for std's plain values and collections, for `SmallVec`, and for
/// [`Set`](crate::Set), [`Map`](crate::Map) and [`Bag`](crate::Bag). The features `bytes`,
/// `indexmap` and `uuid` add the types of those crates. Wrap any other type in
/// [`Opaque`](crate::Opaque), or mark its field `#[state(opaque)]`.
pub trait State: Codec {}

impl<T: Codec> State for T {}
