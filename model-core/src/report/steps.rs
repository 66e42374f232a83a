//! A trace as numbered steps, each with what it changed.

use super::page::{Page, Style};
use super::words::{count, list, shortened};
use crate::model::Model;
use crate::model::trace::{AnyTrace, Trace};
use crate::state::diff::changes;
use crate::state::value::Value;
use std::fmt;
use std::ops::Range;

/// A longer run of steps has its middle folded away.
const MAX_UNFOLDED: usize = 50;
const KEPT_AT_EACH_END: usize = 15;
const MAX_IN_REPLAY: usize = 500;
const MAX_CHANGES: usize = 12;
const WIDEST_VALUE: usize = 160;

pub(crate) fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 3 * WIDEST_VALUE)
}

pub(crate) fn write_start(page: &mut Page, trace: &dyn AnyTrace) {
    if let Some(start) = trace.value_after(0) {
        page.line(format!("  start: {}", brief(&start)));
    }
}

pub(crate) fn write_steps(page: &mut Page, trace: &dyn AnyTrace) {
    let total = trace.step_count();
    let stem = trace.repeats_from().unwrap_or(total);
    write_folded(page, trace, 0..stem);
    if stem < total {
        page.line("  and then, again and again:");
        write_folded(page, trace, stem..total);
    } else if trace.repeats_from().is_some() {
        page.line("  and then nothing more happens");
    }
}

fn write_folded(page: &mut Page, trace: &dyn AnyTrace, steps: Range<usize>) {
    if steps.len() <= MAX_UNFOLDED {
        return steps.for_each(|step| write_step(page, trace, step));
    }
    let folded = steps.start + KEPT_AT_EACH_END..steps.end - KEPT_AT_EACH_END;
    (steps.start..folded.start).for_each(|step| write_step(page, trace, step));
    page.aside(format!("  … {} …", count(folded.len() as u64, "more step")));
    (folded.end..steps.end).for_each(|step| write_step(page, trace, step));
}

fn write_step(page: &mut Page, trace: &dyn AnyTrace, step: usize) {
    let width = trace.step_count().to_string().len();
    let sentence = shortened(&trace.call(step).sentence(), WIDEST_VALUE);
    let mut effects = match (trace.value_after(step), trace.value_after(step + 1)) {
        (Some(before), Some(after)) => changed(&before, &after),
        _ => "panics".to_owned(),
    };
    if let Some(returned) = trace.returned(step) {
        effects = format!("returns {}; {effects}", shortened(&returned.to_string(), WIDEST_VALUE));
    }
    page.columns(format!("  {:>width$}. {sentence}", step + 1), &effects);
}

/// `made 0 → 1, in_flight +0`
pub(crate) fn changed(before: &Value, after: &Value) -> String {
    let changes = changes(before, after);
    let shown =
        changes.iter().take(MAX_CHANGES).map(|change| shortened(&change.to_string(), WIDEST_VALUE));
    match changes.len() {
        0 => "nothing changes".to_owned(),
        1..=MAX_CHANGES => list(shown),
        all => {
            format!("{}, and {}", list(shown), count((all - MAX_CHANGES) as u64, "more change"))
        }
    }
}

/// The call that takes these steps again, unless it would be too long to paste.
pub(crate) fn replay_line(trace: &dyn AnyTrace) -> Option<String> {
    let steps = (0..trace.step_count()).map(|step| format!("{:?}", trace.call(step).to_string()));
    (trace.step_count() <= MAX_IN_REPLAY).then(|| format!("replay(start, &[{}])", list(steps)))
}

pub(crate) fn write_replay(page: &mut Page, trace: &dyn AnyTrace) {
    let too_long = || "too long for a replay line; `Trace::actions` has every step".to_owned();
    page.aside(format!("  {}", replay_line(trace).unwrap_or_else(too_long)));
}

fn whole(trace: &dyn AnyTrace) -> String {
    let mut page = Page::default();
    write_start(&mut page, trace);
    write_steps(&mut page, trace);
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
