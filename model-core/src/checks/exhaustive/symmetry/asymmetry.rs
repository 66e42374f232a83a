//! Tests, on a sample of states, that a model really treats its symmetric ids alike.
//!
//! If it does, renaming a state's ids and then taking steps ends in the same states as taking
//! steps and then renaming, and every rule says the same of both.

use crate::explore::judge::Judge;
use crate::explore::outcome::{Error, Subject};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::explore::stepper::Stepper;
use crate::model::Model;
use crate::model::cases::Numbering;
use crate::model::description::Description;
use crate::model::info::{Label, ModelInfo};
use crate::model::steps::Attempt;
use crate::report::claims::origin;
use crate::report::problem::Problem;
use crate::report::steps::brief;
use crate::state::Codec;
use crate::state::canonical::ids_in;
use crate::state::encoder::Encoder;
use crate::state::hash::combine;
use crate::state::ids::{Id, Renaming};
use crate::state::memory::Held;
use crate::state::value::Value;
use std::collections::BTreeSet;

/// This many of the first states, and as many more from all over.
const SAMPLES: u64 = 128;
/// With more ids than this, each state gets only some of the rotations.
const MAX_ROTATIONS: u64 = 16;

pub(super) enum Sample {
    Asymmetric(Problem),
    /// Steps and verdicts are alike.
    Symmetric {
        /// The highest id of each type.
        highest: Vec<Id>,
        /// The rules whose domains, premises or witnesses are not.
        lopsided: BTreeSet<usize>,
    },
}

/// It has the time limit to itself, since a failure needs it even when the search used all.
pub(super) fn sample<M: Model>(plan: &Plan<'_, M>, space: &Space) -> Result<Sample, Error> {
    let (description, all) = (plan.description, space.len());
    let mut stepper = Stepper::new(description, plan.budget.restarted());
    stepper.budget.usage.count = all;
    stepper.budget.hold(space.memory())?;
    let spaced = (1..=SAMPLES.min(all)).map(|i| i * all / SAMPLES.min(all) - 1);
    let sample = (0..SAMPLES.min(all)).chain(spaced).map(|number| number as u32);
    let sample: BTreeSet<_> = sample.chain(space.first_enabled.iter().copied()).collect();
    let states = || sample.iter().map(|&number| space.state::<M>(number));

    let mut highest: Vec<Id> = Vec::new();
    let mut note = |ids: Vec<Id>| ids.into_iter().for_each(|id| id.raise_highest(&mut highest));
    for state in states() {
        note(ids_in(&state));
        stepper.expand(&state, |_, attempt, _| {
            if let Attempt::Taken(step) = attempt {
                note(ids_in(&(step.action, step.next)));
            }
            Ok(())
        })?;
    }

    let (mut encoder, mut lopsided) = (Encoder::default(), BTreeSet::new());
    let mut behaviour = |state: &M, renaming: &Renaming| {
        Behaviour::of(description, state, renaming, &mut encoder, &mut stepper)
    };
    for (seed, state) in (0..).zip(states()) {
        for renaming in highest.iter().flat_map(|&id| renamings_up_to(id, seed)) {
            let mut renamed = state.clone();
            renamed.rename(&renaming);
            let (expected, seen) =
                (behaviour(&state, &renaming)?, behaviour(&renamed, &Renaming::default())?);
            if let Some(problem) = expected.difference(&seen, &description.info) {
                return Ok(Sample::Asymmetric(problem.lines([
                    &format!("state:   {}", brief(&state.to_value())),
                    &format!("renamed: {}", brief(&renamed.to_value())),
                    "Look for an order on ids, a particular id, an id used as an index, or a gap in their numbers.",
                    "If the difference is meant, check without `symmetry()`.",
                ])));
            }
            lopsided
                .extend(description.info.claims().filter(|&it| expected.met[it] != seen.met[it]));
        }
    }
    Ok(Sample::Symmetric { highest, lopsided })
}

