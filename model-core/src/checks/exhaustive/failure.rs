//! Why a trace counts as a failure.

use super::liveness::wording::write_endless;
use crate::explore::outcome::{Cause, PanicSite, Refusals, Subject};
use crate::model::call::Call;
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::refinement::Mismatch;
use crate::model::trace::AnyTrace;
use crate::report::page::Page;
use crate::report::steps::{brief, changed};
use crate::report::words::{count, list};

pub(crate) fn write_cause(
    page: &mut Page,
    info: &ModelInfo,
    subject: Subject,
    trace: &dyn AnyTrace,
    cause: &Cause,
) {
    let is_about_the_future = matches!(subject, Subject::Rule(rule) if info.rules[rule].kind == RuleKind::AlwaysReachable);
    match cause {
        Cause::False(_) if is_about_the_future => page.line(match trace.step_count() {
            0 => "  No run makes it true, even from the start.",
            _ => "  From here on, no run makes it true.",
        }),
        Cause::False(_) if trace.step_count() == 0 => page.line("  It is false from the start."),
        Cause::False(_) => {}
        Cause::Deadlock(blocked) => {
            page.line("  Deadlock: no action is enabled.");
            for (path, waits) in trace.waiting_processes() {
                page.line(format!("    {path} {}", brief(&waits)));
            }
            write_blocked(page, info, blocked);
            page.line("  If stopping here is intended, say so with a #[terminal] method.");
        }
        Cause::Panic { site, panic } => {
            let site = match *site {
                PanicSite::Step => "The last step".to_owned(),
                PanicSite::Domain(action) => {
                    format!("Listing the arguments of `{}`", info.actions[action].label.name)
                }
                PanicSite::Rule(rule) => format!("`{}`", info.rules[rule].label.name),
            };
            page.indented(&format!("{site} panics: {panic}"));
        }
        Cause::Refinement(mismatch) => write_mismatch(page, mismatch),
        Cause::Endless { owed_from, neglected, advice, .. } => {
            if let Subject::Rule(rule) = subject {
                write_endless(page, &info.rules[rule], trace, *owed_from, neglected, advice);
            }
        }
    }
}

fn write_blocked(page: &mut Page, info: &ModelInfo, refusals: &Refusals<Call>) {
    for (kind, action) in info.actions.iter().enumerate() {
        let (label, stopped) = (&action.label, refusals.0.range((kind, 0)..(kind + 1, 0)));
        for (&(_, guard), (calls, all)) in stopped.clone() {
            let (others, guard) = (all - calls.len() as u64, action.guards[guard]);
            let more = if others > 0 { format!(" and {others} more") } else { String::new() };
            page.columns(
                format!("    {}{more}: require!({})", list(calls), guard.condition),
                guard.source,
            );
        }
        if stopped.count() == 0 {
            let why =
                if label.parameters.is_empty() { "not offered" } else { "no arguments to try" };
            page.columns(format!("    {}: {why}", label.name), label.source);
        }
    }
}

fn write_mismatch(page: &mut Page, Mismatch { before, after, allowed, others, .. }: &Mismatch) {
    match before {
        Some(before) => {
            page.line("  The last step is no step of the abstract model.");
            page.line(format!("    before: {}", brief(before)));
            page.line(format!("    after:  {}", brief(after)));
        }
        None => page.line(format!("  The abstract model cannot start as {}.", brief(after))),
    }
    page.line(if allowed.is_empty() { "  It allows nothing there." } else { "  It allows:" });
    for (call, result) in allowed {
        match call.as_ref().zip(before.as_ref()) {
            Some((call, before)) => {
                page.columns(format!("    {}", call.sentence()), changed(before, result))
            }
            None => page.line(format!("    {}", brief(result))),
        }
    }
    if *others > 0 {
        page.aside(format!("    … and {}", count(*others, "other")));
    }
}
