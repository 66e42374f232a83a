//! The steps that a recorded action stands for in one state, or why the model refuses it.

use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupted;
use crate::model::panics::Panic;
use crate::model::steps::{
    Attempt, GO_ON, Step, Unlisted, attempt, candidates, is_candidate, same_calls,
};
use crate::state::Codec;
use crate::state::footprint::footprint;
use crate::state::memory::Held;

#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    /// By its position among the action's guards.
    Guard(usize),
    NotOffered,
}

pub(crate) enum Rejection<M: Model> {
    Refused(Refusal),
    /// With the step that panicked, unless it was a domain.
    Panicked(Option<M::Action>, Panic),
    Interrupted(Interrupted),
}

impl<M: Model> From<Unlisted> for Rejection<M> {
    fn from(why: Unlisted) -> Self {
        match why {
            Unlisted::Panicked(panic) => Self::Panicked(None, panic),
            Unlisted::Interrupted(limit) => Self::Interrupted(limit),
        }
    }
}

/// Takes the action with its own picks, if its arguments are in their domains.
pub(crate) fn take_exactly<M: Model>(
    state: &M,
    action: &M::Action,
) -> Result<Step<M>, Rejection<M>> {
    if is_candidate(state, action)? {
        take(state, action.clone())
    } else {
        Err(Rejection::Refused(Refusal::NotOffered))
    }
}

fn take<M: Model>(state: &M, action: M::Action) -> Result<Step<M>, Rejection<M>> {
    match attempt(state, action) {
        Attempt::Taken(step) => Ok(step),
        Attempt::Disabled { guard, .. } => Err(Rejection::Refused(Refusal::Guard(guard))),
        Attempt::Panicked { action, panic } => Err(Rejection::Panicked(Some(action), panic)),
        Attempt::DomainPanicked { panic, .. } => Err(Rejection::Panicked(None, panic)),
    }
}

/// Adds a step for each pick with which the call is enabled. It is refused if there is none.
pub(crate) fn take_call<M: Model>(
    info: &ModelInfo,
    state: &M,
    call: &M::Action,
    steps: &mut Vec<Step<M>>,
) -> Result<(), Rejection<M>> {
    if !M::LEAVES_CHOICES || info.actions[call.variant_index()].picked.is_empty() {
        return take_exactly(state, call).map(|step| steps.push(step));
    }
    take_each(state, steps, |visit| same_calls(state, call, visit))
}

/// Adds each step of the action at position `kind`. It is refused if there is none.
pub(crate) fn take_any<M: Model>(
    state: &M,
    kind: usize,
    steps: &mut Vec<Step<M>>,
) -> Result<(), Rejection<M>> {
    take_each(state, steps, |visit| {
        let mut offer = |action| {
            visit(action);
            GO_ON
        };
        candidates(state, kind, &[], &mut offer).map(drop)
    })
}

fn take_each<M: Model>(
    state: &M,
    steps: &mut Vec<Step<M>>,
    list: impl FnOnce(&mut dyn FnMut(M::Action)) -> Result<(), Unlisted>,
) -> Result<(), Rejection<M>> {
    let (mut rejection, mut held) = (Rejection::Refused(Refusal::NotOffered), Held::default());
    let known = steps.len();
    list(&mut |action| {
        if matches!(rejection, Rejection::Refused(_)) {
            match take(state, action) {
                Ok(step) => {
                    held.add(footprint(&step.next) + size_of::<Step<M>>() as u64);
                    steps.push(step);
                }
                Err(other) => rejection = other,
            }
        }
    })?;
    match rejection {
        Rejection::Refused(_) if steps.len() > known => Ok(()),
        rejection => Err(rejection),
    }
}

/// # Panics
/// If `output` belongs to another action than `action`.
#[track_caller]
pub(crate) fn assert_answers<M: Model>(action: &M::Action, output: &M::Output) {
    let (called, answered) = (action.variant_index(), output.variant_index());
    if M::WRAPS_OUTPUTS && called != answered {
        let info = Description::<M>::of_model().info;
        let [called, answered] = [called, answered].map(|kind| info.actions[kind].label.name);
        panic!(
            "the code called `{called}`, but its result is an output of `{answered}`. \
             Wrap each result in the variant of its own action"
        );
    }
}

#[track_caller]
pub(crate) fn already_in_a_call(thread: usize) -> ! {
    panic!(
        "thread {thread} begins a call before its last one has ended. Give each thread its own \
         number, and a new one after a call that never returns"
    )
}

#[track_caller]
pub(crate) fn in_no_call(thread: usize) -> ! {
    panic!("thread {thread} ends a call, but is in none. Call `begin` first")
}
