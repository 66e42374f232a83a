//! What the checker needs from a state.

use super::decoder::Decoder;
use super::encoder::Encoder;
use super::fields::{ALL_FIELDS, FieldSet, Loader, Patch, PlainPatch, is_split, parts};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::{Word, Writer, is_small};
use std::mem::needs_drop;

/// The methods behind `State`. They are a separate trait, so that the prelude brings none of their
/// names into scope.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a model's state",
    label = "does not implement `State`",
    note = "if the type is yours, add `#[derive(Clone, State)]` to it",
    note = "otherwise wrap it in `model_core::Opaque`, or mark the field that holds it `#[state(opaque)]`; both take any `Clone + Eq + Hash + Debug` type"
)]
pub trait Codec: Clone + 'static {
    fn encode<W: Writer>(&self, out: &mut W);

    fn decode(input: &mut Decoder<'_>) -> Self;

    /// Decodes into the allocations that `self` already has.
    #[inline(always)]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        *self = Self::decode(input);
    }

    /// Whether the codes are equal. A user's `PartialEq` may be coarser, so it is never used.
    fn same(&self, other: &Self) -> bool;

    /// `clone_from`, reusing allocations also where a derived `Clone` does not.
    #[inline(always)]
    fn restore(&mut self, from: &Self) {
        self.clone_from(from);
    }

    /// `clone` under this trait's name, so that a field that lacks both is reported once.
    #[inline(always)]
    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn to_value(&self) -> Value;

    /// What a lock's digest of behaviour is made of. Another implementation is only quicker.
    fn fingerprint(&self) -> u64 {
        fingerprint::of_value(&self.to_value())
    }

    /// For a number or a string: the value that is shown as `text`.
    fn from_text(_text: &str) -> Option<Self> {
        None
    }

    /// Shows the survey each type that a value can hold.
    fn survey(_survey: &mut Survey) {}

    /// Replaces every symmetric id.
    #[inline]
    fn rename(&mut self, _renaming: &Renaming) {}

    /// If not, an array of them skips the search for a changed one.
    const MAY_HAVE_CONSTANTS: bool = false;

    /// The first `#[constant]` that differs, in the fields `among` or in structs inside them.
    #[inline(always)]
    fn changed_constant(&self, _other: &Self, _among: FieldSet) -> Option<&'static str> {
        None
    }

    const VARIANT_COUNT: usize = 1;

    /// The position of an enum's variant.
    #[inline(always)]
    fn variant_index(&self) -> usize {
        0
    }

    // The rest lets the search work on single fields of a struct. Any other type is one field.

    const FIELD_NAMES: &'static [&'static str] = &["self"];

    /// One for each of the `FIELD_NAMES`.
    #[inline]
    fn fingerprint_fields(&self, fingerprints: &mut [u64]) {
        fingerprints[0] = self.fingerprint();
    }

    /// Which of the fields `among` differ.
    #[inline]
    fn changed_fields(&self, base: &Self, _among: FieldSet) -> FieldSet {
        FieldSet::from(!self.same(base))
    }

    #[inline]
    fn encode_fields<W: Writer>(&self, _fields: FieldSet, patch: &mut PlainPatch<'_, W>) {
        self.encode(patch.replace(0));
    }

    #[inline]
    fn restore_fields(&mut self, from: &Self, _fields: FieldSet) {
        self.restore(from);
    }

    // These four work on the stored code of a whole state, or of a struct whose fields have the
    // slots from `slot` on. See `fields`.

    /// For a struct: how many slots its fields take in all.
    const SLOTS_OF_FIELDS: Option<usize> = None;

    fn store_fields(&self, out: &mut Encoder, _slot: usize) {
        self.encode(out);
    }

    fn decode_fields(input: &mut Decoder<'_>, _slot: usize) -> Self {
        Self::decode(input)
    }

    /// Decodes over this state and its `copy`, which hold the one that was loaded before.
    #[inline]
    fn load_fields(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        loader.start(slot);
        loader.plain(self, copy);
    }

    /// For those of the `fields` that differ from `base`: writes their new codes, and then restores
    /// them unless the code is past a limit.
    #[inline]
    fn commit_fields(
        &mut self,
        base: &Self,
        _fields: FieldSet,
        patch: &mut Patch<'_>,
        slot: usize,
    ) {
        commit_whole(self, base, patch, slot, Self::encode);
    }

    // The same four, for a value that is a field. A type that overrides one overrides them all.

    /// False if it owns no memory, or none that its code does not name by a number already.
    const IS_WORTH_NUMBERING: bool = needs_drop::<Self>();

    const SLOTS: usize = match Self::SLOTS_OF_FIELDS {
        Some(slots) if is_split::<Self>() => slots,
        _ => 1,
    };

    #[inline(always)]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        if const { is_split::<Self>() } {
            self.store_fields(out, slot)
        } else {
            store_slot(self, out, slot)
        }
    }

    #[inline(always)]
    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        if const { is_split::<Self>() } {
            Self::decode_fields(input, slot)
        } else {
            decode_slot(input, slot)
        }
    }

    #[inline(always)]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        if const { is_split::<Self>() } {
            self.load_fields(copy, loader, slot);
        } else {
            load_slot(self, copy, loader, slot);
        }
    }

    #[inline(always)]
    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        if const { is_split::<Self>() } {
            self.commit_fields(base, ALL_FIELDS, patch, slot);
        } else {
            commit_slot(self, base, patch, slot);
        }
    }
}

// A value that has one slot, and is not taken apart: a part, if that is worth it.

#[inline(always)]
pub(super) fn store_slot<T: Codec>(value: &T, out: &mut Encoder, slot: usize) {
    if const { T::IS_WORTH_NUMBERING } {
        parts::encode(value, out, slot)
    } else {
        value.encode(out)
    }
}

#[inline(always)]
pub(super) fn decode_slot<T: Codec>(input: &mut Decoder<'_>, slot: usize) -> T {
    if const { T::IS_WORTH_NUMBERING } { parts::decode(input, slot) } else { T::decode(input) }
}

#[inline(always)]
pub(super) fn load_slot<T: Codec>(
    value: &mut T,
    copy: &mut T,
    loader: &mut Loader<'_>,
    slot: usize,
) {
    if const { !needs_drop::<T>() } {
        loader.start(slot);
    } else if !loader.start_if_changed(slot) {
        return;
    }
    if const { T::IS_WORTH_NUMBERING } {
        loader.part(value, copy, slot, 0)
    } else {
        loader.plain(value, copy)
    }
}

#[inline(always)]
pub(super) fn commit_slot<T: Codec>(next: &mut T, base: &T, patch: &mut Patch<'_>, slot: usize) {
    if const { is_small::<T>() } {
        // Encoding a few bytes costs little more than comparing them.
        let mut word = Word::EMPTY;
        next.encode(&mut word);
        if word.fits() {
            if patch.put_if_changed(patch.span(slot), word) {
                next.restore(base);
            }
            return;
        }
    }
    if !next.same(base) {
        if const { T::IS_WORTH_NUMBERING } {
            patch.put_part(patch.span(slot), &*next, slot);
        } else {
            next.encode(patch.replace(slot));
        }
        if patch.is_within_limits() {
            next.restore(base);
        }
    }
}

#[inline(always)]
pub(super) fn commit_whole<T: Codec>(
    next: &mut T,
    base: &T,
    patch: &mut Patch<'_>,
    slot: usize,
    store: impl FnOnce(&T, &mut Encoder),
) {
    if !next.same(base) {
        store(next, patch.replace(slot));
        if patch.is_within_limits() {
            next.restore(base);
        }
    }
}
