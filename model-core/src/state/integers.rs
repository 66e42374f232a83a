//! Reads and changes the integers inside a value of any type, constants aside.

use super::Codec;
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::opaque::OpaqueValue;
use super::writer::Writer;
use std::any::TypeId;

/// In the order of the value's code.
pub(crate) fn integers_of(value: &impl Codec) -> Vec<i128> {
    let mut editor = Editor::default();
    value.encode(&mut editor);
    editor.seen
}

/// A copy in which the integers at some positions of [`integers_of`] have new values, wrapped to
/// their types. `None` if it is too large. A changed key can leave a set or map out of order.
///
/// # Panics
/// If the type has no such value, as with a `NonZero` of 0.
pub(crate) fn with_integers<T: Codec>(value: &T, edits: &[(usize, i128)]) -> Option<T> {
    let mut editor = Editor { edits: edits.to_vec(), ..Editor::default() };
    value.encode(&mut editor);
    let code = editor.out.finish().ok()?.to_vec();
    Some(T::decode(&mut Decoder::new(&code, &editor.out.tables)))
}

#[derive(Default)]
struct Editor {
    out: Encoder,
    seen: Vec<i128>,
    edits: Vec<(usize, i128)>,
}

impl Writer for Editor {
    const TAKES_PACKED: bool = false;
    const TAKES_INTEGERS: bool = true;

    fn integer(&mut self, code: u64, is_signed: bool) {
        let old = match is_signed {
            true => ((code >> 1) as i64 ^ -((code & 1) as i64)).into(),
            false => code.into(),
        };
        let edit = self.edits.iter().find(|(position, _)| *position == self.seen.len());
        let new = edit.map_or(old, |&(_, new)| new);
        self.seen.push(old);
        if is_signed { (new as i64).encode(&mut self.out) } else { self.out.number(new as u64) }
    }

    fn id(&mut self, _: TypeId, number: u64) {
        self.integer(number, false);
    }

    fn bits(&mut self, bits: u64, len: u64) {
        self.out.bits(bits, len);
    }

    fn enter(&mut self, items: usize) -> bool {
        self.out.enter(items)
    }

    fn leave(&mut self) {
        self.out.leave();
    }

    fn is_within_limits(&self) -> bool {
        self.out.is_within_limits()
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        self.out.opaque(value);
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.constant(|out| {
            let mut plain = Self { out: std::mem::take(out), ..Self::default() };
            write(&mut plain);
            *out = plain.out;
        });
    }

    /// The code is only decoded, so the order does not matter.
    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        items.for_each(|item| write(item, self));
    }
}
