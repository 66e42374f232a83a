//! A history with a column for each thread, and time running down the page.

use super::history::History;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::ModelInfo;
use crate::model::trace::returned_value;
use crate::report::page::{Page, Style};
use crate::report::words::{aligned, count, printable, shortened};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

const MAX_ROWS: usize = 60;
const ROWS_AFTER_FOCUS: usize = 10;
const WIDEST_CELL: usize = 60;

/// One call, as text.
struct Span {
    thread: usize,
    call: String,
    began: usize,
    end: Option<(usize, String)>,
}

/// A long history is cut to the rows around the return that has `focus` others before it, or else
/// to its last rows.
pub(super) fn write_timeline<M: Model>(
    page: &mut Page,
    info: &ModelInfo,
    history: &History<M>,
    focus: Option<usize>,
) {
    let spans = spans(info, history);
    let moments = moments(&spans);
    let mut returns: Vec<_> = spans.iter().filter_map(|span| Some(span.end.as_ref()?.0)).collect();
    returns.sort_unstable();
    let focus = focus.and_then(|focus| returns.get(focus));
    let end = focus.map_or(moments, |focus| (focus + ROWS_AFTER_FOCUS).max(MAX_ROWS).min(moments));
    write_rows(page, &spans, end.saturating_sub(MAX_ROWS)..end);
}

fn spans<M: Model>(info: &ModelInfo, history: &History<M>) -> Vec<Span> {
    let spans = history.operations().into_iter().map(|call| {
        let result = match call.output.as_ref().and_then(returned_value::<M>) {
            Some(value) => format!("returns {value}"),
            None => "returns".to_owned(),
        };
        Span {
            thread: call.thread,
            call: info.call(&call.action).to_string(),
            began: call.began,
            end: call.ended.map(|moment| (moment, result)),
        }
    });
    spans.collect()
}

fn moments(spans: &[Span]) -> usize {
    spans.len() + spans.iter().filter(|span| span.end.is_some()).count()
}

fn write_rows(page: &mut Page, spans: &[Span], rows: Range<usize>) {
    let later = moments(spans) - rows.end;
    let columns = columns(spans, &rows, later == 0);
    let row = |row: usize| Vec::from_iter(columns.iter().map(|cells| cells[row].clone()));
    if rows.start > 0 {
        page.aside(format!("  … {} …", count(rows.start as u64, "earlier event")));
    }
    let lines = aligned(&Vec::from_iter((0..rows.len() + 2).map(row)), 4, usize::MAX);
    lines.iter().filter(|line| !line.is_empty()).for_each(|line| page.line(format!("  {line}")));
    if later > 0 {
        page.aside(format!("  … {} …", count(later as u64, "later event")));
    }
}

/// For each thread that is busy in `rows`: a heading, a cell for each row, and a last word.
fn columns(spans: &[Span], rows: &Range<usize>, is_the_end: bool) -> Vec<Vec<String>> {
    let cell =
        |corner, text: &str| format!("{corner} {}", shortened(&printable(text), WIDEST_CELL));
    let mut columns = BTreeMap::new();
    for Span { thread, call, began, end } in spans {
        let ended = end.as_ref().map_or(usize::MAX, |(moment, _)| *moment);
        if *began >= rows.end || ended < rows.start {
            continue;
        }
        let cells = columns.entry(thread).or_insert_with(|| vec![String::new(); rows.len() + 2]);
        cells[0] = format!("thread {thread}");
        for moment in rows.start.max(*began)..rows.end.min(ended.saturating_add(1)) {
            cells[moment - rows.start + 1] = match end {
                _ if moment == *began => cell('┌', call),
                Some((_, result)) if moment == ended && *began < rows.start => {
                    cell('└', &format!("{call} {result}"))
                }
                Some((_, result)) if moment == ended => cell('└', result),
                _ if moment == rows.start => cell('│', call),
                _ => "│".to_owned(),
            };
        }
        if end.is_none() && is_the_end {
            cells[rows.len() + 1] = cell('╵', "has not returned");
        }
    }
    columns.into_values().collect()
}

impl<M: Model> fmt::Display for History<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spans = spans(&Description::<M>::of_model().info, self);
        let mut page = Page::default();
        write_rows(&mut page, &spans, 0..moments(&spans));
        f.write_str(&page.text(Style::Plain, &[]))
    }
}

impl<M: Model> fmt::Debug for History<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "History of {}:\n{self}", count(self.len() as u64, "call"))
    }
}
