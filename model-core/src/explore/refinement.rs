//! Looks for the abstract steps that a concrete one stands for.

use super::judge::meets_all;
use super::state_set::StateSet;
use crate::model::description::Description;
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::interrupt::{Interrupt, Interrupted};
use crate::model::refinement::{Image, Mismatch, Refinement};
use crate::model::steps::{Attempt, find_attempt, stop_if, visit_enabled};
use crate::model::{Flow, Model};
use crate::state::Codec;
use crate::state::memory::Held;
use crate::state::shape::Shape;
use crate::state::sharing::unshared;
use std::cell::OnceCell;
use std::sync::Arc;

/// Visits the abstract initial states, read in a concrete one.
type Initial<M, A> = fn(&M, &mut dyn FnMut(A) -> Flow) -> Flow;

struct Mapping<M, A: Model> {
    image: fn(&M) -> A,
    initial: Initial<M, A>,
    /// Made when it is needed, since a model may refine itself.
    description: OnceCell<Description<A>>,
}

pub fn refinement<M: 'static, A: Model>(
    image: fn(&M) -> A,
    initial: Initial<M, A>,
) -> Box<dyn Refinement<M>> {
    Box::new(Mapping { image, initial, description: OnceCell::new() })
}

impl<M, A: Model> Mapping<M, A> {
    fn description(&self) -> &Description<A> {
        self.description.get_or_init(Description::of_model)
    }

    /// Whether internal steps, and at most one other among them, lead from `before` to `after`.
    fn leads_through_internal_steps(&self, before: &A, after: &A) -> Result<bool, Interrupted> {
        let description = self.description();
        // Each state is paired with whether the way to it has had the other step.
        let (mut seen, mut held, mut next) = (StateSet::default(), Held::default(), 0);
        let mut interrupt = Interrupt::default();
        // An abstract state that is too large to store is out of bounds.
        let _ = seen.insert(&(false, before.clone()));
        while next < seen.len() && !interrupt.must_stop() {
            let (has_stepped, state): (bool, A) = seen.get(next as u32);
            next += 1;
            if next > 1 && !meets_all(description, RuleKind::Bound, &state)? {
                continue;
            }
            let found = visit_enabled(&state, Interrupt::default(), &mut |action| {
                let is_internal = description.info.actions[action.variant_index()].is_internal;
                let mut reached = (has_stepped || !is_internal, unshared(&state));
                if is_internal || !has_stepped {
                    reached.1.apply(&action);
                    let _ = seen.insert(&reached);
                    held.set(seen.memory());
                }
                stop_if(reached.1.same(after))
            })?;
            if found.is_break() {
                return Ok(true);
            }
        }
        interrupt.ending().map(|()| false)
    }

    fn any_start(&self, state: &M, mut is_it: impl FnMut(A) -> bool) -> Result<bool, Interrupted> {
        let mut interrupt = Interrupt::default();
        let flow =
            (self.initial)(state, &mut |start| stop_if(is_it(start) || interrupt.must_stop()));
        interrupt.ending().map(|()| flow.is_break())
    }
}

impl<M, A: Model> Refinement<M> for Mapping<M, A> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        self.description().info.clone()
    }

    fn may_start(&self, state: &M) -> Result<bool, Interrupted> {
        let image = (self.image)(state);
        self.any_start(state, |start| start.same(&image))
    }

    fn image_of_step(&self, state: &M, next: &M) -> Result<Image, Interrupted> {
        let (before, after) = ((self.image)(state), (self.image)(next));
        if before.same(&after) {
            return Ok(Image::Unchanged);
        }
        let mut scratch = before.clone();
        let has_counted_pointer = Shape::of::<A>().has_counted_pointer;
        let found = visit_enabled(&before, Interrupt::default(), &mut |action| {
            match has_counted_pointer {
                true => scratch = unshared(&before),
                false => scratch.restore(&before),
            }
            scratch.apply(&action);
            stop_if(scratch.same(&after))
        })?;
        let is_allowed = found.is_break()
            || A::LEAVES_CHOICES && self.leads_through_internal_steps(&before, &after)?;
        Ok(if is_allowed { Image::Allowed } else { Image::Forbidden })
    }

    /// The failure is certain by now, so a limit only shortens the list.
    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch {
        let (info, before) = (&self.description().info, before.map(self.image));
        let mut mismatch = Mismatch {
            before: before.as_ref().map(A::to_value),
            after: (self.image)(after).to_value(),
            allowed: Vec::new(),
            others: 0,
            sampled: before
                .as_ref()
                .and(info.actions.iter().find(|it| !it.any.is_empty()))
                .map(|it| it.label.name),
        };
        if let Some(before) = &before {
            let _ = find_attempt(before, |attempt| {
                if let Attempt::Taken(step) = attempt
                    && !step.next.same(before)
                {
                    mismatch.allow(|| (Some(info.call(&step.action)), step.next.to_value()));
                }
                None::<()>
            });
        } else {
            let _ = self.any_start(after, |start| {
                mismatch.allow(|| (None, start.to_value()));
                false
            });
        }
        mismatch
    }
}
