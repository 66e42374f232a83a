//! The set of a model's states that explain what was seen of the code so far.
//!
//! A call leads to a state for each pick, and internal steps may come at any time. Each possible
//! state is kept with the run to it that has the fewest internal steps.

mod graph;
mod log;
pub(crate) mod open_calls;
pub(crate) mod recorded;

pub(crate) use graph::CallId;
pub(crate) use log::{KEPT_STEPS, LogTracker};

use super::budget::{Limits, Stop};
use super::ledger::Failure;
use super::runs::{Case, ModelFault, Runs};
use crate::model::Model;
use crate::model::info::{Label, ModelInfo};
use crate::model::steps::Step;
use crate::model::trace::Trace;
use crate::state::Codec;
use crate::state::hash::MixedMap;
use crate::state::memory::Held;
use graph::{Edge, Graph};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub(crate) const MAX_POSSIBLE: usize = 100_000;
/// States past a bound or a broken rule may have no end, so only this many of each are followed.
const MAX_FRINGE: usize = 100;

/// A run of the model that fits what was seen.
#[derive(Clone, Copy)]
pub(crate) struct Explanation {
    /// The number of the state that it ends in.
    pub state: u32,
    pub internal_steps: u32,
    /// Those since the last thing that was seen.
    unseen_steps: u32,
    last: Option<u32>,
    /// The first rules that it broke. It is then kept only to be blamed, if no other fits.
    breach: Option<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Possible {
    /// Those with the fewest internal steps come first.
    pub all: Vec<Explanation>,
    pub gap: Option<Gap>,
}

/// Why some explanations may be missing, so that the code is not to blame if none fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// The code chooses an `#[any]` parameter of the action at this position.
    Sample(usize),
    /// That action has too many lists of arguments.
    Unlisted(usize),
    Bound,
}

/// The calls that are enabled in every possible state, and those that are only in some.
pub(crate) struct Calls {
    pub enabled: Vec<CallId>,
    pub uncertain: Vec<CallId>,
    pub is_whole: bool,
}

pub(crate) enum Error<M: Model> {
    /// With the rule that took the time, if one did.
    Stop(Stop, Option<usize>),
    Model(Arc<ModelInfo>, Box<ModelFault<M>>),
    /// This action led to most of more than [`MAX_POSSIBLE`] states.
    TooMany(Box<Label>),
}

pub(crate) struct Tracker<'a, M: Model> {
    runs: &'a Runs<'a, M>,
    graph: Graph<'a, M>,
    internal: Vec<usize>,
    /// The position of the initial state that the explanations begin in.
    start: usize,
    /// Their steps: an edge, and the link before it.
    links: Vec<(u32, Option<u32>)>,
    held: Held,
    /// On the states that are possible at once, and on the internal steps in a row.
    limits: Limits,
    /// How many explanations that have broken a rule are followed.
    max_broken: usize,
    /// For each internal action, about how many states it has added lately.
    spread: Vec<u64>,
}

impl<'a, M: Model> Tracker<'a, M> {
    pub fn new(runs: &'a Runs<'a, M>, may_be_broken: &'a [usize]) -> Self {
        Self {
            runs,
            graph: Graph::new(runs.description, may_be_broken),
            internal: runs.description.info.internal_actions(),
            start: 0,
            links: Vec::new(),
            held: Held::default(),
            limits: Limits { states: MAX_POSSIBLE as u64, depth: u64::MAX, ..Limits::DEFAULT },
            max_broken: MAX_FRINGE,
            spread: vec![0; runs.description.info.actions.len()],
        }
    }

    /// Begins a run, and forgets the explanations of the last.
    pub fn begin(&mut self, start: usize) -> Result<Possible, Error<M>> {
        self.start = start;
        self.links.clear();
        Ok(Possible { all: vec![self.at_start(start)?], gap: None })
    }

