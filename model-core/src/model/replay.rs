//! Runs steps that are given as text.

use super::Model;
use super::description::Description;
use super::info::ModelInfo;
use super::panics::{self, Panic};
use super::steps::{Attempt, GO_ON, attempt, candidates, enabled};
use super::trace::Trace;
use crate::state::Codec;
use std::fmt;

/// Takes the given steps from `start`, as a report's `replay` line lists them. No rule is checked.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Jar {
///     coins: u8,
/// }
///
/// #[model]
/// impl Jar {
///     #[action(n in 1..=2)]
///     fn take(&mut self, n: u8) {
///         require!(self.coins >= n);
///         self.coins -= n;
///     }
/// }
///
/// let trace = replay(Jar { coins: 3 }, &["take(2)", "take(1)"]).unwrap();
/// assert_eq!(trace.last_state().coins, 0);
/// assert_eq!(replay(Jar { coins: 3 }, &["take(2)", "take(2)"]).unwrap_err().step(), 2);
/// ```
///
/// # Errors
/// If a step is not enabled, could mean two different actions, or panics.
pub fn replay<M: Model>(start: M, steps: &[&str]) -> Result<Trace<M>, ReplayError> {
    let mut trace = Trace::new(Description::<M>::of_model().info, start);
    for (index, text) in steps.iter().enumerate() {
        let error = |problem| ReplayError { step: index + 1, text: text.to_string(), problem };
        let action = action_called(&trace.info, trace.last_state(), text).map_err(error)?;
        match attempt(trace.last_state(), action) {
            Attempt::Taken(step) => trace.steps.push(step),
            Attempt::Panicked { panic, .. } | Attempt::DomainPanicked { panic, .. } => {
                return Err(error(Problem::Panicked(panic)));
            }
            Attempt::Disabled { action, guard } => {
                let guard =
                    Some(trace.info.actions[action.variant_index()].guards[guard].condition);
                let enabled = enabled_calls(&trace.info, trace.last_state());
                return Err(error(Problem::NotEnabled { guard, enabled }));
            }
        }
    }
    Ok(trace)
}

/// The candidate in `state` whose text is `text`, spaces aside. An enabled one is preferred.
fn action_called<M: Model>(info: &ModelInfo, state: &M, text: &str) -> Result<M::Action, Problem> {
    let wanted = without_spaces(text);
    let name = wanted.split('(').next().unwrap_or_default();
    let mut matches: Vec<M::Action> = Vec::new();
    let mut panic = None;
    let mut note_match = |action: M::Action| {
        let is_new = !matches.iter().any(|known| known.same(&action));
        if is_new && without_spaces(&info.call(&action).to_string()) == wanted {
            matches.push(action);
        }
        GO_ON
    };
    for (kind, action) in info.actions.iter().enumerate() {
        if without_spaces(action.label.name) == name {
            panic = candidates(state, kind, &mut note_match).err();
        }
    }
    // A search takes the steps that a domain lists before it panics.
    if let Some(panic) = panic.filter(|_| matches.is_empty()) {
        return Err(Problem::Panicked(panic));
    }
    let (mut enabled, mut disabled): (Vec<_>, Vec<_>) =
        matches.into_iter().partition(|action| !is_disabled(state, action));
    if enabled.len() > 1 {
        return Err(Problem::Ambiguous);
    }
    let not_enabled = || Problem::NotEnabled { guard: None, enabled: enabled_calls(info, state) };
    enabled.pop().or_else(|| disabled.pop()).ok_or_else(not_enabled)
}

fn is_disabled<M: Model>(state: &M, action: &M::Action) -> bool {
    matches!(panics::catch(|| M::failed_guard(state, action)), Ok(Some(_)))
}

const MAX_LISTED: usize = 30;

fn enabled_calls<M: Model>(info: &ModelInfo, state: &M) -> Vec<String> {
    // An action whose domain or guard panics is not listed.
    let actions = (0..info.actions.len()).filter_map(|kind| enabled(state, kind).ok());
    let calls = actions.flat_map(|enabled| enabled.actions).map(|it| info.call(&it).to_string());
    let mut calls: Vec<_> = calls.take(MAX_LISTED + 1).collect();
    calls.iter_mut().skip(MAX_LISTED).for_each(|last| *last = "…".to_owned());
    calls
}

/// Also drops an empty `()`. Quoted text is kept as it is.
fn without_spaces(text: &str) -> String {
    let mut bare = String::new();
    let (mut quote, mut is_escaped) = (None, false);
    for c in text.chars() {
        match (quote, c) {
            (None, c) if c.is_whitespace() => continue,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), c) if c == open && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        bare.push(c);
    }
    bare.strip_suffix("()").filter(|name| !name.contains('(')).unwrap_or(&bare).to_owned()
}

/// Why [`replay`] could not take a step.
#[derive(Clone, PartialEq, Eq)]
pub struct ReplayError {
    step: usize,
    text: String,
    problem: Problem,
}

#[derive(Clone, PartialEq, Eq)]
enum Problem {
    NotEnabled { guard: Option<&'static str>, enabled: Vec<String> },
    Ambiguous,
    Panicked(Panic),
}

impl ReplayError {
    /// The step that could not be taken, counted from 1.
    #[must_use]
    pub fn step(&self) -> usize {
        self.step
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {}, `{}`, ", self.step, self.text)?;
        match &self.problem {
            Problem::NotEnabled { guard, enabled } => {
                f.write_str("is not enabled")?;
                if let Some(guard) = guard {
                    write!(f, ": it requires `{guard}`")?;
                }
                match enabled.as_slice() {
                    [] => f.write_str(". Nothing is enabled there"),
                    calls => write!(f, ". Enabled there: {}", calls.join(", ")),
                }
            }
            Problem::Ambiguous => f.write_str(
                "is ambiguous: different arguments have this text. \
                 Give the opaque values in them a `Debug` that tells them apart",
            ),
            Problem::Panicked(panic) => write!(f, "panicked: {panic}"),
        }
    }
}

/// As `Display`, so that `unwrap` shows the message.
impl fmt::Debug for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ReplayError {}
