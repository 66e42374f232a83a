//! A model whose steps are those of a variant, and whose states and rules are the original's.
//!
//! It is a type of its own, so that the ordinary search has no switch in it, and so that the second
//! search is compiled only where `mutate` is called.

use super::enabled;
use super::variant::Change;
use crate::model::description::Description;
use crate::model::helpers::Scope;
use crate::model::listing::Listing;
use crate::model::mutants::{self, Effort, Usage};
use crate::model::steps::{Step, enabled_actions};
use crate::model::trace::Trace;
use crate::model::{Flow, Model, StepSink};
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::fields::{ALL_FIELDS, FieldSet, Loader, Patch, PlainPatch};
use crate::state::ids::Renaming;
use crate::state::shape::Survey;
use crate::state::sharing::unshared;
use crate::state::value::Value;
use crate::state::writer::Writer;
use std::cell::{Cell, RefCell};
use std::ops::Deref;

#[derive(Clone)]
pub(crate) struct Mutant<M>(pub M);

impl<M> Deref for Mutant<M> {
    type Target = M;

    #[inline(always)]
    fn deref(&self) -> &M {
        &self.0
    }
}

// A state is decoded from its bits alone, so it cannot carry these.
thread_local! {
    static CHANGE: Cell<Change> = const { Cell::new(Change::Nothing) };
    static DIFFERS: Cell<bool> = const { Cell::new(false) };
    static CHANGED: RefCell<Vec<Option<FieldSet>>> = const { RefCell::new(Vec::new()) };
}

/// What the steps of a variant did.
pub(super) struct Observed {
    /// Whether any guard, result or next state was not the original's.
    pub differs: bool,
    /// Under [`Change::Nothing`]: for each action that was taken, the fields that it changed.
    pub changed: Vec<Option<FieldSet>>,
    pub usage: Usage,
}

/// Makes every `Mutant` on this thread the variant with this change.
pub(super) fn begin(change: Change, actions: usize, allowed: Effort) {
    CHANGE.set(change);
    DIFFERS.set(matches!(change, Change::Disabled { .. } | Change::Undone { .. }));
    CHANGED.set(vec![None; actions]);
    mutants::switch_to(if let Change::Site { id, .. } = change { Some(id) } else { None }, allowed);
}

pub(super) fn end() -> Observed {
    Observed { differs: DIFFERS.get(), changed: CHANGED.take(), usage: mutants::usage() }
}

impl<M: Model> Model for Mutant<M> {
    type Action = M::Action;
    type Output = M::Output;

    const WRAPS_OUTPUTS: bool = M::WRAPS_OUTPUTS;

    fn output_value(output: &M::Output) -> Value {
        M::output_value(output)
    }

    fn arguments(action: &M::Action) -> Vec<Value> {
        M::arguments(action)
    }

    fn describe() -> Description<Self> {
        super::rules::describe()
    }

    fn actions(&self) -> Vec<M::Action> {
        enabled_actions(self)
    }

    fn apply(&mut self, action: &M::Action) -> M::Output {
        let (kind, state) = (action.variant_index(), &mut self.0);
        match CHANGE.get() {
            Change::Undone { action: undone, field } if undone == kind => {
                let before = unshared(state);
                let output = apply_copy(state, action);
                state.restore_fields(&before, 1 << field);
                output
            }
            _ if DIFFERS.get() => apply_copy(state, action),
            change => {
                // It stays set if the step panics, as no step of the original does.
                DIFFERS.set(true);
                let mut original = unshared(state);
                let output = apply_copy(state, action);
                if change == Change::Nothing {
                    let fields = state.changed_fields(&original, ALL_FIELDS);
                    CHANGED.with_borrow_mut(|all| *all[kind].get_or_insert(0) |= fields);
                }
                DIFFERS.set(!(original.apply(action).same(&output) && original.same(state)));
                output
            }
        }
    }

    fn candidates(
        state: &Self,
        kind: usize,
        listing: &mut Listing<'_>,
        offer: &mut dyn FnMut(M::Action) -> Flow,
    ) -> Flow {
        // A misfit is thrown away, so its search may as well end.
        if CHANGE.get() == (Change::Disabled { action: kind }) || mutants::is_misfit() {
            return Flow::Continue(());
        }
        M::candidates(&state.0, kind, listing, offer)
    }

    fn failed_guard(state: &Self, action: &M::Action) -> Option<usize> {
        let differed = DIFFERS.replace(true);
        mutants::start_step();
        let failed = {
            let _scope = Scope::variant();
            M::mutant_guard(&state.0, action)
        };
        DIFFERS.set(differed || failed.is_some() != M::failed_guard(&state.0, action).is_some());
        failed
    }

