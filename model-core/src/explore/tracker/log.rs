//! The tracker as a log needs it: from many initial states, past any bound, and for as long as the
//! log goes on. So it forgets all but the possible states and the last steps to each.

use super::graph::{self, Edge};
use super::{Error, Explanation, Possible, Tracker};
use crate::explore::budget::Limits;
use crate::explore::ledger::{Failure, Ledger};
use crate::explore::outcome::Subject;
use crate::explore::runs::{ModelFault, Runs};
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::steps::{Enabled, GO_ON, candidates, stop_if};
use crate::model::trace::Trace;
use crate::state::footprint::footprint;
use crate::state::memory::{self, Held};
use std::sync::Arc;

pub(crate) const KEPT_STEPS: usize = 20;
/// How many explanations that have broken a rule are followed, to find the one to blame.
const MAX_BLAMED: usize = 10_000;
/// How many lists of arguments are looked at, for one action in one state.
const MAX_CANDIDATES: usize = 100_000;
/// How much is stored before any of it is forgotten. It fits a processor's cache.
const CACHE_BYTES: u64 = 256 << 10;

pub(crate) struct LogTracker<'a, M: Model> {
    tracker: Tracker<'a, M>,
    /// What the thread held before the tracker held anything.
    outer_memory: u64,
    forget_at: u64,
}

impl<'a, M: Model> LogTracker<'a, M> {
    pub fn new(runs: &'a Runs<'a, M>, limits: Limits) -> Self {
        let (mut tracker, info) = (Tracker::new(runs, &[]), &runs.description.info);
        (tracker.graph.is_log, tracker.limits, tracker.max_broken) = (true, limits, 0);
        for rule in info.claims().filter(|&rule| info.rules[rule].kind.needs_search()) {
            tracker.graph.judge.ledger.mute(Subject::Rule(rule));
        }
        Self { tracker, outer_memory: memory::total(), forget_at: 0 }
    }

    pub fn begin(&mut self) -> Result<Possible, Error<M>> {
        let mut possible = Possible::default();
        for start in 0..self.tracker.runs.starts.len() {
            let first = self.tracker.at_start(start)?;
            self.tracker.graph.check_limits().map_err(|it| self.tracker.error(it, first))?;
            possible.all.push(first);
        }
        Ok(possible)
    }

    /// Adds all that internal steps lead to, and keeps one explanation of each state.
    pub fn close(&mut self, possible: &mut Possible) -> Result<(), Error<M>> {
        self.tracker.close(possible)
    }

    pub fn has_internal_actions(&self) -> bool {
        !self.tracker.internal.is_empty()
    }

    /// From now on, [`close`](Self::close) also follows the explanations that have broken a rule.
    pub fn follow_broken(&mut self) {
        self.tracker.max_broken = MAX_BLAMED;
    }

    /// Where the action leads from there, with its own picks.
    pub fn step(
        &mut self,
        from: Explanation,
        action: &M::Action,
    ) -> Result<Option<Explanation>, Error<M>> {
        let tracker = &mut self.tracker;
        let call = tracker.call_of(action).map_err(|stop| Error::Stop(stop, None))?;
        let edges = tracker.graph.edges_of_recorded(from.state, call);
        let edge = tracker.excuse(edges, from, &mut None)?.and_then(|mut edges| edges.next());
        Ok(edge.map(|edge| tracker.extended(from, edge, 0)))
    }

    /// The action at position `kind` with each list of arguments, enabled or not. With the text of
    /// the arguments that are `wanted`, it may leave others out.
    pub fn candidates(
        &self,
        from: Explanation,
        kind: usize,
        wanted: &[&str],
    ) -> Result<Enabled<M>, Error<M>> {
        let (mut actions, mut held) = (Vec::new(), Held::default());
        let listed = candidates(self.state(from), kind, wanted, &mut |action| {
            held.add(footprint(&action));
            actions.push(action);
            stop_if(actions.len() > MAX_CANDIDATES)
        });
        let listed = listed.map_err(|why| graph::Error::unlisted(kind, why));
        let flow = self.tracker.excuse(listed, from, &mut None)?;
        Ok(Enabled { actions, is_whole: flow.is_none_or(|flow| flow == GO_ON) })
    }

    /// Drops the explanations that break a rule. If all do, gives the simplest, and its rules.
    pub fn keep_sound(&self, possible: &mut Possible) -> Result<(), (Explanation, Vec<Failure>)> {
        self.tracker.keep_sound(possible)
    }

    /// The first step to panic since this was last called, if it was tried from one of `tried`.
    pub fn take_panic(&mut self, tried: &Possible) -> Option<Box<ModelFault<M>>> {
        let (state, attempt) = self.tracker.graph.panicked.take()?;
        let from = tried.all.iter().copied().find(|it| it.state == state);
        let from = from.unwrap_or(Explanation { state, last: None, ..tried.simplest() });
        Some(self.tracker.case(from).fault_of(*attempt))
    }

