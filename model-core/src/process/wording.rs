//! What reports say of the real code in a state.

use super::claims::Effect;
use super::datum::Shared;
use super::history::{Deviation, History, Link};
use super::io::MAX_TURNS;
use super::program::{Kind, Program, Status, Trouble};
use super::step::{LETS_TIME_PASS, Step};
use super::tables::Edge;
use crate::model::panics::Panic;
use crate::model::real_code::Complaint;
use crate::model::source::Source;
use crate::report::steps::{brief, changed};
use crate::report::words::{count, list, number};
use crate::state::value::{Field, Record, Value};
use std::rc::Rc;

const MAX_LINES: usize = 12;

fn labels(status: &Status) -> Vec<&str> {
    let steps = status.waits.iter().map(|wait| &*wait.label);
    steps.chain(status.has_timer.then_some(LETS_TIME_PASS)).collect()
}

/// `Waits("posts")`, `Returned(true)`, or both, if a spawned task is left.
pub(super) fn process_value(status: &Status) -> Value {
    let variant = |name, value| {
        Value::Variant(Record {
            name,
            fields: vec![Field { name: "0", value, is_constant: false }],
        })
    };
    let mut labels: Vec<_> = labels(status).into_iter().map(|it| Value::Text(it.into())).collect();
    let waits =
        variant("Waits", if labels.len() == 1 { labels.remove(0) } else { Value::List(labels) });
    match status.shown.as_ref().map(|result| variant("Returned", result.value())) {
        Some(result) if status.is_waiting() => Value::Tuple(vec![result, waits]),
        Some(result) => result,
        None => waits,
    }
}

/// Follows the name of a process.
pub(super) fn waits_for(status: &Status) -> String {
    let quoted: Vec<_> = labels(status).iter().map(|label| format!("{label:?}")).collect();
    let waits = format!("waits for {}", quoted.join(" or "));
    match (&status.trouble, status.shown.as_ref().map(|result| brief(&result.value()))) {
        (Some(Trouble::Panics(panic)), _) => format!("panics: {panic}"),
        (Some(Trouble::Spins), _) => "spins".to_owned(),
        #[cfg(feature = "tokio")]
        (Some(Trouble::UsesThreads), _) => "starts a thread".to_owned(),
        (None, Some(result)) if status.is_waiting() => {
            format!("has returned {result}, and a task {waits}")
        }
        (None, Some(result)) => format!("has returned {result}"),
        (None, None) if status.is_waiting() => waits,
        (None, None) => "waits for something that is no step".to_owned(),
    }
}

pub(super) fn with_hint(panic: &Panic) -> Panic {
    let mut panic = panic.clone();
    if panic.message.contains("no reactor running") {
        panic.message += " (`Process::on_tokio` gives a process one)";
    }
    panic
}

/// `` `buyer` ``, without its path or its generic arguments.
fn name(program: &Program) -> String {
    let mut depth = 0;
    let is_outside = |c: &char| {
        let was_outside = depth == 0;
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        was_outside && depth == 0
    };
    let path: String = program.type_name.replace("->", "").chars().filter(is_outside).collect();
    match path.rsplit("::").next().unwrap_or_default() {
        "{{closure}}" => "the process".to_owned(),
        name => format!("`{name}`"),
    }
}

fn input(Link { from, input }: &Link) -> String {
    let value = input.value.value();
    match (from.program.kind, from.status().waits.get(input.wait)) {
        (Kind::Machine, _) => format!("feed({})", brief(&value)),
        (_, None) => LETS_TIME_PASS.to_owned(),
        (_, Some(wait)) if value == Value::Tuple(Vec::new()) => wait.label.clone(),
        (_, Some(wait)) => format!("{}, which returns {}", wait.label, brief(&value)),
    }
}

/// A heading, and a line for each input. What comes again and again is shown once.
fn history_lines<'a>(heading: &str, links: impl IntoIterator<Item = &'a Link>) -> Vec<String> {
    let inputs: Vec<_> = links.into_iter().map(input).collect();
    let (mut lines, mut rest) = (Vec::new(), &inputs[..]);
    while !rest.is_empty() {
        let rounds = |len| rest.chunks(len).take_while(|chunk| *chunk == &rest[..len]).count();
        let repeated = (1..=rest.len().min(MAX_LINES / 2)).find(|&len| rounds(len) > 2);
        let (len, times) = repeated.map_or((1, 1), |len| (len, rounds(len)));
        lines.extend((times > 1).then(|| format!("  {} times:", number(times as u64))));
        let indent = if times > 1 { "    " } else { "  " };
        lines.extend(rest[..len].iter().map(|input| format!("{indent}{input}")));
        rest = &rest[len * times..];
    }
    if lines.len() > 2 * MAX_LINES {
        lines.splice(MAX_LINES..lines.len() - MAX_LINES, ["  …".to_owned()]);
    }
    let empty = if lines.is_empty() { " nothing yet" } else { "" };
    [format!("{heading}:{empty}")].into_iter().chain(lines).collect()
}

