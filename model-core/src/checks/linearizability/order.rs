//! Looks for an order of a history's calls that the model accepts.
//!
//! The search is depth first. A call may go next unless a call not yet placed ended before it
//! began. An internal step may come anywhere, and the code's picks are not taken from the record.
//! Two orders that place the same calls and reach the same state are followed only once.

use super::finding::{Cause, DeadEnd, Failure, Finding, Reason, Refusal};
use super::history::{History, Operation};
use crate::explore::budget::{Budget, Stop};
use crate::explore::repeat::nothing_shared;
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::panics::Panic;
use crate::model::stack::run_check;
use crate::model::steps::{
    Attempt, GO_ON, Step, Unlisted, attempt, candidates, is_candidate, same_calls,
};
use crate::model::trace::{Trace, returned_value};
use crate::report::flaws::{flaw_problem, only_a_sample};
use crate::report::limits::{adjustable, stop_problem};
use crate::report::problem::Problem;
use crate::state::Codec;
use crate::state::footprint::footprint;
use crate::state::memory::Held;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The model, as what calls are held to.
pub(crate) struct Specification<M: Model> {
    pub info: Arc<ModelInfo>,
    pub start: Box<M>,
    /// Each history has its time to itself.
    pub budget: Budget,
}

pub(super) enum Answer<M: Model> {
    /// `is_telling` is whether the model could have said no.
    Accepted {
        is_telling: bool,
    },
    Rejected(Cause<M>),
    Undecided(Problem),
}

impl<M: Model> Specification<M> {
    pub fn check(&self, history: &History<M>, operations: &[Operation<M>]) -> Finding<M> {
        match self.find_order(operations) {
            _ if operations.iter().all(|call| call.ended.is_none()) => {
                let cure = "Record calls with `record`, or `begin` and `end`.";
                Finding::Undecided(Problem::invalid("No call returned").line(cure))
            }
            Answer::Accepted { is_telling: true } => Finding::Holds,
            Answer::Accepted { is_telling: false } => Finding::Undecided(nothing_compared()),
            Answer::Rejected(cause) => Finding::Broken(Box::new(Failure {
                history: history.clone(),
                cause,
                schedule: None,
            })),
            Answer::Undecided(problem) => Finding::Undecided(problem),
        }
    }

    pub(super) fn find_order(&self, operations: &[Operation<M>]) -> Answer<M> {
        let search = Search {
            specification: self,
            lanes: lanes(operations),
            internal: self.info.internal_actions(),
            links: Vec::new(),
        };
        run_check::<M, _>(|| {
            let answer = search.run().unwrap_or_else(|stop| Answer::Undecided(stopped(stop)));
            let invalid = |flaw| Answer::Undecided(flaw_problem(&self.info, &flaw));
            nothing_shared().map_or_else(invalid, |()| answer)
        })
    }
}

pub(super) fn nothing_compared() -> Problem {
    Problem::invalid("No call returns a value, so any code would pass")
        .line("Add an action that reads the state, and call it after the others.")
}

fn stopped(stop: Stop) -> Problem {
    match (adjustable(stop), stop) {
        (Some((limit, _, variable)), _) => {
            Problem::incomplete(format!("The search for an order of the calls stopped at {limit}"))
                .line(format!("Let fewer calls overlap, or raise {variable}."))
        }
        (None, Stop::LargeState { .. }) => {
            Problem::incomplete("A state of the model is too large or too deeply nested to store")
                .line("Check a shorter history, or keep less in the state.")
        }
        _ => stop_problem(stop, &[]).expect("only a limit ends this search"),
    }
}

/// Each thread's calls, in order.
pub(super) fn lanes<M: Model>(operations: &[Operation<M>]) -> Vec<Vec<&Operation<M>>> {
    let mut lanes = BTreeMap::<_, Vec<_>>::new();
    for call in operations {
        lanes.entry(call.thread).or_default().push(call);
    }
    lanes.into_values().collect()
}

pub(super) fn overlapping<M: Model>(operations: &[Operation<M>]) -> usize {
    let (mut count, mut busy_until) = (0, 0);
    for call in operations {
        count += usize::from(call.began < busy_until);
        busy_until = busy_until.max(call.ended.unwrap_or(usize::MAX));
    }
    count
}

struct Search<'a, M: Model> {
    specification: &'a Specification<M>,
    lanes: Vec<Vec<&'a Operation<M>>>,
    /// The positions of the internal actions.
    internal: Vec<usize>,
    /// For each order tried, the order that it extends and its last step.
    links: Vec<(Option<usize>, M::Action)>,
}

/// Where an order leads.
#[derive(Clone)]
struct Node<M> {
    link: Option<usize>,
    /// How many calls of each lane are placed.
    placed: Vec<usize>,
    /// How many of those ended.
    explained: usize,
    state: M,
    /// What it takes on the stack.
    memory: u64,
}

enum Rejection<M: Model> {
    Refused(Reason),
    /// With the step that panicked, unless it was a domain.
    Panicked(Option<M::Action>, Panic),
    Stopped(Stop),
}

