//! The order of calls that a node of the search stands for.

use super::Answer;
use super::nodes::{Move, NONE, is_done};
use super::search::Search;
use crate::checks::linearizability::finding::{Cause, DeadEnd, Refusal};
use crate::checks::linearizability::history::Operation;
use crate::explore::tracker::recorded::{Rejection, take_any, take_call};
use crate::model::Model;
use crate::model::panics::Panic;
use crate::model::trace::Trace;
use crate::report::flaws::only_a_sample;
use crate::report::refusals::{refused, returned_otherwise};
use crate::state::Codec;
use std::sync::Arc;

/// One step of an order.
#[derive(Clone, Copy)]
struct Placed {
    step: Move,
    /// How many calls had returned.
    position: u32,
    /// The state that it leads to.
    state: u32,
}

impl<'a, M: Model> Search<'a, M> {
    /// The order that explains the most, each call with a moment just before which it takes effect.
    pub fn order(&mut self) -> Vec<(usize, &'a Operation<M>)> {
        let (path, operation) = (self.path_to(self.best), |it| self.calls[it as usize].operation);
        let with_moment = |placed: Placed| match placed.step {
            Move::Call(rank) => Some((operation(placed.position).ended?, operation(rank))),
            Move::None | Move::Internal(_) => None,
        };
        path.into_iter().filter_map(with_moment).collect()
    }

    fn path_to(&mut self, last: u32) -> Vec<Placed> {
        let parent =
            |&node: &u32| Some(self.nodes.all[node as usize].parent).filter(|&it| it != NONE);
        let numbers: Vec<_> = std::iter::successors(Some(last), parent).collect();
        // For each call, where it is in the path. One that is used later leaves its first place.
        let (mut path, mut places) = (Vec::<Placed>::new(), vec![None::<usize>; self.calls.len()]);
        let mut position = 0;
        for number in numbers.into_iter().rev() {
            let node = self.nodes.all[number as usize];
            if let Move::Call(rank) = node.last_move
                && let Some(earlier) = places[rank as usize].replace(path.len())
            {
                path[earlier].step = Move::None;
            }
            path.push(Placed { step: node.last_move, position, state: node.state });
            position = node.position;
            self.window.move_to(position as usize);
            let returns = self.window.returns();
            for &rank in self.window.open.iter().take_while(|&&rank| (rank as usize) < returns) {
                let is_done = is_done(self.nodes.marks(number), self.window.slots[rank as usize]);
                if is_done && places[rank as usize].is_none() {
                    places[rank as usize] = Some(path.len());
                    path.push(Placed { step: Move::Call(rank), position, state: node.state });
                }
            }
        }
        path
    }

    fn trace_to(&mut self, node: u32) -> Trace<M> {
        let info = &self.specification.info;
        let mut trace = Trace::new(Arc::clone(info), M::clone(&self.specification.start));
        for Placed { step, state, .. } in self.path_to(node) {
            let (from, mut steps) = (trace.last_state(), Vec::new());
            let (_, output) = match step {
                Move::None => continue,
                Move::Internal(kind) => (take_any(from, kind as usize, &mut steps), None),
                Move::Call(rank) => {
                    let Operation { action, output, .. } = self.calls[rank as usize].operation;
                    (take_call(info, from, action, &mut steps), output.as_ref())
                }
            };
            let to = self.transitions.state(state);
            steps.retain(|it| it.next.same(&to) && output.is_none_or(|own| own.same(&it.output)));
            // Only a model that gives two results from one state has none.
            let Some(step) = steps.into_iter().next() else { break };
            trace.steps.push(step);
        }
        trace
    }

    pub(super) fn model_panic(
        &mut self,
        node: u32,
        action: Option<M::Action>,
        panic: Panic,
    ) -> Answer<M> {
        let mut order = self.trace_to(node);
        order.panicking_step = action;
        Answer::Rejected(Cause::ModelPanic(order, panic))
    }

    pub(super) fn no_order(&mut self) -> Answer<M> {
        let info = &self.specification.info;
        let called = self.calls.iter().map(|call| call.operation.action.variant_index());
        let mut used = called.chain(self.internal.iter().copied()).map(|kind| &info.actions[kind]);
        if let Some(action) = used.find(|action| action.is_sampled_choice()) {
            return Answer::Undecided(only_a_sample(&action.label));
        }
        let (order, node) = (self.trace_to(self.best), self.nodes.all[self.best as usize]);
        let (state, marks) = (self.transitions.state(node.state), self.nodes.marks(self.best));
        let next = self.window.open.iter().filter(|&&rank| self.may_come_next(marks, rank));
        let refusals = next.filter_map(|&rank| {
            let Operation { thread, action, output, .. } = self.calls[rank as usize].operation;
            let mut steps = Vec::new();
            let reason = match (take_call(info, &state, action, &mut steps), output) {
                (Err(Rejection::Refused(why)), _) => {
                    refused(&info.actions[action.variant_index()], why)
                }
                (Ok(()), Some(code)) if !steps.iter().any(|step| step.output.same(code)) => {
                    returned_otherwise::<M>(code, &steps.last()?.output)
                }
                _ => return None,
            };
            Some(Refusal { thread: *thread, call: info.call(action), reason })
        });
        let (refusals, returned) = (refusals.collect(), node.position as usize);
        Answer::Rejected(Cause::NoOrder(DeadEnd { order, refusals, returned }))
    }
}
