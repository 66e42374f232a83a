//! Lays a trace out for a page of a given width.

use super::state::state_lines;
use super::words::{count, list};
use super::wrap::{filled, width_of, wrapped};
use crate::state::value::Value;

/// Where the second column starts.
pub(super) const COLUMN: usize = 53;
/// A trace with more steps is long, as is one with a step that needs several lines.
const MAX_SHORT: usize = 10;

/// What takes the lines.
pub(super) trait Sink {
    fn lines(&mut self, lines: Vec<String>);
    fn columns(&mut self, left: String, right: &str);
    fn aside(&mut self, text: String);
}

/// The part of a page that shows a trace, and that depends on the page's width.
#[derive(Clone)]
pub(super) enum Block {
    Start(Value),
    Steps(Vec<Row>),
    /// Shown only for a long trace, since a short one is quickly added up.
    LastState(&'static str, Value),
    Replay(Vec<String>),
}

#[derive(Clone)]
pub(super) enum Row {
    Step(StepText),
    Remark(&'static str),
    Folded(usize),
}

#[derive(Clone)]
pub(super) struct StepText {
    /// `   7. `
    pub number: String,
    pub sentence: String,
    pub in_one_line: String,
    /// Each line's lead, such as `nodes[0]: `, and its items.
    pub in_lines: Vec<(String, Vec<String>)>,
}

impl StepText {
    fn fits(&self, width: usize) -> bool {
        let left = self.number.len() + width_of(&self.sentence);
        match &*self.in_one_line {
            "" => left <= width,
            right => (left + 2).max(COLUMN) + width_of(right) <= width,
        }
    }

    fn write_long(&self, page: &mut dyn Sink, width: usize) {
        let indent = self.number.len() + 2;
        let sentence = std::slice::from_ref(&self.sentence);
        page.lines(filled(&self.number, sentence, indent + 2, width));
        for (lead, items) in &self.in_lines {
            page.lines(filled(&format!("{:indent$}{lead}", ""), items, indent + 2, width));
        }
    }
}

fn steps_of(rows: &[Row]) -> impl Iterator<Item = &StepText> {
    rows.iter().filter_map(|row| if let Row::Step(step) = row { Some(step) } else { None })
}

impl Block {
    /// For the steps of a trace, whether it is long.
    pub fn is_long(&self, width: usize) -> Option<bool> {
        let Self::Steps(rows) = self else { return None };
        Some(steps_of(rows).count() > MAX_SHORT || steps_of(rows).any(|step| !step.fits(width)))
    }

    /// `is_long` is about the steps that came last on the page.
    pub fn write(&self, page: &mut dyn Sink, width: usize, is_long: bool) {
        match self {
            Self::Start(state) => match format!("  start: {state}") {
                line if width_of(&line) <= width => page.lines(vec![line]),
                _ => {
                    page.lines(vec!["  start:".to_owned()]);
                    page.lines(state_lines(state, true, width));
                }
            },
            Self::Steps(rows) => write_rows(page, rows, width),
            Self::LastState(title, state) if is_long => {
                page.lines(vec![format!("  {title}:")]);
                page.lines(state_lines(state, false, width));
            }
            Self::LastState(..) => {}
            Self::Replay(steps) => {
                let call = replay_call(steps);
                if width_of(&call) + if is_long { 2 } else { 0 } <= width {
                    return page.aside(format!("  {call}"));
                }
                page.aside("  replay(start, &[".to_owned());
                for (i, step) in steps.iter().enumerate() {
                    let literal =
                        format!("    {step}{}", if i + 1 < steps.len() { "," } else { "" });
                    continued(&literal, width).into_iter().for_each(|line| page.aside(line));
                }
                page.aside("  ])".to_owned());
            }
        }
    }
}

fn write_rows(page: &mut dyn Sink, rows: &[Row], width: usize) {
    // Where half the steps are long, the others would read as gaps in a column of their own.
    let long = steps_of(rows).filter(|step| !step.fits(width)).count();
    let are_all_long = 2 * long >= steps_of(rows).count();
    for row in rows {
        match row {
            Row::Step(step) if are_all_long || !step.fits(width) => step.write_long(page, width),
            Row::Step(it) => page.columns(format!("{}{}", it.number, it.sentence), &it.in_one_line),
            Row::Remark(text) => page.lines(wrapped(text, 4, width)),
            Row::Folded(steps) => {
                page.aside(format!("  … {} …", count(*steps as u64, "more step")))
            }
        }
    }
}

/// Breaks a string literal after a space, with the `\` by which Rust continues one.
fn continued(literal: &str, width: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in literal.split_inclusive(' ') {
        // Rust skips the spaces that a continued line starts with.
        if !line.trim().is_empty() && word != " " && width_of(&line) + width_of(word) >= width {
            lines.push(std::mem::replace(&mut line, " ".repeat(6)) + "\\");
        }
        line += word;
    }
    lines.push(line);
    lines
}

pub(super) fn replay_call(literals: &[String]) -> String {
    format!("replay(start, &[{}])", list(literals))
}
