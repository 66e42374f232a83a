//! The look that all text reports share: two columns, and colour when it is asked for.

use super::layout::{Block, COLUMN, Sink};
use super::words::printable;
use super::wrap::{width_of, wrapped};
use crate::model::Verdict;
use crate::model::trace::AnyTrace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Terminal { width: usize, is_coloured: bool },
}

/// Of a page that is not shown on a terminal.
pub(crate) const WIDTH: usize = 100;
const NARROWEST: usize = 40;
const BOLD: &str = "1";
const DIM: &str = "2";

/// The lines of a report. All text is made [`printable`] on its way out.
#[derive(Clone, Default)]
pub(crate) struct Page(Vec<Line>);

type WriteTrace = fn(&mut Page, &dyn AnyTrace);

#[derive(Clone)]
enum Line {
    Painted(&'static str, String),
    Verbatim(String),
    Columns(String, String),
    Verdict(Verdict, String, String),
    Gap,
    Trace(usize, WriteTrace),
    Block(Block),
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

    /// A line that is never wrapped, so that it can be searched for where it came from.
    pub fn verbatim(&mut self, text: String) {
        self.0.push(Line::Verbatim(text));
    }

    pub(super) fn block(&mut self, block: Block) {
        self.0.push(Line::Block(block));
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

    /// A page with a long trace is fitted to the width. Any other keeps its lines whole.
    pub fn text(&self, style: Style, traces: &[&dyn AnyTrace]) -> String {
        let (width, is_coloured) = match style {
            Style::Plain => (WIDTH, false),
            Style::Terminal { width, is_coloured } => (width.max(NARROWEST), is_coloured),
        };
        let mut whole = Self::default();
        for line in &self.0 {
            match line {
                Line::Trace(position, write) => write(&mut whole, traces[*position]),
                line => whole.0.push(line.clone()),
            }
        }
        let is_fitted = (whole.0.iter())
            .any(|line| matches!(line, Line::Block(block) if block.is_long(width) == Some(true)));
        let (mut page, mut is_long) = (Self::default(), false);
        for line in whole.0 {
            match line {
                Line::Block(block) => {
                    is_long = block.is_long(width).unwrap_or(is_long);
                    block.write(&mut page, width, is_long);
                }
                line if is_fitted => page.fit(line, width),
                line => page.0.push(line),
            }
        }
        let mut text = page.painted(is_coloured);
        text.truncate(text.trim_end().len());
        text
    }

    /// Adds a line, as several if it is too wide. A second column then gets a line of its own.
    fn fit(&mut self, line: Line, width: usize) {
        let indent = |text: &str| text.len() - text.trim_start_matches(' ').len();
        let wrap = |text: &str| wrapped(text, indent(text) + 2, width).into_iter();
        let fits = |left: usize, right: &str| match right {
            "" => left <= width,
            _ => (left + 2).max(COLUMN) + width_of(right) <= width,
        };
        // Cells that are padded into a table would lose their places.
        let is_table_row = |text: &str| text.trim().contains("  ");
        match line {
            Line::Painted(colour, text) if !is_table_row(&text) => {
                self.0.extend(wrap(&text).map(|line| Line::Painted(colour, line)));
            }
            Line::Columns(left, right)
                if !fits(width_of(&left), &right) && !is_table_row(&left) =>
            {
                wrap(&left).for_each(|line| self.line(line));
                if !right.is_empty() {
                    wrap(&format!("{:1$}{right}", "", indent(&left) + 2))
                        .for_each(|it| self.line(it));
                }
            }
            Line::Verdict(verdict, sentence, origin)
                if !fits(margin(verdict) + width_of(&sentence), &origin) =>
            {
                let margin = margin(verdict);
                let wrap = |text: &str| wrapped(&format!("{:margin$}{text}", ""), margin, width);
                let mut lines = wrap(&sentence);
                self.verdict(verdict, lines.remove(0).trim_start().to_owned(), String::new());
                self.lines(lines);
                if !origin.is_empty() {
                    wrap(&origin).into_iter().for_each(|line| self.aside(line));
                }
            }
            line => self.0.push(line),
        }
    }

    fn painted(&self, is_coloured: bool) -> String {
        let paint = |colour: &str, text: &str| match is_coloured && !colour.is_empty() {
            true => format!("\x1b[{colour}m{}\x1b[0m", printable(text)),
            false => printable(text),
        };
        let second_column = |width: usize, colour, text: &str| match text {
            "" => String::new(),
            _ => " ".repeat(COLUMN.saturating_sub(width).max(2)) + &paint(colour, text),
        };
        let mut text = String::new();
        for line in &self.0 {
            text += &match line {
                Line::Painted(colour, line) => paint(colour, line),
                Line::Verbatim(line) => paint("", line),
                Line::Columns(left, right) => {
                    paint("", left) + &second_column(left.chars().count(), "", right)
                }
                Line::Verdict(verdict, sentence, origin) => {
                    let (label, colour) = label(*verdict);
                    let rest = " ".repeat(margin(*verdict) - label.len()) + sentence;
                    let origin = second_column(label.len() + rest.chars().count(), DIM, origin);
                    paint(colour, label) + &paint("", &rest) + &origin
                }
                Line::Gap if text.is_empty() || text.ends_with("\n\n") => continue,
                Line::Gap => String::new(),
                Line::Trace(..) | Line::Block(_) => unreachable!("it was written out"),
            };
            text.push('\n');
        }
        text
    }
}

impl Sink for Page {
    fn lines(&mut self, lines: Vec<String>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    fn columns(&mut self, left: String, right: &str) {
        self.columns(left, right);
    }

    fn aside(&mut self, text: String) {
        self.aside(text);
    }
}

/// Where the sentence beside a verdict starts.
fn margin(verdict: Verdict) -> usize {
    (label(verdict).0.len() + 1).max(8)
}
