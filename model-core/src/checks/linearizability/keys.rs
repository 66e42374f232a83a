//! Checks the calls of each key by themselves, and tests that the keys are independent.

use super::finding::Finding;
use super::history::{History, Operation};
use super::order::{Answer, Search, Specification, stopped};
use crate::explore::budget::{Budget, Limits, Stop};
use crate::explore::state_set::StateSet;
use crate::model::steps::{Unlisted, is_candidate};
use crate::model::trace::returned_value;
use crate::model::{Model, panics};
use crate::report::problem::Problem;
use crate::report::steps::brief;
use crate::report::words::count;
use crate::state::Codec;
use crate::state::sharing::unshared;
use crate::state::value::Value;
use std::collections::VecDeque;

/// In one turn, a key may do this many tasks for each of its calls.
const TASKS_FOR_A_CALL: u64 = 16;
/// A turn may take the time that is left, divided by the keys that are left, or else by this.
const MAX_SHARES: usize = 16;

/// Calls, each with a moment just before which it takes effect.
type Order<'a, M> = Vec<(usize, &'a Operation<M>)>;

/// Also says what was assumed.
pub(super) fn check<M: Model, K: Codec>(
    specification: &Specification<M>,
    operations: &[Operation<M>],
    key: &mut dyn FnMut(&M::Action) -> K,
) -> (Finding<M>, String) {
    let (mut keys, mut groups, mut blamed) = (StateSet::default(), Vec::<Vec<_>>::new(), None);
    let answer = specification.watched(|| {
        for operation in operations {
            match keys.insert(&key(&operation.action)) {
                Ok((_, true)) => groups.push(vec![operation]),
                Ok((number, false)) => groups[number as usize].push(operation),
                Err(stop) => return Answer::Undecided(stopped(stop)),
            }
        }
        let name = |group: usize| keys.get::<K>(group as u32).to_value();
        let answer;
        (answer, blamed) = check_groups(specification, &groups, &name);
        answer
    });
    let tested = match M::LEAVES_CHOICES {
        true => "With picks or internal actions, that is not tested.",
        false => "That is tested on one order of all the calls.",
    };
    let keys_seen = count(groups.len() as u64, "key");
    let mut caveat = format!("It has {keys_seen}, taken to be independent. {tested}");
    if let Some(group) = blamed {
        let key = brief(&keys.get::<K>(group as u32).to_value());
        caveat += &format!("\nThe verdict is that of the key {key}.");
    }
    (answer.finding(operations, || History::of_calls(&groups[blamed.unwrap_or(0)])), caveat)
}

/// The answer, and the group that it is about, if it is about one.
fn check_groups<'a, M: Model>(
    specification: &'a Specification<M>,
    groups: &[Vec<&'a Operation<M>>],
    name: &dyn Fn(usize) -> Value,
) -> (Answer<M>, Option<usize>) {
    let budget = specification.budget.restarted();
    let mut orders: Vec<Option<Order<'a, M>>> = vec![None; groups.len()];
    let verdict = take_turns(specification, groups, &budget, &mut orders);
    if M::LEAVES_CHOICES || matches!(verdict.0, Answer::Undecided(_)) {
        return verdict;
    }
    let by_return = |calls: &Vec<&'a Operation<M>>| {
        let mut order = Vec::from_iter(calls.iter().filter_map(|&it| Some((it.ended?, it))));
        order.sort_by_key(|(moment, _)| *moment);
        order
    };
    let orders = orders.into_iter().zip(groups);
    let orders: Vec<_> = orders.map(|(it, calls)| it.unwrap_or_else(|| by_return(calls))).collect();
    let mut budget = budget.for_retracing();
    match find_dependence(specification, &orders, &mut budget, name) {
        Ok(None) => verdict,
        Ok(Some(problem)) => (Answer::Undecided(problem), None),
        Err(_) if matches!(verdict.0, Answer::Rejected(_)) => verdict,
        Err(stop) => (Answer::Undecided(stopped(stop)), None),
    }
}