    pub fn has_panic(&self) -> bool {
        self.tracker.graph.panicked.is_some()
    }

    pub fn info(&self) -> &'a Arc<ModelInfo> {
        &self.tracker.runs.description.info
    }

    pub fn ledger(&self) -> &Ledger {
        &self.tracker.graph.judge.ledger
    }

    /// The internal action that has added the most states lately, and about how many.
    pub fn multiplier(&self) -> Option<(usize, u64)> {
        let spread = self.tracker.spread.iter().copied().enumerate();
        spread.filter(|&(_, states)| states > 0).max_by_key(|&(_, states)| states)
    }

    pub fn state(&self, explanation: Explanation) -> &M {
        self.tracker.state(explanation)
    }

    /// Keeps the explanations that fit, by their states and what their last steps returned.
    pub fn retain(
        &mut self,
        possible: &mut Possible,
        fits: impl Fn(&M, Option<&M::Output>) -> bool,
    ) -> Result<(), Error<M>> {
        let (tracker, mut kept) = (&mut self.tracker, 0);
        for i in 0..possible.all.len() {
            let it = possible.all[i];
            tracker.graph.check_limits().map_err(|error| tracker.error(error, it))?;
            possible.all[kept] = it;
            kept += usize::from(fits(tracker.state(it), tracker.last_step(it).map(|it| it.1)));
        }
        possible.all.truncate(kept);
        Ok(())
    }

    /// Its last steps.
    pub fn trace(&self, explanation: Explanation) -> Trace<M> {
        self.tracker.case(explanation).trace
    }

    /// Keeps those that have broken no rule, for the log to go on from. Any other explanation loses
    /// its meaning.
    pub fn settle(&mut self, possible: &mut Possible) -> Result<(), Error<M>> {
        possible.all.retain(|it| it.breach.is_none());
        let fewest = possible.all.iter().map(|it| it.internal_steps).min().unwrap_or_default();
        for explanation in &mut possible.all {
            explanation.internal_steps -= fewest;
            explanation.unseen_steps = 0;
        }
        if memory::total() > self.forget_at {
            self.forget(possible).map_err(|it| self.tracker.error(it, possible.all[0]))?;
            // Forgetting costs as much as is kept, so it waits for as much again.
            let kept = memory::total().saturating_sub(self.outer_memory);
            let room = self.tracker.limits.memory.saturating_sub(kept) / 4;
            self.forget_at = memory::total() + kept.max(CACHE_BYTES).min(room);
        }
        Ok(())
    }

    fn forget(&mut self, possible: &mut Possible) -> Result<(), graph::Error<M>> {
        let Tracker { graph, links, held, .. } = &mut self.tracker;
        let old_links = std::mem::take(links);
        // For each link, how many steps are kept from it back. Links point only to earlier ones.
        let mut reach = vec![0; old_links.len()];
        possible.all.iter().filter_map(|it| it.last).for_each(|it| reach[it as usize] = KEPT_STEPS);
        for (link, &(_, before)) in old_links.iter().enumerate().rev() {
            if let Some(before) = before.map(|before| before as usize) {
                reach[before] = reach[before].max(reach[link].saturating_sub(1));
            }
        }
        let (nodes, edges) = graph.clear();
        let mut nodes = Renumbered::new(nodes);
        let mut edges = Renumbered::new(edges);
        let mut new_links = vec![None; old_links.len()];
        for (link, &(edge, before)) in old_links.iter().enumerate().filter(|it| reach[it.0] > 0) {
            let edge = edges.number(edge, |edge| {
                let from = nodes.number(edge.from, |node| graph.node(node.state))?;
                let to = nodes.number(edge.to, |node| graph.node(node.state))?;
                Ok::<_, graph::Error<M>>(graph.add_edge(Edge { from, to, ..edge }))
            })?;
            new_links[link] = Some(links.len() as u32);
            links.push((edge, before.and_then(|before| new_links[before as usize])));
        }
        for explanation in &mut possible.all {
            explanation.state = nodes.number(explanation.state, |node| graph.node(node.state))?;
            explanation.last = explanation.last.and_then(|last| new_links[last as usize]);
        }
        held.set(size_of_val(&**links) as u64);
        Ok(())
    }
}

/// Items that move to a new list when they are first asked for.
struct Renumbered<T> {
    items: Vec<Option<T>>,
    numbers: Vec<u32>,
}

impl<T> Renumbered<T> {
    fn new(items: Vec<T>) -> Self {
        Self { numbers: vec![0; items.len()], items: items.into_iter().map(Some).collect() }
    }

    fn number<E>(&mut self, old: u32, add: impl FnOnce(T) -> Result<u32, E>) -> Result<u32, E> {
        if let Some(item) = self.items[old as usize].take() {
            self.numbers[old as usize] = add(item)?;
        }
        Ok(self.numbers[old as usize])
    }
}
