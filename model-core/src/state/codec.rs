//! What the checker needs from a state.

use super::decoder::Decoder;
use super::fields::{FieldSet, Loader, Patch};
use super::fingerprint;
use super::ids::Renaming;
use super::shape::Survey;
use super::value::Value;
use super::writer::Writer;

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
    fn encode_fields<W: Writer>(&self, _fields: FieldSet, patch: &mut Patch<'_, W>) {
        self.encode(patch.replace(0));
    }

    #[inline]
    fn restore_fields(&mut self, from: &Self, _fields: FieldSet) {
        self.restore(from);
    }

    #[inline]
    fn load_fields(&mut self, loader: &mut Loader<'_>) {
        loader.start(0);
        self.decode_into(&mut loader.input);
    }

    /// For those of the `fields` that differ: `encode_fields`, then `restore_fields` unless the
    /// code is past a limit.
    #[inline]
    fn commit_fields<W: Writer>(
        &mut self,
        base: &Self,
        _fields: FieldSet,
        patch: &mut Patch<'_, W>,
    ) {
        commit_whole(self, base, patch, 0);
    }

    /// `decode_into` for a value that is a whole field. A sequence notes where its items start.
    #[inline(always)]
    fn load_as_field(&mut self, loader: &mut Loader<'_>, _field: usize) {
        self.decode_into(&mut loader.input);
    }

    /// This field's part of `commit_fields`. A sequence touches only the items that differ.
    #[inline(always)]
    fn commit_as_field<W: Writer>(&mut self, base: &Self, patch: &mut Patch<'_, W>, field: usize) {
        commit_whole(self, base, patch, field);
    }
}

#[inline(always)]
pub(super) fn commit_whole<T: Codec, W: Writer>(
    next: &mut T,
    base: &T,
    patch: &mut Patch<'_, W>,
    field: usize,
) {
    if !next.same(base) {
        next.encode(patch.replace(field));
        if patch.is_within_limits() {
            next.restore(base);
        }
    }
}
