//! The report of a conformance check: what went wrong, and then how much a pass would mean.

use super::check::Settings;
use super::coverage::Coverage;
use super::decoys::Comparison;
use super::failure::{LINEARIZABLE, MATCHES, RETURNS};
use super::fault::Fault;
use super::problems::RETURN_THE_REFUSAL;
use crate::explore::outcome::{Cause, Subject};
use crate::model::Verdict;
use crate::model::info::ModelInfo;
use crate::report::claims::write_bounds;
use crate::report::findings::Row;
use crate::report::page::Page;
use crate::report::steps::brief;
use crate::report::words::{count, duration, list, number};
use crate::state::value::Field;
use std::collections::BTreeSet;
use std::time::Duration;

const NOT_CHECKED: &str = "not checked against the code";

pub(super) fn summary(fault: Option<&Fault>, coverage: &Coverage) -> (Verdict, &'static str) {
    let Some(fault) = fault else {
        return match coverage.leaves_nothing_untried() {
            true => (Verdict::Holds, "the code follows the model"),
            false => (Verdict::Sampled, "the code follows the model, in a sample"),
        };
    };
    let summary = match fault {
        Fault::Mismatch(_) => "the code differs from the model",
        Fault::NotLinearizable(_) => "two calls at once fit neither order",
        Fault::CodePanic { .. } => "the code panics",
        Fault::Deadlock { .. } => "a call never returns",
        Fault::SharedRules(_) => "the code follows the model, and both break a rule",
        Fault::ModelPanic(_) => "the model panics",
    };
    (Verdict::Broken, summary)
}

/// A row for the code as a whole, and one for each thing that can be asked about.
pub(super) fn rows(
    info: &ModelInfo,
    settings: &Settings,
    fault: Option<&Fault>,
    ran_through: bool,
    coverage: &Coverage,
) -> Vec<Row> {
    // The first failure ends the check, and leaves the rest open.
    let verdict =
        |is_broken| fault.map(|_| if is_broken { Verdict::Broken } else { Verdict::Incomplete });
    let broken = fault.map_or(&[][..], Fault::broken_rules);
    let mut rows = vec![Row {
        note: Some(size(coverage)),
        trace: fault.map(|_| 0),
        is_named: false,
        ..Row::new("conforms", "The code follows the model")
    }];
    for rule in info.claims() {
        let is_judged = !info.rules[rule].kind.needs_search();
        let is_allowed = settings.may_be_broken.contains(&rule);
        let unchecked = (is_allowed || !is_judged).then_some(Verdict::Incomplete);
        // A check that ended early may not have seen every field overwritten.
        let is_compared = ran_through.then(|| coverage.can_break(&info.rules[rule]));
        let note = match (is_allowed, is_compared) {
            (true, _) => Some("allowed to break"),
            (_, Some(false)) => Some(NOT_CHECKED),
            _ => None,
        };
        rows.push(Row {
            verdict: verdict(broken.iter().any(|it| it.subject == Subject::Rule(rule)))
                .or(unchecked),
            note: note.map(str::to_owned),
            is_compared,
            is_listed: is_judged,
            ..Row::of(info, Subject::Rule(rule), &[])
        });
    }
    let differs = verdict(matches!(fault, Some(Fault::Mismatch(_))));
    rows.push(Row { verdict: differs, is_listed: false, ..Row::new("mismatch", MATCHES) });
    if settings.overlaps {
        let verdict = verdict(matches!(fault, Some(Fault::NotLinearizable(_))));
        rows.push(Row { verdict, is_listed: false, ..Row::new("linearizable", LINEARIZABLE) });
    }
    if settings.is_async() {
        let verdict = verdict(matches!(fault, Some(Fault::Deadlock { .. })));
        rows.push(Row { verdict, is_listed: false, ..Row::new("deadlock", RETURNS) });
    }
    let panics = matches!(fault, Some(Fault::CodePanic { .. } | Fault::ModelPanic(_)))
        || broken.iter().any(|it| matches!(it.cause, Cause::Panic { .. }));
    rows.push(Row { verdict: verdict(panics), ..Row::of(info, Subject::Panic, &[]) });
    rows
}

/// `all 57 transitions, 256 walks`
pub(super) fn size(coverage: &Coverage) -> String {
    let noun = if coverage.choices.is_some() { "call" } else { "transition" };
    let (covered, listed) = (number(coverage.covered), count(coverage.transitions, noun));
    let mut graph = match coverage {
        Coverage { is_whole: true, transitions: 2.., .. } => format!("all {listed}"),
        Coverage { is_listed_whole: true, .. } => format!("{covered} of {listed}"),
        Coverage { transitions: 0, .. } => "graph not listed".to_owned(),
        _ => format!("{covered} of at least {listed}"),
    };
    if coverage.choices.is_some() && coverage.transitions > 0 {
        graph += &format!(" in {}", count(coverage.states, "situation"));
    }
    let schedules = coverage.overlap.as_ref().map_or(0, |overlap| overlap.schedules);
    let others =
        [(coverage.walks, "walk"), (schedules, "schedule"), (coverage.saved_cases, "saved case")];
    let others = others.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun));
    list(std::iter::once(graph).chain(others))
}

/// `constants` are those of the first initial state.
pub(super) fn write_setting(page: &mut Page, info: &ModelInfo, starts: usize, constants: &[Field]) {
    if starts > 1 {
        page.line(format!("initial states: {}", number(starts as u64)));
    } else {
        let constants = constants.iter().map(|it| format!("{} = {}", it.name, brief(&it.value)));
        write_list(page, "constants", constants);
    }
    write_bounds(page, info);
}

