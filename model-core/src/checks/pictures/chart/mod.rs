//! A chart in words, ready for any of the formats that draw it.

mod dot;
mod fold;
mod mermaid;

pub(crate) use dot::dot;
pub(crate) use mermaid::{
    MAX_MERMAID_LENGTH, WORD_JOINER, mermaid, released_mermaid, title_comment,
};

use super::survey::Survey;
use crate::explore::outcome::Subject;
use crate::model::call::Call;
use crate::model::info::RuleKind;
use crate::report::claims::claim;
use crate::report::words::{count, list, printable, shortened};
use crate::state::value::{Field, Value};
use fold::{Arrow, Chart, Key, MAX_BOXES, Node, fold};
use std::collections::{BTreeMap, BTreeSet};

/// Opens the comment at the top of every chart.
const FORMAT: &str = "model-chart v1";
const WIDEST_LINE: usize = 160;
const MAX_LINES: usize = 10;
const MAX_ALTERNATIVES: usize = 3;

/// No line of its text holds a control character.
pub(crate) struct Drawing {
    /// `Queued by status`
    pub title: String,
    pub shapes: Vec<Shape>,
    pub links: Vec<Link>,
    pub notes: Vec<String>,
}

pub(crate) struct Shape {
    pub key: Key,
    pub lines: Vec<String>,
    /// What is broken here.
    pub warnings: Vec<String>,
    pub health: Health,
    pub is_start: bool,
    pub is_end: bool,
    pub is_marked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Health {
    Sound,
    SometimesBroken,
    AlwaysBroken,
}

impl Health {
    pub fn class(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::SometimesBroken => "sometimes",
            Self::AlwaysBroken => "always",
        }
    }
}

/// An arrow between two positions in [`Drawing::shapes`].
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    pub is_marked: bool,
}

/// `view` is a position among the model's views.
pub(crate) fn draw(survey: &Survey, view: Option<usize>) -> Drawing {
    in_words(survey, view, fold(survey, view))
}

/// With no path marked, for the explorer, which marks the reader's own.
pub(crate) fn draw_unmarked(survey: &Survey, view: usize) -> Drawing {
    let mut chart = fold(survey, Some(view));
    chart.marked = None;
    chart.arrows.values_mut().for_each(|arrow| arrow.marked_steps.clear());
    in_words(survey, Some(view), chart)
}

fn in_words(survey: &Survey, view: Option<usize>, chart: Chart) -> Drawing {
    let info = &survey.summary.info;
    let writer = Writer { survey, chart: &chart, has_view: view.is_some() };
    let position = |key| chart.nodes.range(..key).count();
    let link = |(&(from, to), arrow): (_, &Arrow)| Link {
        from: position(from),
        to: position(to),
        lines: tidy(writer.sentences(arrow)),
        warnings: tidy(writer.arrow_warnings(arrow)),
        is_marked: !arrow.marked_steps.is_empty(),
    };
    let view = view.map(|view| info.rules[info.rules_of(RuleKind::View)[view]].label.name);
    Drawing {
        title: printable(&view.map_or(info.name.into(), |view| format!("{} by {view}", info.name))),
        shapes: chart.nodes.iter().map(|(&key, node)| writer.shape(key, node)).collect(),
        links: chart.arrows.iter().map(link).collect(),
        notes: tidy(writer.notes()),
    }
}

struct Writer<'a> {
    survey: &'a Survey,
    chart: &'a Chart,
    has_view: bool,
}

