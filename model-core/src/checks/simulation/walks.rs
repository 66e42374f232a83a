//! Takes the walks. Every step from each state on the way is checked, and one is followed.

use crate::explore::outcome::{Error, Subject};
use crate::explore::plan::Plan;
use crate::explore::repeat::retake;
use crate::explore::runs::{Case, Runs};
use crate::explore::stepper::Stepper;
use crate::model::Model;
use crate::model::activity;
use crate::model::steps::{Attempt, Step};
use crate::state::Codec;
use crate::state::footprint::footprint;
use crate::state::hash::combine;
use crate::state::memory::Held;

#[derive(Clone, Copy)]
pub(super) struct Simulation {
    pub walks: u64,
    /// The most in each.
    pub steps: u64,
}

pub(super) struct Walker<'a, M: Model> {
    pub stepper: Stepper<'a, M>,
    /// For each subject that failed, the first walk that came to where it does.
    pub failures: Vec<(Subject, Case<M>)>,
    random: u64,
}

impl<'a, M: Model> Walker<'a, M> {
    pub fn new(plan: &Plan<'a, M>, seed: u64) -> Self {
        let stepper = Stepper::new(plan.description, plan.budget.continued());
        Self { stepper, failures: Vec::new(), random: seed }
    }

    /// A number below `bound`, the same for a seed on every platform and in every release.
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(combine(self.random, 0)) * bound as u128) >> 64) as usize
    }

    pub fn walk_all(&mut self, plan: &Plan<'_, M>, simulation: Simulation) -> Result<(), Error> {
        let runs = Runs { description: plan.description, starts: plan.starts };
        let inside = self.stepper.check_starts(plan)?;
        let activity = activity::current();
        for _ in (0..simulation.walks).take_while(|_| !inside.is_empty()) {
            let mut case = runs.begin(inside[self.below(inside.len())]);
            let mut held = Held::default();
            activity.begin_run();
            loop {
                let (summary, usage) =
                    (&mut self.stepper.outcome.summary, &mut self.stepper.budget.usage);
                summary.states += 1;
                summary.depth = summary.depth.max(case.trace.len() as u64);
                (usage.count, usage.depth) = (summary.states, summary.depth);
                let choices = self.visit(case.trace.last_state());
                let failures = self.stepper.judge.ledger.take_first_failures();
                self.failures.extend(failures.iter().map(|it| (it.subject, case.clone())));
                match self.choose(choices?) {
                    Some(action) if (case.trace.len() as u64) < simulation.steps => {
                        let step = retake(&case.trace.info, case.trace.last_state(), action)?;
                        let call = case.trace.info.call(&step.action);
                        let arguments = call.arguments.iter().map(|(_, value)| value.memory());
                        held.add(
                            footprint(&step.next)
                                + size_of_val(&call) as u64
                                + 2 * arguments.sum::<u64>(),
                        );
                        activity.add_step(call);
                        case.trace.steps.push(step);
                    }
                    _ => break,
                }
            }
        }
        Ok(())
    }

    /// Checks a state and every step from it. Returns the calls that lead to new states, by action.
    fn visit(&mut self, state: &M) -> Result<Vec<Vec<M::Action>>, Error> {
        self.stepper.check_size(state)?;
        self.stepper.judge.check_state(state);
        let mut choices: Vec<Vec<M::Action>> = Vec::new();
        let mut held = Held::default();
        let is_stuck = self.stepper.expand(state, |_, attempt, is_inside| {
            let Attempt::Taken(step) = attempt else { return Ok(()) };
            if is_inside && !step.next.same(state) {
                let Step { action, .. } = step;
                held.add(footprint(&action));
                match choices.last_mut() {
                    Some(calls) if calls[0].variant_index() == action.variant_index() => {
                        calls.push(action)
                    }
                    _ => choices.push(vec![action]),
                }
            }
            Ok(())
        })?;
        if is_stuck {
            self.stepper.judge.check_stuck(state);
        }
        self.stepper.judge.ledger.ending()?;
        Ok(choices)
    }

    /// Picks the action first, so that one with many arguments does not crowd out the others.
    fn choose(&mut self, mut choices: Vec<Vec<M::Action>>) -> Option<M::Action> {
        let mut steps =
            (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))?;
        Some(steps.swap_remove(self.below(steps.len())))
    }
}