fn unlisted<M: Model>(why: Unlisted, action: Option<&M::Action>) -> Rejection<M> {
    match why {
        Unlisted::Panicked(panic) => Rejection::Panicked(action.cloned(), panic),
        Unlisted::Interrupted(limit) => Rejection::Stopped(limit.into()),
    }
}

impl<'a, M: Model> Search<'a, M> {
    fn run(mut self) -> Result<Answer<M>, Stop> {
        let Specification { start, budget, .. } = self.specification;
        let to_explain = self.calls().filter(|call| call.ended.is_some()).count();
        let placed = vec![0; self.lanes.len()];
        let mut best = Node { link: None, placed, explained: 0, state: M::clone(start), memory: 0 };
        let mut stack = vec![best.clone()];
        let (mut seen, mut budget, mut was_refused) =
            (StateSet::default(), budget.restarted(), false);
        let mut stacked = 0;
        while let Some(node) = stack.pop() {
            stacked -= node.memory;
            if node.explained == to_explain {
                return Ok(Answer::Accepted { is_telling: was_refused || self.can_be_refused() });
            } else if seen.len() as u64 > budget.limits().states {
                return Err(Stop::States(budget.limits().states));
            }
            budget.usage.count = seen.len() as u64;
            budget.check_memory(seen.memory() + size_of_val(&*self.links) as u64 + stacked)?;
            // The last is tried first.
            let internal =
                self.internal.iter().map(|&kind| (None, self.internal_steps(&node.state, kind)));
            let calls = self.next_calls(&node).into_iter().rev();
            let calls =
                calls.map(|(lane, call)| (Some((lane, call)), self.take(&node.state, call)));
            for (call, steps) in Vec::from_iter(internal.chain(calls)) {
                let steps = match steps {
                    Ok(steps) => steps,
                    Err(Rejection::Refused(_)) => {
                        was_refused = true;
                        continue;
                    }
                    Err(Rejection::Stopped(stop)) => return Err(stop),
                    Err(Rejection::Panicked(action, panic)) => {
                        let _budget = budget.for_retracing();
                        let mut order = self.order_to(&node);
                        order.panicking_step = action;
                        return Ok(Answer::Rejected(Cause::ModelPanic(order, panic)));
                    }
                };
                let (mut placed, mut explained) = (node.placed.clone(), node.explained);
                if let Some((lane, call)) = call {
                    placed[lane] += 1;
                    explained += usize::from(call.ended.is_some());
                }
                for Step { action, next, .. } in steps {
                    let key = (placed.clone(), next);
                    if let (_, true) = seen.insert(&key)? {
                        let (memory, (placed, state)) = (footprint(&key), key);
                        stacked += memory;
                        stack.push(Node {
                            link: Some(self.links.len()),
                            placed,
                            explained,
                            state,
                            memory,
                        });
                        self.links.push((node.link, action));
                    }
                }
            }
            if node.explained > best.explained {
                best = node;
            }
        }
        let _budget = budget.for_retracing();
        let info = &self.specification.info;
        let is_used = |kind| {
            self.internal.contains(&kind)
                || self.calls().any(|it| it.action.variant_index() == kind)
        };
        if let Some(kind) =
            (0..info.actions.len()).find(|&it| is_used(it) && info.actions[it].is_sampled_choice())
        {
            return Ok(Answer::Undecided(only_a_sample(&info.actions[kind].label)));
        }
        Ok(Answer::Rejected(Cause::NoOrder(self.dead_end(&best))))
    }