fn complaint(history: &History, fault: &str, lines: Vec<String>) -> Complaint {
    let mut headline = format!("{} {fault}", name(&history.program));
    headline[..1].make_ascii_uppercase();
    Complaint { headline, source: history.program.source, lines, voids_traces: false }
}

fn with_history(history: &History, fault: &str, advice: &[&str]) -> Complaint {
    let mut lines = history_lines("Its history", history.links());
    lines.extend(advice.iter().map(|line| (*line).to_owned()));
    complaint(history, fault, lines)
}

pub(super) fn cannot_go_on(history: &History) -> Option<Complaint> {
    let status = history.status();
    Some(match status.trouble {
        Some(Trouble::Spins) => with_history(
            history,
            "spins without waiting for a step",
            &[
                &format!(
                    "It was then polled {} times, and kept waking itself.",
                    number(MAX_TURNS.into())
                ),
                "Make what its loop waits for a `step_when`.",
            ],
        ),
        #[cfg(feature = "tokio")]
        Some(Trouble::UsesThreads) => with_history(
            history,
            "starts a thread",
            &[
                "It then called `spawn_blocking`, perhaps through `tokio::fs`, and no search can order that.",
                "Put that work behind a trait, and make it a step.",
            ],
        ),
        None if status.shown.is_none() && !status.is_waiting() => with_history(
            history,
            "waits for something that no step can wake",
            &[
                "It may wait for a lock that it holds itself, or for a real socket, thread or timer.",
                "Make what it waits for a step. For tokio's timers and tasks, use `Process::on_tokio`.",
            ],
        ),
        _ => return None,
    })
}

pub(super) fn grows(history: &History) -> Complaint {
    with_history(
        history,
        &format!("has a history that keeps growing: {} so far", count(history.len as u64, "step")),
        &[
            "If it can loop for ever, call `io.checkpoint(value)` in the loop, or in a fake that the loop calls.",
            "The value must hold all that one round hands to the next, and must not grow itself.",
        ],
    )
}

pub(super) fn assumptions(history: &History) -> Vec<(String, Source)> {
    let (program, mut all) = (&history.program, Vec::new());
    if let Some((_, source)) = history.status().checkpoint {
        all.push((format!("checkpoint of {}: tested on a sample", name(program)), source));
    }
    match program.kind {
        _ if history.len > 0 => {}
        Kind::Function => {}
        #[cfg(feature = "tokio")]
        Kind::OnTokio => all.push((
            format!("tasks of {}: between steps, run in one order", name(program)),
            program.source,
        )),
        Kind::Machine => {
            all.push((format!("view of {}: tested on a sample", name(program)), program.source));
        }
    }
    all
}

pub(super) fn withdrawn(label: &str) -> String {
    format!("dropped step {label:?}: assumed to have had no effect")
}

/// What the code does at the end of a path.
pub(super) enum Behaviour {
    Ends { status: Status, output: Option<Shared> },
    Step { step: Step, world: Shared, effect: Effect },
}

/// The real code, given the inputs of `from` and then of `path`, did not do what the tables say.
pub(super) struct Parting {
    from: History,
    pub path: Vec<Rc<Edge>>,
    /// The position in `path` of the last merge that the tables relied on.
    pub merge: Option<usize>,
    expected: Behaviour,
    found: Behaviour,
}

impl Parting {
    pub fn of(Deviation { earlier, now }: Deviation) -> Box<Self> {
        let ends = |status| Behaviour::Ends { status, output: None };
        Self::on(&earlier, &[], ends(earlier.status().clone()), ends(now))
    }

    pub fn on(
        from: &History,
        path: &[Rc<Edge>],
        expected: Behaviour,
        found: Behaviour,
    ) -> Box<Self> {
        // Where an edge ends was seen before it was merged.
        let relied_on = match found {
            Behaviour::Ends { .. } => &path[..path.len().saturating_sub(1)],
            Behaviour::Step { .. } => path,
        };
        let first = relied_on.iter().position(|edge| edge.is_merge);
        let merge = first.and_then(|_| relied_on.iter().rposition(|edge| edge.to.merges()));
        Box::new(Self { from: from.clone(), path: path.to_vec(), merge, expected, found })
    }

