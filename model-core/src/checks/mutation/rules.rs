//! A model's rules, asked of a variant of it.

use crate::model::Model;
use crate::model::description::{Check, Description};
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupted;
use crate::model::parts::left_out::Locate;
use crate::model::refinement::{Image, Mismatch, Refinement};
use std::ops::Deref;
use std::sync::Arc;

/// A model with `M`'s states, actions and outputs.
pub(super) trait Wrapper<M: Model>:
    Model<Action = M::Action, Output = M::Output> + Deref<Target = M>
{
}

impl<M: Model, W: Model<Action = M::Action, Output = M::Output> + Deref<Target = M>> Wrapper<M>
    for W
{
}

pub(super) fn describe<M: Model, W: Wrapper<M>>() -> Description<W> {
    let Description { info, checks, locators, add, made } = M::describe();
    let wrap = |locate: Locate<M>| -> Locate<W> { Box::new(move |state, all| locate(state, all)) };
    let locators = locators.into_iter().map(wrap).collect();
    Description { info, checks: checks.into_iter().map(check).collect(), locators, add, made }
}

fn check<M: Model, W: Wrapper<M>>(check: Check<M>) -> Check<W> {
    match check {
        Check::State(holds) => Check::State(Box::new(move |state, probe| holds(state, probe))),
        Check::Step(holds) => Check::Step(Box::new(move |state, next, action, output, probe| {
            holds(state, next, action, output, probe)
        })),
        Check::Refinement(refinement) => Check::Refinement(Box::new(Wrapped(refinement))),
        Check::Liveness(add) => Check::Liveness(Box::new(move |state, all| {
            all.through(W::deref, |all| add(state, all));
        })),
        Check::Fairness(group) => {
            Check::Fairness(Box::new(move |state, action, cases| group(state, action, cases)))
        }
        Check::View(label) => Check::View(Box::new(move |state| label(state))),
    }
}

struct Wrapped<M>(Box<dyn Refinement<M>>);

impl<M, W: Deref<Target = M>> Refinement<W> for Wrapped<M> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        self.0.abstract_model()
    }

    fn may_start(&self, state: &W) -> Result<bool, Interrupted> {
        self.0.may_start(state)
    }

    fn image_of_step(&self, state: &W, next: &W) -> Result<Image, Interrupted> {
        self.0.image_of_step(state, next)
    }

    fn explain(&self, before: Option<&W>, after: &W) -> Mismatch {
        self.0.explain(before.map(W::deref), after)
    }
}
