//! Tells `cargo model` what each check found, through a file for each.

use super::{env, files};
use crate::model::Verdict;
use crate::model::source::file_and_line;
use crate::model::trace::AnyTrace;
use crate::report::findings::{Findings, Row};
use crate::report::page::{Page, Style};
use crate::report::steps::{changed, replay_line};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

/// Names the folder for receipts. Without it, none are written.
pub const RECEIPTS_VARIABLE: &str = "MODEL_RECEIPTS_DIR";
pub const RECEIPT_VERSION: u64 = 1;
/// A longer trace keeps its last steps.
const MAX_STEPS: usize = 1000;

/// Declares the schema. Only `cargo model` reads it, so only that builds serde's derive macro.
macro_rules! schema {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "__cli", derive(serde::Deserialize))]
        pub struct $name { $($(#[$about])* pub $field: $ty,)* }

        impl From<$name> for Json {
            fn from(it: $name) -> Self {
                Self::from_iter([$((stringify!($field), Self::from(it.$field)),)*])
            }
        }
    )*};
}

schema! {
    /// One run of one check.
    struct Receipt {
        /// Every version has this field and the next.
        version: u64,
        /// The folder of the check's crate.
        root: String,
        name: String,
        test: Option<String>,
        source: String,
        column: u32,
        /// Before its lock has a say.
        verdict: Verdict,
        lock: Option<LockNote>,
        rules: Vec<Rule>,
        report: String,
        overflow_checks: bool,
    }

    struct LockNote {
        name: String,
        /// What the lock would hold if this run were accepted.
        text: String,
        /// Why the check could not be compared with its lock at all.
        error: Option<String>,
    }

    struct Rule {
        name: String,
        sentence: String,
        verdict: Verdict,
        source: Option<String>,
        owner: Option<String>,
        note: Option<String>,
        trace: Option<Json>,
        /// In conformance: whether the code could break it through something that is compared.
        compared: Option<bool>,
    }
}

#[doc(hidden)]
impl From<Verdict> for Json {
    fn from(verdict: Verdict) -> Self {
        verdict.to_string().into()
    }
}

/// # Panics
/// If `cargo model` asked for a receipt and it cannot be written.
pub(super) fn leave(
    site: &Location<'_>,
    findings: &Findings,
    traces: &[&dyn AnyTrace],
    page: fn(&Findings) -> Page,
    lock: Option<LockNote>,
) {
    static WRITTEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let Some(folder) = env::path(RECEIPTS_VARIABLE) else { return };
    let thread = std::thread::current();
    let test = env::text("NEXTEST_TEST_NAME")
        .or_else(|| thread.name().filter(|&name| name != "main").map(str::to_owned));
    let (root, verdict) = (files::crate_root(), findings.verdict);
    // A test that runs one check in a loop leaves one receipt for each verdict.
    let identity = files::digest(&format!("{root:?} {site} {test:?} {verdict} {lock:?}"));
    if !WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).insert(identity.clone()) {
        return;
    }
    let rule = |row: &Row| Rule {
        name: row.name.to_owned(),
        sentence: row.sentence.clone(),
        verdict: findings.verdict_of(row),
        source: row.source.map(|source| source.to_string()),
        owner: row.owner.map(str::to_owned),
        note: row.note.clone(),
        trace: row.trace.map(|trace| trace_json(traces[trace])),
        compared: row.is_compared,
    };
    let receipt = Receipt {
        version: RECEIPT_VERSION,
        root: root.to_string_lossy().into_owned(),
        name: findings.name.to_owned(),
        test,
        source: file_and_line(site.file(), site.line()),
        column: site.column(),
        verdict,
        lock,
        rules: findings.rows.iter().filter(|row| row.is_listed).map(rule).collect(),
        report: page(findings).text(Style::Plain, traces),
        overflow_checks: findings.has_overflow_checks,
    };
    let path = folder.join(format!("{identity}.json"));
    if let Err(error) = files::write_text(&path, &Json::from(receipt).to_string()) {
        panic!("cannot write {} for `cargo model`: {error}", path.display());
    }
}

fn trace_json(trace: &dyn AnyTrace) -> Json {
    let length = trace.step_count();
    let step = |step: usize| {
        let (call, after) = (trace.call(step), trace.value_after(step + 1));
        let both = trace.value_after(step).zip(after.as_ref());
        json!({
            "number": step + 1,
            "action": call.to_string(),
            "sentence": call.sentence(),
            "source": trace.info().action_label(call.name).map(|label| label.source.to_string()),
            "returned": trace.returned(step).map(|value| value.to_string()),
            "changes": both.map(|(before, after)| changed(&before, after)),
            "state": after.map(|state| state.to_string()),
        })
    };
    json!({
        "length": length,
        "start": trace.value_after(0).map(|state| state.to_string()),
        "steps": (length.saturating_sub(MAX_STEPS)..length).map(step).collect::<Vec<_>>(),
        "loop_start": trace.repeats_from(),
        "replay": replay_line(trace),
    })
}
