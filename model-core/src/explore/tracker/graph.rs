//! The part of a model's graph that a tracker has needed so far. Each step is taken and judged once.

use super::recorded::{Rejection, take_exactly};
use crate::explore::budget::Stop;
use crate::explore::judge::{Judge, meets_all};
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Flaw, Subject};
use crate::explore::repeat::{next_sample, repeat_step};
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::interrupt::Interrupt;
use crate::model::steps::{Attempt, Step, Unlisted, attempt, enabled};
use crate::state::Codec;
use crate::state::encoder::Excess;
use crate::state::footprint::footprint;
use crate::state::hash::MixedMap;
use crate::state::memory::Held;
use crate::state::writer::Writer;
use std::ops::Range;
use std::rc::Rc;

/// Stands for an action with the arguments that its caller gives.
pub(crate) type CallId = u32;

pub(crate) struct Graph<'a, M: Model> {
    pub description: &'a Description<M>,
    pub judge: Judge<'a, M>,
    /// In a log, a call is a whole action, no bound applies, and a step that panics leads nowhere.
    pub is_log: bool,
    /// The first such step since this was taken, and the state that it was tried in.
    pub panicked: Option<(u32, Box<Attempt<M>>)>,
    may_be_broken: &'a [usize],
    state_codes: StateSet,
    pub nodes: Vec<Node<M>>,
    call_codes: StateSet,
    /// One action for each call.
    pub calls: Vec<M::Action>,
    /// By state and by the position of an action.
    offers: MixedMap<(u32, usize), Rc<Offers<M>>>,
    edges_of: MixedMap<(u32, CallId), Range<u32>>,
    pub edges: Vec<Edge<M>>,
    /// The sets of rules that a step or an initial state has broken.
    pub breaches: Vec<Vec<Failure>>,
    steps_taken: u64,
    repeat_at: u64,
    interrupt: Interrupt,
    held: Held,
    held_by_codes: Held,
}

pub(crate) struct Node<M> {
    pub state: M,
    pub is_inside: bool,
}

pub(crate) struct Edge<M: Model> {
    pub from: u32,
    pub action: M::Action,
    pub output: M::Output,
    pub to: u32,
    pub breach: Option<u32>,
}

/// What one action allows in one state.
pub(crate) struct Offers<M: Model> {
    /// Sorted by call, and then in the order of the domains.
    actions: Vec<(CallId, M::Action)>,
    pub is_whole: bool,
}

impl<M: Model> Offers<M> {
    pub fn calls(&self) -> impl Iterator<Item = CallId> {
        self.actions.chunk_by(|a, b| a.0 == b.0).map(|picks| picks[0].0)
    }

    pub fn picks_of(&self, call: CallId) -> impl Iterator<Item = &M::Action> {
        let first = self.actions.partition_point(|(other, _)| *other < call);
        let picks = self.actions[first..].iter().take_while(move |(other, _)| *other == call);
        picks.map(|(_, action)| action)
    }
}

/// Why a state's steps are not known.
pub(crate) enum Error<M: Model> {
    /// With the rule that took the time, if one did.
    Stop(Stop, Option<usize>),
    Flaw(Box<Flaw>),
    NotTaken(Box<Attempt<M>>),
}

impl<M: Model, S: Into<Stop>> From<S> for Error<M> {
    fn from(stop: S) -> Self {
        Self::Stop(stop.into(), None)
    }
}

impl<M: Model> Error<M> {
    /// For the action at position `kind`.
    pub fn unlisted(kind: usize, why: Unlisted) -> Self {
        match why {
            Unlisted::Panicked(panic) => {
                Self::NotTaken(Attempt::DomainPanicked { kind, panic }.into())
            }
            Unlisted::Interrupted(limit) => limit.into(),
        }
    }
}

