//! A model's rules, asked of its mutant.

use super::mutant::Mutant;
use crate::model::Model;
use crate::model::cases::{Instance, Instances, Predicate};
use crate::model::description::{Check, Description};
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupted;
use crate::model::refinement::{Image, Mismatch, Refinement};
use std::mem::take;
use std::sync::Arc;

pub(super) fn for_mutant<M: Model>(description: Description<M>) -> Description<Mutant<M>> {
    let Description { info, checks, add } = description;
    Description { info, checks: checks.into_iter().map(check).collect(), add }
}

fn check<M: Model>(check: Check<M>) -> Check<Mutant<M>> {
    match check {
        Check::State(holds) => Check::State(Box::new(move |state, probe| holds(&state.0, probe))),
        Check::Step(holds) => Check::Step(Box::new(move |state, next, action, output, probe| {
            holds(&state.0, &next.0, action, output, probe)
        })),
        Check::Refinement(refinement) => Check::Refinement(Box::new(OfMutant(refinement))),
        Check::Liveness(add) => {
            Check::Liveness(Box::new(move |state, all| add_instances(&add, &state.0, all)))
        }
        Check::Fairness(group) => {
            Check::Fairness(Box::new(move |state, action, cases| group(&state.0, action, cases)))
        }
        // A variant is never drawn.
        Check::View(_) => Check::View(|_| String::new()),
    }
}

fn add_instances<M: Model>(
    add: &dyn Fn(&M, &mut Instances<M>),
    state: &M,
    instances: &mut Instances<Mutant<M>>,
) {
    // Those already known need only keep their places.
    let known = instances.all.len();
    let stand_in = |_| Instance { after: None, goal: Box::new(|_: &M| false) };
    let mut plain = Instances {
        cases: take(&mut instances.cases),
        all: (0..known).map(stand_in).collect(),
        added: take(&mut instances.added),
        interrupt: take(&mut instances.interrupt),
    };
    add(state, &mut plain);
    let wrap =
        |test: Predicate<M>| -> Predicate<Mutant<M>> { Box::new(move |state| test(&state.0)) };
    let new = plain.all.drain(known..);
    instances
        .all
        .extend(new.map(|new| Instance { after: new.after.map(wrap), goal: wrap(new.goal) }));
    (instances.cases, instances.added) = (plain.cases, plain.added);
    instances.interrupt = plain.interrupt;
}

struct OfMutant<M>(Box<dyn Refinement<M>>);

impl<M> Refinement<Mutant<M>> for OfMutant<M> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        self.0.abstract_model()
    }

    fn may_start(&self, state: &Mutant<M>) -> Result<bool, Interrupted> {
        self.0.may_start(&state.0)
    }

    fn image_of_step(&self, state: &Mutant<M>, next: &Mutant<M>) -> Result<Image, Interrupted> {
        self.0.image_of_step(&state.0, &next.0)
    }

    fn explain(&self, before: Option<&Mutant<M>>, after: &Mutant<M>) -> Mismatch {
        self.0.explain(before.map(|before| &before.0), &after.0)
    }
}
