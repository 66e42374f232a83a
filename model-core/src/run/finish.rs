//! The one way for a check to end.

use super::console::tell;
use super::lock::contents::{Key, Lock};
use super::lock::keeper::{Keeper, LockName, Trouble};
use super::receipt::{self, LockNote};
use crate::model::trace::AnyTrace;
use crate::report::findings::Findings;
use crate::report::page::{Page, Style};
use crate::report::problem::Problem;
use std::panic::Location;

/// What a check's lock needs to know.
pub(crate) struct Locking<'a> {
    pub name: &'a LockName,
    /// Whether its counts are final: neither a failure nor a limit cut it short.
    pub is_finished: bool,
    pub contents: Lock,
}

/// Holds a check to its lock, if it names one, and tells `cargo model`, if that is listening. A
/// lock that objects makes the check invalid. `page` lays out the report.
#[track_caller]
pub(crate) fn finish(
    findings: &mut Findings,
    traces: &[&dyn AnyTrace],
    page: fn(&Findings) -> Page,
    locking: Option<Locking<'_>>,
) {
    let Some(Locking { name, mut is_finished, contents }) = locking else {
        return receipt::leave(Location::caller(), findings, traces, page, None);
    };
    if is_finished && contents.has_unfinished_digest() {
        is_finished = false;
        let headline =
            format!("The digest of behaviour for the lock `{}` is unfinished", name.name);
        let cure =
            "Its search ran out of time or memory. Raise `max_time`, or make the model smaller.";
        findings.add(Problem::incomplete(headline).line(cure));
    }
    let mut contents =
        contents.with_all(Key::OverflowChecks, (!findings.has_overflow_checks).then_some("off"));
    let held = Keeper::from_env().hold(name, &mut contents, findings.verdict, is_finished);
    let error = match &held {
        Err(Trouble::Error(problem)) => Some(format!(
            "{}. {}",
            problem.headline,
            problem.details.text(Style::Plain, &[]).trim()
        )),
        _ => None,
    };
    let note = LockNote { name: name.name.clone(), text: contents.to_string(), error };
    receipt::leave(name.site, findings, traces, page, Some(note));
    match held {
        Ok(news) => news.iter().for_each(|news| tell(news)),
        Err(Trouble::Disagreement(problem) | Trouble::Error(problem)) => findings.add(problem),
    }
}
