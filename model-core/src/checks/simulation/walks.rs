//! Takes the walks. Every step from each state on the way is checked, and one is followed.

use crate::explore::outcome::{Error, Subject};
use crate::explore::plan::Plan;
use crate::explore::runs::{Case, Runs};
use crate::explore::stepper::Stepper;
use crate::model::Model;
use crate::model::steps::{Attempt, Step};
use crate::state::Codec;
use crate::state::hash::combine;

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
        for _ in (0..simulation.walks).take_while(|_| !inside.is_empty()) {
            let mut case = runs.begin(inside[self.below(inside.len())]);
            loop {
                let (summary, usage) =
                    (&mut self.stepper.outcome.summary, &mut self.stepper.budget.usage);
                summary.states += 1;
                summary.depth = summary.depth.max(case.trace.len() as u64);
                (usage.count, usage.depth) = (summary.states, summary.depth);
                let choices = self.visit(case.trace.last_state())?;
                let failures = self.stepper.judge.ledger.take_first_failures();
                self.failures.extend(failures.iter().map(|it| (it.subject, case.clone())));
                match self.choose(choices) {
                    Some(step) if (case.trace.len() as u64) < simulation.steps => {
                        case.trace.steps.push(step);
                    }
                    _ => break,
                }
            }
        }
        Ok(())
    }

    /// Checks a state and every step from it. Returns the steps to new states, by action.
    fn visit(&mut self, state: &M) -> Result<Vec<Vec<Step<M>>>, Error> {
        self.stepper.check_size(state)?;
        self.stepper.judge.check_state(state);
        let mut choices: Vec<Vec<Step<M>>> = Vec::new();
        let is_stuck = self.stepper.expand(state, |_, attempt, is_inside| {
            let Attempt::Taken(step) = attempt else { return Ok(()) };
            let kind = step.action.variant_index();
            match choices.last_mut() {
                _ if !is_inside || step.next.same(state) => {}
                Some(steps) if steps[0].action.variant_index() == kind => steps.push(step),
                _ => choices.push(vec![step]),
            }
            Ok(())
        })?;
        if is_stuck {
            self.stepper.judge.check_stuck(state);
        }
        Ok(choices)
    }

    /// Picks the action first, so that one with many arguments does not crowd out the others.
    fn choose(&mut self, mut choices: Vec<Vec<Step<M>>>) -> Option<Step<M>> {
        let mut steps =
            (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))?;
        Some(steps.swap_remove(self.below(steps.len())))
    }
}
