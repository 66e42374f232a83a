//! What a clone of a state shares with it: `Rc`s, which a step must have to itself, and perhaps
//! the storage of an opaque value, which no step may change.

use super::Codec;
use super::decoder::Decoder;
use super::encoder::{Encoder, MAX_NESTING};
use super::hash::Mixed;
use super::opaque::OpaqueValue;
use super::shape::{OpaqueInfo, Shape, Survey};
use super::tables::Tables;
use super::writer::Writer;
use std::any::TypeId;
use std::hash::{Hash, Hasher};

/// A clone on which `Rc::get_mut` succeeds, as it does on a state that a test has built.
pub(crate) fn unshared<T: Codec>(state: &T) -> T {
    if Shape::of::<T>().has_counted_pointer {
        let mut encoder = Encoder::default();
        // A state past the limits ends its check anyway.
        if let Ok(code) = encoder.code_of(state).map(<[u64]>::to_vec) {
            return T::decode(&mut Decoder::new(&code, &encoder.tables));
        }
    }
    state.clone()
}

/// Whether the state has one `Rc` in two places.
pub(crate) fn shares_a_pointer<T: Codec>(state: &T) -> bool {
    let mut addresses = Fingerprint::of(state).addresses;
    addresses.sort_unstable();
    addresses.windows(2).any(|pair| pair[0] == pair[1])
}

/// The names of the opaque fields of a type whose clones share storage.
pub(crate) type SharedFields = Vec<&'static str>;

fn opaque_fields<T: Codec>(is_shared: &dyn Fn(&OpaqueInfo) -> bool) -> Option<SharedFields> {
    let all = Survey::of::<T>().opaque_fields;
    let mut names: Vec<_> = all.iter().filter(|it| is_shared(it)).map(|it| it.name).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then_some(names)
}

/// The fields whose values have changed since the tables took their clones.
pub(crate) fn changed_in_tables<T: Codec>(tables: &Tables) -> Option<SharedFields> {
    opaque_fields::<T>(&|field| !(field.is_intact_in)(tables))
}

/// A hash of each opaque value in a state. A clone could not show a change, since it would share it.
#[derive(Default)]
pub(crate) struct Fingerprint {
    hashes: Vec<(TypeId, u64)>,
    /// Of its `Rc`s and `Arc`s.
    addresses: Vec<usize>,
    nesting: usize,
}

impl Fingerprint {
    pub fn of<T: Codec>(state: &T) -> Self {
        let mut fingerprint = Self::default();
        state.encode(&mut fingerprint);
        fingerprint
    }

    /// The fields that have changed in `state`, of which this was taken.
    pub fn changed_in<T: Codec>(&self, state: &T) -> Option<SharedFields> {
        let now = Self::of(state);
        let ((ty, _), _) = self.hashes.iter().zip(&now.hashes).find(|(old, new)| old != new)?;
        opaque_fields::<T>(&|field| field.ty == *ty)
    }
}

impl Writer for Fingerprint {
    const TAKES_PACKED: bool = false;

    fn bits(&mut self, _: u64, _: u64) {}

    fn number(&mut self, _: u64) {}

    fn enter(&mut self, _: usize) -> bool {
        let may_enter = self.nesting < MAX_NESTING;
        self.nesting += usize::from(may_enter);
        may_enter
    }

    fn leave(&mut self) {
        self.nesting -= 1;
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        let mut hasher = Mixed::default();
        value.hash(&mut hasher);
        // A handle's `Hash` often leaves out what is behind its lock, where `Debug` shows it.
        if const { std::mem::needs_drop::<T>() } {
            format!("{value:?}").hash(&mut hasher);
        }
        self.hashes.push((TypeId::of::<T>(), hasher.finish()));
    }

    fn counted_pointer(&mut self, address: usize) {
        self.addresses.push(address);
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
    }

    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        items.for_each(|item| write(item, self));
    }
}