impl<'a, M: Model> Graph<'a, M> {
    pub fn new(description: &'a Description<M>, may_be_broken: &'a [usize]) -> Self {
        Self {
            description,
            judge: Judge::new(description),
            is_log: false,
            panicked: None,
            may_be_broken,
            state_codes: StateSet::default(),
            nodes: Vec::new(),
            call_codes: StateSet::default(),
            calls: Vec::new(),
            offers: MixedMap::default(),
            edges_of: MixedMap::default(),
            edges: Vec::new(),
            breaches: Vec::new(),
            steps_taken: 0,
            repeat_at: 0,
            interrupt: Interrupt::default(),
            held: Held::default(),
            held_by_codes: Held::default(),
        }
    }

    pub fn check_limits(&mut self) -> Result<(), Error<M>> {
        Ok(self.interrupt.check()?)
    }

    /// The state's number, and what it breaks as an initial one.
    pub fn start(&mut self, state: &M) -> Result<(u32, Option<u32>), Error<M>> {
        let node = self.node(state.clone())?;
        let broken = if self.is_log {
            self.judge.check_refinements(None, state);
            self.judge.failures_in(state)
        } else {
            self.judge.failures_at_start(state)
        };
        Ok((node, self.breach(broken)?))
    }

    pub fn node(&mut self, state: M) -> Result<u32, Error<M>> {
        let mut is_inside = true;
        // First, since a limit may end it, and a number must not be left without its node.
        if !self.is_log {
            if let Some(known) = self.state_codes.find(&state)? {
                return Ok(known);
            }
            is_inside = meets_all(self.description, RuleKind::Bound, &state)?;
        }
        let (number, is_new) = self.state_codes.insert(&state)?;
        if !is_new {
            return Ok(number);
        }
        self.held.add(footprint(&state) + size_of::<Node<M>>() as u64);
        self.held_by_codes.set(self.state_codes.memory() + self.call_codes.memory());
        self.nodes.push(Node { state, is_inside });
        Ok(number)
    }

    fn breach(&mut self, mut broken: Vec<Failure>) -> Result<Option<u32>, Error<M>> {
        let is_allowed = |it| self.may_be_broken.iter().any(|&rule| it == Subject::Rule(rule));
        broken.retain(|failure| !is_allowed(failure.subject));
        let ending = self.judge.ledger.take_ending();
        if broken.is_empty() {
            return ending.map(|()| None).map_err(|(stop, rule)| Error::Stop(stop, rule));
        }
        self.held.add(size_of_val(&*broken) as u64);
        self.breaches.push(broken);
        Ok(Some(self.breaches.len() as u32 - 1))
    }

    pub fn call_of(&mut self, action: &M::Action) -> Result<CallId, Stop> {
        let entry = self.call_codes.insert_with(|out| {
            out.number(action.variant_index() as u64);
            if self.is_log { action.encode(out) } else { M::encode_call(action, out) }
        });
        let field = self.description.info.actions[action.variant_index()].label.name;
        let (call, is_new) = entry.ok_or(Stop::LargeState { excess: Excess::Size, field })?;
        if is_new {
            self.held.add(2 * footprint(action));
            self.calls.push(action.clone());
        }
        Ok(call)
    }

    pub fn kind_of(&self, call: CallId) -> usize {
        self.calls[call as usize].variant_index()
    }

    pub fn offers(&mut self, node: u32, kind: usize) -> Result<Rc<Offers<M>>, Error<M>> {
        if let Some(known) = self.offers.get(&(node, kind)) {
            return Ok(Rc::clone(known));
        }
        let listed = enabled(&self.nodes[node as usize].state, kind)
            .map_err(|panic| Error::unlisted(kind, Unlisted::Panicked(panic)))?;
        // A list that a limit cut short must not be kept.
        self.check_limits()?;
        let mut actions = Vec::with_capacity(listed.actions.len());
        for action in listed.actions {
            self.held.add(footprint(&action) + size_of::<u64>() as u64);
            actions.push((self.call_of(&action)?, action));
        }
        actions.sort_by_key(|(call, _)| *call);
        let offers = Rc::new(Offers { actions, is_whole: listed.is_whole });
        self.held.add(ENTRY_BYTES);
        self.offers.insert((node, kind), Rc::clone(&offers));
        Ok(offers)
    }