    fn take_steps<S: StepSink<Self>>(state: &Self, sink: &mut S) {
        let (change, has_many) = (CHANGE.get(), M::Action::VARIANT_COUNT >= enabled::MIN_ACTIONS);
        let changed_action = match change {
            Change::Nothing => None,
            Change::Site { action, .. } => action,
            Change::Disabled { action } | Change::Undone { action, .. } => Some(action),
        };
        if let Some(changed) = changed_action.filter(|_| has_many)
            && let Some(mut kinds) = enabled::in_state(state)
        {
            if let Err(position) = kinds.binary_search(&changed) {
                kinds.insert(position, changed);
            }
            let _ = state.take_steps_of(&mut kinds.into_iter(), sink, &mut |_| {});
            return;
        }
        let (is_noted, mut kinds) = (has_many && change == Change::Nothing, Vec::new());
        let mut note =
            |kind| kinds.extend((is_noted && kinds.last() != Some(&kind)).then_some(kind));
        let flow = state.take_steps_of(&mut (0..M::Action::VARIANT_COUNT), sink, &mut note);
        if is_noted && flow.is_continue() {
            enabled::note(state, kinds);
        }
    }
}

impl<M: Model> Mutant<M> {
    /// `note` is given the position of each step's action.
    fn take_steps_of(
        &self,
        kinds: &mut dyn Iterator<Item = usize>,
        sink: &mut impl StepSink<Self>,
        note: &mut dyn FnMut(usize),
    ) -> Flow {
        // Whatever interrupts it stops the sink too.
        let mut listing = Listing::default();
        for kind in kinds {
            sink.enter_action(kind);
            Self::candidates(self, kind, &mut listing, &mut |action| {
                if sink.must_stop() {
                    return Flow::Break(());
                }
                if Self::failed_guard(self, &action).is_none() {
                    note(kind);
                    let output = sink.scratch().apply(&action);
                    sink.stepped(self, ALL_FIELDS, action, output);
                }
                Flow::Continue(())
            })?;
        }
        Flow::Continue(())
    }
}

fn apply_copy<M: Model>(state: &mut M, action: &M::Action) -> M::Output {
    mutants::start_step();
    let _scope = Scope::variant();
    M::mutant_apply(state, action)
}

impl<M: Model> Trace<Mutant<M>> {
    /// The same states and actions. The original model need not be able to take them.
    pub(super) fn unwrapped(&self) -> Trace<M> {
        let step =
            |Step { action, output, next }: Step<Mutant<M>>| Step { action, output, next: next.0 };
        Trace {
            info: self.info.clone(),
            start: Box::new(self.start.0.clone()),
            steps: self.steps.iter().cloned().map(step).collect(),
            panicking_step: self.panicking_step.clone(),
            loop_start: self.loop_start,
        }
    }
}

impl<M: Codec> Codec for Mutant<M> {
    const VARIANT_COUNT: usize = M::VARIANT_COUNT;
    const FIELD_NAMES: &'static [&'static str] = M::FIELD_NAMES;

    fn encode<W: Writer>(&self, out: &mut W) {
        self.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self(M::decode(input))
    }

    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        self.0.decode_into(input);
    }

    fn same(&self, other: &Self) -> bool {
        self.0.same(&other.0)
    }

    fn restore(&mut self, from: &Self) {
        self.0.restore(&from.0);
    }

    fn survey(survey: &mut Survey) {
        survey.part::<M>();
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.0.rename(renaming);
    }

    fn changed_constant(&self, other: &Self, among: FieldSet) -> Option<&'static str> {
        self.0.changed_constant(&other.0, among)
    }

    fn variant_index(&self) -> usize {
        self.0.variant_index()
    }

    fn changed_fields(&self, base: &Self, among: FieldSet) -> FieldSet {
        self.0.changed_fields(&base.0, among)
    }

    fn encode_fields<W: Writer>(&self, fields: FieldSet, patch: &mut PlainPatch<'_, W>) {
        self.0.encode_fields(fields, patch);
    }

    fn restore_fields(&mut self, from: &Self, fields: FieldSet) {
        self.0.restore_fields(&from.0, fields);
    }

    const SLOTS_OF_FIELDS: Option<usize> = M::SLOTS_OF_FIELDS;

    fn store_fields(&self, out: &mut Encoder, slot: usize) {
        self.0.store_fields(out, slot);
    }

    fn decode_fields(input: &mut Decoder<'_>, slot: usize) -> Self {
        Self(M::decode_fields(input, slot))
    }

    fn load_fields(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        self.0.load_fields(&mut copy.0, loader, slot);
    }

    fn commit_fields(&mut self, base: &Self, fields: FieldSet, patch: &mut Patch<'_>, slot: usize) {
        self.0.commit_fields(&base.0, fields, patch, slot);
    }
}
