//! The model's transitions, listed breadth first as far as a budget allows.

use crate::explore::budget::Budget;
use crate::explore::judge::meets_all;
use crate::explore::runs::{Case, ModelFault, Runs};
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::info::RuleKind;
use crate::model::steps::{Attempt, Step, attempt, enabled};
use crate::state::Codec;
use crate::state::footprint::footprint;
use crate::state::memory::Held;

/// States are also kept whole, so large ones end the listing early.
const MAX_CODE_BYTES: u64 = 32 << 20;

pub(super) struct Transitions<'a, M: Model> {
    runs: &'a Runs<'a, M>,
    known: StateSet,
    /// How each known state was first reached.
    nodes: Vec<Node<M>>,
    /// Each from the state of this number. The nearest to a start come first.
    pub listed: Vec<(usize, M::Action)>,
    held: Held,
    /// Of the states and the actions that are kept whole.
    bytes: u64,
}

enum Node<M: Model> {
    Start(usize),
    After { parent: usize, step: Step<M> },
}

impl<'a, M: Model> Transitions<'a, M> {
    pub fn new(runs: &'a Runs<'a, M>) -> Self {
        Self {
            runs,
            known: StateSet::default(),
            nodes: Vec::new(),
            listed: Vec::new(),
            held: Held::default(),
            bytes: 0,
        }
    }

    /// Says whether it has listed them all.
    pub fn list(&mut self, mut budget: Budget) -> Result<bool, Box<ModelFault<M>>> {
        if !(0..self.runs.starts.len())
            .all(|it| self.spend(&mut budget) && self.add(Node::Start(it)))
        {
            return Ok(false);
        }
        let mut node = 0;
        while node < self.nodes.len() {
            for kind in 0..M::Action::VARIANT_COUNT {
                let calls = enabled(self.nodes[node].state(self.runs), kind).map_err(|panic| {
                    self.path_to(node).fault_of(Attempt::DomainPanicked { kind, panic })
                })?;
                for action in calls.actions {
                    if !(self.spend(&mut budget) && self.follow(node, action)?) {
                        return Ok(false);
                    }
                }
                if !calls.is_whole {
                    return Ok(false);
                }
            }
            node += 1;
        }
        Ok(true)
    }

    /// Pays for one more start or transition.
    fn spend(&mut self, budget: &mut Budget) -> bool {
        self.held.set(self.bytes + self.known.memory());
        budget.check().is_ok() && budget.spend(1)
    }

    /// Says whether there is room to go on.
    fn follow(&mut self, parent: usize, action: M::Action) -> Result<bool, Box<ModelFault<M>>> {
        self.bytes += 2 * footprint(&action);
        self.listed.push((parent, action.clone()));
        let step = match attempt(self.nodes[parent].state(self.runs), action) {
            Attempt::Taken(step) => step,
            failed => return Err(self.path_to(parent).fault_of(failed)),
        };
        let is_inside = meets_all(self.runs.description, RuleKind::Bound, &step.next);
        Ok(is_inside.is_ok_and(|is_inside| !is_inside || self.add(Node::After { parent, step })))
    }

    /// Says whether there is room to go on.
    fn add(&mut self, node: Node<M>) -> bool {
        let Ok((_, is_new)) = self.known.insert(node.state(self.runs)) else { return false };
        if is_new {
            self.bytes += footprint(node.state(self.runs)) + size_of::<Node<M>>() as u64;
            self.nodes.push(node);
        }
        self.known.memory() <= MAX_CODE_BYTES
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &M> {
        self.nodes.iter().map(|node| node.state(self.runs))
    }

    /// The initial states are the first nodes.
    pub fn start_count(&self) -> usize {
        self.nodes.partition_point(|node| matches!(node, Node::Start(_)))
    }

    pub fn depth(&self) -> usize {
        self.nodes.len().checked_sub(1).map_or(0, |last| self.path_to(last).trace.len())
    }

    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| match self.nodes[node] {
            Node::After { parent, .. } => Some(parent),
            Node::Start(_) => None,
        })
    }

    /// A shortest run that ends in the node.
    pub fn path_to(&self, mut node: usize) -> Case<M> {
        // With room for the step that a run then takes.
        let mut steps = Vec::with_capacity(self.ancestors(node).count());
        loop {
            match &self.nodes[node] {
                Node::After { parent, step } => {
                    steps.push(step.clone());
                    node = *parent;
                }
                Node::Start(position) => {
                    let mut case = self.runs.begin(*position);
                    steps.reverse();
                    case.trace.steps = steps;
                    return case;
                }
            }
        }
    }
}

impl<M: Model> Node<M> {
    fn state<'a>(&'a self, runs: &Runs<'a, M>) -> &'a M {
        match self {
            Self::Start(position) => &runs.starts[*position],
            Self::After { step, .. } => &step.next,
        }
    }
}
