//! The report of a mutation run: how each rule was seen to fail, and what nothing noticed.

use super::check::NotTried;
use super::results::{Fate, Missed, Results, Trial, Witness};
use crate::checks::exhaustive::failure::write_cause;
use crate::checks::exhaustive::liveness::wording::write_ending;
use crate::explore::outcome::{Cause, Status, Subject, Vacuity};
use crate::model::Verdict;
use crate::model::trace::AnyTrace;
use crate::report::claims::{claim, judged, origin, write_bounds};
use crate::report::findings::Findings;
use crate::report::limits::stop_problem;
use crate::report::page::Page;
use crate::report::steps::{write_start, write_steps};
use crate::report::words::{count, list, number, shortened};

const WIDEST_NAME: usize = 200;

/// Makes the findings of the model as written say that no variant was tried.
pub(super) fn not_tried(findings: &mut Findings, why: NotTried) {
    let (mut page, invalid) = (Page::default(), "invalid, so no variant was tried");
    let (verdict, summary) = match why {
        NotTried::Unmutated(Verdict::Sampled) => {
            page.line("Mutation visits every state. Remove `simulate`, and use a smaller model if need be.");
            (Verdict::Invalid, invalid)
        }
        NotTried::Unmutated(verdict) => {
            (verdict, "no variant was tried, since the model must hold first")
        }
        NotTried::UnfaithfulCopy => {
            page.line("Variants run a copy of each action, and an unchanged copy did not do what its action does.");
            page.line("Look for an action that depends on more than the state and its arguments, such as a `static`.");
            (Verdict::Invalid, invalid)
        }
        NotTried::Stopped(stop) => {
            stop_problem(stop, &[]).into_iter().for_each(|problem| problem.write(&mut page));
            (Verdict::Incomplete, "incomplete, so no variant was tried")
        }
    };
    page.gap();
    page.heading(format!("{}: {}", findings.name, findings.heading()));
    page.append(std::mem::take(&mut findings.body));
    (findings.verdict, findings.body) = (verdict, page);
    (findings.summary, findings.size) = (summary.to_owned(), String::new());
    findings.rows.iter_mut().for_each(|row| row.verdict = Some(verdict));
}

/// Makes the findings of the model as written those of its variants. `traces` has an entry for each
/// rule.
pub(super) fn tried(
    findings: &mut Findings,
    results: &Results,
    traces: &[Option<&dyn AnyTrace>],
    shows_start: bool,
) {
    let (info, mut body) = (&*results.info, Page::default());
    body.aside(format!("as written, {}: {}", info.name, findings.heading()));
    write_bounds(&mut body, info);
    for (rule, row) in info.claims().zip(&mut findings.rows) {
        row.verdict = Some(results.verdict_of(rule));
        row.note = Some(match results.breakers(rule).len() {
            0 => "never seen to fail".to_owned(),
            breakers => format!("broken by {}", count(breakers as u64, "variant")),
        });
        let Some(witness) = &results.witnesses[rule] else { continue };
        body.gap();
        write_witness(&mut body, results, rule, witness);
        if let (Some(trace), Status::Broken { cause, .. }) = (traces[rule], &witness.status) {
            if shows_start {
                write_start(&mut body, trace);
            }
            write_steps(&mut body, trace);
            match cause {
                // The rule is meant to fail here, so advice on more fairness would mislead.
                Cause::Endless { owed_from, .. } => {
                    write_ending(&mut body, &info.rules[rule], trace, *owed_from);
                }
                _ => write_cause(&mut body, info, Subject::Rule(rule), trace, cause),
            }
        }
    }
    for rule in info.claims().filter(|&rule| results.verdict_of(rule) != Verdict::Holds) {
        write_shortfall(&mut body, results, rule);
    }
    write_chance_stops(&mut body, results);
    (findings.verdict, findings.summary) = (results.verdict(), summary(results));
    findings.size = count(results.trials.len() as u64, "variant");
    (findings.body, findings.notes) = (body, Page::default());
    write_variants(&mut findings.notes, results);
}

fn write_variants(page: &mut Page, results: &Results) {
    let unfinished = format!(
        "Nothing failed within the limits ({}, depth {}):",
        count(results.limits.states, "state"),
        number(results.limits.depth)
    );
    write_trials(page, results, "Nothing noticed these variants:", &[Fate::Unnoticed]);
    write_trials(page, results, &unfinished, &[Fate::Unfinished]);
    let by_accident = [Fate::Deadlocks, Fate::Panics, Fate::IsInvalid];
    write_trials(page, results, "These fail the check, but break no rule:", &by_accident);
    page.gap();
    write_tally(page, results);
}

