//! A trace as a Mermaid sequence diagram.
//!
//! Mermaid's arrows are level, so a message is drawn where it arrives or is lost, and says when it
//! was sent. One that does neither is drawn, dashed, where it is sent.

use super::chart::{MAX_MERMAID_LENGTH, WORD_JOINER};
use crate::model::Model;
use crate::model::trace::{AnyTrace, Trace};
use crate::report::effects::{Effects, caption};
use crate::report::steps::{cut, results};
use crate::report::words::{count, printable};
use crate::report::wrap::filled;
use crate::state::diff::{Change, Edit, Owner, detailed_changes, is_wrapped_number};
use crate::state::tables::Interner;
use crate::state::value::Value;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// In characters. Mermaid moves lanes apart to make room for a line.
const WIDEST_LINE: usize = 40;
const MAX_CHANGES: usize = 8;
/// No more than this many could fit in what Mermaid draws.
const MAX_STEPS: usize = 2_000;

impl<M: Model> Trace<M> {
    /// The trace as a [Mermaid](https://mermaid.js.org) sequence diagram, which GitHub and GitLab
    /// draw.
    ///
    /// It has a lane for each node of a [`Network`](crate::net::Network) that takes part, and for
    /// each process. A message is an arrow at the step in which it arrives, a cross at that in which
    /// it is lost, and else a dashed arrow at that in which it is sent. A note says what a step
    /// changed. A trace too long for Mermaid loses its middle, and says so.
    #[must_use]
    pub fn sequence_diagram(&self) -> String {
        sequence_diagram(self)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    Node(Value),
    /// By its path in the state.
    Process(String),
    /// For a trace that has no other.
    Model(&'static str),
}

impl Lane {
    fn title(&self) -> String {
        match self {
            Self::Node(Value::Int(number)) => format!("node {number}"),
            Self::Node(Value::Text(name)) | Self::Process(name) => name.clone(),
            Self::Node(id) => id.to_string(),
            Self::Model(name) => (*name).to_owned(),
        }
    }

    /// Whether a key or a field's name stands for this lane: `1` for `Id(1)`, `bank` for `Bank`.
    fn is_named(&self, key: &str) -> bool {
        let Self::Node(id) = self else { return false };
        let letters = |text: &str| text.replace(['_', '"'], "").to_lowercase();
        letters(&id.to_string()) == letters(key)
            || (is_wrapped_number(id) && id.parts()[0].to_string() == key)
    }
}

/// Names as they first appear, and numbers in order: `Client`, `Server(0)`, `Server(1)`.
fn in_order(appearances: Vec<Lane>) -> Vec<Lane> {
    let family = |lane: &Lane| lane.title().replace(|c: char| c.is_ascii_digit(), "");
    let mut families = Interner::default();
    let ranked = appearances
        .into_iter()
        .map(|lane| (families.number(family(&lane)), lane.title().len(), lane));
    ranked.collect::<BTreeSet<_>>().into_iter().map(|(.., lane)| lane).collect()
}

fn sequence_diagram(trace: &dyn AnyTrace) -> String {
    let total = trace.step_count();
    let mut kept = total.min(MAX_STEPS);
    let is_kept = |step: usize, kept: usize| step < kept / 2 || total - step <= kept.div_ceil(2);
    let steps = (0..total).filter(|&step| is_kept(step, kept));
    let steps: Vec<_> = steps.map(|it| (it, Effects::of(trace, it, detailed_changes))).collect();
    let diagram = Diagram::new(trace.info().name, &steps, kept == total);
    let drawn: Vec<_> = steps.iter().map(|(step, it)| (*step, diagram.step(*step, it))).collect();
    loop {
        let shown = drawn.iter().filter(|(step, _)| is_kept(*step, kept));
        let text = diagram.text(shown, total, trace.repeats_from());
        if kept == 0 || text.encode_utf16().count() <= MAX_MERMAID_LENGTH {
            return text;
        }
        kept = kept * 3 / 4;
    }
}

struct Diagram<'a> {
    lanes: Vec<Lane>,
    /// For a step and a message that it received or lost, the step that sent it.
    sent_in: BTreeMap<(usize, &'a Value), usize>,
    /// For each message, the steps that sent a copy of which no more was heard.
    in_flight: BTreeMap<&'a Value, VecDeque<usize>>,
}

impl<'a> Diagram<'a> {
    /// With steps missing, nothing can be said of where a message came from or went.
    fn new(model: &'static str, steps: &'a [(usize, Effects)], is_whole: bool) -> Self {
        let (mut lanes, mut sent_in) = (Vec::new(), BTreeMap::new());
        let (mut in_flight, mut last_sent) = (BTreeMap::<_, VecDeque<_>>::new(), BTreeMap::new());
        for (step, Effects { processes, received, lost, sent, .. }) in steps {
            lanes.extend(processes.iter().map(|process| Lane::Process(process.path.clone())));
            for ends in received.iter().chain(lost).chain(sent).filter_map(Value::as_envelope) {
                lanes.extend([ends.from, ends.to].map(|id| Lane::Node(id.clone())));
            }
            for envelope in received.iter().chain(lost).filter(|_| is_whole) {
                let oldest = in_flight.get_mut(envelope).and_then(VecDeque::pop_front);
                let origin = oldest.or(last_sent.get(envelope).copied());
                sent_in.extend(origin.map(|origin| ((*step, envelope), origin)));
            }
            for envelope in sent.iter().filter(|_| is_whole) {
                in_flight.entry(envelope).or_default().push_back(*step);
                last_sent.insert(envelope, *step);
            }
        }
        if lanes.is_empty() {
            lanes.push(Lane::Model(model));
        }
        Self { lanes: in_order(lanes), sent_in, in_flight }
    }

    fn text<'s>(
        &self,
        steps: impl Iterator<Item = &'s (usize, Vec<String>)>,
        total: usize,
        loop_start: Option<usize>,
    ) -> String {
        let participant =
            |(i, lane): (_, &Lane)| format!("participant n{i} as {}", label(&[cut(lane.title())]));
        let mut lines: Vec<_> = self.lanes.iter().enumerate().map(participant).collect();
        let (mut next, mut is_looping) = (0, false);
        for (step, drawn) in steps {
            if *step > next {
                let skipped = count((step - next) as u64, "more step");
                lines.push(self.note(None, &[format!("… {skipped} …")]));
            }
            if loop_start.is_some_and(|start| start <= *step) && !is_looping {
                lines.push("loop again and again".to_owned());
                is_looping = true;
            }
            lines.extend(drawn.iter().cloned());
            next = step + 1;
        }
        if is_looping {
            lines.push("end".to_owned());
        } else if loop_start == Some(total) {
            lines.push(self.note(None, &["and then nothing more happens".to_owned()]));
        }
        format!("sequenceDiagram\n    {}\n", lines.join("\n    "))
    }

    fn step(&self, step: usize, effects: &Effects) -> Vec<String> {
        let (mut lines, mut untold) = (Vec::new(), Some(effects.call.sentence()));
        let numbered = |text: &str| lines_of(&format!("{}. {}", step + 1, cut(text)));
        for (head, envelopes) in [("->>", &effects.received), ("-x", &effects.lost)] {
            for envelope in envelopes {
                let caption = caption(&effects.call, envelope).inspect(|_| untold = None);
                let mut text = numbered(&caption.unwrap_or_else(|| message(envelope)));
                let origin = self.sent_in.get(&(step, envelope)).filter(|&&it| it + 1 < step);
                text.extend(origin.map(|origin| format!("(sent in step {})", origin + 1)));
                lines.push(self.arrow(envelope, head, &text));
            }
        }

        let actor = self.actor(effects);
        let mut notes = vec![(actor, untold.as_deref().map(numbered).unwrap_or_default())];
        let panics = effects.panics.then(|| "panics".to_owned());
        for result in results(effects).into_iter().chain(panics) {
            notes[0].1.extend(lines_of(&result));
        }
        let (shown, more) = effects.changes.split_at(effects.changes.len().min(MAX_CHANGES));
        for change in shown {
            let (lane, text) = match (self.process(&change.path), self.owner(change), &change.edit)
            {
                (lane @ Some(_), _, Edit::Became(now)) => (lane, format!("→ {now}")),
                (_, lane @ Some(_), _) => (lane, change.within_owner().to_string()),
                _ => (actor, change.to_string()),
            };
            let text = lines_of(&cut(text));
            match notes.iter_mut().find(|(known, _)| *known == lane) {
                Some((_, note)) => note.extend(text),
                None => notes.push((lane, text)),
            }
        }
        if !more.is_empty() {
            notes[0].1.push(format!("and {}", count(more.len() as u64, "more change")));
        }
        let notes = notes.iter().filter(|(_, text)| !text.is_empty());
        lines.extend(notes.map(|(lane, text)| self.note(*lane, text)));

        for envelope in &effects.sent {
            if self.in_flight.get(envelope).is_some_and(|origins| origins.contains(&step)) {
                let mut text = lines_of(&message(envelope));
                text.push("(still in flight)".to_owned());
                lines.push(self.arrow(envelope, "--)", &text));
            }
        }
        lines
    }

    fn node(&self, id: &Value) -> Option<usize> {
        self.lanes.iter().position(|lane| matches!(lane, Lane::Node(known) if known == id))
    }

    fn process(&self, path: &str) -> Option<usize> {
        self.lanes.iter().position(|lane| matches!(lane, Lane::Process(known) if known == path))
    }

    fn owner(&self, change: &Change) -> Option<usize> {
        let (Owner::Place { key, .. } | Owner::Index(key) | Owner::Field(key)) = change.owner();
        self.lanes.iter().position(|lane| lane.is_named(key))
    }

    /// The lane that took the step, as far as can be told.
    fn actor(&self, effects: &Effects) -> Option<usize> {
        let receiver = || self.node(effects.received.first()?.as_envelope()?.to);
        let sender = || self.node(effects.sent.first()?.as_envelope()?.from);
        let owners: BTreeSet<_> = effects.changes.iter().filter_map(|it| self.owner(it)).collect();
        let process = effects.processes.first().and_then(|process| self.process(&process.path));
        process
            .or_else(receiver)
            .or_else(sender)
            .or(owners.first().copied().filter(|_| owners.len() == 1))
    }

    fn arrow(&self, envelope: &Value, head: &str, text: &[String]) -> String {
        let ends = envelope.as_envelope().expect("a network holds envelopes");
        let [from, to] = [ends.from, ends.to].map(|id| self.node(id).expect("it has a lane"));
        format!("n{from}{head}n{to}: {}", label(text))
    }

    /// Over one lane, or over all.
    fn note(&self, lane: Option<usize>, text: &[String]) -> String {
        match (lane, self.lanes.len() - 1) {
            (None, last @ 1..) => format!("Note over n0,n{last}: {}", label(text)),
            _ => format!("Note over n{}: {}", lane.unwrap_or(0), label(text)),
        }
    }
}

/// Breaks after a comma where it can.
fn lines_of(text: &str) -> Vec<String> {
    filled("", &text.split(", ").map(str::to_owned).collect::<Vec<_>>(), 0, WIDEST_LINE)
}

fn message(envelope: &Value) -> String {
    cut(envelope.as_envelope().expect("a network holds envelopes").message)
}

/// Writes as an entity whatever Mermaid could read as more than text. It measures an entity as
/// several letters, so a state diagram's wider escaping would push the lanes far apart.
fn label(lines: &[String]) -> String {
    let escaped = |line: &String| {
        let (line, mut text) = (printable(line), String::new());
        for (at, c) in line.char_indices() {
            let (before, rest) = line.split_at(at);
            // Mermaid decodes its own spelling of an entity once more in the finished drawing.
            if matches!((before.chars().next_back(), c), (Some('\u{fb02}'), '°') | (Some('¶'), 'ß'))
            {
                text += WORD_JOINER;
            }
            // After these two words Mermaid drops a `;`, and the others are directions to it.
            let is_syntax =
                ["style", "classDef", "wrap:", "nowrap:"].iter().any(|it| rest.starts_with(it));
            if is_syntax || "#;<>&%$@\\\u{fb02}°¶".contains(c) || (c.is_whitespace() && c != ' ')
            {
                text += &format!("#{};", u32::from(c));
            } else {
                text.push(c);
            }
        }
        text
    };
    let label = lines.iter().map(escaped).collect::<Vec<_>>().join("<br>");
    if label.trim().is_empty() { "#160;".to_owned() } else { label }
}
