//! `cargo model accept`

use crate::Exit;
use crate::audit::{Audit, Status};
use crate::cargo::TestRun;
use crate::output::Output;
use anyhow::{Result, ensure};
use model_core::__cli::{count, is_ci, write_lock};

pub fn run(tests: &TestRun, output: Output) -> Result<Exit> {
    ensure!(
        !is_ci(),
        "`accept` writes nothing while CI is set. Accept on your own machine, and commit the locks"
    );
    let mut audit = Audit::run(tests, "accept", output)?;
    for (id, finding) in &mut audit.locks {
        if let Some(lock) = finding.take_proposal() {
            finding.status = match write_lock(&audit.workspace.path_of(id), lock) {
                Ok(()) => Status::Written,
                Err(cause) => Status::Error(format!("The lock cannot be written: {cause}.")),
            };
        }
    }
    let statuses = || audit.locks.values().map(|finding| &finding.status);
    let has_failed = !audit.have_tests_passed
        || statuses().any(|status| matches!(status, Status::Failed | Status::Error(_)));
    let mut lines = audit.explanations();
    lines.push(format!(
        "{} written, {} unchanged{}",
        count(statuses().filter(|status| **status == Status::Written).count(), "lock"),
        statuses().filter(|status| **status == Status::Honoured).count(),
        if audit.have_tests_passed { "" } else { "; the tests failed" },
    ));
    Ok(output.result(if has_failed { Exit::Failure } else { Exit::Success }, &lines, audit.json()))
}
