//! The part of the graph in which a run that breaks a rule could end, and the ways into it.

use super::components::{Components, fair_components};
use super::graph::{AnyGraph, OUT_OF_BOUNDS, Undecided};
use super::lasso::{Lasso, fair_cycle};
use super::marks::Marks;
use crate::model::info::RuleKind;
use std::collections::VecDeque;

const NONE: u32 = u32::MAX;

/// The states that a breadth-first search found from some seeds.
pub(super) struct Bfs {
    /// Nearest first.
    order: Vec<u32>,
    /// `NONE` for a state that was not found.
    distance: Vec<u32>,
    /// `NONE` for a seed.
    parent: Vec<u32>,
}

impl Bfs {
    /// `seeds` come with their distance from the start, which no path can beat, and sorted by it.
    fn new(
        graph: &mut AnyGraph<'_>,
        seeds: &[(u32, u32)],
        may_enter: &dyn Fn(u32) -> bool,
    ) -> Result<Self, Undecided> {
        let mut bfs = Self {
            order: Vec::new(),
            distance: vec![NONE; graph.len()],
            parent: vec![NONE; graph.len()],
        };
        seeds.iter().for_each(|&(distance, seed)| bfs.distance[seed as usize] = distance);
        let (mut seeds, mut queue) = (seeds.iter().peekable(), VecDeque::new());
        loop {
            let nearest = queue.front().map_or(NONE, |&state: &u32| bfs.distance[state as usize]);
            let seed = seeds.next_if(|&&(distance, _)| distance <= nearest).map(|&(_, seed)| seed);
            let Some(state) = seed.or_else(|| queue.pop_front()) else { return Ok(bfs) };
            bfs.order.push(state);
            graph.expand(state)?;
            for edge in graph.edges(state) {
                if edge.to != OUT_OF_BOUNDS
                    && bfs.distance[edge.to as usize] == NONE
                    && may_enter(edge.to)
                {
                    bfs.distance[edge.to as usize] = bfs.distance[state as usize] + 1;
                    bfs.parent[edge.to as usize] = state;
                    queue.push_back(edge.to);
                }
            }
        }
    }

    fn path_to(&self, state: u32) -> Vec<u32> {
        let back =
            |&state: &u32| Some(self.parent[state as usize]).filter(|&parent| parent != NONE);
        let mut path: Vec<_> = std::iter::successors(Some(state), back).collect();
        path.reverse();
        path
    }
}

/// The states that an instance of a rule applies to: those after its initial states.
pub(super) enum Reach {
    All,
    Only(Bfs),
}

impl Reach {
    pub fn from(graph: &mut AnyGraph<'_>, roots: Option<&[u32]>) -> Result<Self, Undecided> {
        let Some(roots) = roots else { return Ok(Self::All) };
        let seeds: Vec<_> = roots.iter().map(|&root| (0, root)).collect();
        Bfs::new(graph, &seeds, &|_| true).map(Self::Only)
    }

    #[inline]
    pub fn contains(&self, state: u32) -> bool {
        match self {
            Self::All => true,
            Self::Only(bfs) => bfs.distance[state as usize] != NONE,
        }
    }

    pub fn depth_of(&self, graph: &AnyGraph<'_>, state: u32) -> u32 {
        match self {
            Self::All => graph.moves.space().depth_of(state),
            Self::Only(bfs) => bfs.distance[state as usize],
        }
    }

    pub fn path_to(&self, graph: &AnyGraph<'_>, state: u32) -> Vec<u32> {
        match self {
            Self::All => graph.moves.space().path_to(state),
            Self::Only(bfs) => bfs.path_to(state),
        }
    }
}

/// A fair run that breaks the rule, with its loop as near the start as any is.
pub(super) fn find_lasso(
    graph: &mut AnyGraph<'_>,
    kind: RuleKind,
    marks: &Marks,
    reach: &Reach,
) -> Result<Option<Lasso>, Undecided> {
    let Some(Ending { region, entry, component }) = find_ending(graph, kind, marks, reach)? else {
        return Ok(None);
    };
    let inside = region.path_to(entry);
    let mut stem = reach.path_to(graph, inside[0]);
    stem.extend(&inside[1..]);
    Ok(Some(Lasso { stem, cycle: fair_cycle(graph, &component, entry)? }))
}

/// A fair component in which a run that breaks the rule can end, and the way into it.
pub(super) struct Ending {
    region: Bfs,
    entry: u32,
    component: Vec<u32>,
}

pub(super) fn find_ending(
    graph: &mut AnyGraph<'_>,
    kind: RuleKind,
    marks: &Marks,
    reach: &Reach,
) -> Result<Option<Ending>, Undecided> {
    let misses_goal = |state: u32| !marks.is_goal[state as usize];
    // From a seed on, a run that breaks the rule never meets the goal; or misses it again and again.
    let is_seed = |state: u32| match (kind, &marks.is_premise) {
        (RuleKind::Eventually, Some(is_premise)) => is_premise[state as usize],
        (RuleKind::Eventually, None) => reach.depth_of(graph, state) == 0,
        _ => true,
    };
    let seeds = (0..graph.len() as u32).filter(|&state| misses_goal(state) && is_seed(state));
    let mut seeds: Vec<_> = seeds.map(|state| (reach.depth_of(graph, state), state)).collect();
    seeds.sort_unstable();
    let region =
        Bfs::new(graph, &seeds, &|state| kind == RuleKind::EventuallyAlways || misses_goal(state))?;

    let mut nearest: Option<((u32, u32), Vec<u32>)> = None;
    fair_components(graph, &region.order, &mut |component| {
        let entries = component.iter().filter(|&&state| misses_goal(state));
        if let Some(entry) = entries.map(|&state| (region.distance[state as usize], state)).min()
            && nearest.as_ref().is_none_or(|(known, _)| entry < *known)
        {
            nearest = Some((entry, component.to_vec()));
        }
    })?;
    Ok(nearest.map(|((_, entry), component)| Ending { region, entry, component }))
}

/// The first state from which no fair run stays within the bounds.
pub(super) fn first_without_fair_future(
    graph: &mut AnyGraph<'_>,
) -> Result<Option<u32>, Undecided> {
    let all: Vec<_> = (0..graph.len() as u32).collect();
    all.iter().try_for_each(|&state| graph.expand(state))?;
    let mut has_future = vec![false; all.len()];
    fair_components(graph, &all, &mut |component| {
        component.iter().for_each(|&state| has_future[state as usize] = true);
    })?;
    // A component comes after all that it leads to, so one pass carries the answer backwards.
    Components::new(graph.len()).split(graph, &all, &mut |graph, component| {
        let is_known = |state: u32| state != OUT_OF_BOUNDS && has_future[state as usize];
        let leads_on = |&state: &u32| {
            is_known(state) || graph.edges(state).iter().any(|edge| is_known(edge.to))
        };
        if component.iter().any(leads_on) {
            component.iter().for_each(|&state| has_future[state as usize] = true);
        }
    })?;
    Ok(all.into_iter().find(|&state| !has_future[state as usize]))
}
