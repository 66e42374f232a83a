//! One representative for all the values that differ only by a renaming of symmetric ids.
//!
//! Ids get colours from where they occur, in a way that no renaming changes, and are numbered in
//! the order of their colours. Where colours tie, each way to break the tie is tried and the least
//! code wins, leaving out ways that are known to give the same codes. The result is always the
//! code of a true renaming, so a collision of colours could only count an orbit twice.

use super::Codec;
use super::colouring::Colouring;
use super::decoder::Decoder;
use super::encoder::{Encoder, Excess};
use super::hash::combine;
use super::ids::{Id, Renaming};

pub(crate) type Canonicalize<T> = fn(&mut T, &mut Encoder) -> Result<bool, Excess>;

/// A value, without its type.
trait Renamable {
    fn write_to(&self, colouring: &mut Colouring);
    fn is_unchanged_by(&mut self, renaming: &Renaming) -> bool;
    fn code_after<'e>(
        &mut self,
        renaming: &Renaming,
        encoder: &'e mut Encoder,
    ) -> Result<&'e [u64], Excess>;
}

struct WithScratch<'a, T> {
    value: &'a T,
    scratch: T,
}

/// Memory that is used again for each value.
#[derive(Default)]
pub(super) struct Workspace {
    colouring: Colouring,
    renaming: Renaming,
}

impl<T: Codec> WithScratch<'_, T> {
    fn rename(&mut self, renaming: &Renaming) {
        self.scratch.restore(self.value);
        self.scratch.rename(renaming);
    }
}

impl<T: Codec> Renamable for WithScratch<'_, T> {
    fn write_to(&self, colouring: &mut Colouring) {
        self.value.encode(colouring);
    }

    fn is_unchanged_by(&mut self, renaming: &Renaming) -> bool {
        self.rename(renaming);
        self.scratch.same(self.value)
    }

    fn code_after<'e>(
        &mut self,
        renaming: &Renaming,
        encoder: &'e mut Encoder,
    ) -> Result<&'e [u64], Excess> {
        self.rename(renaming);
        encoder.code_of(&self.scratch)
    }
}

/// Makes `value` the one that stands for all its renamings. Says false if it surely was already.
pub(crate) fn canonicalize<T: Codec>(value: &mut T, encoder: &mut Encoder) -> Result<bool, Excess> {
    let mut workspace = encoder.workspace.take().unwrap_or_default();
    let Workspace { colouring, renaming } = &mut *workspace;
    colouring.clear();
    value.encode(colouring);
    colouring.finish_round();
    let is_renamed = if let Some(excess) = colouring.excess {
        return Err(excess);
    } else if number_by_colour(&colouring.ids, &colouring.colours, renaming) {
        let code =
            least_code(&mut WithScratch { value, scratch: value.clone() }, colouring, encoder)?;
        value.decode_into(&mut Decoder::new(&code, &encoder.tables));
        true
    } else if renaming.0.iter().any(|(id, number)| id.number != *number) {
        value.rename(renaming);
        true
    } else {
        false
    };
    encoder.workspace = Some(workspace);
    Ok(is_renamed)
}

/// Numbers the ids of each type in the order of their colours, and says whether any of those tie.
fn number_by_colour(ids: &[Id], colours: &[u64], renaming: &mut Renaming) -> bool {
    let mut has_tie = false;
    renaming.0.clear();
    for (a, &id) in ids.iter().enumerate() {
        let mut rank = 0;
        for (b, other) in ids.iter().enumerate() {
            let is_rival = other.kind == id.kind && a != b;
            has_tie |= is_rival & (colours[a] == colours[b]);
            rank += u64::from(is_rival & ((colours[b], b) < (colours[a], a)));
        }
        renaming.0.push((id, rank));
    }
    has_tie
}

/// The symmetric ids in a value.
pub(crate) fn ids_in<T: Codec>(value: &T) -> Vec<Id> {
    let mut colouring = Colouring::default();
    value.encode(&mut colouring);
    colouring.ids
}

/// `colouring` has had one round.
fn least_code(
    value: &mut dyn Renamable,
    colouring: &mut Colouring,
    encoder: &mut Encoder,
) -> Result<Vec<u64>, Excess> {
    let colours = colouring.colours.clone();
    let twin_of = (0..colours.len()).collect();
    let mut search = TieBreak { value, encoder, colouring, twin_of };
    let colours = search.find_twins_and_refine(colours);
    search.least_below(&colours)
}

