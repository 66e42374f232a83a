//! Follows a log, and keeps its last lines to show.

use super::event::Event;
use super::follower::{Ending, Follower};
use super::wording::Scope;
use crate::model::Model;
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::words::number;
use std::fmt::{self, Display, Write};

const KEPT_LINES: usize = 8;
const MAX_LINE_BYTES: usize = 1_000;

pub(super) fn follow<M: Model, L: Display>(
    follower: &mut Follower<'_, M>,
    scope: &mut Scope,
    lines: impl IntoIterator<Item = L>,
    mut read: impl FnMut(L) -> Option<Event<M>>,
) -> Result<(), Box<Ending<M>>> {
    // The lines that had events, in a ring. The place of the next one holds the current line.
    let mut recent: [Line; KEPT_LINES] = Default::default();
    for line in lines {
        scope.read += 1;
        recent[scope.events % KEPT_LINES].set(scope.read, &line);
        let (event, first) = (read(line), scope.events + 1);
        scope.events += usize::from(event.is_some());
        scope.has_partial_step |= event.as_ref().is_some_and(Event::is_known_in_part);
        let followed =
            follower.count().and_then(|()| event.map_or(Ok(()), |it| follower.follow(&it)));
        if followed.is_err() {
            recent.rotate_left(first % KEPT_LINES);
            (scope.line, scope.excerpt) = (Some(scope.read), excerpt(&recent));
            return followed;
        }
    }
    if scope.events == 0 {
        return Err(Ending::undecided(Problem::invalid("The log has no event").line(
            match scope.read {
                0 => "It has no line. Look at where it was read from.",
                _ => "The closure gave `None` for every line. Look at how it parses them.",
            },
        )));
    }
    Ok(())
}

/// The last is the one that the check ended at.
fn excerpt(lines: &[Line; KEPT_LINES]) -> Page {
    let (mut page, last) = (Page::default(), lines[KEPT_LINES - 1].number);
    let width = number(last as u64).len();
    for line in lines.iter().filter(|line| line.number > 0) {
        let marker = if line.number == last { '>' } else { ' ' };
        page.verbatim(format!("  {marker} {:>width$} | {}", number(line.number as u64), line.text));
    }
    page
}

#[derive(Default)]
struct Line {
    number: usize,
    text: String,
}

impl Line {
    fn set(&mut self, number: usize, text: &dyn Display) {
        self.number = number;
        self.text.clear();
        // An item that can't be shown is still checked.
        let _ = write!(self, "{text}");
        self.text.truncate(self.text.trim_end_matches(['\r', '\n']).len());
    }
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match MAX_LINE_BYTES.checked_sub(self.text.len()) {
            Some(room) if text.len() <= room => self.text.push_str(text),
            Some(room) => {
                let end = (0..=room).rfind(|&end| text.is_char_boundary(end)).unwrap_or_default();
                self.text.extend([&text[..end], " …"]);
            }
            None => {}
        }
        Ok(())
    }
}