    fn at_start(&mut self, start: usize) -> Result<Explanation, Error<M>> {
        let mut first =
            Explanation { state: 0, internal_steps: 0, unseen_steps: 0, last: None, breach: None };
        let numbered = self.graph.start(&self.runs.starts[start]);
        (first.state, first.breach) = numbered.map_err(|error| self.error(error, first))?;
        Ok(first)
    }

    /// Where the call may lead, whatever it returns. The last step of each explanation is the call.
    pub fn after_call(&mut self, before: &Possible, call: CallId) -> Result<Possible, Error<M>> {
        let (mut after, kind) = (Possible { all: Vec::new(), gap: before.gap }, self.kind_of(call));
        let is_chosen = !self.runs.description.info.actions[kind].picked.is_empty();
        for &explanation in &before.all {
            if is_chosen {
                self.note_gap(explanation, kind, &mut after.gap)?;
            }
            let edges = self.graph.edges_of(explanation.state, call);
            for edge in self.excuse(edges, explanation, &mut after.gap)?.unwrap_or_default() {
                after.all.push(self.extended(explanation, edge, 0));
            }
            if after.all.len() > 10 * MAX_POSSIBLE {
                return Err(self.too_many(kind));
            }
        }
        Ok(after)
    }

    /// Keeps the explanations whose last step returned this.
    pub fn keep_returning(&self, possible: &mut Possible, output: &M::Output) {
        possible.all.retain(|&it| self.last_edge(it).is_some_and(|edge| edge.output.same(output)));
    }

    /// Adds all that internal steps lead to, and keeps one explanation of each state.
    pub fn close(&mut self, possible: &mut Possible) -> Result<(), Error<M>> {
        if self.internal.is_empty() && possible.all.len() <= 1 {
            return Ok(());
        }
        self.spread.iter_mut().for_each(|states| *states /= 2);
        // Both queues are in order of internal steps, so each state is met first by its best run.
        let (mut given, mut found) =
            (VecDeque::from(std::mem::take(&mut possible.all)), VecDeque::new());
        let (mut seen, mut outside, mut broken) = (MixedMap::default(), 0, 0);
        while let Some(next) = pop_simplest(&mut given, &mut found) {
            self.graph.check_limits().map_err(|error| self.error(error, next))?;
            if seen.insert((next.state, next.breach.is_some()), ()).is_some() {
                continue;
            }
            match (next.breach, self.is_inside(next)) {
                (None, true) => {}
                (None, false) if outside < MAX_FRINGE => outside += 1,
                (Some(_), _) if broken < self.max_broken => broken += 1,
                (breach, _) => {
                    possible.gap = possible.gap.or(breach.is_none().then_some(Gap::Bound));
                    continue;
                }
            }
            possible.all.push(next);
            if (possible.all.len() - broken) as u64 > self.limits.states {
                return Err(match self.graph.is_log {
                    true => Error::Stop(Stop::States(self.limits.states), None),
                    false => self.too_many(self.commonest_last_action(possible)),
                });
            } else if u64::from(next.unseen_steps) > self.limits.depth {
                return Err(Error::Stop(Stop::Depth(self.limits.depth), None));
            }
            for edge in self.internal_edges(next, &mut possible.gap)? {
                let Edge { to, breach, ref action, .. } = self.graph.edges[edge as usize];
                if !seen.contains_key(&(to, breach.or(next.breach).is_some())) {
                    self.spread[action.variant_index()] += 1;
                    found.push_back(self.extended(next, edge, 1));
                }
            }
        }
        Ok(())
    }

    /// Drops the explanations that break a rule. If all do, gives the simplest, and its rules.
    pub fn keep_sound(&self, possible: &mut Possible) -> Result<(), (Explanation, Vec<Failure>)> {
        let simplest = possible.all.first().copied();
        possible.all.retain(|it| it.breach.is_none());
        match simplest.and_then(|it| Some((it, it.breach?))) {
            Some((blamed, breach)) if possible.all.is_empty() => {
                Err((blamed, self.graph.breaches[breach as usize].clone()))
            }
            _ => Ok(()),
        }
    }