    fn calls(&self) -> impl Iterator<Item = &'a Operation<M>> {
        self.lanes.iter().flatten().copied()
    }

    fn can_be_refused(&self) -> bool {
        let actions = &self.specification.info.actions;
        self.calls().any(|call| {
            call.output.as_ref().and_then(returned_value::<M>).is_some()
                || !actions[call.action.variant_index()].guards.is_empty()
        })
    }

    /// The calls that may go next, each with its lane. The one that ended first is likeliest.
    fn next_calls(&self, node: &Node<M>) -> Vec<(usize, &'a Operation<M>)> {
        let heads = self.lanes.iter().zip(&node.placed).map(|(lane, &placed)| lane.get(placed));
        let mut heads: Vec<_> =
            heads.enumerate().filter_map(|(lane, call)| Some((lane, *call?))).collect();
        heads.sort_by_key(|(_, call)| call.ended.unwrap_or(usize::MAX));
        if let Some(first_end) = heads.first().and_then(|(_, call)| call.ended) {
            heads.retain(|(_, call)| call.began < first_end);
        }
        heads
    }

    /// One step for each pick that fits.
    fn take(&self, state: &M, call: &Operation<M>) -> Result<Vec<Step<M>>, Rejection<M>> {
        let kind = call.action.variant_index();
        let mut picks = Vec::new();
        if self.specification.info.actions[kind].picked.is_empty() {
            let is_offered =
                is_candidate(state, &call.action).map_err(|it| unlisted(it, Some(&call.action)))?;
            picks.extend(is_offered.then(|| call.action.clone()));
        } else {
            let listed = same_calls(state, &call.action, &mut |action| picks.push(action));
            listed.map_err(|it| unlisted(it, Some(&call.action)))?;
        }
        let (mut steps, mut reason) = (Vec::new(), Reason::NotOffered);
        for action in picks {
            match (self.step(state, action), &call.output) {
                (Ok(step), Some(output)) if !output.same(&step.output) => {
                    let [code, model] = [output, &step.output].map(returned_value::<M>);
                    reason = Reason::Returns { code, model };
                }
                (Ok(step), _) => steps.push(step),
                (Err(Rejection::Refused(_)), _) if matches!(reason, Reason::Returns { .. }) => {}
                (Err(Rejection::Refused(refusal)), _) => reason = refusal,
                (Err(other), _) => return Err(other),
            }
        }
        if steps.is_empty() { Err(Rejection::Refused(reason)) } else { Ok(steps) }
    }

    fn internal_steps(&self, state: &M, kind: usize) -> Result<Vec<Step<M>>, Rejection<M>> {
        let (mut steps, mut held) = (Vec::new(), Held::default());
        let listed = candidates(state, kind, &[], &mut |action| {
            let step = Some(self.step(state, action))
                .filter(|it| !matches!(it, Err(Rejection::Refused(_))));
            step.iter().flatten().for_each(|step| held.add(footprint(&step.next)));
            steps.extend(step);
            GO_ON
        });
        listed.map_err(|it| unlisted(it, None)).and_then(|_| steps.into_iter().collect())
    }

    fn step(&self, state: &M, action: M::Action) -> Result<Step<M>, Rejection<M>> {
        match attempt(state, action) {
            Attempt::Taken(step) => Ok(step),
            Attempt::Disabled { action, guard } => {
                let guard = self.specification.info.actions[action.variant_index()].guards[guard];
                Err(Rejection::Refused(Reason::Guard(guard)))
            }
            Attempt::Panicked { action, panic } => Err(Rejection::Panicked(Some(action), panic)),
            Attempt::DomainPanicked { panic, .. } => Err(Rejection::Panicked(None, panic)),
        }
    }

    fn order_to(&self, node: &Node<M>) -> Trace<M> {
        let links = std::iter::successors(node.link, |&link| self.links[link].0);
        let actions: Vec<_> = links.map(|link| self.links[link].1.clone()).collect();
        let Specification { info, start, .. } = self.specification;
        let mut order = Trace::new(Arc::clone(info), M::clone(start));
        for action in actions.into_iter().rev() {
            // Only a model that gives two results from one state fails here.
            let Ok(step) = self.step(order.last_state(), action) else { break };
            order.steps.push(step);
        }
        order
    }

    fn dead_end(&self, node: &Node<M>) -> DeadEnd<M> {
        let next = self.next_calls(node);
        let refusals = next.iter().filter_map(|(_, call)| match self.take(&node.state, call) {
            Err(Rejection::Refused(reason)) => Some(Refusal {
                thread: call.thread,
                call: self.specification.info.call(&call.action),
                reason,
            }),
            _ => None,
        });
        DeadEnd {
            order: self.order_to(node),
            refusals: refusals.collect(),
            moment: next.first().and_then(|(_, call)| call.ended).unwrap_or(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::budget::Limits;
    use crate::model::Verdict;
    use crate::model::description::Description;
    use crate::prelude::model;
    use crate::run::console;
    use std::time::Duration;

    #[model]
    struct Tally {
        count: u8,
    }

    #[model]
    impl Tally {
        #[action]
        fn add(&mut self) -> u8 {
            self.count += 1;
            self.count
        }
    }

    #[test]
    fn a_limit_leaves_a_history_undecided() {
        // No subset of the ten calls that never return explains the last.
        let history = History::new();
        (1..=10).for_each(|thread| history.begin(thread, TallyAction::Add));
        history.record(0, TallyAction::Add, || TallyOutput::Add(0));
        let verdict = |limits| {
            let (info, start) =
                (Description::<Tally>::of_model().info, Box::new(Tally { count: 0 }));
            let budget = console::budget(&info, limits);
            match (Specification { info, start, budget }).check(&history, &history.operations()) {
                Finding::Undecided(problem) => problem.verdict,
                Finding::Broken(_) => Verdict::Broken,
                Finding::Holds | Finding::Replayed => Verdict::Holds,
            }
        };
        let all = Limits::DEFAULT;
        assert_eq!(verdict(Limits { states: 1 << 10, ..all }), Verdict::Broken);
        assert_eq!(verdict(Limits { states: 100, ..all }), Verdict::Incomplete);
        assert_eq!(verdict(Limits { memory: 1_000, ..all }), Verdict::Incomplete);
        assert_eq!(verdict(Limits { time: Duration::ZERO, ..all }), Verdict::Incomplete);
    }
}
