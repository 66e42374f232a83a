//! Seeded property tests of the codec, and examples of `diff`.

mod diff;
mod samples;

use super::Codec;
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::{ALL_FIELDS, Cursor};
use super::fingerprint;
use super::writer::{Word, Writer};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use samples::{Inside, Sample, Tree};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::num::NonZero;
use std::{rc::Rc, sync::Arc, time::Duration};

/// Runs every law on pairs of values. The type's own `==` is the judge.
fn check<T: Codec + Sample + Debug + PartialEq>() {
    let config = Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&samples::near_pairs::<T>(), |(a, b)| {
        round_trips(&a, &b)?;
        is_exact(&a, &b)?;
        word_agrees(&a)?;
        fingerprints_agree(&a, &b)?;
        fields_agree(&a, &b)
    });
    result.unwrap_or_else(|failure| panic!("{}: {failure}", std::any::type_name::<T>()));
}

type Law = Result<(), TestCaseError>;

fn code<T: Codec>(encoder: &mut Encoder, value: &T) -> Vec<u64> {
    encoder.code_of(value).unwrap().to_vec()
}

fn round_trips<T: Codec + Debug + PartialEq>(a: &T, b: &T) -> Law {
    // Two in a row, so that each must also read exactly its own bits.
    let mut encoder = Encoder::default();
    let words = code(&mut encoder, &(a.clone(), b.clone()));
    prop_assert_eq!(encoder.finish().unwrap(), &words, "finishing twice");

    let mut input = Decoder::new(&words, &encoder.tables);
    prop_assert_eq!((&T::decode(&mut input), &T::decode(&mut input)), (a, b));

    let (mut input, mut reused) = (Decoder::new(&words, &encoder.tables), b.clone());
    for expected in [a, b] {
        reused.decode_into(&mut input);
        prop_assert_eq!(&reused, expected);
    }
    reused.restore(a);
    prop_assert_eq!(&reused, a);
    Ok(())
}

fn is_exact<T: Codec + PartialEq>(a: &T, b: &T) -> Law {
    let mut encoder = Encoder::default();
    prop_assert_eq!(code(&mut encoder, a) == code(&mut encoder, b), a == b, "codes");
    prop_assert_eq!(a.same(b), a == b, "same");
    prop_assert_eq!(a.to_value() == b.to_value(), a == b, "value trees");
    prop_assert_eq!(super::diff::changes(&a.to_value(), &b.to_value()).is_empty(), a == b, "diff");
    Ok(())
}

fn fingerprints_agree<T: Codec + PartialEq>(a: &T, b: &T) -> Law {
    prop_assert_eq!(a.fingerprint(), fingerprint::of_value(&a.to_value()));
    prop_assert_eq!(a.fingerprint() == b.fingerprint(), a == b, "fingerprints");
    Ok(())
}

fn word_agrees<T: Codec>(value: &T) -> Law {
    let mut word = Word::EMPTY;
    value.encode(&mut word);
    if word.fits() {
        // A last 1 shows where each code ends.
        word.bits(1, 1);
        prop_assert_eq!(code(&mut Encoder::default(), &(value.clone(), true)), [word.bits]);
    }
    Ok(())
}

/// Does what the search does: loads a state over the one before, and patches its code.
fn fields_agree<T: Codec + Debug + PartialEq>(a: &T, b: &T) -> Law {
    let (mut encoder, mut cursor) = (Encoder::default(), Cursor::new::<T>());
    let (mut state, mut scratch) = (b.clone(), b.clone());
    for (loaded, next) in [(a, b), (b, a), (b, a), (a, b)] {
        *cursor.next_code() = encoder.stored_code_of(loaded).unwrap().to_vec();
        cursor.load(&mut state, &mut scratch, &mut encoder);
        prop_assert_eq!(&cursor.fresh::<T>(&encoder.tables), loaded);
        prop_assert_eq!((&state, &scratch), (loaded, loaded));

        let changed = next.changed_fields(loaded, ALL_FIELDS);
        prop_assert_eq!(changed == 0, a == b);
        let whole = encoder.stored_code_of(next).unwrap().to_vec();
        scratch = next.clone();
        let patched = cursor.commit(&mut scratch, loaded, ALL_FIELDS, &mut encoder);
        prop_assert_eq!(patched, (a != b).then_some(Ok(&*whole)));
        prop_assert_eq!(&scratch, loaded);
        if let Some(word) = cursor.short_code(next, changed) {
            prop_assert_eq!(whole, Vec::from_iter((word != 0).then_some(word)));
        }
        scratch = next.clone();
        scratch.restore_fields(loaded, changed);
        prop_assert_eq!(&scratch, loaded);
    }
    Ok(())
}