    pub fn calls(&mut self, possible: &Possible) -> Result<Calls, Error<M>> {
        let mut calls = Calls { enabled: Vec::new(), uncertain: Vec::new(), is_whole: true };
        for (kind, action) in self.runs.description.info.actions.iter().enumerate() {
            let (mut counts, mut states) = (BTreeMap::<CallId, usize>::new(), 0);
            for explanation in possible.sound().filter(|_| !action.is_internal) {
                let offers = self.graph.offers(explanation.state, kind);
                let Some(offers) = self.excuse(offers, explanation, &mut None)? else { continue };
                offers.calls().for_each(|call| *counts.entry(call).or_default() += 1);
                (states, calls.is_whole) = (states + 1, calls.is_whole && offers.is_whole);
            }
            for (call, count) in counts {
                if count == states { &mut calls.enabled } else { &mut calls.uncertain }.push(call);
            }
        }
        Ok(calls)
    }

    fn internal_edges(
        &mut self,
        from: Explanation,
        gap: &mut Option<Gap>,
    ) -> Result<Vec<u32>, Error<M>> {
        let mut all = Vec::new();
        for kind in self.internal.clone() {
            self.note_gap(from, kind, gap)?;
            let offers = self.graph.offers(from.state, kind);
            for call in self.excuse(offers, from, gap)?.iter().flat_map(|offers| offers.calls()) {
                let known = self.graph.nodes.len();
                let edges = self.graph.edges_of(from.state, call);
                self.spread[kind] += (self.graph.nodes.len() - known) as u64;
                all.extend(self.excuse(edges, from, gap)?.unwrap_or_default());
            }
        }
        Ok(all)
    }

    /// For an action of which the code chooses some arguments, or all.
    fn note_gap(
        &mut self,
        from: Explanation,
        kind: usize,
        gap: &mut Option<Gap>,
    ) -> Result<(), Error<M>> {
        let action = &self.runs.description.info.actions[kind];
        let offers = self.graph.offers(from.state, kind);
        let is_whole = self.excuse(offers, from, gap)?.is_none_or(|offers| offers.is_whole);
        if from.breach.is_none() {
            *gap = gap.or(action.is_sampled_choice().then_some(Gap::Sample(kind)));
            *gap = gap.or((!is_whole).then_some(Gap::Unlisted(kind)));
        }
        Ok(())
    }

