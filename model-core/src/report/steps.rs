//! A trace as numbered steps, each with what it changed.
//!
//! A step is one line if that fits the page, and else has its changes on lines of their own. The
//! width is known only when the page is shown, so each step is put into words both ways.

use super::effects::{Effects, by_node, envelopes_of};
use super::layout::{Block, Row, StepText, replay_call};
use super::page::{Page, Style};
use super::words::{count, list, shortened};
use super::wrap::width_of;
use crate::model::Model;
use crate::model::real_code::ProcessStep;
use crate::model::trace::{AnyTrace, Trace};
use crate::state::diff::{Change, Edit, Owner, changes, detailed_changes};
use crate::state::value::Value;
use std::fmt;
use std::ops::Range;

/// A longer run of steps has its middle folded away.
const MAX_UNFOLDED: usize = 50;
const KEPT_AT_EACH_END: usize = 15;
const MAX_IN_REPLAY: usize = 500;
const MAX_CHANGES: usize = 12;
const WIDEST_VALUE: usize = 160;
/// A longer argument is not repeated among the changes of a long step.
const WIDEST_REPEAT: usize = 16;

pub(crate) fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 3 * WIDEST_VALUE)
}

pub(crate) fn write_start(page: &mut Page, trace: &dyn AnyTrace) {
    if let Some(start) = trace.value_after(0) {
        page.block(Block::Start(start));
    }
}

pub(crate) fn write_steps(page: &mut Page, trace: &dyn AnyTrace) {
    let total = trace.step_count();
    let stem = trace.repeats_from().unwrap_or(total);
    let mut rows = folded(trace, 0..stem);
    if stem < total {
        rows.push(Row::Remark("  and then, again and again:"));
        rows.extend(folded(trace, stem..total));
    } else if trace.repeats_from().is_some() {
        rows.push(Row::Remark("  and then nothing more happens"));
    }
    page.block(Block::Steps(rows));
}

/// After the steps of a failure.
pub(crate) fn write_broken_state(page: &mut Page, trace: &dyn AnyTrace) {
    write_last_state(page, trace, "the state that breaks it");
}

fn write_last_state(page: &mut Page, trace: &dyn AnyTrace, title: &'static str) {
    let total = trace.step_count();
    let (title, state) = match (trace.value_after(total), trace.repeats_from()) {
        (None, _) => ("the state before that step", trace.value_after(total - 1)),
        (state, Some(stem)) if stem < total => ("the state that it keeps coming back to", state),
        (state, Some(_)) => ("the state that it stays in", state),
        (state, None) => (title, state),
    };
    if let Some(state) = state {
        page.block(Block::LastState(title, state));
    }
}

fn folded(trace: &dyn AnyTrace, steps: Range<usize>) -> Vec<Row> {
    let row = |step| Row::Step(step_text(trace, step));
    if steps.len() <= MAX_UNFOLDED {
        return steps.map(row).collect();
    }
    let folded = steps.start + KEPT_AT_EACH_END..steps.end - KEPT_AT_EACH_END;
    let (first, last) = (steps.start..folded.start, folded.end..steps.end);
    first.map(row).chain([Row::Folded(folded.len())]).chain(last.map(row)).collect()
}

fn step_text(trace: &dyn AnyTrace, step: usize) -> StepText {
    let digits = trace.step_count().to_string().len();
    let effects = Effects::of(trace, step, changes);
    StepText {
        number: format!("  {:>digits$}. ", step + 1),
        sentence: shortened(&effects.call.sentence(), WIDEST_VALUE),
        in_one_line: in_one_line(&effects),
        in_lines: in_lines(&Effects::of(trace, step, detailed_changes)),
    }
}

fn in_one_line(effects: &Effects) -> String {
    let changed = (!effects.changes.is_empty()).then(|| listed(&effects.changes));
    let clauses = results(effects).into_iter().chain(changed).chain(messages(effects));
    clauses.chain(otherwise(effects)).collect::<Vec<_>>().join("; ")
}

fn in_lines(effects: &Effects) -> Vec<(String, Vec<String>)> {
    let (shown, more) = effects.changes.split_at(effects.changes.len().min(MAX_CHANGES));
    let text = |change: &Change| {
        let mut change = change.within_owner();
        if let Edit::Added(item) | Edit::Removed(item) = &mut change.edit
            && effects.call.arguments.iter().any(|(_, argument)| argument == item)
            && width_of(&item.to_string()) > WIDEST_REPEAT
        {
            *item = Value::Atom("…".to_owned());
        }
        cut(change)
    };
    let node = |(owner, changes): (_, Vec<_>)| {
        let lead = match owner {
            Some(Owner::Place { place, .. }) => {
                format!("{}: ", shortened(place, WIDEST_REPEAT * 2))
            }
            _ => String::new(),
        };
        (lead, changes.into_iter().map(text).collect())
    };
    let more =
        (!more.is_empty()).then(|| format!("and {}", count(more.len() as u64, "more change")));
    let alone = |text| (String::new(), vec![text]);
    let last = more.into_iter().chain(messages(effects)).chain(otherwise(effects));
    let first = results(effects).into_iter().map(alone);
    first.chain(by_node(shown).into_iter().map(node)).chain(last.map(alone)).collect()
}

