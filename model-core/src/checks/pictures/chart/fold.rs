//! Folds a survey into a chart: states under their labels, and steps into arrows.

use crate::checks::pictures::survey::{Route, Survey, Visit};
use std::collections::{BTreeMap, BTreeSet};

/// A chart with more boxes has only the paths to bugs.
pub(crate) const MAX_BOXES: usize = 40;
/// In such a chart, a longer path has its middle left out.
const MAX_HOPS: usize = 16;
const KEPT_AT_EACH_END: usize = 6;

/// A label's number or, without a view, a state's.
pub(crate) type Key = u32;

#[derive(Default)]
pub(crate) struct Chart {
    pub nodes: BTreeMap<Key, Node>,
    pub arrows: BTreeMap<(Key, Key), Arrow>,
    /// Whether it has only the paths to bugs.
    pub is_reduced: bool,
    /// The position of the shortest route, which is the one marked.
    pub marked: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Node {
    pub states: u64,
    pub is_start: bool,
    pub is_end: bool,
    pub is_marked: bool,
    /// For each subject's slot, how many of the states break it. With none, it is broken by a step
    /// that has no arrow, or by a loop.
    pub breaches: BTreeMap<usize, u64>,
}

#[derive(Default)]
pub(crate) struct Arrow {
    pub calls: BTreeSet<u32>,
    /// The slots of the subjects that some of its steps break.
    pub breaches: BTreeSet<usize>,
    /// The steps of the marked route that take it, from 1.
    pub marked_steps: Vec<usize>,
    /// How many steps of a long path it stands for.
    pub skipped: usize,
}

/// A step of a route from one box to another.
struct Hop {
    step: usize,
    ends: (Key, Key),
}

/// `view` is a position among the model's views.
pub(crate) fn fold(survey: &Survey, view: Option<usize>) -> Chart {
    let mut folder = Folder { survey, view, chart: Chart::default() };
    folder.add_nodes();
    folder.chart.is_reduced = folder.chart.nodes.len() > MAX_BOXES;
    if folder.chart.is_reduced {
        folder.keep_routes();
    }
    folder.add_steps();
    folder.mark_routes();
    folder.chart
}

struct Folder<'a> {
    survey: &'a Survey,
    view: Option<usize>,
    chart: Chart,
}

impl Folder<'_> {
    fn key(&self, state: u32) -> Option<Key> {
        let visit = self.survey.visit(state)?;
        Some(self.view.map_or(state, |view| self.survey.evaluation(visit).labels[view]))
    }

    fn node(&mut self, state: u32) -> Option<&mut Node> {
        let key = self.key(state)?;
        self.chart.nodes.get_mut(&key)
    }

    /// A state out of bounds is drawn only where something breaks.
    fn is_drawn(&self, state: u32, visit: &Visit) -> bool {
        let evaluation = self.survey.evaluation(visit);
        evaluation.outside.is_none()
            || !evaluation.breaches.is_empty()
            || self.survey.routes.iter().any(|route| route.states.last() == Some(&state))
    }

    fn add_nodes(&mut self) {
        let survey = self.survey;
        for (state, visit) in survey.visited() {
            let Some(key) = self.key(state).filter(|_| self.is_drawn(state, visit)) else {
                continue;
            };
            let (evaluation, node) =
                (survey.evaluation(visit), self.chart.nodes.entry(key).or_default());
            node.states += 1;
            node.is_end |= evaluation.is_end;
            node.is_start |= survey.starts.binary_search(&state).is_ok();
            for slot in evaluation
                .breaches
                .iter()
                .map(|breach| breach.subject.slot())
                .collect::<BTreeSet<_>>()
            {
                *node.breaches.entry(slot).or_default() += 1;
            }
        }
    }

    fn hops(&self, route: &Route) -> Vec<Hop> {
        let keys: Vec<_> = route.states.iter().filter_map(|&state| self.key(state)).collect();
        let hops = keys.windows(2).enumerate().map(|(step, ends)| (step, (ends[0], ends[1])));
        hops.filter(|(_, (from, to))| from != to).map(|(step, ends)| Hop { step, ends }).collect()
    }

    fn keep_routes(&mut self) {
        let survey = self.survey;
        for route in &survey.routes {
            let mut hops = self.hops(route);
            if hops.len() > MAX_HOPS {
                let middle = KEPT_AT_EACH_END..hops.len() - KEPT_AT_EACH_END;
                let (first, last) = (&hops[middle.start], &hops[middle.end - 1]);
                let gap = self.chart.arrows.entry((first.ends.0, last.ends.1)).or_default();
                gap.skipped = last.step + 1 - first.step;
                hops.drain(middle);
            }
            for hop in hops {
                self.chart.arrows.entry(hop.ends).or_default().calls.insert(route.calls[hop.step]);
            }
        }
        let mut starts: Vec<_> = survey.routes.iter().map(|route| route.states[0]).collect();
        if starts.is_empty() {
            starts.extend(survey.starts.first());
        }
        let mut kept: BTreeSet<_> =
            starts.into_iter().filter_map(|start| self.key(start)).collect();
        kept.extend(self.chart.arrows.keys().flat_map(|&(from, to)| [from, to]));
        self.chart.nodes.retain(|key, _| kept.contains(key));
    }

    fn add_steps(&mut self) {
        let survey = self.survey;
        for (state, visit) in survey.visited() {
            let Some(from) = self.key(state).filter(|key| self.chart.nodes.contains_key(key))
            else {
                continue;
            };
            for (offer, target) in survey.steps(visit) {
                let to = target
                    .filter(|&to| survey.visit(to).is_some_and(|visit| self.is_drawn(to, visit)))
                    .and_then(|to| self.key(to))
                    .filter(|&to| to != from);
                let arrow = match to {
                    Some(to) if self.chart.is_reduced => (self.chart.arrows.get_mut(&(from, to)))
                        .filter(|arrow| arrow.calls.contains(&offer.call)),
                    Some(to) => Some(self.chart.arrows.entry((from, to)).or_default()),
                    None => None,
                };
                let slots = offer.breaches.iter().map(|breach| breach.subject.slot());
                if let Some(arrow) = arrow {
                    arrow.calls.insert(offer.call);
                    arrow.breaches.extend(slots);
                } else if let Some(node) = self.chart.nodes.get_mut(&from) {
                    slots.for_each(|slot| _ = node.breaches.entry(slot).or_default());
                }
            }
        }
    }

    fn mark_routes(&mut self) {
        let routes = &self.survey.routes;
        for route in routes {
            let repeated = route.loop_start.and_then(|start| route.states.get(start..));
            for &state in repeated.unwrap_or_default() {
                if let Some(node) = self.node(state) {
                    node.breaches.entry(route.subject.slot()).or_default();
                }
            }
        }
        self.chart.marked = (0..routes.len()).min_by_key(|&route| routes[route].calls.len());
        let Some(route) = self.chart.marked.map(|route| &routes[route]) else { return };
        for &state in &route.states {
            if let Some(node) = self.node(state) {
                node.is_marked = true;
            }
        }
        for hop in self.hops(route) {
            if let Some(arrow) = self.chart.arrows.get_mut(&hop.ends) {
                arrow.marked_steps.push(hop.step + 1);
            }
        }
    }
}