fn write_list(page: &mut Page, title: &str, items: impl Iterator<Item = impl std::fmt::Display>) {
    let items = list(items);
    if !items.is_empty() {
        page.line(format!("{title}: {items}"));
    }
}

pub(super) fn write_compared(page: &mut Page, info: &ModelInfo, coverage: &Coverage) {
    let names = |comparison| coverage.fields_with(comparison);
    write_list(page, "compared", names(Comparison::Whole));
    let actions = info.actions.iter().zip(&coverage.actions);
    let returning = actions.filter(|(_, report)| report.returned_a_value);
    write_list(page, "return values compared", returning.map(|(action, _)| action.label.name));
    let partial = coverage.fields.iter().filter(|field| field.comparison == Comparison::Partial);
    let partial = partial.map(|field| match &field.gaps[..] {
        [] => field.name.to_owned(),
        gaps => format!("{} (missed: {})", field.name, list(gaps)),
    });
    write_list(page, "compared only in part, or only sometimes", partial);
    write_list(page, "not compared", names(Comparison::Never));
    let unchanging = coverage.fields.iter().filter(|it| it.comparison == Comparison::Unchanging);
    let unchanging = unchanging.filter(|field| !field.is_constant).map(|field| field.name);
    write_list(page, "never changed by the model, so perhaps not compared", unchanging);
}

pub(super) fn write_untried(
    page: &mut Page,
    info: &ModelInfo,
    coverage: &Coverage,
    settings: &Settings,
    ran_through: bool,
) {
    let actions = info.actions.iter().zip(&coverage.actions);
    let untaken = actions.filter(|(action, report)| !report.was_taken && !action.is_internal);
    write_list(page, "never taken", untaken.map(|(action, _)| action.label.name));
    let allowed = settings.may_be_broken.iter().map(|&rule| info.rules[rule].label.name);
    write_list(page, "allowed to break", allowed);
    let unchecked = (info.claims().map(|rule| &info.rules[rule]))
        .filter(|rule| rule.kind.needs_search() || ran_through && !coverage.can_break(rule));
    write_list(page, NOT_CHECKED, unchecked.map(|rule| rule.label.name));
    let calls = info.actions.iter().filter(|action| !action.is_internal);
    if calls.clone().any(|action| !action.guards.is_empty()) {
        page.line("guards never tried against the code, which is only called where they are met:");
    }
    for action in calls {
        for guard in action.guards {
            let text = format!("  {}: require!({})", action.label.name, guard.condition);
            page.columns(&text, guard.source);
        }
    }
}

pub(super) fn paused_time(time: Duration) -> String {
    const DAY: u64 = 24 * 60 * 60;
    match time.as_secs() / DAY {
        days @ 1.. if time == Duration::from_secs(days * DAY) => count(days, "day"),
        _ => duration(time),
    }
}

fn write_some(page: &mut Page, title: &str, items: impl ExactSizeIterator<Item = impl ToString>) {
    const MAX_LISTED: usize = 12;
    let more = items
        .len()
        .checked_sub(MAX_LISTED + 1)
        .map(|more| format!("and {} more", number(more as u64 + 1)));
    write_list(page, title, items.take(MAX_LISTED).map(|item| item.to_string()).chain(more));
}

/// What a pass leaves out, where the code has choices or a runtime.
pub(super) fn write_assumed(page: &mut Page, settings: &Settings, coverage: &Coverage) {
    if let Some(choices) = &coverage.choices {
        write_some(
            page,
            "picks and internal actions that were never needed",
            choices.never_needed.iter(),
        );
        let title = "skipped where only some of the possible states enable them";
        write_some(page, title, choices.skipped.iter().map(|(_, call)| call));
        if !choices.skipped.is_empty() {
            page.line(format!("  {RETURN_THE_REFUSAL}"));
        }
        if choices.lost > 0 {
            page.line(format!(
                "The code did not come back to {}, so some calls were not tried there.",
                count(choices.lost, "situation")
            ));
        }
    }
    if settings.is_async() {
        let time = paused_time(settings.max_wait);
        page.line(format!(
            "a call may wait for {time} on the paused clock (`max_wait`); then it is a deadlock"
        ));
    }
    let Some(overlap) = &coverage.overlap else {
        if settings.is_async() {
            page.line("calls never overlap; for races between two awaits, use `run_overlapping`");
        }
        return;
    };
    let pairs = |page: &mut Page, title, pairs: &BTreeSet<[&str; 2]>| {
        write_some(page, title, pairs.iter().map(|[a, b]| format!("{a} with {b}")));
    };
    page.line(format!("run at once: {} of calls", count(overlap.pairs, "pair")));
    pairs(
        page,
        "skipped where both let time pass, since they would share one clock",
        &overlap.sharing_a_clock,
    );
    pairs(page, "given up, since a call spins without waiting", &overlap.endless);
    write_list(page, "could never be interrupted", overlap.uninterrupted.iter());
    write_list(page, "never in a pair", overlap.unpaired.iter());
    if overlap.is_erratic {
        page.line("The code did not always repeat itself, so some schedules were not tried.");
    }
    page.line("Spawned tasks are never interrupted: they run until idle, between any two operations of the calls.");
    page.line("Time passes only while nothing can run.");
    if overlap.stops_after_locking {
        page.line("With this tokio, a call that stops at a free lock has taken it. So the other never overtakes it there,");
        page.line("and two locks in a row inside `select!` run as one step. To try those schedules too, use a tokio below 1.54.");
    }
}
