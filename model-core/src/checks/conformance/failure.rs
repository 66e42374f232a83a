//! One failure of the code: the steps to it, and model and code side by side.

use super::decoys::{Comparison, FieldReport};
use super::fault::{Details, Fault, Mismatch};
use super::wording::paused_time;
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Subject};
use crate::model::Verdict;
use crate::model::activity::DriverCall;
use crate::model::info::ModelInfo;
use crate::model::trace::AnyTrace;
use crate::report::claims::{claim, origin_of};
use crate::report::page::Page;
use crate::report::steps::{changed, write_broken_state, write_replay, write_start, write_steps};
use crate::report::words::{aligned, shortened};
use crate::state::fields::FIELD_SLOTS;
use crate::state::value::Value;

pub(super) const MATCHES: &str = "The code does what the model does";
pub(super) const LINEARIZABLE: &str = "Calls at once act as if one came first";
pub(super) const RETURNS: &str = "Every call returns";
const WIDEST_CELL: usize = 60;

pub(super) fn write_failure(
    page: &mut Page,
    fields: &[FieldReport],
    failure: &Details,
    trace: &dyn AnyTrace,
    shows_start: bool,
) {
    write_headlines(page, trace.info(), &failure.fault);
    if shows_start || trace.step_count() == 0 {
        write_start(page, trace);
    }
    write_steps(page, trace);
    // A mismatch shows the state beside the code's.
    if matches!(failure.fault, Fault::SharedRules(_) | Fault::ModelPanic(_)) {
        write_broken_state(page, trace);
    }
    page.append(failure.timeline.clone().unwrap_or_default());
    match &failure.fault {
        Fault::Mismatch(mismatch) | Fault::NotLinearizable(mismatch) => {
            write_side_by_side(page, fields, mismatch, trace);
            write_allowed(page, mismatch);
        }
        Fault::CodePanic { site, panic, is_in_task: false } => {
            page.indented(&format!("{} panics: {panic}", place(*site)));
        }
        Fault::CodePanic { site, panic, is_in_task: true } => {
            page.indented(&format!("{} lets a spawned task run, which panics: {panic}", place(*site)));
        }
        Fault::Deadlock { site, waited } => {
            page.line(format!("  {} still waits after {} on the paused clock (`max_wait`).", place(*site), paused_time(*waited)));
            page.line("  Look for a lock that is taken twice or never released, or a message that is never sent.");
            page.aside("  The clock also runs past a wait for another thread, or for real I/O.");
        }
        Fault::SharedRules(_) => page.line(
            "  The design is at fault: `verify` the model. To compare the code with it all the same, add `.allow_broken(…)`.",
        ),
        Fault::ModelPanic(panic) => page.indented(&format!("The model panics: {panic}")),
    }
    for Failure { subject, cause } in failure.fault.broken_rules() {
        if let Cause::Panic { panic, .. } = cause {
            let rule = match subject {
                Subject::Rule(_) => format!("`{}`", subject.name(trace.info())),
                _ => "A bound".to_owned(),
            };
            page.indented(&format!("{rule} panics: {panic}"));
        }
    }
    write_replay(page, trace);
    if !failure.is_repeatable {
        page.line("  These steps did not fail when they were run again. Look for a clock, a random number, a thread, or state that outlives the driver.");
    } else if !failure.is_shortest {
        page.aside("  A shorter run may fail too: not all were tried.");
    }
}

fn place(site: DriverCall) -> &'static str {
    match site {
        DriverCall::Make => "Making the driver",
        DriverCall::Step => "In the last step, the code",
        DriverCall::Overlap => "In the last two steps, the code",
        DriverCall::Observe => "After that, `observe`",
        DriverCall::Drop => "After that, dropping the driver",
    }
}

fn write_allowed(page: &mut Page, Mismatch { allowed, has_more_allowed, .. }: &Mismatch) {
    if !allowed.is_empty() {
        page.line(
            "  The model allows only these, shown with the fields that are not as in the code:",
        );
    }
    allowed.iter().for_each(|(steps, outcome)| page.columns(format!("    {steps}"), outcome));
    if *has_more_allowed {
        page.aside("    … and more");
    }
}

fn write_headlines(page: &mut Page, info: &ModelInfo, fault: &Fault) {
    let culprit = match fault {
        Fault::SharedRules(_) => "the model and the code",
        _ => "the code",
    };
    for Failure { subject, cause } in fault.broken_rules() {
        let sentence = format!("{}: broken by {culprit}", claim(info, *subject, cause.arguments()));
        page.verdict(Verdict::Broken, sentence, origin_of(info, *subject));
    }
    match fault {
        Fault::NotLinearizable(_) => {
            page.verdict(Verdict::Broken, LINEARIZABLE.into(), "linearizable".into())
        }
        Fault::Deadlock { .. } => page.verdict(Verdict::Broken, RETURNS.into(), "deadlock".into()),
        _ if !fault.broken_rules().is_empty() => {}
        Fault::Mismatch(_) => page.verdict(Verdict::Broken, MATCHES.into(), "mismatch".into()),
        _ => page.verdict(Verdict::Broken, claim(info, Subject::Panic, &[]), "panic".into()),
    }
}

/// The name, the model's value, the code's, and a note.
fn cells(name: &str, model: &Value, code: &Value, differs: bool) -> [String; 4] {
    let [left, right] = [model, code].map(|value| shortened(&value.to_string(), WIDEST_CELL));
    let note = match (differs, left.chars().count().max(right.chars().count()) > WIDEST_CELL) {
        (false, _) => String::new(),
        // The part that was cut out may be the one that differs.
        (true, true) if model != code => format!("← differs: {}", changed(model, code)),
        (true, _) => "← differs".to_owned(),
    };
    [name.to_owned(), left, right, note]
}

fn write_side_by_side(
    page: &mut Page,
    fields: &[FieldReport],
    mismatch: &Mismatch,
    trace: &dyn AnyTrace,
) {
    let steps = trace.step_count();
    let mut rows = vec![["", "model", "code", ""].map(str::to_owned)];
    if let Some(code) = &mismatch.returned {
        let model = trace.returned(steps - 1).unwrap_or(Value::Tuple(Vec::new()));
        rows.push(cells("returns", &model, code, true));
    }
    let expected = trace.value_after(steps).map(Value::into_fields).unwrap_or_default();
    let pairs = expected.iter().zip(mismatch.observed.clone().into_fields());
    for (position, (model, code)) in pairs.enumerate() {
        // Opaque values can differ and still read alike.
        let differs = model.value != code.value
            || position < FIELD_SLOTS - 1 && mismatch.fields >> position & 1 == 1;
        let mut row = cells(model.name, &model.value, &code.value, differs);
        match fields.get(position).map(|field| field.comparison) {
            _ if differs => {}
            _ if model.is_constant => continue,
            Some(Comparison::Whole) => {}
            Some(Comparison::Partial) => row[3] = "(compared in part)".to_owned(),
            _ => row[2] = "(not compared)".to_owned(),
        }
        rows.push(row);
    }
    page.line(match steps {
        0 => "  Before the first step:",
        _ => "  The changes above are the model's. After the last step:",
    });
    aligned(&rows, 2, usize::MAX).iter().for_each(|line| page.line(format!("    {line}")));
}
