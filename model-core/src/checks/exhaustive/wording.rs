//! The report of a check: a heading, what went wrong, what held, and what the model did.

use super::failure::write_cause;
use crate::explore::budget::Stop;
use crate::explore::outcome::{Cause, PanicSite, Status, Subject, Summary};
use crate::model::Verdict;
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::parts::left_out::LeftOut;
use crate::model::trace::AnyTrace;
use crate::report::claims::{claim, judged, origin_of, write_bounds};
use crate::report::findings::{Findings, PROVES_NOTHING, Row};
use crate::report::flaws::{flaw_problem, vacuity_problem};
use crate::report::limits::{stop_problem, wide_rule};
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::steps::{brief, write_broken_state, write_replay, write_start, write_steps};
use crate::report::words::{count, list, number};
use std::sync::Arc;

/// What a report says of the way in which states were visited.
pub(crate) struct Method {
    /// What it assumes.
    pub setting: Option<String>,
    /// A reason of its own why the check proves nothing.
    pub problem: Option<Problem>,
    /// Whether a trace may begin in more than one state.
    pub shows_start: bool,
    /// Follows each trace.
    pub caveat: Option<&'static str>,
    pub advice_on: fn(Stop) -> Option<&'static str>,
    pub why_not_checked: fn(RuleKind) -> &'static str,
    /// If no limit was reached, and no rule of fairness panicked.
    pub why_open: &'static str,
}

impl Method {
    pub const SEARCH: Self = Self {
        setting: None,
        problem: None,
        shows_start: false,
        caveat: None,
        advice_on: |_| None,
        why_not_checked: |_| unreachable!("a search checks every rule"),
        why_open: "the search cannot see past a panic",
    };
}

/// `refined` has each `#[refines]` rule, with its abstract model.
pub(super) fn findings(
    summary: &Summary,
    traces: &[&dyn AnyTrace],
    mut method: Method,
    refined: &[(usize, Arc<ModelInfo>)],
    add: fn(u8, u8) -> u8,
) -> Findings {
    let info = &*summary.info;
    let mut findings = Findings::new(info.name, summary.verdict(), add);
    findings.summary = result(summary);
    findings.size = format!("{}, depth {}", count(summary.states, "state"), number(summary.depth));
    findings.rows = Subject::all(info).map(|subject| row(summary, subject)).collect();
    write_setting(&mut findings.body, summary, method.setting.take());

    let mut problems = Vec::new();
    for subject in Subject::all(info).filter(|&subject| !is_shown_with_its_rule(summary, subject)) {
        if let Status::Broken { trace, cause } = summary.status(subject) {
            problems.push(failure(info, subject, cause, (*trace, traces[*trace]), &method));
        }
    }
    problems.extend(summary.flaws.iter().map(|flaw| flaw_problem(info, flaw)));
    problems.extend(method.problem.take());
    for rule in info.claims() {
        if let Status::Vacuous(vacuity) = summary.status(Subject::Rule(rule)) {
            problems.push(vacuity_problem(info, rule, vacuity));
        }
    }
    problems.extend(summary.stop.and_then(|stop| {
        let wide_rule = summary.wide_rule.map(|rule| wide_rule(&info.rules[rule].label));
        Some(stop_problem(stop, &summary.growth)?.lines(wide_rule).lines((method.advice_on)(stop)))
    }));
    problems.into_iter().for_each(|problem| findings.add(problem));

    let notes = &mut findings.notes;
    write_other_rules(notes, summary, &method);
    for (rule, target) in refined.iter().filter(|(_, target)| target.has_fairness()) {
        let (rule, target) = (info.rules[*rule].label.name, target.name);
        notes.aside(format!(
            "  `{rule}` is about steps alone: the fairness of {target} is not checked."
        ));
    }
    notes.gap();
    write_actions(notes, summary);
    if findings.verdict == Verdict::Broken {
        notes.aside("To take these steps yourself in a browser, run `cargo model explore`.");
    }
    findings
}

fn row(summary: &Summary, subject: Subject) -> Row {
    let (info, status) = (&*summary.info, summary.status(subject));
    let row = match status {
        Status::Broken { trace, cause } => Row {
            trace: Some(*trace),
            is_listed: true,
            ..Row::of(info, subject, cause.arguments())
        },
        _ => Row::of(info, subject, &[]),
    };
    let note = matches!(status, Status::NotChecked).then(|| "not checked".to_owned());
    Row { verdict: Some(status.verdict()), note, ..row }
}

fn failure(
    info: &ModelInfo,
    subject: Subject,
    cause: &Cause,
    (position, trace): (usize, &dyn AnyTrace),
    method: &Method,
) -> Problem {
    let mut problem = judged(info, subject, Verdict::Broken, cause.arguments());
    if let Subject::Rule(rule) = subject
        && !info.rules[rule].label.reason.is_empty()
    {
        problem.details.aside(format!("  {}", info.rules[rule].label.reason));
    }
    if method.shows_start || trace.step_count() == 0 {
        problem.details.trace(position, write_start);
    }
    problem.details.trace(position, write_steps);
    problem.details.trace(position, write_broken_state);
    write_cause(&mut problem.details, info, subject, trace, cause);
    problem = problem.lines(method.caveat);
    problem.details.trace(position, write_replay);
    problem
}