    /// One for each pick.
    pub fn edges_of(&mut self, node: u32, call: CallId) -> Result<Range<u32>, Error<M>> {
        if let Some(known) = self.edges_of.get(&(node, call)) {
            return Ok(known.clone());
        }
        let first = self.edges.len() as u32;
        for action in self.offers(node, self.kind_of(call))?.picks_of(call) {
            self.check_limits()?;
            match attempt(&self.nodes[node as usize].state, action.clone()) {
                Attempt::Taken(step) => self.add_step(node, step)?,
                failed @ Attempt::Panicked { .. } if self.is_log => {
                    return Ok(self.note_panic(node, failed));
                }
                failed => return Err(Error::NotTaken(failed.into())),
            }
        }
        Ok(self.keep_edges(node, call, first))
    }

    /// As [`edges_of`](Self::edges_of), for a call that was recorded and so need not be listed.
    pub fn edges_of_recorded(&mut self, node: u32, call: CallId) -> Result<Range<u32>, Error<M>> {
        if let Some(known) = self.edges_of.get(&(node, call)) {
            return Ok(known.clone());
        }
        self.check_limits()?;
        let (first, action) = (self.edges.len() as u32, &self.calls[call as usize]);
        match take_exactly(&self.nodes[node as usize].state, action) {
            Ok(step) => self.add_step(node, step)?,
            Err(Rejection::Refused(_)) => {}
            Err(Rejection::Interrupted(limit)) => return Err(limit.into()),
            Err(Rejection::Panicked(Some(action), panic)) => {
                return Ok(self.note_panic(node, Attempt::Panicked { action, panic }));
            }
            Err(Rejection::Panicked(None, panic)) => {
                return Err(Error::unlisted(action.variant_index(), Unlisted::Panicked(panic)));
            }
        }
        Ok(self.keep_edges(node, call, first))
    }

    fn note_panic(&mut self, node: u32, failed: Attempt<M>) -> Range<u32> {
        self.panicked.get_or_insert_with(|| (node, failed.into()));
        0..0
    }

    fn keep_edges(&mut self, node: u32, call: CallId, first: u32) -> Range<u32> {
        self.held.add(ENTRY_BYTES);
        self.edges_of.insert((node, call), first..self.edges.len() as u32);
        first..self.edges.len() as u32
    }

    fn add_step(&mut self, from: u32, step: Step<M>) -> Result<(), Error<M>> {
        let state = &self.nodes[from as usize].state;
        // First, since nothing else is safe to do with a state that is nested too deep.
        self.state_codes.contains(&step.next)?;
        if self.steps_taken >= self.repeat_at {
            self.repeat_at = next_sample(self.steps_taken);
            let repeated = repeat_step(&self.description.info, state, &step, 1);
            repeated.map_err(|flaw| Error::Flaw(flaw.into()))?;
        }
        self.steps_taken += 1;
        let broken = if self.is_log {
            let transition = (state, &step.action, &step.output, &step.next);
            self.judge.check_transition(transition, !step.next.same(state));
            self.judge.failures_in(&step.next)
        } else {
            self.judge.failures_of_step(state, &step)
        };
        let (breach, to) = (self.breach(broken)?, self.node(step.next)?);
        self.add_edge(Edge { from, action: step.action, output: step.output, to, breach });
        Ok(())
    }

    pub fn add_edge(&mut self, edge: Edge<M>) -> u32 {
        self.held
            .add(footprint(&edge.action) + footprint(&edge.output) + size_of::<Edge<M>>() as u64);
        self.edges.push(edge);
        self.edges.len() as u32 - 1
    }

    /// Forgets every number, and hands over the states and the steps.
    pub fn clear(&mut self) -> (Vec<Node<M>>, Vec<Edge<M>>) {
        (self.state_codes, self.call_codes) = Default::default();
        (self.held, self.held_by_codes) = Default::default();
        (self.calls, self.offers, self.edges_of, self.breaches) = Default::default();
        self.panicked = None;
        (std::mem::take(&mut self.nodes), std::mem::take(&mut self.edges))
    }
}

/// About what an entry of a map takes.
const ENTRY_BYTES: u64 = 96;