    /// Past a bound or a broken rule, the model owes nothing, and may panic.
    fn excuse<T>(
        &self,
        result: Result<T, graph::Error<M>>,
        from: Explanation,
        gap: &mut Option<Gap>,
    ) -> Result<Option<T>, Error<M>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(graph::Error::NotTaken(_)) if from.breach.is_some() => Ok(None),
            Err(graph::Error::NotTaken(_)) if !self.is_inside(from) => {
                gap.get_or_insert(Gap::Bound);
                Ok(None)
            }
            Err(error) => Err(self.error(error, from)),
        }
    }

    fn error(&self, error: graph::Error<M>, from: Explanation) -> Error<M> {
        let info = Arc::clone(&self.runs.description.info);
        match error {
            graph::Error::Stop(stop, rule) => Error::Stop(stop, rule),
            graph::Error::Flaw(flaw) => Error::Model(info, ModelFault::Flaw(*flaw).into()),
            graph::Error::NotTaken(attempt) => {
                Error::Model(info, self.case(from).fault_of(*attempt))
            }
        }
    }

    fn extended(&mut self, from: Explanation, edge: u32, internal_steps: u32) -> Explanation {
        let capacity = self.links.capacity();
        self.links.push((edge, from.last));
        if self.links.capacity() > capacity {
            self.held.set((self.links.capacity() * size_of_val(&self.links[0])) as u64);
        }
        let Edge { to, breach, .. } = self.graph.edges[edge as usize];
        Explanation {
            state: to,
            internal_steps: from.internal_steps + internal_steps,
            unseen_steps: if internal_steps == 0 { 0 } else { from.unseen_steps + internal_steps },
            last: Some(self.links.len() as u32 - 1),
            breach: from.breach.or(breach),
        }
    }

    fn too_many(&self, kind: usize) -> Error<M> {
        Error::TooMany(Box::new(self.runs.description.info.actions[kind].label))
    }

    fn commonest_last_action(&self, possible: &Possible) -> usize {
        let mut counts = vec![0; M::Action::VARIANT_COUNT];
        let edges = possible.all.iter().filter_map(|&it| self.last_edge(it));
        edges.for_each(|edge| counts[edge.action.variant_index()] += 1);
        (0..counts.len()).max_by_key(|&kind| counts[kind]).unwrap_or_default()
    }

    fn last_edge(&self, explanation: Explanation) -> Option<&Edge<M>> {
        Some(&self.graph.edges[self.links[explanation.last? as usize].0 as usize])
    }

    /// The numbers of its steps, from the last back.
    pub fn edges(&self, explanation: Explanation) -> impl Iterator<Item = u32> {
        let links = std::iter::successors(explanation.last, |&link| self.links[link as usize].1);
        links.map(|link| self.links[link as usize].0)
    }

    /// The action of each step that has a number.
    pub fn actions(&self) -> impl Iterator<Item = &M::Action> {
        self.graph.edges.iter().map(|edge| &edge.action)
    }

    pub fn last_step(&self, explanation: Explanation) -> Option<(&M::Action, &M::Output)> {
        self.last_edge(explanation).map(|edge| (&edge.action, &edge.output))
    }

    pub fn state(&self, explanation: Explanation) -> &M {
        &self.graph.nodes[explanation.state as usize].state
    }

    pub fn is_inside(&self, explanation: Explanation) -> bool {
        self.graph.nodes[explanation.state as usize].is_inside
    }

    pub fn case(&self, explanation: Explanation) -> Case<M> {
        let kept = if self.graph.is_log { KEPT_STEPS } else { usize::MAX };
        let edges = self.edges(explanation).take(kept);
        let edges: Vec<_> = edges.map(|edge| &self.graph.edges[edge as usize]).collect();
        let state = |number: u32| self.graph.nodes[number as usize].state.clone();
        let first = state(edges.last().map_or(explanation.state, |edge| edge.from));
        let mut trace = Trace::new(Arc::clone(&self.runs.description.info), first);
        trace.steps.extend(edges.into_iter().rev().map(|Edge { action, output, to, .. }| Step {
            action: action.clone(),
            output: output.clone(),
            next: state(*to),
        }));
        Case { start: self.start, trace }
    }

    pub fn call_of(&mut self, action: &M::Action) -> Result<CallId, Stop> {
        self.graph.call_of(action)
    }

    /// One action that is this call. What is picked in it means nothing.
    pub fn action_of(&self, call: CallId) -> &M::Action {
        &self.graph.calls[call as usize]
    }

    pub fn kind_of(&self, call: CallId) -> usize {
        self.graph.kind_of(call)
    }
}

impl Possible {
    /// Those that break no rule.
    pub fn sound(&self) -> impl Iterator<Item = Explanation> {
        self.all.iter().copied().filter(|it| it.breach.is_none())
    }

    /// One that breaks no rule, if there is such.
    pub fn simplest(&self) -> Explanation {
        self.sound().next().unwrap_or_else(|| self.all[0])
    }

    pub fn merge(&mut self, other: Self) {
        self.gap = self.gap.or(other.gap);
        self.all.extend(other.all);
        self.all.sort_by_key(|it| it.internal_steps);
    }
}

fn pop_simplest(
    a: &mut VecDeque<Explanation>,
    b: &mut VecDeque<Explanation>,
) -> Option<Explanation> {
    match (a.front(), b.front()) {
        (Some(x), Some(y)) if y.internal_steps < x.internal_steps => b.pop_front(),
        _ => a.pop_front().or_else(|| b.pop_front()),
    }
}
