//! Proposes simpler runs. Each is taken through the model again, so it keeps every guard.

use super::handles::{Numbering, without_handle};
use super::runs::{Case, Runs};
use crate::model::Model;
use crate::model::steps::enabled;
use crate::state::Codec;
use std::ops::Range;

pub(crate) struct Shrinker<M: Model> {
    best: Case<M>,
    /// What is left of the current pass.
    edits: std::vec::IntoIter<Edit>,
    needs_pass: bool,
}

enum Edit {
    Remove(Range<usize>),
    /// Removes a step that made a handle, and renumbers the later handles.
    RemoveHandle(usize, Numbering),
    /// Gives a step the arguments at an earlier position in its domains.
    Arguments {
        step: usize,
        position: usize,
    },
    Start(usize),
}

impl<M: Model> Shrinker<M> {
    pub fn new(best: Case<M>) -> Self {
        Self { best, edits: Vec::new().into_iter(), needs_pass: true }
    }

    pub fn best(&self) -> &Case<M> {
        &self.best
    }

    pub fn accept(&mut self, simpler: Case<M>) {
        (self.best, self.needs_pass) = (simpler, true);
    }

    /// `None` once a whole pass has had nothing accepted.
    pub fn propose(&mut self, runs: &Runs<'_, M>) -> Option<Case<M>> {
        loop {
            match self.edits.next() {
                Some(edit) => match self.edited(runs, edit) {
                    Some(case) => return Some(case),
                    None => continue,
                },
                None if self.needs_pass => {
                    (self.edits, self.needs_pass) = (self.plan_pass().into_iter(), false);
                }
                None => return None,
            }
        }
    }

    fn plan_pass(&self) -> Vec<Edit> {
        let (trace, mut edits) = (&self.best.trace, Vec::new());
        let mut size = trace.len();
        while size > 0 {
            // From the end, so that an accepted removal leaves the later edits in place.
            let ends = (size..=trace.len()).rev().step_by(if size <= 2 { 1 } else { size });
            edits.extend(ends.map(|end| Edit::Remove(end - size..end)));
            size = if size == 3 { 2 } else { size / 2 };
        }
        for step in (0..trace.len()).rev() {
            edits.extend(
                [Numbering::Counter, Numbering::Index].map(|it| Edit::RemoveHandle(step, it)),
            );
        }
        for (step, (state, action)) in trace.states().zip(trace.actions()).enumerate() {
            let earlier = positions_before(simpler_calls(state, action).len());
            edits.extend(earlier.map(|position| Edit::Arguments { step, position }));
        }
        edits.extend(positions_before(self.best.start).map(Edit::Start));
        edits
    }

    /// `None` if what has been accepted since the pass began leaves the edit no simpler.
    fn edited(&self, runs: &Runs<'_, M>, edit: Edit) -> Option<Case<M>> {
        let Case { mut start, ref trace } = self.best;
        let mut actions: Vec<_> = trace.actions().cloned().collect();
        match edit {
            Edit::Remove(steps) if steps.end <= actions.len() => drop(actions.drain(steps)),
            Edit::RemoveHandle(step, numbering) if step < actions.len() => {
                actions = without_handle(trace, step, numbering)?;
            }
            Edit::Arguments { step, position } if step < actions.len() => {
                let simpler = simpler_calls(trace.state_after(step), &actions[step]);
                actions[step] = simpler.into_iter().nth(position)?;
            }
            Edit::Start(earlier) if earlier < start => start = earlier,
            _ => return None,
        }
        Some(runs.follow(start, actions.iter()))
    }
}

/// The enabled calls of the same action that come before this one.
fn simpler_calls<M: Model>(state: &M, action: &M::Action) -> Vec<M::Action> {
    let mut calls = enabled(state, action.variant_index()).map_or(Vec::new(), |it| it.actions);
    calls.truncate(calls.iter().position(|call| call.same(action)).unwrap_or(0));
    calls
}

/// The first few, then ever closer to `position` by halving the gap.
fn positions_before(position: usize) -> impl Iterator<Item = usize> {
    let first = position.min(4);
    let gaps = std::iter::successors(Some((position - first).div_ceil(2)), |gap| Some(gap / 2));
    (0..first).chain(gaps.take_while(|&gap| gap > 0).map(move |gap| position - gap))
}
