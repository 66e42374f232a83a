//! The search is depth first, and goes from one return to the next. It places other calls only
//! before the one that is about to return, and only if that call alone leads nowhere.
//!
//! It leaves out an order if another is sure to get as far: see `nodes`, and `place_others`.

use super::nodes::{Marks, Move, NONE, Node, Nodes, count_done, is_done, is_used, mark};
use super::transitions::{Error, Transitions};
use super::window::{NEVER, Window};
use super::{Answer, Specification};
use crate::checks::linearizability::history::Operation;
use crate::explore::budget::{Budget, MAX_STATES, Stop};
use crate::explore::state_set::StateSet;
use crate::explore::tracker::recorded::{take_any, take_call};
use crate::model::Model;
use crate::model::trace::returned_value;
use crate::state::Codec;
use crate::state::encoder::Excess;
use crate::state::memory::Held;
use crate::state::writer::Writer;
use std::ops::Range;

/// Tables start with room for a short history, and grow for a longer one.
const MAX_EXPECTED: usize = 1_000;

pub(super) struct Call<'a, M: Model> {
    pub operation: &'a Operation<M>,
    /// One number for all the calls with the same arguments and the same output.
    label: u32,
    /// Until it is seen to change a state, it is tried in each state as soon as that is reached.
    may_be_read: bool,
    /// In a plan of calls, those of a thread have one span, and must keep their order.
    follows_previous: bool,
    is_ordered: bool,
}

#[derive(Clone, Copy)]
enum Task {
    PlaceNext(u32),
    PlaceOthers(u32),
}

pub(in crate::checks::linearizability) struct Search<'a, M: Model> {
    pub(super) specification: &'a Specification<M>,
    /// By rank.
    pub(super) calls: Vec<Call<'a, M>>,
    pub(super) internal: Vec<usize>,
    pub(super) window: Window,
    pub(super) transitions: Transitions<M>,
    pub(super) nodes: Nodes,
    /// The node that explains the most.
    pub(super) best: u32,
    stack: Vec<Task>,
    /// Those of the node that is being made.
    marks: Vec<Marks>,
    /// For each label: the last turn in which a call was tried, and whether it had to be placed.
    tried: Vec<(u64, bool)>,
    turn: u64,
    /// The calls that return and that were placed in this turn, each with the state it led to.
    placed: Vec<(u32, u32)>,
    /// Whether a call has a result or a guard.
    can_be_refused: bool,
    held: Held,
}

impl<'a, M: Model> Search<'a, M> {
    pub fn new(
        specification: &'a Specification<M>,
        mut operations: Vec<&'a Operation<M>>,
    ) -> Result<Self, Stop> {
        operations.sort_by_key(|call| call.ended.unwrap_or(NEVER));
        let spans = operations.iter().map(|call| (call.began, call.ended.unwrap_or(NEVER)));
        let window = Window::new(&spans.collect::<Vec<_>>());
        let (info, mut labels) = (&specification.info, StateSet::default());
        let follows = |rank: usize| match operations.get(rank.wrapping_sub(1)..=rank) {
            Some([a, b]) => a.thread == b.thread && a.ended == b.ended,
            _ => false,
        };
        let mut calls = Vec::with_capacity(operations.len());
        for (rank, &operation) in operations.iter().enumerate() {
            let kind = operation.action.variant_index();
            let label = labels.insert_with(|out| {
                out.number(kind as u64);
                M::encode_call(&operation.action, out);
                operation.output.encode(out);
            });
            let field = info.actions[kind].label.name;
            let (label, _) = label.ok_or(Stop::LargeState { excess: Excess::Size, field })?;
            let is_ordered = follows(rank) || follows(rank + 1);
            let (may_be_read, follows_previous) = (!is_ordered, follows(rank));
            calls.push(Call { operation, label, may_be_read, follows_previous, is_ordered });
        }
        let can_be_refused = operations.iter().any(|call| {
            !info.actions[call.action.variant_index()].guards.is_empty()
                || call.output.as_ref().and_then(returned_value::<M>).is_some()
        });
        let expected = (2 * calls.len()).min(MAX_EXPECTED);
        let nodes = Nodes::new(window.slot_count, expected);
        Ok(Self {
            specification,
            calls,
            internal: info.internal_actions(),
            window,
            transitions: Transitions::new(&*specification.start, expected)?,
            marks: vec![Marks::default(); nodes.width],
            nodes,
            best: 0,
            stack: Vec::with_capacity(expected),
            tried: vec![(0, false); labels.len()],
            turn: 0,
            placed: Vec::new(),
            can_be_refused,
            held: Held::default(),
        })
    }

