//! Lists and takes steps the plain way: on a copy, one at a time, catching panics.
//!
//! Everything but the search's inner loop goes through here, and so vouches for that loop.

use super::activity::in_action;
use super::aliasing::{Unchanged, check_pointers};
use super::call::Call;
use super::info::ModelInfo;
use super::interrupt::{Interrupt, Interrupted};
use super::listing::Listing;
use super::panics::{self, Panic};
use super::{Flow, Model};
use crate::state::Codec;
use crate::state::encoder::Encoder;
use crate::state::sharing::unshared;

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
    // Outside the `catch`, so that it is not dropped while a panic unwinds.
    let mut unchanged = None;
    let result = panics::catch(|| match M::failed_guard(state, &action) {
        Some(guard) => Err(guard),
        None => {
            unchanged = Unchanged::new(state);
            let mut next = unshared(state);
            Ok((next.apply(&action), next))
        }
    });
    match result {
        Ok(Ok((output, next))) => {
            let step = Step { action, output, next };
            check_pointers(state, &step);
            Attempt::Taken(step)
        }
        Ok(Err(guard)) => Attempt::Disabled { action, guard },
        Err(panic) => Attempt::Panicked { action, panic },
    }
}

/// Why a domain was not listed to its end.
#[derive(Debug, PartialEq)]
pub(crate) enum Unlisted {
    Panicked(Panic),
    Interrupted(Interrupted),
}

/// Visits the action at position `kind` with each list of arguments, enabled or not. With the text
/// of the arguments that are `wanted`, it may leave others out.
pub(crate) fn candidates<M: Model>(
    state: &M,
    kind: usize,
    wanted: &[&str],
    visit: &mut dyn FnMut(M::Action) -> Flow,
) -> Result<Flow, Unlisted> {
    visit_listing(state, kind, Listing { wanted, ..Listing::default() }, visit)
}

fn visit_listing<M: Model>(
    state: &M,
    kind: usize,
    mut listing: Listing<'_>,
    visit: &mut dyn FnMut(M::Action) -> Flow,
) -> Result<Flow, Unlisted> {
    let list = || panics::catch(|| M::candidates(state, kind, &mut listing, visit));
    let flow = in_action(kind, list).map_err(Unlisted::Panicked)?;
    listing.interrupt.ending().map(|()| flow).map_err(Unlisted::Interrupted)
}

/// Whether the arguments are in their domains. One that is `#[any]` need not be.
pub(crate) fn is_candidate<M: Model>(state: &M, action: &M::Action) -> Result<bool, Unlisted> {
    /// Looking at this many costs about as much as writing the arguments out.
    const FEW: usize = 32;
    let search = |wanted: &[&str], mut left: usize| {
        let mut is_found = false;
        let listing = Listing { wanted, recorded: Some(action), ..Listing::default() };
        let flow = visit_listing(state, action.variant_index(), listing, &mut |it| {
            (is_found, left) = (it.same(action), left - 1);
            stop_if(is_found || left == 0)
        })?;
        Ok((is_found || flow.is_continue()).then_some(is_found))
    };
    if let Some(is_found) = search(&[], FEW)? {
        return Ok(is_found);
    }
    let texts: Vec<_> = M::arguments(action).iter().map(ToString::to_string).collect();
    let wanted: Vec<_> = texts.iter().map(String::as_str).collect();
    Ok(search(&wanted, usize::MAX)? == Some(true))
}

pub(crate) const GO_ON: Flow = Flow::Continue(());

pub(crate) fn stop_if(is_done: bool) -> Flow {
    if is_done { Flow::Break(()) } else { GO_ON }
}

/// Tries every action with every list of arguments, in the order written, until `pick` has a result.
pub(crate) fn find_attempt<M: Model, T>(
    state: &M,
    mut pick: impl FnMut(Attempt<M>) -> Option<T>,
) -> Result<Option<T>, Interrupted> {
    let mut found = None;
    visit_attempts(state, &mut |attempt| {
        found = pick(attempt);
        stop_if(found.is_some())
    })?;
    Ok(found)
}

fn visit_attempts<M: Model>(
    state: &M,
    visit: &mut dyn FnMut(Attempt<M>) -> Flow,
) -> Result<(), Interrupted> {
    for kind in 0..M::Action::VARIANT_COUNT {
        let flow = match candidates(state, kind, &[], &mut |it| visit(attempt(state, it))) {
            Ok(flow) => flow,
            Err(Unlisted::Panicked(panic)) => visit(Attempt::DomainPanicked { kind, panic }),
            Err(Unlisted::Interrupted(limit)) => return Err(limit),
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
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
    match candidates(state, kind, &[], &mut note) {
        Err(Unlisted::Panicked(panic)) => Err(panic),
        ending => Ok(Enabled { actions, is_whole: ending == Ok(GO_ON) }),
    }
}

/// Whether two actions differ at most in what the code picks.
pub(crate) fn is_same_call<M: Model>(a: &M::Action, b: &M::Action) -> bool {
    let mut encoder = Encoder::default();
    let mut code_of = |action| {
        encoder.start();
        M::encode_call(action, &mut encoder);
        encoder.finish().map(<[u64]>::to_vec)
    };
    a.variant_index() == b.variant_index() && code_of(a) == code_of(b)
}

/// Visits the candidates that differ from `action` at most in what the code picks. Its own value of
/// an `#[any]` parameter is among them.
pub(crate) fn same_calls<M: Model>(
    state: &M,
    action: &M::Action,
    visit: &mut dyn FnMut(M::Action),
) -> Result<(), Unlisted> {
    let listing = Listing { recorded: Some(action), ..Listing::default() };
    let mut offer = |other| {
        if is_same_call::<M>(action, &other) {
            visit(other);
        }
        GO_ON
    };
    visit_listing(state, action.variant_index(), listing, &mut offer).map(drop)
}

/// Visits the enabled actions, and takes none. A panic in a guard or a domain is not caught.
pub(crate) fn visit_enabled<M: Model>(
    state: &M,
    interrupt: Interrupt,
    visit: &mut dyn FnMut(M::Action) -> Flow,
) -> Result<Flow, Interrupted> {
    let mut listing = Listing { interrupt, ..Listing::default() };
    let mut visit =
        |action| if M::failed_guard(state, &action).is_none() { visit(action) } else { GO_ON };
    let flow = (0..M::Action::VARIANT_COUNT)
        .try_for_each(|kind| M::candidates(state, kind, &mut listing, &mut visit));
    listing.interrupt.ending().map(|()| flow)
}

/// The enabled actions, however many there are.
pub fn enabled_actions<M: Model>(state: &M) -> Vec<M::Action> {
    let mut actions = Vec::new();
    let _ = visit_enabled(state, Interrupt::never(), &mut |action| {
        actions.push(action);
        GO_ON
    });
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
