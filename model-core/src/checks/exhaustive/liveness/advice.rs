//! Finds fairness under which a broken rule holds, by deciding the rule again.
//!
//! Ruling out the one run that is shown is not enough: fairness for the loss of a message does
//! that, and cures nothing. So this starts with every call strongly fair, and takes back whatever
//! the rule can do without. More fairness leaves fewer runs, so what remains is all needed.

use super::graph::{FairGraph, OUT_OF_BOUNDS, Undecided};
use super::hints;
use super::marks::{self, Marks, Roots};
use super::moves::{Assumed, ModelMoves};
use super::region::{self, Reach};
use crate::explore::budget::Limits;
use crate::explore::outcome::{Advice, Cause, Cure, Neglected, Outcome, Status, Subject};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::model::Model;
use crate::model::call::Call;
use crate::model::cases::Instances;
use crate::model::description::Description;
use crate::model::info::{Fairness, Label, RuleKind};
use crate::state::value::Value;
use std::collections::BTreeSet;
use std::time::Duration;

/// Within the time limit, advice may take twice as long as the verdicts did, or this long.
const MIN_TIME: Duration = Duration::from_secs(5);
/// The calls of one action that are tried apart, and that are named in place of the action.
const MAX_CALLS_TRIED: usize = 16;
const MAX_CALLS_NAMED: usize = 3;

/// Adds advice to each broken liveness rule. It comes after all verdicts, so that it costs none.
pub(crate) fn advise<M: Model>(plan: &Plan<'_, M>, space: &mut Space, outcome: &mut Outcome<M>) {
    let Outcome { summary, traces } = outcome;
    let is_endless =
        |it: &Status| matches!(it, Status::Broken { cause: Cause::Endless { .. }, .. });
    if !summary.statuses.iter().any(is_endless) {
        return;
    }
    let (description, is_cut) = (plan.description, summary.cut_steps > 0);
    let (limits, elapsed) = (*plan.budget.limits(), plan.budget.elapsed());
    let time = limits.time.min(elapsed + MIN_TIME.max(2 * elapsed));
    let budget = plan.budget.continued_with(Limits { time, ..limits });
    let graph =
        &mut FairGraph::new(ModelMoves::new(description, space, Assumed::Strongest), budget);
    for rule in description.info.claims() {
        let Status::Broken { trace, cause: Cause::Endless { arguments, neglected, advice, .. } } =
            summary.status_mut(Subject::Rule(rule))
        else {
            continue;
        };
        let Ok((instances, roots)) = marks::instances(description, rule, graph) else { continue };
        let case = (0..roots.len()).find(|&case| instances.cases.arguments(case) == *arguments);
        let Some(case) = case else { continue };
        let (instance, trace) = (&instances.all[case], &traces[*trace]);
        let Ok(offers) = hints::neglected(description, instance, trace, &mut graph.budget) else {
            continue;
        };
        *neglected = offers;
        let mut trials = Trials { description, graph, rule, instances, roots, suspect: case };
        *advice = trials.advice(neglected, is_cut).unwrap_or(Advice::Unknown);
        if let Advice::Cures(cures) = advice {
            neglected.retain(|step| cures.iter().any(|cure| covers(cure, step)));
        }
    }
}

fn covers(cure: &Cure, step: &Neglected) -> bool {
    match &cure.call {
        Some(call) => *call == step.call,
        None => names(cure.name, step),
    }
}

/// Whether that is the name of the step's action, or of its weakly fair group.
fn names(name: &str, step: &Neglected) -> bool {
    name == step.call.name || step.weak_now == Some(name)
}

/// An action or a `#[fairness]` method that could be declared fairer than it is.
struct Candidate {
    label: Label,
    /// `None` for a `#[fairness]` method.
    action: Option<usize>,
    declared: Option<Fairness>,
    conditions: Vec<u32>,
}

struct Trials<'a, 'b, M: Model> {
    description: &'a Description<M>,
    graph: &'a mut FairGraph<ModelMoves<'b, M>>,
    rule: usize,
    instances: Instances<M>,
    roots: Vec<Roots>,
    /// The instance that was last broken, which is tried first.
    suspect: usize,
}

