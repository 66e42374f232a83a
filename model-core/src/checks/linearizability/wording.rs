//! The report of a check of linearizability.

use super::finding::{Cause, Failure, Finding, NAMES, Refusal};
use super::timeline::write_timeline;
use crate::model::description::Description;
use crate::model::info::ModelInfo;
use crate::model::{Model, Verdict};
use crate::report::findings::{Findings, PROVES_NOTHING, Row};
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::steps::{write_start, write_steps};
use crate::report::words::{count, list};

/// One for each of [`NAMES`].
const CLAIMS: [&str; 3] =
    ["Some order of the calls explains their results", "No thread waits forever", "Nothing panics"];

/// Shuttle's scheduler cannot make these happen, nor see whether the code could meet them.
const NEVER_TRIED: &str = "Shuttle never lets a wait time out, wakes a `Condvar` spuriously or fails \
    `compare_exchange_weak` spuriously, so what the code does then was not checked.";
const MAY_TIME_OUT: &str = "  Shuttle never lets a wait time out, so if one of them is in \
    `wait_timeout`, `recv_timeout` or `park_timeout`, real threads would go on.";

/// What was checked.
pub(super) struct Scope {
    pub threads: usize,
    pub calls: usize,
    /// `None` for a recorded history.
    pub schedules: Option<u64>,
    pub caveat: String,
}

pub(super) fn findings<M: Model>(
    description: &Description<M>,
    finding: &Finding<M>,
    scope: Scope,
) -> Findings {
    let (verdict, summary) = match finding {
        Finding::Holds if scope.schedules.is_none() => {
            (Verdict::Holds, "the history is linearizable")
        }
        Finding::Holds => (Verdict::Holds, "linearizable in every schedule"),
        Finding::Replayed => (Verdict::Sampled, "no failure found, in the one schedule replayed"),
        Finding::Broken(failure) => match failure.cause {
            Cause::NoOrder(_) => (Verdict::Broken, "not linearizable"),
            Cause::Deadlock => (Verdict::Broken, "a deadlock"),
            Cause::ModelPanic(..) | Cause::CodePanic { .. } => (Verdict::Broken, "a panic"),
        },
        Finding::Undecided(Problem { verdict: Verdict::Invalid, .. }) => {
            (Verdict::Invalid, PROVES_NOTHING)
        }
        Finding::Undecided(_) => (Verdict::Incomplete, "incomplete"),
    };
    let mut findings = Findings::new(description.info.name, verdict, description.add);
    let sizes = [count(scope.threads as u64, "thread"), count(scope.calls as u64, "call")];
    findings.size = list(sizes.into_iter().chain(scope.schedules.map(|it| count(it, "schedule"))));
    findings.summary = summary.to_owned();
    for (name, claim) in NAMES.into_iter().zip(CLAIMS) {
        let mut row = Row { is_listed: name == NAMES[0], ..Row::new(name, claim) };
        match finding {
            Finding::Broken(failure) if failure.cause.name() == name => {
                let mut problem = Problem::new(Verdict::Broken, claim).at(name);
                write_failure(&mut problem.details, &description.info, failure);
                findings.add(problem);
                row.is_listed = true;
            }
            Finding::Broken(_) => row.verdict = Some(Verdict::Incomplete),
            Finding::Undecided(problem) if row.is_listed => findings.add(problem.clone()),
            _ if row.is_listed => findings.add(Problem::new(verdict, claim).at(name)),
            _ => {}
        }
        findings.rows.push(row);
    }
    scope.caveat.lines().for_each(|line| findings.notes.aside(line));
    if scope.schedules.is_some() && !matches!(verdict, Verdict::Broken | Verdict::Invalid) {
        findings.notes.aside(NEVER_TRIED);
    }
    findings
}

fn write_failure<M: Model>(page: &mut Page, info: &ModelInfo, failure: &Failure<M>) {
    let focus = if let Cause::NoOrder(end) = &failure.cause { Some(end.returned) } else { None };
    write_timeline(page, info, &failure.history, focus);
    page.gap();
    match &failure.cause {
        Cause::NoOrder(dead_end) => {
            if dead_end.order.is_empty() {
                write_start(page, &dead_end.order);
                page.line("  No call can come first:");
            } else {
                page.line("  The order that explains the most:");
                write_start(page, &dead_end.order);
                write_steps(page, &dead_end.order);
                page.line("  No call can come next:");
            }
            write_refusals(page, &dead_end.refusals);
        }
        Cause::ModelPanic(order, panic) => {
            write_start(page, order);
            write_steps(page, order);
            page.line(format!("  The model panicked: {panic}"));
        }
        Cause::CodePanic { thread: Some(thread), panic } => {
            page.line(format!("  Thread {thread} panicked: {panic}"));
        }
        Cause::CodePanic { thread: None, panic } => {
            page.line(format!("  The code panicked outside the calls: {panic}"));
        }
        Cause::Deadlock => {
            page.line("  Every thread that has not finished is blocked.");
            page.line(MAY_TIME_OUT);
        }
    }
    if let Some(schedule) = &failure.schedule {
        page.aside(format!("  To run only this schedule: .replay(&[{}])", list(schedule)));
    }
}

pub(super) fn write_refusals(page: &mut Page, refusals: &[Refusal]) {
    for Refusal { thread, call, reason } in refusals {
        page.line(format!("    thread {thread}: {call} {reason}"));
    }
}