macro_rules! laws {
    ($($test:ident: $($ty:ty),+;)*) => {$(
        #[test]
        fn $test() {
            $(check::<$ty>();)+
        }
    )*};
}

laws! {
    unsigned_integers: u8, u16, u32, u64, u128, usize, NonZero<u32>;
    signed_integers: i8, i16, i32, i64, i128, isize;
    other_scalars: (), bool, char, Duration, String, &'static str, samples::Floats;
    options_and_pointers: Option<Option<bool>>, Option<Vec<u8>>, Result<u8, String>, Box<Rc<Arc<i8>>>;
    arrays: [u8; 0], [bool; 63], [bool; 64], [u64; 3], [Option<u8>; 20], [String; 2], [&'static str; 2];
    sequences: Vec<()>, Vec<u64>, Vec<Vec<bool>>, VecDeque<i16>, smallvec::SmallVec<[u8; 2]>;
    our_collections: crate::Set<u8>, crate::Map<u8, Vec<u8>>, crate::Bag<bool>;
    ordered_collections: BTreeSet<String>, BTreeMap<bool, Vec<u8>>;
    hashed_collections: HashSet<u64>, HashSet<&'static str>, HashMap<u8, HashSet<u8>>;
    vectors_as_fields: Inside<Vec<u64>>, Inside<Vec<Vec<bool>>>, Inside<Vec<Box<()>>>, Inside<Vec<String>>;
    our_collections_as_fields: Inside<crate::Set<u16>>, Inside<crate::Map<u8, Vec<u8>>>, Inside<crate::Bag<u8>>;
    trees_as_fields: Inside<BTreeSet<u8>>, Inside<BTreeSet<Box<u8>>>, Inside<BTreeMap<bool, Vec<u8>>>, Inside<BTreeMap<u8, Box<bool>>>;
    small_items_as_fields: Inside<Vec<u8>>, Inside<crate::Set<u8>>, Inside<crate::Set<u64>>, Inside<BTreeSet<u64>>, Inside<BTreeMap<u8, bool>>;
    empty_arrays_as_fields: Inside<([String; 0], u8)>, Inside<Vec<(u8, [String; 0])>>;
    parts_as_fields: Inside<Inside<Vec<u8>>>, Inside<[String; 2]>, Inside<VecDeque<u64>>, Inside<HashSet<u8>>, Inside<Vec<samples::Mixed>>, Inside<crate::Set<String>>;
    derived_types: Tree, samples::Short, samples::Mixed, Vec<samples::Mixed>;
}

#[test]
fn numbers_round_trip_on_both_sides_of_every_change_of_width() {
    let near = |power: u32| (-4..=4).map(move |step| (1u64 << power).wrapping_add_signed(step));
    for n in (0..64).flat_map(near) {
        round_trips(&n, &!n).unwrap();
        word_agrees(&n).unwrap();
    }
}

#[test]
fn a_network_has_the_fingerprint_of_its_value() {
    use crate::net::Network;
    for mut net in [Network::ordered(), Network::unordered().lossy(), Network::repeating()] {
        for (from, to, message) in [(0u8, 1, 'a'), (0, 1, 'b'), (0, 1, 'a'), (1, 0, 'a')] {
            net.send(from, to, message);
            assert_eq!(net.fingerprint(), fingerprint::of_value(&net.to_value()));
        }
    }
}