    pub fn is_about_steps(&self) -> bool {
        matches!(self.found, Behaviour::Step { .. })
    }

    fn behaviours(&self, subjects: [&str; 2]) -> Vec<String> {
        let kind = self.from.program.kind;
        let mut lines = Vec::new();
        if let Behaviour::Step { step, world, .. } = &self.found {
            lines.push(format!(
                "They part at the step {step:?}, in the world {}:",
                brief(&world.value())
            ));
        }
        let described = subjects.iter().zip([&self.expected, &self.found]);
        lines.extend(described.map(|(subject, it)| format!("  {subject} {}", behaviour(kind, it))));
        lines
    }
}

fn behaviour(kind: Kind, behaviour: &Behaviour) -> String {
    let text = |value: &Shared| brief(&value.value());
    match behaviour {
        Behaviour::Ends { status: Status { shown: Some(view), .. }, output }
            if kind == Kind::Machine =>
        {
            let output = output.as_ref().map(|it| format!("returns {}, and ", text(it)));
            format!("{}has the view {}", output.unwrap_or_default(), text(view))
        }
        Behaviour::Ends { status, .. } => {
            let choices = status.waits.iter().filter_map(|wait| wait.choices.as_ref());
            let choices = choices.map(|choices| format!(", with the choices {}", list(choices)));
            let checkpoint =
                status.checkpoint_value().map(|it| format!(", after the checkpoint {}", text(it)));
            [waits_for(status)].into_iter().chain(choices).chain(checkpoint).collect()
        }
        Behaviour::Step { effect: Effect::Disabled, .. } => "cannot take it".to_owned(),
        Behaviour::Step { effect: Effect::Panics, .. } => "panics".to_owned(),
        Behaviour::Step { world, effect: Effect::Returns { answer, world: after }, .. } => {
            let answer = answer.as_ref().map(text).unwrap_or_default();
            format!("gets {answer}; {}", changed(&world.value(), &after.value()))
        }
    }
}

pub(super) fn deviates(deviation: &Deviation) -> Complaint {
    let (earlier, now) = (deviation.earlier.clone(), deviation.now.clone());
    parts(&Parting::of(Deviation { earlier, now }))
}

pub(super) fn parts(parting: &Parting) -> Complaint {
    let Parting { from, path, merge, .. } = parting;
    let true_history =
        |len| from.links().into_iter().chain(path[..len].iter().map(|it: &Rc<Edge>| &it.link));
    let Some(merge) = *merge else {
        let mut lines = history_lines("Two runs had this history", true_history(path.len()));
        lines.extend((!parting.is_about_steps()).then(|| "After it:".to_owned()));
        lines.extend(parting.behaviours(["one", "the other"]));
        lines.push(
            "Look for a clock, a random number or id, a global, the order of a HashMap, or a"
                .into(),
        );
        lines.push(
            "`select!` that is not `biased`. Make each choice a step, an argument or an input."
                .into(),
        );
        return Complaint {
            voids_traces: true,
            ..complaint(from, "does not repeat itself", lines)
        };
    };
    let merged = &path[merge].to;
    let mut lines = vec!["These two histories count as one state.".to_owned()];
    lines.extend(history_lines("The first", merged.links()));
    lines.extend(history_lines("The second", true_history(merge + 1)));
    if merge + 1 < path.len() {
        let heading =
            if parting.is_about_steps() { "Both go on with" } else { "They part at the end of" };
        lines.extend(history_lines(heading, path[merge + 1..].iter().map(|edge| &edge.link)));
        lines.extend((!parting.is_about_steps()).then(|| "After that:".to_owned()));
    }
    lines.extend(parting.behaviours(["the first", "the second"]));
    let (claim, source, cure) = match &merged.status().checkpoint {
        Some((_, source)) => {
            ("checkpoint", *source, "Put what differs in its value, or take the checkpoint out.")
        }
        None => ("view", from.program.source, "Put what differs in `Machine::view`."),
    };
    lines.push(cure.to_owned());
    let headline = format!("The {claim} of {} leaves something out", name(&from.program));
    Complaint { headline, source, lines, voids_traces: true }
}

pub(super) fn false_trace(start: &History) -> Complaint {
    Complaint {
        headline: "The real code does not take the steps of a failure that was found".to_owned(),
        source: start.program.source,
        lines: vec![
            "A checkpoint or a view leaves out something that a step's closure has captured, or the".into(),
            "code does not repeat itself. Put each value that a closure captures in its step's label.".into(),
        ],
        voids_traces: true,
    }
}