/// A swap, a reversal, a shuffle, and the rotations, which give each id every number.
///
/// Only one state of each orbit is stored, so it is not enough that they generate all the others.
fn renamings_up_to(Id { kind, number: highest }: Id, seed: u64) -> Vec<Renaming> {
    // Ids this high have gaps, which these renamings of the lowest will show.
    let highest = highest.min(255);
    let same: Vec<_> = (0..=highest).collect();
    let (mut swap, mut shuffle) = (same.clone(), same.clone());
    swap.swap(0, highest.min(1) as usize);
    shuffle.sort_by_key(|&number| combine(combine(seed, 0), number));
    let rotations = (0..highest.min(MAX_ROTATIONS)).map(|i| {
        let by = 1 + (seed * MAX_ROTATIONS + i) % highest;
        same.iter().map(|number| (number + by) % (highest + 1)).collect()
    });
    let reversal = same.iter().rev().copied().collect();
    let orders: BTreeSet<Vec<u64>> = rotations.chain([swap, reversal, shuffle]).collect();
    let renaming =
        |order: Vec<u64>| Renaming((0..).map(|number| Id { kind, number }).zip(order).collect());
    orders.into_iter().filter(|order| *order != same).map(renaming).collect()
}

/// What a model does in one state.
struct Behaviour {
    /// For each action, the codes of the states that it leads to. `None` stands for a panic.
    results: Vec<BTreeSet<Option<Vec<u64>>>>,
    /// The codes of the states that it leads to within the bounds.
    inside: BTreeSet<Vec<u64>>,
    /// For each subject, whether it fails here or in a step from here, and whether it is reached.
    verdicts: Vec<(Subject, bool, bool)>,
    /// For each rule.
    met: Vec<Met>,
    _held: Held,
}

/// What decides whether a rule checked anything.
#[derive(PartialEq)]
struct Met {
    had_value: bool,
    had_premise: bool,
    /// The cases of a `#[reachable]`, each with whether it is true.
    cases: BTreeSet<(Value, bool)>,
}

impl Behaviour {
    /// The states that steps lead to, and the cases of rules, are renamed by `renaming`.
    fn of<'a, M: Model>(
        description: &'a Description<M>,
        state: &M,
        renaming: &Renaming,
        encoder: &mut Encoder,
        stepper: &mut Stepper<'a, M>,
    ) -> Result<Self, Error> {
        let mut results = vec![BTreeSet::new(); description.info.actions.len()];
        let (mut inside, mut held) = (BTreeSet::new(), Held::default());
        stepper.judge = Judge::new(description);
        stepper.judge.ledger.number_cases(&Numbering::Renamed(renaming.clone()));
        stepper.judge.check_state(state);
        let is_stuck = stepper.expand(state, |_, attempt, is_inside| {
            let (kind, code) = match attempt {
                Attempt::Taken(mut step) => {
                    step.next.rename(renaming);
                    let code = encoder.code_of(&step.next).ok().map(<[u64]>::to_vec);
                    (step.action.variant_index(), code)
                }
                Attempt::Panicked { action, .. } | Attempt::Disabled { action, .. } => {
                    (action.variant_index(), None)
                }
                Attempt::DomainPanicked { kind, .. } => (kind, None),
            };
            inside.extend(code.clone().filter(|_| is_inside));
            let bytes = size_of_val(&code) + code.as_deref().map_or(0, size_of_val);
            if results[kind].insert(code) {
                held.add(2 * bytes as u64);
            }
            Ok(())
        })?;
        if is_stuck {
            stepper.judge.check_stuck(state);
        }
        let ledger = &stepper.judge.ledger;
        ledger.ending()?;
        let verdict = |subject| {
            let is_reached = matches!(subject, Subject::Rule(rule) if ledger.is_reached[rule]);
            (subject, ledger.cause_of(subject).is_some(), is_reached)
        };
        let verdicts = Subject::all(&description.info).map(verdict).collect();
        let met = ledger.probes.iter().map(|probe| Met {
            had_value: probe.had_value,
            had_premise: probe.had_premise,
            cases: probe.cases.values.iter().cloned().zip(probe.is_reached.clone()).collect(),
        });
        Ok(Self { results, inside, verdicts, met: met.collect(), _held: held })
    }

    fn difference(&self, other: &Self, info: &ModelInfo) -> Option<Problem> {
        let blame = |culprit: &str| {
            Problem::invalid(format!("The model is not symmetric: {culprit} tells ids apart"))
        };
        let blame_method = |label: &Label| blame(&format!("`{}`", label.name)).at(origin(label));
        if let Some(action) = self.results.iter().zip(&other.results).position(|(a, b)| a != b) {
            return Some(blame_method(&info.actions[action].label));
        } else if self.inside != other.inside {
            return Some(blame("a #[bound]"));
        }
        let ((subject, ..), _) = self.verdicts.iter().zip(&other.verdicts).find(|(a, b)| a != b)?;
        Some(match *subject {
            Subject::Rule(rule) => blame_method(&info.rules[rule].label),
            Subject::Deadlock => blame("a #[terminal]"),
            Subject::Panic => blame("a panic"),
        })
    }
}
