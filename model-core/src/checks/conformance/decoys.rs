//! Learns which fields `observe` overwrites.
//!
//! Observing onto the model's own state finds every difference, but a field that is left alone
//! looks just like one that agrees. So each observation is made again onto a decoy, in which every
//! field holds some other value that the model has given it.

use crate::model::Model;
use crate::state::diff::changes;
use crate::state::digest::digest;
use crate::state::fields::{ALL_FIELDS, FIELD_SLOTS, FieldSet, slots_of};
use std::collections::BTreeSet;

const MAX_GAPS: usize = 6;
/// Finding where a decoy showed through is slow, so it is done once in each of this many states.
const MAX_GAP_SEARCHES: usize = 5_000;

pub(super) struct FieldReport {
    pub name: &'static str,
    pub comparison: Comparison,
    pub is_constant: bool,
    /// Some of the parts that were left as they were, such as `node.votes`.
    pub gaps: Vec<String>,
    /// All of them, with `_` for each index and key, as in `orders[_].jobs`.
    pub kinds_of_gap: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Whole,
    /// Only in part, or only after some steps.
    Partial,
    Never,
    /// The model gave it one value, so no decoy could tell whether it is overwritten.
    Unchanging,
}

pub(super) struct Decoys<M: Model> {
    first: M,
    /// Differs from `first` in the fields `varying`.
    second: M,
    varying: FieldSet,
    constants: FieldSet,
    /// By position, so also for the fields that share the last slot.
    is_constant: Vec<bool>,
    /// Fields that `observe` has changed in a decoy.
    written: FieldSet,
    /// Fields in which a decoy has shown through.
    missed: FieldSet,
    gaps: Vec<BTreeSet<String>>,
    kinds_of_gap: Vec<BTreeSet<String>>,
    /// Digests of the states in which gaps were looked for, each with the fields.
    searched: BTreeSet<(u64, FieldSet)>,
}

impl<M: Model> Decoys<M> {
    pub fn new(first: &M) -> Self {
        let is_constant: Vec<_> =
            first.to_value().into_fields().iter().map(|field| field.is_constant).collect();
        let fields = is_constant.iter().take(FIELD_SLOTS - 1).enumerate();
        Self {
            first: first.clone(),
            second: first.clone(),
            varying: 0,
            constants: fields
                .fold(0, |set, (i, &is_constant)| set | FieldSet::from(is_constant) << i),
            is_constant,
            written: 0,
            missed: 0,
            gaps: vec![BTreeSet::new(); slots_of::<M>()],
            kinds_of_gap: vec![BTreeSet::new(); slots_of::<M>()],
            searched: BTreeSet::new(),
        }
    }

    pub fn learn(&mut self, state: &M) {
        let unknown = !(self.varying | self.constants);
        let fresh = state.changed_fields(&self.first, unknown) & unknown;
        copy_fields(&mut self.second, state, fresh);
        self.varying |= fresh;
    }

    /// A state that differs from `truth` in every field that the model is known to vary.
    pub fn unlike(&self, truth: &M) -> M {
        let unlike_first = truth.changed_fields(&self.first, ALL_FIELDS);
        let mut decoy = truth.clone();
        copy_fields(&mut decoy, &self.first, self.varying & unlike_first);
        copy_fields(&mut decoy, &self.second, self.varying & !unlike_first);
        decoy
    }

    /// Notes that `observe` made `seen` of `decoy`, where it should have made `truth`.
    pub fn note(&mut self, truth: &M, decoy: &M, seen: &M) {
        let missed = seen.changed_fields(truth, ALL_FIELDS);
        self.written |= seen.changed_fields(decoy, ALL_FIELDS);
        self.missed |= missed;
        let partial = missed & self.written;
        if partial == 0
            || self.searched.len() == MAX_GAP_SEARCHES
            || !self.searched.insert((digest(truth), partial))
        {
            return;
        }
        let fields = truth.to_value().into_fields().into_iter().zip(seen.to_value().into_fields());
        for (slot, (truth, seen)) in fields.take(FIELD_SLOTS - 1).enumerate() {
            for change in changes(&truth.value, &seen.value) {
                if partial >> slot & 1 == 1 && !change.path.is_empty() {
                    let dot = if change.path.starts_with('[') { "" } else { "." };
                    let path = format!("{}{dot}{}", truth.name, change.path);
                    self.kinds_of_gap[slot].insert(without_indices(&path));
                    if self.gaps[slot].len() < MAX_GAPS {
                        self.gaps[slot].insert(path);
                    }
                }
            }
        }
    }

    pub fn fields(&self) -> Vec<FieldReport> {
        let report = |(position, &name): (usize, &&'static str)| {
            let slot = position.min(FIELD_SLOTS - 1);
            let has = |set: FieldSet| set >> slot & 1 == 1;
            // Fields that share the last slot cannot be told apart.
            let is_shared = slot == FIELD_SLOTS - 1 && M::FIELD_NAMES.len() > FIELD_SLOTS;
            let comparison = match (has(self.written), has(self.missed) || is_shared) {
                (true, false) => Comparison::Whole,
                (true, true) => Comparison::Partial,
                (false, _) if has(self.varying) => Comparison::Never,
                (false, _) => Comparison::Unchanging,
            };
            let gaps = self.gaps[slot].iter().cloned().collect();
            FieldReport {
                name,
                comparison,
                is_constant: self.is_constant.get(position) == Some(&true),
                gaps,
                kinds_of_gap: self.kinds_of_gap[slot].clone(),
            }
        };
        M::FIELD_NAMES.iter().enumerate().map(report).collect()
    }
}

/// A key may be a string or a character, with brackets of its own.
fn without_indices(path: &str) -> String {
    let (mut general, mut depth, mut quote, mut rest) = (String::new(), 0, None, path.chars());
    while let Some(c) = rest.next() {
        match (c, quote) {
            ('\\', Some(_)) => _ = rest.next(),
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('"' | '\'', None) => quote = Some(c),
            ('[', None) => {
                general += if depth == 0 { "[_]" } else { "" };
                depth += 1;
            }
            (']', None) => depth -= 1,
            _ => general.extend((depth == 0).then_some(c)),
        }
    }
    general
}

pub(super) fn copy_fields<M: Model>(to: &mut M, from: &M, fields: FieldSet) {
    // A state that is no struct is restored whole, whatever the set.
    if fields != 0 {
        to.restore_fields(from, fields);
    }
}

#[test]
fn a_kind_of_gap_has_no_index_or_key() {
    assert_eq!(without_indices(r#"a[0].b["x]\"["].c[([1], ']')]"#), "a[_].b[_].c[_]");
}
