//! The look that all text reports share: two columns, and colour when it is asked for.

use super::words::printable;
use crate::model::Verdict;
use crate::model::trace::AnyTrace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Coloured,
}

/// Where the second column starts.
const COLUMN: usize = 53;
const BOLD: &str = "1";
const DIM: &str = "2";

/// The lines of a report. All text is made [`printable`] on its way out.
#[derive(Clone, Default)]
pub(crate) struct Page(Vec<Line>);

type WriteTrace = fn(&mut Page, &dyn AnyTrace);

#[derive(Clone)]
enum Line {
    Painted(&'static str, String),
    Columns(String, String),
    Verdict(Verdict, String, String),
    Gap,
    Trace(usize, WriteTrace),
}

/// How a verdict is spelt beside a rule, and its colour.
pub fn label(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Holds => ("holds", "32"),
        Verdict::Sampled => ("sampled", "36"),
        Verdict::Broken => ("BROKEN", "1;31"),
        Verdict::Invalid => ("INVALID", "1;35"),
        Verdict::Incomplete => ("INCOMPLETE", "1;33"),
    }
}

impl Page {
    pub fn heading(&mut self, text: impl Into<String>) {
        self.0.push(Line::Painted(BOLD, text.into()));
    }

    /// `BROKEN  No change is saved twice      saved_once, tests/todo.rs:62`
    pub fn verdict(&mut self, verdict: Verdict, sentence: String, origin: String) {
        self.0.push(Line::Verdict(verdict, sentence, origin));
    }

    pub fn columns(&mut self, left: impl Into<String>, right: impl ToString) {
        self.0.push(Line::Columns(left.into(), right.to_string()));
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.columns(text, "");
    }

    /// Text that may have line breaks, such as a panic's message.
    pub fn indented(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(format!("  {line}")));
    }

    /// A line that matters less than those around it.
    pub fn aside(&mut self, text: impl Into<String>) {
        self.0.push(Line::Painted(DIM, text.into()));
    }

    /// Starts a new paragraph, unless one has just started.
    pub fn gap(&mut self) {
        self.0.push(Line::Gap);
    }

    /// Lines from the trace at this position, which cost nothing until the page is shown.
    pub fn trace(&mut self, position: usize, write: WriteTrace) {
        self.0.push(Line::Trace(position, write));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn text(&self, style: Style, traces: &[&dyn AnyTrace]) -> String {
        let mut text = String::new();
        self.write(&mut text, style, traces);
        text.truncate(text.trim_end().len());
        text
    }

    fn write(&self, text: &mut String, style: Style, traces: &[&dyn AnyTrace]) {
        let paint = |colour: &str, text: &str| match style {
            Style::Coloured if !colour.is_empty() => {
                format!("\x1b[{colour}m{}\x1b[0m", printable(text))
            }
            _ => printable(text),
        };
        let second_column = |width: usize, colour, text: &str| match text {
            "" => String::new(),
            _ => " ".repeat(COLUMN.saturating_sub(width).max(2)) + &paint(colour, text),
        };
        for line in &self.0 {
            *text += &match line {
                Line::Painted(colour, line) => paint(colour, line),
                Line::Columns(left, right) => {
                    paint("", left) + &second_column(left.chars().count(), "", right)
                }
                Line::Verdict(verdict, sentence, origin) => {
                    let (label, colour) = label(*verdict);
                    let rest = " ".repeat(8usize.saturating_sub(label.len()).max(1)) + sentence;
                    let origin = second_column(label.len() + rest.chars().count(), DIM, origin);
                    paint(colour, label) + &paint("", &rest) + &origin
                }
                Line::Gap if text.is_empty() || text.ends_with("\n\n") => continue,
                Line::Gap => String::new(),
                Line::Trace(position, write) => {
                    let mut page = Self::default();
                    write(&mut page, traces[*position]);
                    page.write(text, style, traces);
                    continue;
                }
            };
            text.push('\n');
        }
    }
}
