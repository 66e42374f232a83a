//! Does a sample of the search's work again, to catch a model or a shortcut that can't be trusted.

use super::{Engine, Tally};
use crate::explore::outcome::Flaw;
use crate::explore::repeat::{REPEATS, differing_fields, next_sample, nothing_shared, repeat_step};
use crate::model::aliasing::{self, Unchanged};
use crate::model::interrupt::Interrupt;
use crate::model::steps::{GO_ON, Step, visit_enabled};
use crate::model::{Model, panics};
use crate::state::Codec;
use crate::state::fields::FieldSet;
use crate::state::sharing::changed_in_tables;

impl<M: Model> Engine<'_, M> {
    #[cold]
    pub(super) fn before_recount<'s>(
        &self,
        state: &'s M,
    ) -> (Vec<Tally>, Option<Unchanged<'s, M>>) {
        (self.tallies.clone(), Unchanged::new(state))
    }

    /// Asks the guards again, which must give the same answers.
    #[cold]
    pub(super) fn recount(&mut self, before: &[Tally]) {
        self.recount_at = next_sample(self.frontier.parent as u64);
        if let Err(flaw) = nothing_shared() {
            return self.distrust(flaw);
        }
        let state = self.fresh_state();
        let mut counts: Vec<u64> = before.iter().map(|tally| tally.taken).collect();
        let mut count = |action: M::Action| {
            counts[action.variant_index()] += 1;
            GO_ON
        };
        if let Ok(Err(limit)) =
            panics::catch(|| visit_enabled(&state, Interrupt::default(), &mut count))
        {
            return self.frontier.halt(limit.into());
        }
        if let Some(action) =
            (0..counts.len()).find(|&kind| counts[kind] != self.tallies[kind].taken)
        {
            self.distrust(Flaw::UnsteadyGuard { action, state: state.to_value() });
        }
    }

    /// Holds the step that the scratch state has taken to a plain one, unless it is past the limits,
    /// where a state is not safe to copy or to show.
    #[cold]
    pub(super) fn check_step(
        &mut self,
        state: &M,
        written: FieldSet,
        action: &M::Action,
        output: &M::Output,
        is_first: bool,
    ) -> bool {
        let Ok(whole) = self.encoder.stored_code_of(&self.scratch).map(<[u64]>::to_vec) else {
            return false;
        };
        let step =
            Step { action: action.clone(), output: output.clone(), next: self.scratch.clone() };
        if let Some(fields) = self.missed_fields(state, written, &step.next, &whole) {
            self.distrust(Flaw::MissedWrite { call: self.info.call(action), fields });
        }
        self.scratch.restore(&step.next);
        self.repeat(step, is_first);
        true
    }

    /// Where the shortcuts go wrong: patching the code must give the `whole` code of `next`, and
    /// undoing the step on the scratch state must give `state`.
    fn missed_fields(
        &mut self,
        state: &M,
        written: FieldSet,
        next: &M,
        whole: &[u64],
    ) -> Option<Vec<String>> {
        let short = self.cursor.short_code(&self.scratch, written).map(|word| vec![word]);
        let patched = self.cursor.commit(&mut self.scratch, state, written, &mut self.encoder);
        let patched = patched.and_then(Result::ok).map(<[u64]>::to_vec);
        let is_whole = |code: &[u64]| code == whole || code == [0] && whole.is_empty();
        if !self.scratch.same(state) {
            Some(differing_fields(state, &self.scratch))
        } else if patched.map_or(next.same(state), |code| is_whole(&code))
            && short.is_none_or(|code| is_whole(&code))
        {
            None
        } else {
            Some(differing_fields(state, next))
        }
    }

    #[cold]
    fn repeat(&mut self, step: Step<M>, is_first: bool) {
        for _ in 0..if is_first { REPEATS } else { 1 } {
            if self.frontier.must_stop() {
                return;
            }
            if let Err(flaw) = repeat_step(self.info, &self.fresh_state(), &step, 1) {
                return self.distrust(flaw);
            }
        }
        if is_first {
            self.first_enabled.push(self.frontier.parent);
            self.first_steps.push((self.fresh_state(), step));
        }
    }

    /// Every stored opaque value is looked at, since a step that changes one may not be a sample.
    pub fn check_opaque_values(&self) {
        aliasing::note_storage(changed_in_tables::<M>(&self.encoder.tables));
    }

    pub fn repeat_first_steps(&mut self) {
        let mut steps = std::mem::take(&mut self.first_steps).into_iter();
        if let Err(flaw) =
            steps.try_for_each(|(state, step)| repeat_step(self.info, &state, &step, 1))
        {
            self.distrust(flaw);
        }
    }
}
