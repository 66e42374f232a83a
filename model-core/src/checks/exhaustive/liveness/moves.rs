//! Takes a state's steps for the graph, and works out which fairness conditions each belongs to.

use super::graph::{Conditions, Edge, Moves, OUT_OF_BOUNDS, Undecided};
use crate::explore::budget::Budget;
use crate::explore::space::Space;
use crate::explore::walker::{Interruption, Walker};
use crate::model::Model;
use crate::model::cases::Cases;
use crate::model::description::{Check, Description};
use crate::model::info::{Fairness, RuleKind};
use crate::model::panics::{self, Panic};
use crate::state::Codec;

/// The fairness that conditions have when they are first met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Assumed {
    Declared,
    /// Every call and every group is strongly fair.
    Strongest,
}

pub(super) struct ModelMoves<'a, M: Model> {
    pub space: &'a mut Space,
    pub fairness: Labeller<'a, M>,
    walker: Walker<M>,
}

impl<'a, M: Model> ModelMoves<'a, M> {
    pub fn new(description: &'a Description<M>, space: &'a mut Space, assumed: Assumed) -> Self {
        Self { walker: Walker::new(space), space, fairness: Labeller::new(description, assumed) }
    }
}

impl<M: Model> Moves for ModelMoves<'_, M> {
    fn space(&self) -> &Space {
        self.space
    }

    fn append_edges(
        &mut self,
        number: u32,
        edges: &mut Vec<Edge>,
        budget: &mut Budget,
    ) -> Result<(), Undecided> {
        let (state, steps) =
            self.walker.moves_from(self.space, number, budget).map_err(|it| match it {
                Interruption::Limit(stop) => Undecided::Limit(stop),
                Interruption::Panic => Undecided::Unsteady(None),
            })?;
        for (action, to) in steps {
            budget.check().map_err(Undecided::Limit)?;
            let label = self.fairness.label(state, action);
            let label =
                label.map_err(|(rule, panic)| Undecided::Panic { rule, state: number, panic })?;
            if to.is_none() && !self.fairness.has_bounds {
                // The search did not find this state, so the step had another result there.
                return Err(Undecided::Unsteady(None));
            }
            edges.push(Edge { to: to.unwrap_or(OUT_OF_BOUNDS), label });
        }
        Ok(())
    }

    fn conditions(&self) -> &Conditions {
        &self.fairness.conditions
    }
}

/// One fair action, or one `#[fairness]` method: a condition for each of its cases.
pub(super) struct Source {
    strength: Fairness,
    pub cases: Cases,
    pub conditions: Vec<u32>,
}

pub(super) struct Labeller<'a, M: Model> {
    description: &'a Description<M>,
    pub of_actions: Vec<Option<Source>>,
    /// Each with the position of its method among the rules.
    pub groups: Vec<(usize, Source)>,
    has_bounds: bool,
    pub conditions: Conditions,
    found: Vec<u32>,
}

impl<'a, M: Model> Labeller<'a, M> {
    fn new(description: &'a Description<M>, assumed: Assumed) -> Self {
        let info = &description.info;
        let source =
            |strength| Source { strength, cases: Cases::default(), conditions: Vec::new() };
        let strongest = (assumed == Assumed::Strongest).then_some(Fairness::Strong);
        let groups = info.rules.iter().enumerate().filter_map(|(position, rule)| match rule.kind {
            RuleKind::Fairness(strength) => Some((position, source(strongest.unwrap_or(strength)))),
            _ => None,
        });
        Self {
            description,
            of_actions: info
                .actions
                .iter()
                .map(|action| strongest.or(action.fairness).map(source))
                .collect(),
            groups: groups.collect(),
            has_bounds: !info.rules_of(RuleKind::Bound).is_empty(),
            conditions: Conditions::default(),
            found: Vec::new(),
        }
    }

    /// An error has the `#[fairness]` method that panicked.
    pub fn label(&mut self, state: &M, action: &M::Action) -> Result<u32, (usize, Panic)> {
        self.found.clear();
        if let Some(source) = &mut self.of_actions[action.variant_index()] {
            let case = source.cases.number(action);
            self.found.push(source.condition(case, &mut self.conditions));
        }
        for (rule, source) in &mut self.groups {
            let Check::Fairness(group_of) = &self.description.checks[*rule] else { continue };
            let case = panics::catch(|| group_of(state, action, &mut source.cases));
            if let Some(case) = case.map_err(|panic| (*rule, panic))? {
                self.found.push(source.condition(case, &mut self.conditions));
            }
        }
        Ok(self.conditions.of_label.intern(&self.found) as u32)
    }
}

impl Source {
    fn condition(&mut self, case: usize, all: &mut Conditions) -> u32 {
        if case == self.conditions.len() {
            self.conditions.push(all.strengths.len() as u32);
            all.strengths.push(Some(self.strength));
        }
        self.conditions[case]
    }
}
