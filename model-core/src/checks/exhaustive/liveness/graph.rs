//! The state graph as numbers, filled in only where it is needed.

use crate::explore::budget::{Budget, Stop};
use crate::explore::outcome::{Error, Flaw};
use crate::explore::space::Space;
use crate::model::info::Fairness;
use crate::model::panics::Panic;
use crate::state::tables::Interner;

/// Why a rule could not be decided.
pub(super) enum Undecided {
    Limit(Stop),
    Panic {
        rule: usize,
        state: u32,
        panic: Panic,
    },
    /// A step or a rule gave another result than it did in the search.
    Unsteady(Option<Flaw>),
}

impl From<Error> for Undecided {
    fn from(error: Error) -> Self {
        match error {
            Error::Stop(stop) => Self::Limit(stop),
            Error::Flaw(flaw) => Self::Unsteady(Some(*flaw)),
        }
    }
}

/// The target of a step that a bound cuts off. Such a step still counts as enabled.
pub(super) const OUT_OF_BOUNDS: u32 = u32::MAX;

/// A step that changes the state. The others count as neither enabled nor taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub to: u32,
    /// Stands for the set of fairness conditions that the step belongs to.
    pub label: u32,
}

/// The fairness conditions met so far.
#[derive(Default)]
pub(super) struct Conditions {
    /// `None` for one that is not assumed.
    pub strengths: Vec<Option<Fairness>>,
    pub of_label: Interner<[u32]>,
}

/// What the graph needs from the model.
pub(super) trait Moves {
    fn space(&self) -> &Space;
    fn append_edges(
        &mut self,
        state: u32,
        edges: &mut Vec<Edge>,
        budget: &mut Budget,
    ) -> Result<(), Undecided>;
    fn conditions(&self) -> &Conditions;
}

pub(super) struct FairGraph<S: ?Sized> {
    /// For each state: how many were expanded up to and with it, or else zero.
    turns: Vec<u32>,
    /// Where the edges of each turn end in `edges`. Turn zero has none.
    ends: Vec<usize>,
    edges: Vec<Edge>,
    pub budget: Budget,
    pub moves: S,
}

/// The graph without the model's type.
pub(super) type AnyGraph<'a> = FairGraph<dyn Moves + 'a>;

impl<S: Moves> FairGraph<S> {
    pub fn new(moves: S, mut budget: Budget) -> Self {
        budget.usage.count = moves.space().len();
        budget.usage.depth = moves.space().depth_of(moves.space().len() as u32 - 1).into();
        Self {
            turns: vec![0; moves.space().len() as usize],
            ends: vec![0],
            edges: Vec::new(),
            budget,
            moves,
        }
    }
}

impl<S: Moves + ?Sized> FairGraph<S> {
    pub fn len(&self) -> usize {
        self.turns.len()
    }

    pub fn expand(&mut self, state: u32) -> Result<(), Undecided> {
        self.check_limits()?;
        if self.turns[state as usize] == 0 {
            self.moves.append_edges(state, &mut self.edges, &mut self.budget).inspect_err(
                |_| {
                    self.edges.truncate(self.ends[self.ends.len() - 1]);
                },
            )?;
            self.turns[state as usize] = self.ends.len() as u32;
            self.ends.push(self.edges.len());
        }
        Ok(())
    }

    /// For a state that is expanded.
    #[inline]
    pub fn edges(&self, state: u32) -> &[Edge] {
        let turn = self.turns[state as usize] as usize;
        &self.edges[self.ends[turn - 1]..self.ends[turn]]
    }

    #[inline]
    pub fn conditions_of(&self, edge: Edge) -> &[u32] {
        self.moves.conditions().of_label.get(edge.label as usize)
    }

    #[inline]
    pub fn check_limits(&mut self) -> Result<(), Undecided> {
        if !self.budget.is_due() {
            return Ok(());
        }
        self.budget.check_memory(self.memory()).map_err(Undecided::Limit)
    }

    fn memory(&self) -> u64 {
        // The marks and stacks of the component search take about this much more for each state.
        let own = size_of_val(&*self.edges) + size_of_val(&*self.ends) + 36 * self.len();
        self.moves.space().memory() + own as u64
    }
}