impl Writer<'_> {
    fn claim(&self, slot: usize) -> String {
        let info = &self.survey.summary.info;
        let subject = Subject::all(info).find(|subject| subject.slot() == slot);
        claim(info, subject.expect("only claims are breached"), &[])
    }

    fn shape(&self, key: Key, node: &Node) -> Shape {
        let (mut health, mut warnings) = (Health::Sound, Vec::new());
        for (&slot, &states) in &node.breaches {
            let (level, how) = match (states == node.states, self.has_view) {
                (true, true) => (Health::AlwaysBroken, "always broken"),
                (true, false) => (Health::AlwaysBroken, "broken"),
                (false, _) => (Health::SometimesBroken, "sometimes broken"),
            };
            health = health.max(level);
            warnings.push(format!("{how}: {}", self.claim(slot)));
        }
        let lines = match self.has_view {
            true => vec![self.survey.labels[key as usize].clone()],
            false => self.portrait(key),
        };
        let &Node { is_start, is_end, is_marked, .. } = node;
        let (lines, warnings) = (tidy(lines), tidy(warnings));
        Shape { key, lines, warnings, health, is_start, is_end, is_marked }
    }

    fn fields(&self, state: u32) -> impl Iterator<Item = &Field> {
        let fields = self.survey.visit(state).and_then(|visit| visit.fields.as_deref());
        fields.unwrap_or_default().iter().map(|&field| &self.survey.fields[field as usize])
    }

    /// A state's fields. Those that all the boxes share are left out if constant, or for room.
    fn portrait(&self, state: u32) -> Vec<String> {
        let is_crowded = self.fields(state).count() > MAX_LINES && self.chart.nodes.len() > 1;
        let is_shared = |field: &Field| {
            self.chart.nodes.keys().all(|&other| self.fields(other).any(|known| known == field))
        };
        let is_dull = |field: &Field| (field.is_constant || is_crowded) && is_shared(field);
        let line = |field: &Field| match field.name {
            "self" => field.value.to_string(),
            name => format!("{name} = {}", field.value),
        };
        self.fields(state).filter(|field| !is_dull(field)).map(line).collect()
    }

    fn sentences(&self, arrow: &Arrow) -> Vec<String> {
        let mut by_action = BTreeMap::<usize, Vec<&Call>>::new();
        for &call in &arrow.calls {
            let (action, call) = &self.survey.calls[call as usize];
            by_action.entry(*action).or_default().push(call);
        }
        let mut lines: Vec<_> = by_action.into_values().flat_map(merged).collect();
        if arrow.skipped > 0 {
            lines.push(format!("… {} …", count(arrow.skipped as u64, "more step")));
        }
        lines
    }

    fn arrow_warnings(&self, arrow: &Arrow) -> Vec<String> {
        let breaches =
            arrow.breaches.iter().map(|&slot| format!("can break: {}", self.claim(slot)));
        let mut warnings: Vec<_> = breaches.collect();
        let steps = list(arrow.marked_steps.iter().take(MAX_ALTERNATIVES));
        match arrow.marked_steps.len() {
            0 => {}
            1 => warnings.push(format!("▶ step {steps}")),
            2..=MAX_ALTERNATIVES => warnings.push(format!("▶ steps {steps}")),
            _ => warnings.push(format!("▶ steps {steps}, …")),
        }
        warnings
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let marked = self.chart.marked.map(|route| &self.survey.routes[route]);
        if let Some(route) = marked {
            notes.push(format!(
                "▶ marks the shortest path to a bug ({}): {}",
                count(route.calls.len() as u64, "step"),
                self.claim(route.subject.slot()),
            ));
        }
        if self.chart.is_reduced {
            let boxes = if self.has_view { "labels" } else { "states" };
            let none = if self.survey.routes.is_empty() { ", and none was found" } else { "" };
            let cure = if self.has_view { "" } else { " A #[view] folds states under labels." };
            notes.push(format!(
                "There are more than {MAX_BOXES} {boxes}, so only the paths to bugs are drawn{none}.{cure}"
            ));
        }
        let extent = self.survey.extent;
        if extent.is_cut && (self.has_view || !self.chart.is_reduced) {
            let nearest = count(extent.visited, "state");
            notes.push(format!("Drawn from the {nearest} nearest the start. The model has more."));
        } else if self.survey.summary.stop.is_some() {
            let searched = count(self.survey.summary.states, "state");
            notes.push(format!("The search for bugs stopped after {searched}."));
        } else if self.chart.nodes.is_empty() {
            notes.push("There is no initial state within the bounds.".to_owned());
        }
        notes
    }
}

/// The calls of one action, as `the request ends: AnswerLost or RequestLost` where that is exact.
fn merged(mut calls: Vec<&Call>) -> Vec<String> {
    calls.sort_by(|a, b| a.arguments.cmp(&b.arguments));
    let choices: Vec<BTreeSet<&Value>> = (0..calls[0].arguments.len())
        .map(|i| calls.iter().filter_map(|call| Some(&call.arguments.get(i)?.1)).collect())
        .collect();
    let combinations = choices.iter().fold(1, |all, values| values.len().saturating_mul(all));
    let has_every_combination = combinations == calls.len();
    if !has_every_combination && calls.len() <= MAX_ALTERNATIVES {
        return calls.iter().map(|call| call.sentence()).collect();
    }
    let mut call = calls[0].clone();
    for ((_, argument), values) in call.arguments.iter_mut().zip(choices) {
        let values: Vec<_> = values.into_iter().collect();
        *argument = Value::Atom(match &values[..] {
            [only] => only.to_string(),
            [first @ .., last] if has_every_combination && first.len() < MAX_ALTERNATIVES => {
                format!("{} or {last}", list(first))
            }
            _ => "…".to_owned(),
        });
    }
    vec![call.sentence()]
}

/// Breaks text at its line breaks, and keeps it to a size that can be read.
fn tidy(texts: Vec<String>) -> Vec<String> {
    let lines = texts.iter().flat_map(|text| text.lines());
    let mut lines: Vec<_> = lines.map(|line| printable(&shortened(line, WIDEST_LINE))).collect();
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES - 1).len();
        lines.push(format!("… and {more} more"));
    }
    lines
}

/// Breaks long lines at spaces, for the formats that do not.
pub(crate) fn wrapped(lines: &[String]) -> Vec<String> {
    const WIDTH: usize = 32;
    let mut rows = Vec::new();
    for line in lines {
        let mut words = line.split(' ');
        let mut row = words.next().unwrap_or_default().to_owned();
        for word in words {
            if row.chars().count() + 1 + word.chars().count() > WIDTH {
                rows.push(std::mem::take(&mut row));
            } else {
                row.push(' ');
            }
            row.push_str(word);
        }
        rows.push(row);
    }
    rows
}
