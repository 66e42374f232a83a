//! `cargo model verify`

use crate::audit::{Audit, Status};
use crate::cargo::TestRun;
use crate::output::{Output, tell};
use crate::{Exit, table};
use anyhow::Result;
use model_core::__cli::count;

pub fn run(tests: &TestRun, output: Output) -> Result<Exit> {
    let audit = Audit::run(tests, "check", output)?;
    let honoured = audit.locks.values().filter(|lock| lock.status == Status::Honoured).count();
    let is_verified = audit.have_tests_passed && honoured == audit.locks.len();
    let exit = if is_verified { Exit::Success } else { Exit::Failure };
    let lines = [audit.explanations(), table::lines(&audit)].concat();
    output.result(exit, &lines, audit.json());

    if audit.receipts.iter().any(|(_, receipt)| !receipt.overflow_checks) {
        tell(
            "warning: this build has no overflow checks; add `overflow-checks = true` to its profile",
        );
    }
    audit.upgrade_note().inspect(|note| tell(note));
    let locks = match audit.locks.len() {
        0 => "there are no locks (see `Checker::locked`)".to_owned(),
        all => format!("{honoured} of {} honoured", count(all, "lock")),
    };
    tell(&format!(
        "\n{}: the tests {}, and {locks}",
        if is_verified { "verified" } else { "NOT VERIFIED" },
        if audit.have_tests_passed { "passed" } else { "failed" },
    ));
    Ok(exit)
}