impl<M: Model> Trials<'_, '_, M> {
    fn advice(&mut self, neglected: &[Neglected], is_cut: bool) -> Result<Advice, Undecided> {
        if neglected.is_empty() {
            return Ok(Advice::NothingNeglected);
        }
        self.strengths().fill(Some(Fairness::Strong));
        let leaving = if is_cut { self.conditions_leaving_bounds()? } else { BTreeSet::new() };
        // This meets every condition that matters, since the states in question do not depend on fairness.
        if !self.holds()? {
            return Ok(Advice::NoneHelps);
        }
        // What is taken back last is likeliest to stay: what keeps within the bounds, what is fair
        // already, what the run neglects, and what is written first.
        let mut candidates = self.candidates();
        candidates.sort_by_cached_key(|it| {
            let offer = neglected.iter().position(|step| names(it.label.name, step));
            let leaves = it.conditions.iter().any(|condition| leaving.contains(condition));
            (leaves, it.declared.is_none(), offer.unwrap_or(usize::MAX))
        });
        let mut needed = Vec::new();
        for candidate in candidates.into_iter().rev() {
            if !self.try_lowering(&candidate.conditions, candidate.declared)? {
                needed.push(candidate);
            }
        }
        needed.sort_by_key(|it| (it.action.is_none(), it.action));
        let mut cures = Vec::new();
        for candidate in &needed {
            cures.extend(self.narrowed(candidate)?);
        }
        if is_cut && region::first_without_fair_future(self.graph)?.is_some() {
            return Ok(Advice::LeavesBounds);
        }
        // With nothing to add, the rule has given another answer than before.
        Ok(if cures.is_empty() { Advice::Unknown } else { Advice::Cures(cures) })
    }

    fn strengths(&mut self) -> &mut [Option<Fairness>] {
        &mut self.graph.moves.fairness.conditions.strengths
    }

    fn conditions_leaving_bounds(&mut self) -> Result<BTreeSet<u32>, Undecided> {
        let mut leaving = BTreeSet::new();
        for state in 0..self.graph.len() as u32 {
            self.graph.expand(state)?;
            let edges = self.graph.edges(state).iter().filter(|edge| edge.to == OUT_OF_BOUNDS);
            leaving.extend(edges.flat_map(|&edge| self.graph.conditions_of(edge)));
        }
        Ok(leaving)
    }

    fn candidates(&self) -> Vec<Candidate> {
        let (info, labeller) = (&self.description.info, &self.graph.moves.fairness);
        let actions = labeller.of_actions.iter().flatten().zip(&info.actions).enumerate();
        let actions =
            actions.map(|(kind, (source, it))| (source, it.label, Some(kind), it.fairness));
        let groups = labeller.groups.iter().filter_map(|(rule, source)| {
            let RuleKind::Fairness(declared) = info.rules[*rule].kind else { return None };
            Some((source, info.rules[*rule].label, None, Some(declared)))
        });
        let all = actions.chain(groups).map(|(source, label, action, declared)| Candidate {
            label,
            action,
            declared,
            conditions: source.conditions.clone(),
        });
        all.filter(|it| it.declared != Some(Fairness::Strong) && !it.conditions.is_empty())
            .collect()
    }

    /// The least that will do for a candidate that is needed: weak, or for only some of its calls.
    fn narrowed(&mut self, candidate: &Candidate) -> Result<Vec<Cure>, Undecided> {
        let Candidate { label, action, declared, conditions } = candidate;
        let is_weak = declared.is_none() && self.try_lowering(conditions, Some(Fairness::Weak))?;
        let strength = if is_weak { Fairness::Weak } else { Fairness::Strong };
        let cure =
            |call| Cure { name: label.name, call, strength, is_weak_now: declared.is_some() };
        let Some(action) = action.filter(|_| (2..=MAX_CALLS_TRIED).contains(&conditions.len()))
        else {
            return Ok(vec![cure(None)]);
        };
        let mut needed = Vec::new();
        for (case, &condition) in conditions.iter().enumerate().rev() {
            if !self.try_lowering(&[condition], *declared)? {
                needed.insert(0, case);
            }
        }
        if needed.len() == conditions.len() || needed.len() > MAX_CALLS_NAMED {
            self.assume(conditions, Some(strength));
            return Ok(vec![cure(None)]);
        }
        let source = self.graph.moves.fairness.of_actions[action].as_ref();
        let calls: &[Value] = source.map_or(&[], |source| &source.cases.values);
        Ok(needed
            .into_iter()
            .map(|case| cure(Some(Call::of_value(label, calls[case].clone()))))
            .collect())
    }

    fn assume(&mut self, conditions: &[u32], strength: Option<Fairness>) {
        conditions.iter().for_each(|&condition| self.strengths()[condition as usize] = strength);
    }

    /// Lowers conditions of one strength, and keeps that only if the rule still holds.
    fn try_lowering(
        &mut self,
        conditions: &[u32],
        to: Option<Fairness>,
    ) -> Result<bool, Undecided> {
        let from = self.strengths()[conditions[0] as usize];
        self.assume(conditions, to);
        let holds = self.holds()?;
        if !holds {
            self.assume(conditions, from);
        }
        Ok(holds)
    }

    fn holds(&mut self) -> Result<bool, Undecided> {
        let kind = self.description.info.rules[self.rule].kind;
        for case in (self.suspect..self.roots.len()).chain(0..self.suspect) {
            let reach = Reach::from(self.graph, self.roots[case].as_deref())?;
            let marks = Marks::of(&self.instances.all[case], self.rule, &reach, self.graph)?;
            if region::find_ending(self.graph, kind, &marks, &reach)?.is_some() {
                self.suspect = case;
                return Ok(false);
            }
        }
        Ok(true)
    }
}
