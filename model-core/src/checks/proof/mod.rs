//! Proves that a function returns `true` for every input: by calling it on each, or by Lean.

#![allow(missing_docs, reason = "what is `pub` here is so only for the macros")]

#[cfg(test)]
mod agreement;
mod domain;
mod exhaustion;
mod finding;
mod integer;
mod lean;
pub mod plumbing;
mod theorem;

use crate::model::Verdict;
use crate::model::call::for_every;
use crate::model::panics::has_overflow_checks;
use crate::report::findings::{Findings, Row};
use crate::report::words::count;
use crate::run::console::{Progress, style_for};
use crate::run::finish::{Locking, finish};
use crate::run::lock::contents::{Key, Lock, Part};
use crate::run::lock::keeper::LockName;
use finding::{Arguments, Finding, LeanFailure};
use lean::process::Lean;
use std::num::NonZero;
use std::panic::Location;
use theorem::{BackEnd, Theorem};

const NO_OVERFLOW_CHECKS: &[&str] = &[
    "this build has no overflow checks, so an overflow would pass unseen",
    "Add `overflow-checks = true` to the profile in Cargo.toml: [profile.release] for",
    "`cargo test --release`, and otherwise [profile.test].",
];

/// The body of every `#[theorem]` test.
///
/// # Panics
/// With the report, unless the theorem holds and agrees with its lock.
#[track_caller]
pub fn prove(theorem: &Theorem) {
    let finding = examine(theorem);
    let mut findings = Findings::new(theorem.name, Verdict::Holds, theorem.add);
    findings.add(finding.in_words(theorem));
    findings.rows.push(Row {
        source: Some(theorem.source),
        owner: theorem.owner,
        note: Some(format!("by {}", theorem.back_end.name())),
        ..Row::new(theorem.name, for_every(theorem.sentence, theorem.parameters))
    });
    let site = Location::caller();
    let name = theorem.lock.map(|name| LockName { name: name.to_owned(), site });
    let is_finished = findings.verdict == Verdict::Holds;
    let locking = name.as_ref().map(|name| Locking {
        name,
        is_finished,
        contents: lock_of(theorem, &finding),
    });
    finish(&mut findings, &[], |findings| findings.body.clone(), locking);
    let report = findings.body.text(style_for(&std::io::stderr()), &[]);
    assert!(findings.verdict == Verdict::Holds, "{report}");
    println!("{report}");
}

fn examine(theorem: &Theorem) -> Finding {
    let (progress, checks_overflow) =
        (Progress::new(theorem.name), has_overflow_checks(theorem.add));
    match theorem.back_end {
        BackEnd::Exhaustion(_) if !checks_overflow => Finding::invalid(NO_OVERFLOW_CHECKS),
        BackEnd::Exhaustion(space) => {
            let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
            exhaustion::prove(&space(), threads, &mut |passed, inputs| {
                let percent = passed * 100 / inputs;
                progress.show(|| format!("{percent}% of {}", count(inputs, "input")), "");
            })
        }
        BackEnd::Lean(claim) => {
            let lean = Lean::from_env();
            let run =
                |script| lean.run(script, || _ = progress.show(|| "waiting for Lean".into(), ""));
            match lean::prove(&claim(), lean.solver_limit, run) {
                Ok(()) => Finding::ProvedByLean,
                // Lean sees an overflow in any build. Only replaying one needs the checks.
                Err(Finding::Disagreement { .. }) if !checks_overflow => {
                    Finding::invalid(NO_OVERFLOW_CHECKS)
                }
                Err(finding) => finding,
            }
        }
    }
}

fn lock_of(theorem: &Theorem, finding: &Finding) -> Lock {
    let mut lock = Lock::new("theorem", theorem.name);
    let facts = lock.entry(Part::Theorem, theorem.name);
    facts.add(Key::Sentence, theorem.sentence);
    facts.add(Key::Reason, theorem.reason);
    facts.add_all(Key::Owner, theorem.owner);
    facts.add(Key::By, theorem.back_end.name());
    facts.add_code(&theorem.code);
    if let Finding::Exhausted { inputs, meeting_premise } = finding {
        facts.add(Key::Inputs, inputs);
        facts.add(Key::PremiseMet, meeting_premise);
    }
    lock
}