pub(crate) fn cut(text: impl fmt::Display) -> String {
    shortened(&text.to_string(), WIDEST_VALUE)
}

/// What came back to the processes, and to the caller. Of a process's step, the sentence may have
/// said which it was.
pub(crate) fn results(effects: &Effects) -> Vec<String> {
    let is_told =
        matches!(&effects.processes[..], [only] if effects.call.sentence().contains(&only.label));
    let returns = |value: &Value| format!("returns {}", cut(value));
    let of_process = |ProcessStep { path, label, returned }: &ProcessStep| match returned {
        _ if is_told => returned.as_ref().map(returns),
        Some(value) => Some(format!("{path} {}, which {}", cut(label), returns(value))),
        None => Some(format!("{path} {}", cut(label))),
    };
    let mut results: Vec<_> = effects.processes.iter().filter_map(of_process).collect();
    let subject = if results.is_empty() { "" } else { "the action " };
    results.extend(effects.returned.iter().map(|value| format!("{subject}{}", returns(value))));
    results
}

/// Those that the sentence does not name. One that goes to several nodes is there once.
fn messages(effects: &Effects) -> Vec<String> {
    let named = envelopes_of(&effects.call);
    let mut texts = Vec::new();
    for (verb, envelopes) in [("receives", &effects.received), ("loses", &effects.lost)] {
        let unnamed = envelopes.iter().filter(|envelope| !named.contains(envelope));
        texts.extend(unnamed.map(|envelope| format!("{verb} {}", cut(envelope))));
    }
    let mut broadcasts = Vec::<(_, Vec<_>)>::new();
    for sent in effects.sent.iter().filter_map(Value::as_envelope) {
        match broadcasts.iter_mut().find(|(known, _)| *known == (sent.from, sent.message)) {
            Some((_, receivers)) => receivers.push(sent.to),
            None => broadcasts.push(((sent.from, sent.message), vec![sent.to])),
        }
    }
    for ((from, message), receivers) in broadcasts {
        texts.push(format!("sends {}", cut(format!("{from} → {}: {message}", list(receivers)))));
    }
    if texts.len() > MAX_CHANGES {
        let more = texts.split_off(MAX_CHANGES).len();
        texts.push(format!("and {}", count(more as u64, "more message")));
    }
    texts
}

/// What is said of a step that changes no field and sends nothing.
fn otherwise(effects: &Effects) -> Option<String> {
    let is_quiet = effects.changes.is_empty() && effects.sent.is_empty() && effects.lost.is_empty();
    let text = match (effects.panics, effects.received.is_empty()) {
        (true, _) => "panics",
        (false, true) => "nothing changes",
        (false, false) => "nothing else changes",
    };
    (is_quiet || effects.panics).then(|| text.to_owned())
}

/// `made 0 → 1, in_flight +0`
pub(crate) fn changed(before: &Value, after: &Value) -> String {
    listed(&changes(before, after))
}

fn listed(changes: &[Change]) -> String {
    let shown = changes.iter().take(MAX_CHANGES).map(cut);
    match changes.len() {
        0 => "nothing changes".to_owned(),
        1..=MAX_CHANGES => list(shown),
        all => {
            format!("{}, and {}", list(shown), count((all - MAX_CHANGES) as u64, "more change"))
        }
    }
}

/// Each step as a string literal, unless they would be too many to paste.
fn literals(trace: &dyn AnyTrace) -> Option<Vec<String>> {
    let steps = (0..trace.step_count()).map(|step| format!("{:?}", trace.call(step).to_string()));
    (trace.step_count() <= MAX_IN_REPLAY).then(|| steps.collect())
}

/// The call that takes these steps again, on one line.
pub(crate) fn replay_line(trace: &dyn AnyTrace) -> Option<String> {
    literals(trace).as_deref().map(replay_call)
}

pub(crate) fn write_replay(page: &mut Page, trace: &dyn AnyTrace) {
    match literals(trace) {
        Some(steps) => page.block(Block::Replay(steps)),
        None => page.aside("  too long for a replay line; `Trace::actions` has every step"),
    }
}

fn whole(trace: &dyn AnyTrace) -> String {
    let mut page = Page::default();
    write_start(&mut page, trace);
    write_steps(&mut page, trace);
    write_last_state(&mut page, trace, "the last state");
    write_replay(&mut page, trace);
    page.text(Style::Plain, &[])
}

impl<M: Model> fmt::Display for Trace<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&whole(self))
    }
}

impl<M: Model> fmt::Debug for Trace<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trace of {}:\n{self}", count(self.len() as u64, "step"))
    }
}