    pub fn memory(&self) -> u64 {
        let own = self.calls.len() * (size_of::<Call<M>>() + 28)
            + self.stack.capacity() * size_of::<Task>();
        own as u64 + self.nodes.memory() + self.transitions.memory()
    }

    /// Does at most `quota` tasks. After that, or after a limit, it can be run again.
    pub fn run(&mut self, budget: &mut Budget, quota: u64) -> Result<Option<Answer<M>>, Stop> {
        if self.nodes.all.is_empty() {
            let root = Node { parent: NONE, last_move: Move::None, position: 0, state: 0 };
            if let Err(error) = self.add(root) {
                let Error::Stop(stop) = error else { unreachable!("`add` passes over a panic") };
                self.marks.fill(Marks::default());
                return Err(stop);
            }
        }
        let max_nodes = budget.limits().states.min(MAX_STATES / 2);
        for _ in 0..quota {
            if self.nodes.all[self.best as usize].position as usize == self.window.returns() {
                let is_telling = self.can_be_refused || self.transitions.was_refused;
                return Ok(Some(Answer::Accepted { is_telling }));
            }
            let Some(&task) = self.stack.last() else {
                let _budget = budget.for_retracing();
                return Ok(Some(self.no_order()));
            };
            if self.nodes.all.len() as u64 > max_nodes {
                return Err(Stop::States(max_nodes));
            }
            budget.usage.count = self.nodes.all.len() as u64;
            self.held.set(self.memory());
            budget.check_memory(0)?;
            self.stack.pop();
            let first = self.stack.len();
            let done = match task {
                Task::PlaceNext(node) | Task::PlaceOthers(node)
                    if self.nodes.is_covered[node as usize] =>
                {
                    continue;
                }
                // Where only a domain can refuse a call, every step is tried, to see if one does.
                Task::PlaceNext(node) if self.can_be_refused => {
                    self.stack.push(Task::PlaceOthers(node));
                    self.place_next(node)
                }
                Task::PlaceNext(node) => {
                    self.place_next(node).and_then(|()| self.place_others(node))
                }
                Task::PlaceOthers(node) => self.place_others(node),
            };
            // The first that was found is the likeliest.
            let own = matches!(self.stack.get(first), Some(Task::PlaceOthers(_)));
            self.stack[first + usize::from(own)..].reverse();
            match (done, task) {
                (Ok(()), _) => {}
                (Err(Error::Stop(stop)), _) => {
                    self.stack.push(task);
                    return Err(stop);
                }
                (Err(Error::Panicked(it)), Task::PlaceNext(node) | Task::PlaceOthers(node)) => {
                    let _budget = budget.for_retracing();
                    return Ok(Some(self.model_panic(node, it.0, it.1)));
                }
            }
        }
        Ok(None)
    }

    /// Gets past the next return with no other call.
    fn place_next(&mut self, parent: u32) -> Result<(), Error<M>> {
        let Node { position, state, .. } = self.nodes.all[parent as usize];
        let slot = self.window.slots[position as usize];
        if is_done(self.nodes.marks(parent), slot) {
            self.marks.copy_from_slice(self.nodes.marks(parent));
            mark(&mut self.marks, slot, true, true);
            return self.add(Node { parent, last_move: Move::None, position, state });
        }
        self.targets(state, position)?.try_for_each(|to| self.place(parent, position, to))
    }

    /// Of two calls that can stand for each other, only the one that returns first is placed. The
    /// other stays open for longer, so nothing is lost.
    fn place_others(&mut self, parent: u32) -> Result<(), Error<M>> {
        let Node { position, state, .. } = self.nodes.all[parent as usize];
        self.turn += 1;
        self.placed.clear();
        for i in 0.. {
            self.window.move_to(position as usize);
            let Some(&rank) = self.window.open.get(i) else { break };
            let (call, marks) = (&self.calls[rank as usize], self.nodes.marks(parent));
            let slot = |rank: u32| self.window.slots[rank as usize];
            let returns = call.operation.ended.is_some();
            let is_owed = returns && !is_done(marks, slot(rank));
            if is_used(marks, slot(rank)) || self.must_wait(marks, rank) {
                continue;
            } else if !call.is_ordered {
                let (turn, was_owed) = self.tried[call.label as usize];
                if turn == self.turn && (was_owed || !is_owed) {
                    continue;
                }
                self.tried[call.label as usize] = (self.turn, is_owed);
            }
            for target in self.targets(state, rank)? {
                let to = self.transitions.targets[target];
                if returns {
                    self.placed.push((rank, to));
                } else if self.was_placed_alike(rank, to) {
                    continue;
                }
                // `place_next` has placed the first.
                let is_new = if is_owed { rank != position } else { to != state };
                if is_new {
                    self.place(parent, rank, target)?;
                }
            }
        }
        for i in 0..self.internal.len() {
            let (kind, label) = (self.internal[i], (self.tried.len() + i) as u32);
            let take = |state: &M, steps: &mut Vec<_>| take_any(state, kind, steps);
            let was_refused = self.transitions.was_refused;
            let targets = self.transitions.targets_of(state, label, None, take)?;
            self.transitions.was_refused = was_refused;
            for target in targets {
                self.marks.copy_from_slice(self.nodes.marks(parent));
                let (last_move, state) =
                    (Move::Internal(kind as u32), self.transitions.targets[target]);
                self.add(Node { parent, last_move, position, state })?;
            }
        }
        Ok(())
    }

