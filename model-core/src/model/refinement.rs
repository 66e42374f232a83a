//! What `#[refines]` means for one state or one step.

use super::call::Call;
use super::description::Description;
use super::info::ModelInfo;
use super::interrupt::{Interrupt, Interrupted};
use super::steps::{Attempt, find_attempt, stop_if, visit_enabled};
use super::{Flow, Model};
use crate::state::shape::Shape;
use crate::state::sharing::unshared;
use crate::state::value::Value;
use std::sync::Arc;

/// How a concrete step looks in the abstract model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Image {
    Unchanged,
    Allowed,
    Forbidden,
}

/// Why a state or a step does not refine.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// `None` if it is the initial state that is wrong.
    pub(crate) before: Option<Value>,
    pub(crate) after: Value,
    /// The first abstract steps from `before`, or the first abstract initial states.
    pub(crate) allowed: Vec<(Option<Call>, Value)>,
    /// How many more were seen.
    pub(crate) others: u64,
}

impl Mismatch {
    const MAX_LISTED: usize = 10;

    fn allow(&mut self, describe: impl FnOnce() -> (Option<Call>, Value)) {
        if self.allowed.len() < Self::MAX_LISTED {
            self.allowed.push(describe());
        } else {
            self.others += 1;
        }
    }
}

/// A mapping from `M` to an abstract model, without that model's type.
pub trait Refinement<M> {
    fn abstract_model(&self) -> Arc<ModelInfo>;
    fn may_start(&self, state: &M) -> Result<bool, Interrupted>;
    fn image_of_step(&self, state: &M, next: &M) -> Result<Image, Interrupted>;
    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch;
}

/// Visits the abstract initial states, read in a concrete one.
type Initial<M, A> = fn(&M, &mut dyn FnMut(A) -> Flow) -> Flow;

struct Mapping<M, A> {
    image: fn(&M) -> A,
    initial: Initial<M, A>,
}

pub fn refinement<M: 'static, A: Model>(
    image: fn(&M) -> A,
    initial: Initial<M, A>,
) -> Box<dyn Refinement<M>> {
    Box::new(Mapping { image, initial })
}

impl<M, A> Mapping<M, A> {
    fn any_start(&self, state: &M, mut is_it: impl FnMut(A) -> bool) -> Result<bool, Interrupted> {
        let mut interrupt = Interrupt::default();
        let flow =
            (self.initial)(state, &mut |start| stop_if(is_it(start) || interrupt.must_stop()));
        interrupt.ending().map(|()| flow.is_break())
    }
}

impl<M, A: Model> Refinement<M> for Mapping<M, A> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        Description::<A>::of_model().info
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
        Ok(if found.is_break() { Image::Allowed } else { Image::Forbidden })
    }

    /// The failure is certain by now, so a limit only shortens the list.
    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch {
        let (info, before) = (Description::<A>::of_model().info, before.map(self.image));
        let mut mismatch = Mismatch {
            before: before.as_ref().map(A::to_value),
            after: (self.image)(after).to_value(),
            allowed: Vec::new(),
            others: 0,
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
