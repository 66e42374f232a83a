//! Strongly connected components, and those in which a run can stay forever and be fair.
//!
//! A run may rest in any state, so a single state is a component too.

use super::graph::{AnyGraph, OUT_OF_BOUNDS, Undecided};
use crate::model::info::Fairness;

/// Finds the largest fair components among `states`, which are expanded.
pub(super) fn fair_components(
    graph: &mut AnyGraph<'_>,
    states: &[u32],
    found: &mut dyn FnMut(&[u32]),
) -> Result<(), Undecided> {
    let mut components = Components::new(graph.len());
    let mut usage = Usage::new(graph);
    let mut pending = vec![states.to_vec()];
    while let Some(states) = pending.pop() {
        components.split(graph, &states, &mut |graph, component| {
            usage.measure(graph, component);
            // In a part of the component too, such a condition would be always enabled and never taken.
            if usage.neglected(graph, Fairness::Weak).next().is_some() {
                return;
            }
            if usage.neglected(graph, Fairness::Strong).next().is_none() {
                return found(component);
            }
            // A fair run may still stay away from the states where the condition is enabled.
            let is_neglected =
                |&condition: &u32| usage.is_neglected(graph, condition, Fairness::Strong);
            let is_safe = |&state: &u32| {
                !graph
                    .edges(state)
                    .iter()
                    .flat_map(|&edge| graph.conditions_of(edge))
                    .any(is_neglected)
            };
            let rest: Vec<_> = component.iter().copied().filter(is_safe).collect();
            if !rest.is_empty() {
                pending.push(rest);
            }
        })?;
    }
    Ok(())
}

/// In how many states of a component each fairness condition is enabled, and whether it is taken.
struct Usage {
    /// For each condition: the count, the last state counted, and whether it is taken.
    tallies: Vec<(usize, u32, bool)>,
    enabled: Vec<u32>,
    size: usize,
    is_member: Vec<bool>,
}

impl Usage {
    const UNUSED: (usize, u32, bool) = (0, u32::MAX, false);

    fn new(graph: &AnyGraph<'_>) -> Self {
        let tallies = vec![Self::UNUSED; graph.moves.conditions().strengths.len()];
        Self { tallies, enabled: Vec::new(), size: 0, is_member: vec![false; graph.len()] }
    }

    fn measure(&mut self, graph: &AnyGraph<'_>, component: &[u32]) {
        self.enabled
            .drain(..)
            .for_each(|condition| self.tallies[condition as usize] = Self::UNUSED);
        self.size = component.len();
        component.iter().for_each(|&state| self.is_member[state as usize] = true);
        for &state in component {
            for edge in graph.edges(state) {
                for &condition in graph.conditions_of(*edge) {
                    let (count, last, is_taken) = &mut self.tallies[condition as usize];
                    if *count == 0 {
                        self.enabled.push(condition);
                    }
                    *count += usize::from(std::mem::replace(last, state) != state);
                    *is_taken |= edge.to != OUT_OF_BOUNDS && self.is_member[edge.to as usize];
                }
            }
        }
        component.iter().for_each(|&state| self.is_member[state as usize] = false);
    }

    fn is_neglected(&self, graph: &AnyGraph<'_>, condition: u32, strength: Fairness) -> bool {
        let (count, _, is_taken) = self.tallies[condition as usize];
        let is_owed = if strength == Fairness::Weak { count == self.size } else { count > 0 };
        graph.moves.conditions().strengths[condition as usize] == Some(strength)
            && is_owed
            && !is_taken
    }

    fn neglected(&self, graph: &AnyGraph<'_>, strength: Fairness) -> impl Iterator<Item = &u32> {
        self.enabled.iter().filter(move |&&condition| self.is_neglected(graph, condition, strength))
    }
}

/// Tarjan's algorithm, with a stack of its own instead of recursion.
pub(super) struct Components {
    /// A state's place in the order of visits, or one of the two marks below.
    index: Vec<u32>,
}

const UNVISITED: u32 = 0;
/// Outside the states being split, or in a component that is complete.
const DONE: u32 = u32::MAX;

struct Frame {
    state: u32,
    next_edge: u32,
    lowest: u32,
    /// Where the state is on the stack of open states.
    position: u32,
}

impl Components {
    pub fn new(states: usize) -> Self {
        Self { index: vec![DONE; states] }
    }

    /// Splits `states` by the edges between them. A component comes after those that it leads to.
    pub fn split(
        &mut self,
        graph: &mut AnyGraph<'_>,
        states: &[u32],
        found: &mut dyn FnMut(&AnyGraph<'_>, &[u32]),
    ) -> Result<(), Undecided> {
        let index = &mut *self.index;
        states.iter().for_each(|&state| index[state as usize] = UNVISITED);
        let (mut frames, mut open, mut visits) = (Vec::<Frame>::new(), Vec::new(), 0);
        for &root in states {
            let mut to_visit = (index[root as usize] == UNVISITED).then_some(root);
            loop {
                if let Some(state) = to_visit.take() {
                    graph.check_limits()?;
                    visits += 1;
                    index[state as usize] = visits;
                    frames.push(Frame {
                        state,
                        next_edge: 0,
                        lowest: visits,
                        position: open.len() as u32,
                    });
                    open.push(state);
                }
                let Some(frame) = frames.last_mut() else { break };
                for edge in &graph.edges(frame.state)[frame.next_edge as usize..] {
                    frame.next_edge += 1;
                    match index.get(edge.to as usize) {
                        Some(&UNVISITED) => {
                            to_visit = Some(edge.to);
                            break;
                        }
                        Some(&known) => frame.lowest = frame.lowest.min(known),
                        None => {}
                    }
                }
                if to_visit.is_some() {
                    continue;
                }
                let Frame { state, lowest, position, .. } = *frame;
                frames.pop();
                if lowest == index[state as usize] {
                    found(graph, &open[position as usize..]);
                    open.drain(position as usize..)
                        .for_each(|member| index[member as usize] = DONE);
                } else if let Some(caller) = frames.last_mut() {
                    caller.lowest = caller.lowest.min(lowest);
                }
            }
        }
        Ok(())
    }
}