    /// These two are for an open call, with the window at the position of the node with `marks`.
    fn must_wait(&self, marks: &[Marks], rank: u32) -> bool {
        self.calls[rank as usize].follows_previous
            && rank != self.window.open[0]
            && !is_used(marks, self.window.slots[rank as usize - 1])
    }

    pub(super) fn may_come_next(&self, marks: &[Marks], rank: u32) -> bool {
        let slot = self.window.slots[rank as usize];
        !(is_done(marks, slot) || is_used(marks, slot) || self.must_wait(marks, rank))
    }

    /// Whether a call that returns, with the same arguments, has led to that state in this turn.
    fn was_placed_alike(&self, rank: u32, to: u32) -> bool {
        let action = |rank: u32| &self.calls[rank as usize].operation.action;
        self.placed.iter().any(|&(other, state)| state == to && action(other).same(action(rank)))
    }

    #[inline]
    fn targets(&mut self, state: u32, rank: u32) -> Result<Range<usize>, Error<M>> {
        let Call { operation, label, .. } = self.calls[rank as usize];
        let info = &*self.specification.info;
        let take = |state: &M, steps: &mut Vec<_>| take_call(info, state, &operation.action, steps);
        self.transitions.targets_of(state, label, operation.output.as_ref(), take)
    }

    fn place(&mut self, parent: u32, rank: u32, target: usize) -> Result<(), Error<M>> {
        let (from, call) = (self.nodes.all[parent as usize], &self.calls[rank as usize]);
        let state = self.transitions.targets[target];
        let is_used = state != from.state || call.is_ordered;
        self.marks.copy_from_slice(self.nodes.marks(parent));
        let slot = self.window.slots[rank as usize];
        mark(&mut self.marks, slot, call.operation.ended.is_some(), is_used);
        let last_move = if is_used { Move::Call(rank) } else { Move::None };
        self.add(Node { parent, last_move, position: from.position, state })
    }

    /// Adds the node with `self.marks`, past the returns of the calls that it has used, and with
    /// every read done that fits its state.
    fn add(&mut self, mut node: Node) -> Result<(), Error<M>> {
        let returns = self.window.returns() as u32;
        while node.position < returns {
            let slot = self.window.slots[node.position as usize];
            if !is_used(&self.marks, slot) {
                break;
            }
            mark(&mut self.marks, slot, false, false);
            node.position += 1;
        }
        self.window.move_to(node.position as usize);
        for i in 0..self.window.open.partition_point(|&rank| rank < returns) {
            let rank = self.window.open[i];
            let slot = self.window.slots[rank as usize];
            if !self.calls[rank as usize].may_be_read || is_done(&self.marks, slot) {
                continue;
            }
            let targets = match self.targets(node.state, rank) {
                Ok(targets) => targets,
                // It panics again when its turn comes, and then there is a node to show.
                Err(Error::Panicked(_)) => continue,
                Err(stop) => return Err(stop),
            };
            for target in targets {
                if self.transitions.targets[target] == node.state {
                    mark(&mut self.marks, slot, true, false);
                } else {
                    self.calls[rank as usize].may_be_read = false;
                }
            }
        }
        let Some(number) = self.nodes.insert(node, &self.marks) else { return Ok(()) };
        self.stack.push(Task::PlaceNext(number));
        let best = self.nodes.all[self.best as usize].position;
        if node.position > best
            || node.position == best
                && count_done(&self.marks) > count_done(self.nodes.marks(self.best))
        {
            self.best = number;
        }
        Ok(())
    }
}