struct TieBreak<'a> {
    value: &'a mut dyn Renamable,
    encoder: &'a mut Encoder,
    colouring: &'a mut Colouring,
    /// For each id, the first with which it can trade places without changing the value.
    twin_of: Vec<usize>,
}

impl TieBreak<'_> {
    fn are_tied(&self, colours: &[u64], a: usize, b: usize) -> bool {
        colours[a] == colours[b] && self.colouring.ids[a].kind == self.colouring.ids[b].kind
    }

    fn find_twins_and_refine(&mut self, colours: Vec<u64>) -> Vec<u64> {
        let mut swap = Renaming::default();
        for b in 0..colours.len() {
            for a in 0..b {
                if self.twin_of[a] == a && self.are_tied(&colours, a, b) {
                    let (first, second) = (self.colouring.ids[a], self.colouring.ids[b]);
                    swap.0.clear();
                    swap.0.extend([(first, second.number), (second, first.number)]);
                    if self.value.is_unchanged_by(&swap) {
                        self.twin_of[b] = a;
                        break;
                    }
                }
            }
        }
        self.refine(colours)
    }

    /// Colour refinement: splits ids by their neighbours' colours, until no colour splits.
    fn refine(&mut self, mut colours: Vec<u64>) -> Vec<u64> {
        let distinct = |colours: &[u64]| {
            (0..colours.len()).filter(|&i| !colours[..i].contains(&colours[i])).count()
        };
        while !self.first_tie(&colours).is_empty() {
            self.colouring.start_round(&colours);
            self.value.write_to(self.colouring);
            let refined = self.colouring.finish_round().to_vec();
            if distinct(&refined) <= distinct(&colours) {
                break;
            }
            colours = refined;
        }
        colours
    }

    /// Of the least colour that ids other than twins share: one id for each set of twins.
    fn first_tie(&self, colours: &[u64]) -> Vec<usize> {
        let ids = 0..colours.len();
        let is_tied = |&a: &usize| {
            ids.clone().any(|b| self.twin_of[a] != self.twin_of[b] && self.are_tied(colours, a, b))
        };
        let Some(first) = ids.clone().filter(is_tied).min_by_key(|&a| colours[a]) else {
            return Vec::new();
        };
        let mut tied: Vec<_> = ids.filter(|&b| self.are_tied(colours, first, b)).collect();
        tied.sort_by_key(|&id| self.twin_of[id]);
        tied.dedup_by_key(|&mut id| self.twin_of[id]);
        tied
    }

    fn individualize(&mut self, colours: &[u64], id: usize) -> Vec<u64> {
        let mut colours = colours.to_vec();
        // Also mixes in the other colours, so that a second such id differs from the first.
        colours[id] =
            combine(colours[id], colours.iter().fold(0, |sum, &colour| colour.wrapping_add(sum)));
        self.refine(colours)
    }

    fn least_below(&mut self, colours: &[u64]) -> Result<Vec<u64>, Excess> {
        let (mut least, mut seen) = (None, Vec::new());
        for id in self.first_tie(colours) {
            let colours = self.individualize(colours, id);
            // If two choices lead to the same leaf, an automorphism of the value maps one to the
            // other, so their subtrees have the same leaves.
            let leaf = self.first_leaf(colours.clone())?;
            if !seen.contains(&leaf) {
                seen.push(leaf);
                let code = self.least_below(&colours)?;
                least = least.into_iter().chain([code]).min();
            }
        }
        least.map_or_else(|| self.code_for(colours), Ok)
    }

    /// The code and the colours that come of breaking every tie in the first way.
    fn first_leaf(&mut self, mut colours: Vec<u64>) -> Result<(Vec<u64>, Vec<u64>), Excess> {
        while let Some(&id) = self.first_tie(&colours).first() {
            colours = self.individualize(&colours, id);
        }
        let code = self.code_for(&colours)?;
        colours.sort_unstable();
        Ok((code, colours))
    }

    fn code_for(&mut self, colours: &[u64]) -> Result<Vec<u64>, Excess> {
        let mut renaming = Renaming::default();
        number_by_colour(&self.colouring.ids, colours, &mut renaming);
        self.value.code_after(&renaming, self.encoder).map(<[u64]>::to_vec)
    }
}
