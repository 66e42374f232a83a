//! Takes out of a run the step that made a handle, such as an index or an id from a counter.
//!
//! The handles made after it then have other numbers, so removing the step alone would make the
//! later steps name the wrong things. A step makes a handle if it raises the largest value that an
//! integer argument can have.

use crate::model::steps::{GO_ON, candidates};
use crate::model::trace::Trace;
use crate::model::{Flow, Model, panics};
use crate::state::Codec;
use crate::state::integers::{integers_of, with_integers};
use std::collections::{BTreeMap, BTreeSet};

/// How many lists of arguments are looked at, for one action in one state.
const MAX_CANDIDATES: usize = 4096;

/// The position of an action, and that of an integer among its arguments.
type Parameter = (usize, usize);

/// How long the later handles stay one higher.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// For good.
    Counter,
    /// Until the removed one is freed, which closes the gap.
    Index,
}

/// The actions without `step` and without those that use its handle. `None` if that
/// is no more than removing the step.
pub(super) fn without_handle<M: Model>(
    trace: &Trace<M>,
    step: usize,
    numbering: Numbering,
) -> Option<Vec<M::Action>> {
    let kinds = trace.actions().skip(step + 1).map(Codec::variant_index).collect();
    let made = |from, to| made_between(trace.state_after(from), trace.state_after(to), &kinds);
    let mut handles = made(step, step + 1);
    let mut actions: Vec<_> = trace.actions().take(step).cloned().collect();
    let mut is_edited = false;
    for (position, action) in trace.actions().enumerate().skip(step + 1) {
        let uses = integers_of(action).into_iter().enumerate().filter_map(|(integer, value)| {
            Some((integer, value, *handles.get(&(action.variant_index(), integer))?))
        });
        let uses: Vec<_> = uses.collect();
        if uses.iter().any(|(_, value, removed)| value == removed) {
            if numbering == Numbering::Index && !made(position + 1, position).is_empty() {
                handles.clear();
            }
            is_edited = true;
            continue;
        }
        let later = uses.into_iter().filter(|(_, value, removed)| value > removed);
        let edits: Vec<_> = later.map(|(integer, value, _)| (integer, value - 1)).collect();
        is_edited |= !edits.is_empty();
        actions.push(panics::catch(|| with_integers(action, &edits)).ok()??);
    }
    let is_as_counter = numbering == Numbering::Index && !handles.is_empty();
    (is_edited && !is_as_counter).then_some(actions)
}

/// The new largest value of each parameter that has one.
fn made_between<M: Model>(
    before: &M,
    after: &M,
    kinds: &BTreeSet<usize>,
) -> BTreeMap<Parameter, i128> {
    let mut made = BTreeMap::new();
    // Either the domain or a guard may keep an argument to the handles that exist.
    for (&kind, heeds_guards) in kinds.iter().flat_map(|kind| [(kind, true), (kind, false)]) {
        let old = ranges(before, kind, heeds_guards);
        for (integer, (least, most)) in ranges(after, kind, heeds_guards).into_iter().enumerate() {
            // The first handle makes every argument possible, but has one value itself.
            if old.get(integer).map_or(least == most, |&(_, old_most)| most > old_most) {
                made.insert((kind, integer), most);
            }
        }
    }
    made
}

/// The least and the largest value of each integer in the arguments of one action.
fn ranges<M: Model>(state: &M, kind: usize, heeds_guards: bool) -> Vec<(i128, i128)> {
    let (mut ranges, mut seen) = (Vec::<(i128, i128)>::new(), 0);
    let _ = candidates(state, kind, &[], &mut |action| {
        if !heeds_guards || M::failed_guard(state, &action).is_none() {
            for (integer, value) in integers_of(&action).into_iter().enumerate() {
                match ranges.get_mut(integer) {
                    Some((least, most)) => (*least, *most) = (value.min(*least), value.max(*most)),
                    None => ranges.push((value, value)),
                }
            }
        }
        seen += 1;
        if seen < MAX_CANDIDATES { GO_ON } else { Flow::Break(()) }
    });
    ranges
}
