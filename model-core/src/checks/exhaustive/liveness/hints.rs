//! Explains an endless run: where the goal became owed, and what could have happened instead.

use crate::explore::outcome::{Cause, Neglected};
use crate::model::cases::{Cases, Instance};
use crate::model::description::{Check, Description};
use crate::model::info::{Fairness, RuleKind};
use crate::model::steps::steps_from;
use crate::model::trace::Trace;
use crate::model::{Model, panics};
use crate::state::Codec;
use crate::state::value::Value;

/// `None` if the trace does not break the rule after all.
pub(super) fn explain<M: Model>(
    description: &Description<M>,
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
        neglected: neglected(description, instance, trace, loop_start),
    })
}

/// The steps that the loop offers and never takes. The likeliest cures come first.
fn neglected<M: Model>(
    description: &Description<M>,
    instance: &Instance<M>,
    trace: &Trace<M>,
    loop_start: usize,
) -> Vec<Neglected> {
    let mut actions = Cases::default();
    for step in &trace.steps[loop_start..] {
        actions.number(&step.action);
    }
    let taken = actions.values.len();
    // For each action not taken: the hint, the states that offer it, the last of them, and its use.
    let mut offers: Vec<(Neglected, usize, Option<usize>, bool)> = Vec::new();
    let states = trace.states().skip(loop_start).enumerate();
    for (position, state) in states.clone() {
        for step in steps_from(state).into_iter().filter(|step| !step.next.same(state)) {
            let Some(offer) = actions.number(&step.action).checked_sub(taken) else { continue };
            if offer == offers.len() {
                let call = description.info.call(&step.action);
                let weak_now =
                    weak_condition(description, (state, &step.action), trace, loop_start);
                offers.push((Neglected { call, needs: Fairness::Weak, weak_now }, 0, None, false));
            }
            let (_, count, last, meets_goal) = &mut offers[offer];
            *count += usize::from(last.replace(position) != Some(position));
            *meets_goal |= panics::catch(|| (instance.goal)(&step.next)) == Ok(true);
        }
    }
    let all = states.count();
    for (hint, count, ..) in &mut offers {
        if *count < all {
            hint.needs = Fairness::Strong;
        }
    }
    offers.sort_by_key(|(hint, _, _, meets_goal)| (hint.weak_now.is_none(), !meets_goal));
    offers.into_iter().map(|(hint, ..)| hint).collect()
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
