//! Explains an endless run: where the goal became owed, and what could have happened instead.

use crate::explore::budget::{Budget, Stop};
use crate::explore::outcome::{Advice, Cause, Neglected};
use crate::model::cases::{Cases, Instance};
use crate::model::description::{Check, Description};
use crate::model::info::{Fairness, RuleKind};
use crate::model::steps::{Attempt, find_attempt};
use crate::model::trace::Trace;
use crate::model::{Model, panics};
use crate::state::Codec;
use crate::state::memory::Held;
use crate::state::value::Value;

/// About what is kept for a call that is never taken.
const OFFER_BYTES: u64 = 512;

/// `None` if the trace does not break the rule after all.
pub(super) fn explain<M: Model>(
    kind: RuleKind,
    instance: &Instance<M>,
    arguments: Vec<Value>,
    trace: &Trace<M>,
) -> Option<Cause> {
    let loop_start = trace.loop_start?;
    let is_goal: Vec<_> = panics::catch(|| trace.states().map(&instance.goal).collect()).ok()?;
    let missed_from = is_goal.iter().rposition(|&is_goal| is_goal).map_or(0, |last| last + 1);
    let owed_from = match (kind, &instance.after) {
        (RuleKind::EventuallyAlways, _) => (!is_goal[loop_start]).then_some(loop_start)?,
        (RuleKind::Eventually, Some(after)) => {
            missed_from
                + panics::catch(|| trace.states().skip(missed_from).position(after)).ok()??
        }
        (RuleKind::Eventually, None) => (missed_from == 0).then_some(0)?,
        _ => missed_from,
    };
    (owed_from <= loop_start).then(|| Cause::Endless {
        arguments,
        owed_from,
        neglected: Vec::new(),
        advice: Advice::Unknown,
    })
}

/// The steps that the loop offers and never takes. The likeliest cures come first.
pub(super) fn neglected<M: Model>(
    description: &Description<M>,
    instance: &Instance<M>,
    trace: &Trace<M>,
    budget: &mut Budget,
) -> Result<Vec<Neglected>, Stop> {
    let loop_start = trace.loop_start.unwrap_or(trace.len());
    let mut actions = Cases::default();
    for step in &trace.steps[loop_start..] {
        actions.number(&step.action);
    }
    let (taken, mut held) = (actions.values.len(), Held::default());
    // For each action not taken: the hint, the states that offer it, the last of them, and its use.
    let mut offers: Vec<(Neglected, usize, Option<usize>, bool)> = Vec::new();
    let states = trace.states().skip(loop_start).enumerate();
    for (position, state) in states.clone() {
        let mut note = |attempt: Attempt<M>| -> Result<(), Stop> {
            budget.check()?;
            let Attempt::Taken(step) = attempt else { return Ok(()) };
            if step.next.same(state) {
                return Ok(());
            }
            let Some(offer) = actions.number(&step.action).checked_sub(taken) else {
                return Ok(());
            };
            if offer == offers.len() {
                held.add(OFFER_BYTES);
                let call = description.info.call(&step.action);
                let weak_now =
                    weak_condition(description, (state, &step.action), trace, loop_start);
                offers.push((Neglected { call, needs: Fairness::Weak, weak_now }, 0, None, false));
            }
            let (_, count, last, meets_goal) = &mut offers[offer];
            *count += usize::from(last.replace(position) != Some(position));
            *meets_goal |= panics::catch(|| (instance.goal)(&step.next)) == Ok(true);
            Ok(())
        };
        find_attempt(state, |attempt| note(attempt).err())?.map_or(Ok(()), Err)?;
    }
    let all = states.count();
    for (hint, count, ..) in &mut offers {
        if *count < all {
            hint.needs = Fairness::Strong;
        }
    }
    offers.sort_by_key(|(hint, _, _, meets_goal)| (hint.weak_now.is_none(), !meets_goal));
    Ok(offers.into_iter().map(|(hint, ..)| hint).collect())
}

/// The weakly fair action or group that a step belongs to, unless the loop takes a step of it.
fn weak_condition<M: Model>(
    description: &Description<M>,
    (state, action): (&M, &M::Action),
    trace: &Trace<M>,
    loop_start: usize,
) -> Option<&'static str> {
    let info = &description.info;
    let own = &info.actions[action.variant_index()];
    if own.fairness == Some(Fairness::Weak) {
        return Some(own.label.name);
    }
    let is_neglected = |&rule: &usize| {
        let Check::Fairness(group_of) = &description.checks[rule] else { return false };
        let mut keys = Cases::default();
        let mut group_of =
            |state, action| panics::catch(|| group_of(state, action, &mut keys)).ok().flatten();
        let group = group_of(state, action);
        let mut taken = trace.states().zip(trace.actions()).skip(loop_start);
        group.is_some() && !taken.any(|(state, action)| group_of(state, action) == group)
    };
    let group = info.rules_of(RuleKind::Fairness(Fairness::Weak)).into_iter().find(is_neglected)?;
    Some(info.rules[group].label.name)
}
