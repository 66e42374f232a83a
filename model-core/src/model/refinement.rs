//! What `#[refines]` means for one state or one step.

use super::Model;
use super::call::Call;
use super::description::Description;
use super::info::ModelInfo;
use super::steps::{enabled_actions, steps_from};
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
    /// The abstract steps from `before`, or the abstract initial states.
    pub(crate) allowed: Vec<(Option<Call>, Value)>,
}

/// A mapping from `M` to an abstract model, without that model's type.
pub trait Refinement<M> {
    fn abstract_model(&self) -> Arc<ModelInfo>;
    fn may_start(&self, state: &M) -> bool;
    fn image_of_step(&self, state: &M, next: &M) -> Image;
    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch;
}

struct Mapping<M, A> {
    image: fn(&M) -> A,
    /// The abstract initial states, read in a concrete one.
    initial: fn(&M) -> Vec<A>,
}

pub fn refinement<M: 'static, A: Model>(
    image: fn(&M) -> A,
    initial: fn(&M) -> Vec<A>,
) -> Box<dyn Refinement<M>> {
    Box::new(Mapping { image, initial })
}

impl<M, A: Model> Refinement<M> for Mapping<M, A> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        Description::<A>::of_model().info
    }

    fn may_start(&self, state: &M) -> bool {
        let image = (self.image)(state);
        (self.initial)(state).iter().any(|start| start.same(&image))
    }

    fn image_of_step(&self, state: &M, next: &M) -> Image {
        let (before, after) = ((self.image)(state), (self.image)(next));
        if before.same(&after) {
            return Image::Unchanged;
        }
        let mut scratch = before.clone();
        let leads_there = |action: &A::Action| {
            scratch.restore(&before);
            scratch.apply(action);
            scratch.same(&after)
        };
        if enabled_actions(&before).iter().any(leads_there) {
            Image::Allowed
        } else {
            Image::Forbidden
        }
    }

    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch {
        let info = Description::<A>::of_model().info;
        let before = before.map(self.image);
        let allowed = match &before {
            None => (self.initial)(after).iter().map(|start| (None, start.to_value())).collect(),
            Some(before) => steps_from(before)
                .iter()
                .filter(|step| !step.next.same(before))
                .map(|step| (Some(info.call(&step.action)), step.next.to_value()))
                .collect(),
        };
        let after = (self.image)(after).to_value();
        Mismatch { before: before.map(|image| image.to_value()), after, allowed }
    }
}
