//! Runs steps that are given as text.

use super::Model;
use super::activity;
use super::aliasing::{self, Aliasing};
use super::info::ModelInfo;
use super::panics::{self, Panic};
use super::steps::{Attempt, Unlisted, attempt, candidates, enabled, stop_if};
use super::trace::Trace;
use crate::state::Codec;
use crate::state::sharing::SharedFields;
use crate::state::value::Value;
use std::fmt;
use std::sync::Arc;

pub(crate) fn replay<M: Model>(
    info: Arc<ModelInfo>,
    start: M,
    steps: &[&str],
) -> Result<Trace<M>, ReplayError> {
    let (mut trace, activity) = (Trace::new(info, start), activity::current());
    activity.begin_run();
    for (index, text) in steps.iter().enumerate() {
        let error = |problem| ReplayError { step: index + 1, text: text.to_string(), problem };
        let action = action_called(&trace.info, trace.last_state(), text).map_err(error)?;
        match attempt(trace.last_state(), action) {
            Attempt::Taken(step) => {
                activity.add_step(trace.info.call(&step.action));
                trace.steps.push(step);
            }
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
        match aliasing::found() {
            Some(Aliasing::Storage(fields)) => return Err(error(Problem::SharedStorage(fields))),
            Some(Aliasing::Pointer(_)) => return Err(error(Problem::SharedPointer)),
            None => {}
        }
    }
    Ok(trace)
}

/// The candidate in `state` whose text is `text`, spaces aside. An enabled one is preferred.
fn action_called<M: Model>(info: &ModelInfo, state: &M, text: &str) -> Result<M::Action, Problem> {
    let wanted = without_spaces(text);
    let (name, arguments) = name_and_arguments(&wanted);
    let mut matches: Vec<M::Action> = Vec::new();
    let mut note_match = |action: M::Action| {
        let call = info.call(&action);
        let is_new = !matches.iter().any(|known| known.same(&action));
        let is_match = is_new && without_spaces(&call.to_string()) == wanted;
        matches.extend(is_match.then_some(action));
        stop_if(is_match && call.arguments.iter().all(|(_, value)| has_own_text(value)))
    };
    let mut unlisted = None;
    for (kind, action) in info.actions.iter().enumerate() {
        if without_spaces(action.label.name) == name {
            let is_split_right = arguments.len() == action.label.parameters.len();
            let arguments = if is_split_right { &arguments[..] } else { &[] };
            unlisted = candidates(state, kind, arguments, &mut note_match).err();
        }
    }
    match unlisted {
        Some(Unlisted::Interrupted(_)) => return Err(Problem::WideDomain),
        // A search takes the steps that a domain lists before it panics.
        Some(Unlisted::Panicked(panic)) if matches.is_empty() => {
            return Err(Problem::Panicked(panic));
        }
        _ => {}
    }
    let (mut enabled, mut disabled): (Vec<_>, Vec<_>) =
        matches.into_iter().partition(|action| !is_disabled(state, action));
    if enabled.len() > 1 {
        return Err(Problem::Ambiguous);
    }
    let not_enabled = || Problem::NotEnabled { guard: None, enabled: enabled_calls(info, state) };
    enabled.pop().or_else(|| disabled.pop()).ok_or_else(not_enabled)
}

/// Whether no other value of its type reads the same.
fn has_own_text(value: &Value) -> bool {
    !matches!(value, Value::Atom(_)) && value.parts().into_iter().all(has_own_text)
}

/// Splits `tank(1).pour(2,3)` into `tank.pour` and the three arguments.
fn name_and_arguments(call: &str) -> (String, Vec<&str>) {
    let (mut name, mut arguments) = (String::new(), Vec::new());
    let (mut quotes, mut depth, mut start) = (Quotes::default(), 0, 0);
    for (at, c) in call.char_indices() {
        let (is_bare, outer) = (!quotes.hold(c), depth);
        depth += i32::from(is_bare && "([{".contains(c)) - i32::from(is_bare && ")]}".contains(c));
        match (outer, depth) {
            (0, 0) => name.push(c),
            (0, 1) => start = at + 1,
            (1, 0 | 1) if depth == 0 || is_bare && c == ',' => {
                arguments.push(&call[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    (name, arguments)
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

/// Also drops an empty list of arguments. Quoted text is kept as it is.
fn without_spaces(text: &str) -> String {
    let mut quotes = Quotes::default();
    let (mut bare, mut depth) = (String::new(), 0);
    for c in text.chars() {
        let is_quoted = quotes.hold(c);
        depth += i32::from(!is_quoted && c == '(') - i32::from(!is_quoted && c == ')');
        if !is_quoted && c == ')' && depth == 0 && bare.ends_with('(') {
            bare.pop();
        } else if is_quoted || !c.is_whitespace() {
            bare.push(c);
        }
    }
    bare
}

#[derive(Default)]
struct Quotes {
    open: Option<char>,
    is_escaped: bool,
}

impl Quotes {
    /// Whether the text's next character is quoted, or opens a quote.
    fn hold(&mut self, c: char) -> bool {
        match (self.open, c) {
            (None, '"' | '\'') => self.open = Some(c),
            (Some(open), c) if c == open && !self.is_escaped => self.open = None,
            _ => {}
        }
        self.is_escaped = c == '\\' && !self.is_escaped;
        self.open.is_some()
    }
}

/// Why [`replay`](crate::replay) could not take a step.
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
    WideDomain,
    Panicked(Panic),
    SharedStorage(SharedFields),
    SharedPointer,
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
            Problem::WideDomain => f.write_str(
                "was not found within the time limit: its domain is too wide to list. \
                 Write the domain as a plain range of integers, which needs no listing",
            ),
            Problem::Panicked(panic) => write!(f, "panicked: {panic}"),
            Problem::SharedPointer => {
                f.write_str("depends on whether an `Rc` or an `Arc` is shared. Use `make_mut`")
            }
            Problem::SharedStorage(fields) => write!(
                f,
                "changes storage that clones of `{}` share. Give that type a `Clone` that copies \
                 its contents",
                fields.join("`, `")
            ),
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
