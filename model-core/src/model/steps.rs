//! Lists and takes steps the plain way: on a copy, one at a time, catching panics.
//!
//! Everything but the search's inner loop goes through here, and so vouches for that loop.

use super::call::Call;
use super::info::ModelInfo;
use super::panics::{self, Panic};
use super::{Flow, Model};
use crate::state::Codec;

#[derive(Clone)]
pub(crate) struct Step<M: Model> {
    pub action: M::Action,
    pub output: M::Output,
    pub next: M,
}

#[derive(Clone)]
pub(crate) enum Attempt<M: Model> {
    Taken(Step<M>),
    Disabled {
        action: M::Action,
        guard: usize,
    },
    /// In the action's guard or body.
    Panicked {
        action: M::Action,
        panic: Panic,
    },
    /// In the domain of one of the parameters of the action at position `kind`.
    DomainPanicked {
        kind: usize,
        panic: Panic,
    },
}

/// Tries one action. Whether its arguments are in their domains is not checked.
pub(crate) fn attempt<M: Model>(state: &M, action: M::Action) -> Attempt<M> {
    let result = panics::catch(|| match M::failed_guard(state, &action) {
        Some(guard) => Err(guard),
        None => {
            let mut next = state.clone();
            Ok((next.apply(&action), next))
        }
    });
    match result {
        Ok(Ok((output, next))) => Attempt::Taken(Step { action, output, next }),
        Ok(Err(guard)) => Attempt::Disabled { action, guard },
        Err(panic) => Attempt::Panicked { action, panic },
    }
}

/// Visits the action at position `kind` with each list of arguments, enabled or not.
pub(crate) fn candidates<M: Model>(
    state: &M,
    kind: usize,
    visit: &mut dyn FnMut(M::Action) -> Flow,
) -> Result<Flow, Panic> {
    panics::catch(|| M::candidates(state, kind, visit))
}

/// Whether the arguments are in their domains.
pub(crate) fn is_candidate<M: Model>(state: &M, action: &M::Action) -> Result<bool, Panic> {
    let mut stop_at_it = |it: M::Action| if it.same(action) { Flow::Break(()) } else { GO_ON };
    candidates(state, action.variant_index(), &mut stop_at_it).map(|flow| flow.is_break())
}

pub(crate) const GO_ON: Flow = Flow::Continue(());

fn visit_attempts<M: Model>(state: &M, visit: &mut dyn FnMut(Attempt<M>) -> Flow) -> Flow {
    (0..M::Action::VARIANT_COUNT).try_for_each(|kind| {
        candidates(state, kind, &mut |action| visit(attempt(state, action)))
            .unwrap_or_else(|panic| visit(Attempt::DomainPanicked { kind, panic }))
    })
}

/// Tries every action with every list of arguments, in the order written, until `pick` has a result.
pub(crate) fn find_attempt<M: Model, T>(
    state: &M,
    mut pick: impl FnMut(Attempt<M>) -> Option<T>,
) -> Option<T> {
    let mut found = None;
    let _ = visit_attempts(state, &mut |attempt| {
        found = pick(attempt);
        if found.is_some() { Flow::Break(()) } else { GO_ON }
    });
    found
}

/// The steps that are enabled and do not panic.
pub(crate) fn steps_from<M: Model>(state: &M) -> Vec<Step<M>> {
    let mut steps = Vec::new();
    find_attempt(state, |attempt| {
        if let Attempt::Taken(step) = attempt {
            steps.push(step);
        }
        None::<()>
    });
    steps
}

/// How many lists of arguments are looked at, for one action in one state.
const MAX_CANDIDATES: usize = 100_000;

/// The enabled calls of one action, in the order of its domains.
pub(crate) struct Enabled<M: Model> {
    pub actions: Vec<M::Action>,
    pub is_whole: bool,
}

pub(crate) fn enabled<M: Model>(state: &M, kind: usize) -> Result<Enabled<M>, Panic> {
    let (mut actions, mut seen) = (Vec::new(), 0);
    let mut note = |action| {
        seen += 1;
        if seen > MAX_CANDIDATES {
            return Flow::Break(());
        }
        if M::failed_guard(state, &action).is_none() {
            actions.push(action);
        }
        GO_ON
    };
    let flow = candidates(state, kind, &mut note)?;
    Ok(Enabled { actions, is_whole: flow.is_continue() })
}

/// The enabled actions, none of which is taken. A panic in a guard or a domain is not caught.
pub fn enabled_actions<M: Model>(state: &M) -> Vec<M::Action> {
    let mut actions = Vec::new();
    for kind in 0..M::Action::VARIANT_COUNT {
        let _ = M::candidates(state, kind, &mut |action| {
            if M::failed_guard(state, &action).is_none() {
                actions.push(action);
            }
            GO_ON
        });
    }
    actions
}

impl ModelInfo {
    pub(crate) fn call(&self, action: &impl Codec) -> Call {
        Call::of_action(&self.actions[action.variant_index()].label, action)
    }
}

/// What a `require!` does when its action is called directly.
#[cold]
#[track_caller]
pub fn disabled(action: &str, condition: &str) -> ! {
    panic!("`{action}` is not enabled in this state: it requires `{condition}`")
}
