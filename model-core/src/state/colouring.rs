//! Hashes what surrounds each symmetric id, in a way that no renaming of ids changes.

use super::encoder::Excess;
use super::hash::{Mixed, absorb, combine};
use super::ids::Id;
use super::opaque::OpaqueValue;
use super::writer::Writer;
use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault};

const GUESSES: usize = 16;

/// A value is "written" to this once in each round. Ids read as their colours, not their numbers.
#[derive(Default)]
pub(super) struct Colouring {
    /// In the order first met.
    pub ids: Vec<Id>,
    pub colours: Vec<u64>,
    /// Of all that comes before this point, other members of the enclosing sets aside.
    hash: u64,
    /// Each place where an id was met: its position in `ids`, and a hash of its surroundings.
    occurrences: Vec<(usize, u64)>,
    open_sets: Vec<OpenSet>,
    guesses: [usize; GUESSES],
    nesting: usize,
    /// The limit that the value is past, if it left out a part for that reason.
    pub excess: Option<Excess>,
}

struct OpenSet {
    hash_before: u64,
    /// A sum, which the order of the members does not change.
    members: u64,
    /// The first occurrence in the current member.
    first_occurrence: usize,
}

impl Colouring {
    pub fn start_round(&mut self, colours: &[u64]) {
        self.colours.copy_from_slice(colours);
        self.hash = 0;
    }

    /// Where in `ids` one with this number was last found.
    #[inline(always)]
    fn guess(&self, number: u64) -> usize {
        self.guesses[number as usize % GUESSES]
    }

    #[inline(never)]
    fn position_of(&mut self, id: Id) -> usize {
        let position = self.ids.iter().position(|known| *known == id).unwrap_or_else(|| {
            self.ids.push(id);
            self.colours.push(0);
            self.ids.len() - 1
        });
        self.guesses[id.number as usize % GUESSES] = position;
        position
    }

    /// For another value.
    pub fn clear(&mut self) {
        self.ids.clear();
        self.colours.clear();
        (self.hash, self.excess) = (0, None);
    }

    /// Each id's new colour: its old one, with everywhere that it occurs.
    pub fn finish_round(&mut self) -> &[u64] {
        self.colours.iter_mut().for_each(|colour| *colour = combine(*colour, 0));
        for (id, context) in self.occurrences.drain(..) {
            self.colours[id] = self.colours[id].wrapping_add(context);
        }
        &self.colours
    }
}

impl Writer for Colouring {
    const TAKES_PACKED: bool = false;

    #[inline]
    fn bits(&mut self, bits: u64, _: u64) {
        self.hash = absorb(self.hash, bits);
    }

    #[inline]
    fn number(&mut self, n: u64) {
        self.bits(n, 0);
    }

    #[inline]
    fn enter(&mut self, items: usize) -> bool {
        self.excess = self.excess.or(Excess::of(self.nesting, items));
        self.nesting += usize::from(self.excess.is_none());
        self.excess.is_none()
    }

    #[inline]
    fn leave(&mut self) {
        self.nesting -= 1;
    }

    fn opaque<T: OpaqueValue>(&mut self, value: &T) {
        self.bits(BuildHasherDefault::<Mixed>::default().hash_one(value), 0);
    }

    fn constant(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
    }

    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Self)) {
        self.open_set();
        for item in items {
            write(item, self);
            self.end_member();
        }
        self.close_set();
    }

    #[inline]
    fn open_set(&mut self) {
        self.open_sets.push(OpenSet {
            hash_before: self.hash,
            members: 0,
            first_occurrence: self.occurrences.len(),
        });
    }

    #[inline]
    fn end_member(&mut self) {
        let set = self.open_sets.last_mut().expect("a member is in a set");
        for (_, context) in &mut self.occurrences[set.first_occurrence..] {
            *context = combine(*context, self.hash);
        }
        set.first_occurrence = self.occurrences.len();
        set.members = set.members.wrapping_add(combine(self.hash, 0));
        self.hash = set.hash_before;
    }

    #[inline]
    fn close_set(&mut self) {
        let set = self.open_sets.pop().expect("a set is open");
        self.hash = combine(set.hash_before, set.members);
    }

    #[inline(always)]
    fn variant_id(&mut self, kind: TypeId, position: u64, _: u64) {
        self.id(kind, position);
    }

    #[inline(always)]
    fn id(&mut self, kind: TypeId, number: u64) {
        let is_known = |id: &Id| id.number == number && id.kind == kind;
        let position = match self.ids.get(self.guess(number)) {
            Some(id) if is_known(id) => self.guess(number),
            _ => self.position_of(Id { kind, number }),
        };
        self.hash = absorb(self.hash, self.colours[position]);
        self.occurrences.push((position, self.hash));
    }
}
