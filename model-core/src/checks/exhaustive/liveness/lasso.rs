//! Builds a short fair loop in a fair component.

use super::graph::{AnyGraph, Edge, Undecided};
use crate::model::info::Fairness;
use crate::state::hash::MixedMap;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub(super) struct Lasso {
    /// States, from an initial one to the one where the loop begins.
    pub stem: Vec<u32>,
    /// Empty if the run just stays there.
    pub cycle: Vec<Edge>,
}

impl Lasso {
    pub fn len(&self) -> usize {
        self.stem.len() + self.cycle.len()
    }
}

/// Starts with no step at all, and adds a detour for each condition that the loop would neglect.
pub(super) fn fair_cycle(
    graph: &mut AnyGraph<'_>,
    component: &[u32],
    entry: u32,
) -> Result<Vec<Edge>, Undecided> {
    let mut members = component.to_vec();
    members.sort_unstable();
    let mut detours: Vec<Edge> = Vec::new();
    loop {
        graph.check_limits()?;
        let end = detours.last().map_or(entry, |edge| edge.to);
        let mut cycle = detours.clone();
        if end != entry {
            cycle.extend(shortest_path(graph, &members, end, |edge| edge.to == entry));
        }
        let Some((condition, strength)) = first_neglected(graph, entry, &cycle) else {
            return Ok(cycle);
        };
        let belongs = |&edge: &Edge| graph.conditions_of(edge).contains(&condition);
        let satisfies = |edge: Edge| {
            belongs(&edge)
                || strength == Fairness::Weak && !graph.edges(edge.to).iter().any(belongs)
        };
        detours.extend(shortest_path(graph, &members, end, satisfies));
    }
}

fn first_neglected(graph: &AnyGraph<'_>, entry: u32, cycle: &[Edge]) -> Option<(u32, Fairness)> {
    let states: BTreeSet<_> = cycle.iter().map(|edge| edge.to).chain([entry]).collect();
    let mut times_enabled = BTreeMap::<u32, usize>::new();
    for &state in &states {
        let enabled: BTreeSet<_> =
            graph.edges(state).iter().flat_map(|&edge| graph.conditions_of(edge)).collect();
        enabled
            .into_iter()
            .for_each(|&condition| *times_enabled.entry(condition).or_default() += 1);
    }
    for taken in cycle.iter().flat_map(|&edge| graph.conditions_of(edge)) {
        times_enabled.remove(taken);
    }
    times_enabled.into_iter().find_map(|(condition, times)| {
        let strength = graph.moves.conditions().strengths[condition as usize]?;
        (strength == Fairness::Strong || times == states.len()).then_some((condition, strength))
    })
}

/// The fewest edges among `members` from `start`, the last of which `is_wanted`.
fn shortest_path(
    graph: &AnyGraph<'_>,
    members: &[u32],
    start: u32,
    is_wanted: impl Fn(Edge) -> bool,
) -> Vec<Edge> {
    let mut came_by = MixedMap::<u32, (u32, Edge)>::default();
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        for &edge in
            graph.edges(state).iter().filter(|edge| members.binary_search(&edge.to).is_ok())
        {
            if is_wanted(edge) {
                let back = |(from, _): &(u32, Edge)| came_by.get(from).copied();
                let mut path: Vec<_> = std::iter::successors(Some((state, edge)), back)
                    .map(|(_, edge)| edge)
                    .collect();
                path.reverse();
                return path;
            }
            if edge.to != start && !came_by.contains_key(&edge.to) {
                came_by.insert(edge.to, (state, edge));
                queue.push_back(edge.to);
            }
        }
    }
    unreachable!("a fair component has a way to meet each of its conditions")
}
