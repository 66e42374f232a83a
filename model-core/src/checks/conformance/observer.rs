//! Reads the code's state, and learns how much `observe` and the calls really show.

use super::decoys::Decoys;
use super::fault::{Error, Fault};
use super::reads::{Dependence, ReadDetector};
use super::system::System;
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::trace::returned_value;
use crate::report::problem::Problem;
use crate::report::words::list;
use crate::state::Codec;
use crate::state::fields::{ALL_FIELDS, FIELD_SLOTS, FieldSet};

const READS: &str = "`observe` depends on what `state` held";
const ASSIGN: &str =
    "Assign whole fields, without reading `state`, and leave the real system as it is.";

#[derive(Clone, Copy, Default)]
pub(super) struct ActionReport {
    pub was_taken: bool,
    pub returned_a_value: bool,
}

pub(super) struct Observer<M: Model> {
    pub decoys: Decoys<M>,
    pub reads: ReadDetector<M>,
    pub actions: Vec<ActionReport>,
    /// Whether `observe` has shown the effect of a step, as it could not of code that does nothing.
    pub has_seen_change: bool,
    /// Whether a step was held to every rule.
    pub has_checked_step: bool,
    /// Whether the code may take a step between two observations.
    pub may_move: bool,
}

impl<M: Model> Observer<M> {
    pub fn new(info: &ModelInfo, first: &M) -> Self {
        Self {
            decoys: Decoys::new(first),
            reads: ReadDetector::new(),
            actions: vec![ActionReport::default(); M::Action::VARIANT_COUNT],
            has_seen_change: false,
            has_checked_step: false,
            may_move: !info.internal_actions().is_empty(),
        }
    }

    /// `output` is the model's.
    pub fn note_call(&mut self, action: &M::Action, output: &M::Output) {
        let report = &mut self.actions[action.variant_index()];
        if !report.was_taken {
            let returned_a_value = returned_value::<M>(output).is_some();
            *report = ActionReport { was_taken: true, returned_a_value };
        }
    }

    /// `expected`, with the fields that the code shows overwritten.
    #[inline]
    pub fn observe(&mut self, system: &mut System<'_, M>, expected: &M) -> Result<M, Error<Fault>> {
        let observed = system.observe(expected)?;
        let is_as_expected = observed.same(expected);
        if !is_as_expected {
            // An `observe` that appends or adds would have the code blamed for the difference.
            let unsteady = observe_decoy(system, &observed)?.changed_fields(&observed, ALL_FIELDS);
            if unsteady != 0 {
                return Err(two_answers::<M>(unsteady));
            }
            self.forbid_reads(system, &observed)?;
        }
        match self.try_decoy(system, &observed) {
            Err(error) if is_as_expected => Err(error),
            _ => Ok(observed),
        }
    }

    /// `observe` has just left `truth` as it was.
    pub fn try_decoy(&mut self, system: &mut System<'_, M>, truth: &M) -> Result<(), Error<Fault>> {
        let decoy = self.decoys.unlike(truth);
        let seen = observe_decoy(system, &decoy)?;
        if !self.may_move || seen.same(truth) || !self.has_moved(system, truth) {
            self.decoys.note(truth, &decoy, &seen);
        }
        Ok(())
    }

    pub fn forbid_reads(
        &mut self,
        system: &mut System<'_, M>,
        truth: &M,
    ) -> Result<(), Error<Fault>> {
        match self.reads.test(truth, &mut |decoy| system.observe(decoy).ok()) {
            Err(Dependence { written, read }) if !self.has_moved(system, truth) => {
                let cause = format!("What it leaves in `{written}` depends on what `{read}` held.");
                Err(Problem::invalid(READS).line(cause).line(ASSIGN).into())
            }
            _ => Ok(()),
        }
    }

    /// The code has gone from `before` to `next`.
    pub fn note_change(
        &mut self,
        system: &mut System<'_, M>,
        before: &M,
        next: &M,
    ) -> Result<(), Error<Fault>> {
        if !self.has_seen_change && !next.same(before) {
            let moved = observe_decoy(system, before)?.changed_fields(before, ALL_FIELDS);
            self.has_seen_change = moved & next.changed_fields(before, ALL_FIELDS) != 0;
        }
        Ok(())
    }

    fn has_moved(&self, system: &mut System<'_, M>, truth: &M) -> bool {
        self.may_move && system.observe(truth).is_ok_and(|seen| !seen.same(truth))
    }
}

pub(super) fn two_answers<M: Model>(fields: FieldSet) -> Error<Fault> {
    let names = M::FIELD_NAMES.iter().take(FIELD_SLOTS).enumerate();
    let names = names.filter(|(slot, _)| fields >> slot & 1 == 1).map(|(_, name)| *name);
    let problem = Problem::invalid("`observe` gives two answers in a row");
    problem.line(format!("They differ in {}.", list(names))).line(ASSIGN).into()
}

fn observe_decoy<M: Model>(system: &mut System<'_, M>, decoy: &M) -> Result<M, Error<Fault>> {
    system.observe(decoy).map_err(|error| match error.panic_of_driver() {
        Some(panic) => {
            let cause = format!("Called again on a decoy state, it panics: {panic}");
            Problem::invalid(READS).line(cause).line(ASSIGN).into()
        }
        None => error,
    })
}