/// Notes the order that was found for each group that has one.
fn take_turns<'a, M: Model>(
    specification: &'a Specification<M>,
    groups: &[Vec<&'a Operation<M>>],
    budget: &Budget,
    orders: &mut [Option<Order<'a, M>>],
) -> (Answer<M>, Option<usize>) {
    let mut queue: VecDeque<(usize, Option<Box<Search<'a, M>>>)> =
        (0..groups.len()).map(|group| (group, None)).collect();
    // Those that did not fit the memory beside the others. Each starts again, alone.
    let mut evicted = Vec::new();
    let (limits, mut undecided, mut is_any_telling) = (*budget.limits(), None, false);
    while let Some((group, search)) = queue.pop_front().or_else(|| Some((evicted.pop()?, None))) {
        let (elapsed, shares) = (budget.elapsed(), (queue.len() + 1).min(MAX_SHARES) as u32);
        let time = elapsed + limits.time.saturating_sub(elapsed) / shares;
        let mut turn = budget.continued_with(Limits { time: time.min(limits.time), ..limits });
        let new = || Search::new(specification, groups[group].clone()).map(Box::new);
        let mut search = match search.map_or_else(new, Ok) {
            Ok(search) => search,
            Err(stop) => {
                undecided.get_or_insert((stopped(stop), group));
                continue;
            }
        };
        match search.run(&mut turn, TASKS_FOR_A_CALL * groups[group].len() as u64) {
            Ok(Some(Answer::Accepted { is_telling })) => {
                is_any_telling |= is_telling;
                orders[group] = (!M::LEAVES_CHOICES).then(|| search.order());
            }
            Ok(Some(rejected @ Answer::Rejected(_))) => return (rejected, Some(group)),
            Ok(Some(Answer::Undecided(problem))) => _ = undecided.get_or_insert((problem, group)),
            Err(Stop::Time(_)) if budget.elapsed() >= limits.time => {
                undecided.get_or_insert((stopped(Stop::Time(limits.time)), group));
                break;
            }
            Ok(None) | Err(Stop::Time(_)) => queue.push_back((group, Some(search))),
            Err(Stop::Memory(_) | Stop::SystemMemory) if queue.iter().any(|it| it.1.is_some()) => {
                queue.push_back((group, Some(search)));
                let memory = |&it: &usize| queue[it].1.as_ref().map(|search| search.memory());
                let largest = (0..queue.len()).max_by_key(memory);
                evicted.extend(largest.and_then(|it| queue.remove(it)).map(|(group, _)| group));
            }
            Err(stop) => _ = undecided.get_or_insert((stopped(stop), group)),
        }
    }
    match undecided {
        Some((problem, group)) => (Answer::Undecided(problem), Some(group)),
        None => (Answer::Accepted { is_telling: is_any_telling }, None),
    }
}

/// Takes each key's calls on a state of their own, and then all the calls on one state. Where every
/// key has its order, agreement proves that the whole history is linearizable.
fn find_dependence<M: Model>(
    Specification { info, start, .. }: &Specification<M>,
    orders: &[Order<'_, M>],
    budget: &mut Budget,
    name: &dyn Fn(usize) -> Value,
) -> Result<Option<Problem>, Stop> {
    let mut all = Vec::new();
    for (group, order) in orders.iter().enumerate() {
        let mut state = unshared(&**start);
        for &(moment, call) in order {
            budget.check()?;
            let Ok(alone) = take_in_place(&mut state, &call.action)? else { break };
            all.push((moment, group, call, alone));
        }
    }
    all.sort_by_key(|(moment, ..)| *moment);
    let mut state = unshared(&**start);
    for (_, group, call, alone) in all {
        budget.check()?;
        let together = take_in_place(&mut state, &call.action)?;
        if !together.as_ref().is_ok_and(|together| together.same(&alone)) {
            let outcome = |output: Option<M::Output>| match output {
                None => "is not enabled".to_owned(),
                Some(output) => returned_value::<M>(&output)
                    .map_or("is enabled".to_owned(), |it| format!("returns {}", brief(&it))),
            };
            let (call, key) = (info.call(&call.action), brief(&name(group)));
            let together = together.map_or("panics".to_owned(), outcome);
            return Ok(Some(Problem::invalid("The keys are not independent").lines([
                format!("Among the calls of the key {key}, `{call}` {}.", outcome(alone)),
                format!("Among all the calls, it {together}."),
                "Give one key to all the calls that can affect each other, or use `check`.".into(),
            ])));
        }
    }
    Ok(None)
}

/// `None` if it is not enabled. No copy is made, since a state with every key in it may be large.
fn take_in_place<M: Model>(
    state: &mut M,
    action: &M::Action,
) -> Result<Result<Option<M::Output>, panics::Panic>, Stop> {
    let is_offered = match is_candidate(state, action) {
        Ok(is_offered) => is_offered,
        Err(Unlisted::Panicked(panic)) => return Ok(Err(panic)),
        Err(Unlisted::Interrupted(limit)) => return Err(limit.into()),
    };
    Ok(panics::catch(|| {
        (is_offered && M::failed_guard(state, action).is_none()).then(|| state.apply(action))
    }))
}