/// A panic inside a rule breaks that rule too, and one trace is enough.
fn is_shown_with_its_rule(summary: &Summary, subject: Subject) -> bool {
    let rule = panicking_rule(summary, subject).filter(|_| subject == Subject::Panic);
    rule.is_some_and(|rule| panicking_rule(summary, Subject::Rule(rule)).is_some())
}

fn panicking_rule(summary: &Summary, subject: Subject) -> Option<usize> {
    match summary.status(subject) {
        Status::Broken { cause: Cause::Panic { site: PanicSite::Rule(rule), .. }, .. } => {
            Some(*rule)
        }
        _ => None,
    }
}

/// `3 of 4 rules broken`
fn result(summary: &Summary) -> String {
    let is_broken = |subject| summary.status(subject).verdict() == Verdict::Broken;
    let total = summary.info.claims().count() as u64;
    match summary.verdict() {
        Verdict::Broken => {
            let broken = summary.info.claims().filter(|&it| is_broken(Subject::Rule(it))).count();
            let parts = [
                (broken > 0).then(|| format!("{broken} of {} broken", count(total, "rule"))),
                is_broken(Subject::Deadlock).then(|| "a deadlock".to_owned()),
                is_broken(Subject::Panic).then(|| "a panic".to_owned()),
            ];
            list(parts.into_iter().flatten())
        }
        Verdict::Holds if total == 0 => "no deadlock and no panic; it has no rules".to_owned(),
        Verdict::Holds if total == 1 => "its rule holds".to_owned(),
        Verdict::Holds => format!("all {total} rules hold"),
        Verdict::Sampled => "no failure found, in a sample".to_owned(),
        Verdict::Invalid => PROVES_NOTHING.to_owned(),
        Verdict::Incomplete => "incomplete".to_owned(),
    }
}

/// What the verdicts assume.
fn write_setting(page: &mut Page, summary: &Summary, method: Option<String>) {
    const MAX_VALUES: usize = 6;
    let info = &*summary.info;
    let constants = summary.constants.iter().map(|(name, values)| {
        let shown: Vec<_> = values.iter().take(MAX_VALUES).map(brief).collect();
        format!(
            "{name} = {}{}",
            shown.join(" or "),
            if values.len() > MAX_VALUES { " or …" } else { "" }
        )
    });
    if !summary.constants.is_empty() {
        page.line(format!("constants: {}", list(constants)));
    }
    method.into_iter().for_each(|setting| page.line(setting));
    if summary.initial_states > 1 {
        page.line(format!("initial states: {}", number(summary.initial_states)));
    }
    write_bounds(page, info);
    for LeftOut { part, count, total } in &summary.left_out {
        let (model, field) = (part.model, part.path.join("."));
        page.line(format!(
            "not checked at the start: {count} of {total} {model} in `{field}`, which no #[part] names"
        ));
    }
    if !info.rules.iter().any(|rule| rule.kind.needs_fairness()) {
        return;
    }
    let of_actions =
        info.actions.iter().filter_map(|action| Some((action.label.name, action.fairness?)));
    let of_groups = info.rules.iter().filter_map(|rule| match rule.kind {
        RuleKind::Fairness(fairness) => Some((rule.label.name, fairness)),
        _ => None,
    });
    let all = list(
        of_actions.chain(of_groups).map(|(name, fairness)| format!("{name} ({})", fairness.word())),
    );
    page.line(format!("fairness: {}", if all.is_empty() { "none" } else { &all }));
}

/// Those that have no problem of their own.
fn write_other_rules(page: &mut Page, summary: &Summary, method: &Method) {
    let (info, mut has_open_rule) = (&*summary.info, false);
    for rule in info.claims() {
        let subject = Subject::Rule(rule);
        let (claim, origin) = (claim(info, subject, &[]), origin_of(info, subject));
        match summary.status(subject) {
            Status::Broken { .. } | Status::Vacuous(_) => {}
            Status::NotChecked => {
                let why = (method.why_not_checked)(info.rules[rule].kind);
                page.columns(format!("not checked: {claim} ({why})"), origin);
            }
            status => page.verdict(status.verdict(), claim, origin),
        }
        has_open_rule |= matches!(summary.status(subject), Status::Open);
    }
    if has_open_rule && summary.stop.is_none() {
        page.aside(match panicking_rule(summary, Subject::Panic).map(|it| info.rules[it].kind) {
            Some(RuleKind::Fairness(_)) => {
                "  Liveness rules stay open: after that panic, which runs are fair is unknown."
                    .into()
            }
            _ => format!("  These stay open, since {}.", method.why_open),
        });
    }
}

fn write_actions(page: &mut Page, summary: &Summary) {
    let actions = summary.info.actions.iter().zip(&summary.taken);
    let taken =
        list(actions.map(|(action, &taken)| format!("{} {}", action.label.name, number(taken))));
    let cut = match summary.cut_steps {
        0 => String::new(),
        cut => format!(" ({} out of bounds)", number(cut)),
    };
    if summary.states > 0 {
        page.aside(format!("{}{cut}: {taken}", count(summary.transitions(), "transition")));
    }
}