fn summary(results: &Results) -> String {
    let total = results.info.claims().count() as u64;
    let unseen = results.info.claims().filter(|&rule| results.witnesses[rule].is_none()).count();
    let missed = results.info.claims().flat_map(|rule| results.missed(rule)).count() as u64;
    match results.verdict() {
        Verdict::Incomplete => "incomplete".to_owned(),
        _ if total == 0 => "it has no rules, so none was seen to fail".to_owned(),
        Verdict::Holds if total == 1 => "its rule was seen to fail".to_owned(),
        Verdict::Holds => format!("all {total} rules were seen to fail"),
        _ => {
            let parts = [
                (unseen > 0)
                    .then(|| format!("{unseen} of {} never seen to fail", count(total, "rule"))),
                (missed > 0).then(|| format!("{} not caught", count(missed, "named bug"))),
            ];
            list(parts.into_iter().flatten())
        }
    }
}

fn write_witness(page: &mut Page, results: &Results, rule: usize, witness: &Witness) {
    let arguments = match &witness.status {
        Status::Broken { cause, .. } => cause.arguments(),
        Status::Vacuous(Vacuity::NeverReached(arguments)) => arguments,
        _ => &[],
    };
    let sentence = claim(&results.info, Subject::Rule(rule), arguments);
    page.columns(format!("caught  {sentence}"), origin(&results.info.rules[rule].label));
    write_variant(page, "  with ", &results.trials[witness.trial], "");
    if let Status::Vacuous(_) = witness.status {
        page.line("  it is never reached");
    }
}

fn write_variant(page: &mut Page, before: &str, trial: &Trial, after: &str) {
    let name = shortened(&trial.variant.name, WIDEST_NAME);
    page.columns(format!("{before}{name}{after}"), trial.variant.source);
}

fn write_shortfall(page: &mut Page, results: &Results, rule: usize) {
    let info = &*results.info;
    judged(info, Subject::Rule(rule), results.verdict_of(rule), &[]).write(page);
    if results.witnesses[rule].is_none() {
        page.line("  It was never seen to fail: no variant breaks it, so it may check nothing.");
        if info.rules[rule].broken_by.is_empty() {
            page.line("  Make it stricter, or write the bug that it guards against with `bug!(\"name\")` in an action.");
        }
    }
    results.missed(rule).for_each(|missed| write_missed(page, results, &missed));
}

fn write_missed(page: &mut Page, results: &Results, Missed { bug, trial }: &Missed<'_>) {
    let Some(trial) = trial else {
        page.line(format!(
            "  `broken_by` names {bug:?}, but no action has that `bug!`, nor any method that an action calls."
        ));
        page.line(
            "  Outside the `#[model]` block, a `bug!` needs `#[model(helpers)]` on its `impl`.",
        );
        let mut known = results.trials.iter().filter_map(|trial| trial.variant.bug).peekable();
        if known.peek().is_some() {
            page.line(format!("  The bugs are: {}", list(known.map(|bug| format!("{bug:?}")))));
        }
        return;
    };
    let instead = match trial.fate {
        Fate::BreaksRules => {
            let names = trial.broken.iter().map(|&rule| results.info.rules[rule].label.name);
            format!("breaks only {}", list(names))
        }
        fate => effect(fate).to_owned(),
    };
    write_variant(page, "  It must catch ", trial, &format!(", which {instead}."));
}

fn effect(fate: Fate) -> &'static str {
    match fate {
        Fate::BreaksRules => "breaks a rule",
        Fate::Deadlocks => "deadlocks",
        Fate::Panics => "panics",
        Fate::IsInvalid => "makes the check invalid",
        Fate::Unnoticed => "nothing notices",
        Fate::Unfinished => "broke nothing within the limits",
        Fate::SameGraph => "leaves the graph the same",
    }
}

fn write_chance_stops(page: &mut Page, results: &Results) {
    let stopped = || results.trials.iter().filter_map(|trial| Some((trial, trial.chance_stop?)));
    if let Some(problem) = stopped().next().and_then(|(_, stop)| stop_problem(stop, &[])) {
        problem.write(page);
        page.line("  Another run might find that these variants break other rules:");
        stopped().for_each(|(trial, _)| write_variant(page, "    ", trial, ""));
    }
}

fn write_trials(page: &mut Page, results: &Results, title: &str, fates: &[Fate]) {
    let mut trials = results.trials.iter().filter(|trial| fates.contains(&trial.fate)).peekable();
    if trials.peek().is_some() {
        page.gap();
        page.line(title);
    }
    for trial in trials {
        let how =
            if fates.len() > 1 { format!(" ({})", effect(trial.fate)) } else { String::new() };
        write_variant(page, "  ", trial, &how);
    }
}

fn write_tally(page: &mut Page, results: &Results) {
    let groups: [(&str, &[Fate]); 5] = [
        ("caught by a rule", &[Fate::BreaksRules]),
        ("caught otherwise", &[Fate::Deadlocks, Fate::Panics, Fate::IsInvalid]),
        ("unnoticed", &[Fate::Unnoticed]),
        ("unfinished", &[Fate::Unfinished]),
        ("with the same graph", &[Fate::SameGraph]),
    ];
    let parts = groups.into_iter().filter_map(|(words, fates)| {
        let trials = results.trials.iter().filter(|trial| fates.contains(&trial.fate)).count();
        (trials > 0).then(|| format!("{} {words}", number(trials as u64)))
    });
    page.aside(format!("{}: {}", count(results.trials.len() as u64, "variant"), list(parts)));
}
