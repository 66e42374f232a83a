//! Indexes a part's place mutably. Maps have no `IndexMut`, and a macro sees no types, so method
//! look-up picks one of these traits.

use crate::state::collections::Map;
use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::ops::IndexMut;

pub trait ByIndex<I>: IndexMut<I> {
    #[inline(always)]
    #[track_caller]
    fn __model_index(&mut self, index: I) -> &mut Self::Output {
        &mut self[index]
    }
}

impl<I, T: IndexMut<I> + ?Sized> ByIndex<I> for T {}

pub trait ByKey<Q: ?Sized> {
    type Value;

    fn __model_index(&mut self, key: &Q) -> &mut Self::Value;
}

macro_rules! by_key {
    ($(impl[$($generics:tt)*] $map:ty;)*) => {$(
        impl<$($generics)*, V> ByKey<Q> for $map {
            type Value = V;

            #[inline]
            #[track_caller]
            fn __model_index(&mut self, key: &Q) -> &mut V {
                self.get_mut(key).expect("the part's key is not in its map")
            }
        }
    )*};
}

by_key! {
    impl[K: Ord + Borrow<Q>, Q: Ord + ?Sized] Map<K, V>;
    impl[K: Ord + Borrow<Q>, Q: Ord + ?Sized] BTreeMap<K, V>;
    impl[K: Eq + Hash + Borrow<Q>, Q: Eq + Hash + ?Sized, S: BuildHasher] HashMap<K, V, S>;
}
