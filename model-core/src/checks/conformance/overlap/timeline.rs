//! Two calls side by side, with time running down the page.

use super::scheduler::Event;
use crate::report::page::Page;
use crate::report::words::{aligned, count, duration, printable, shortened};
use std::task::Poll;

const MAX_ROWS: usize = 40;
const WIDEST_CELL: usize = 60;

/// `results` has what each call returned, if it returns a value.
pub(super) fn timeline(
    calls: &[String; 2],
    results: &[Option<String>; 2],
    events: &[Event],
) -> Page {
    let (mut rows, mut is_open) = (Vec::<[String; 3]>::new(), [None; 2]);
    let mut add = |column: usize, text: &str, is_open: [Option<bool>; 2]| {
        let bar = |call: usize| if is_open[call] == Some(true) { "│" } else { "" };
        let mut row = [bar(0), bar(1), ""].map(str::to_owned);
        row[column] = shortened(&printable(text), WIDEST_CELL);
        rows.push(row);
    };
    let is_one_stretch = |a: &Event, b: &Event| matches!((a, b), (Event::Ran { call: a, .. }, Event::Ran { call: b, .. }) if a == b);
    for stretch in events.chunk_by(is_one_stretch) {
        match stretch[stretch.len() - 1] {
            Event::Tasks => add(2, "spawned tasks run", is_open),
            Event::Time(time) if time.is_zero() => {}
            Event::Time(time) => add(2, &format!("the clock moves by {}", duration(time)), is_open),
            Event::Ran { call, then, .. } => {
                if is_open[call].replace(true).is_none() {
                    add(call, &format!("┌ {}", calls[call]), is_open);
                }
                let operations = |event: &Event| {
                    if let Event::Ran { operations, .. } = event { *operations } else { 0 }
                };
                match stretch.iter().map(operations).sum::<usize>() {
                    0 => {}
                    done => add(call, &format!("│ {}", count(done as u64, "operation")), is_open),
                }
                let ending = match (then, &results[call]) {
                    (Some(Poll::Pending), _) => continue,
                    (None, _) => "└ panics".to_owned(),
                    (_, None) => "└ returns".to_owned(),
                    (_, Some(result)) => format!("└ returns {result}"),
                };
                add(call, &ending, is_open);
                is_open[call] = Some(false);
            }
        }
    }
    for call in [0, 1] {
        if is_open[call] == Some(true) {
            add(call, "╵ has not returned", is_open);
            is_open[call] = None;
        }
    }
    let mut page = Page::default();
    page.line(
        "  The last two steps run at once. An operation is one of tokio's, such as taking a lock:",
    );
    aligned(&rows[..rows.len().min(MAX_ROWS)], 4, usize::MAX)
        .iter()
        .for_each(|line| page.line(format!("    {line}")));
    if rows.len() > MAX_ROWS {
        page.aside(format!("    … {} …", count((rows.len() - MAX_ROWS) as u64, "later event")));
    }
    page
}
