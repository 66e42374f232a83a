//! Runs the tests, and reads what their checks say of themselves.

use crate::cargo::TestRun;
use crate::output::Output;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use model_core::__cli::{RECEIPT_VERSION, RECEIPTS_VARIABLE, Receipt, list_folder, severity};
use serde_json::Value as Json;
use std::fs;
use std::path::Path;

/// A receipt, with the name of its package.
pub type Check = (String, Receipt);

/// Whether the tests passed, and the receipts of this very run. `mode` is for `MODEL_LOCK`.
pub fn collect(
    workspace: &Workspace,
    tests: &TestRun,
    mode: &str,
    output: Output,
) -> Result<(bool, Vec<Check>)> {
    let runs = workspace.scratch_folder(tests.build.target_dir.as_deref(), "receipts")?;
    let folder = tempfile::tempdir_in(runs).context("cannot make a folder for this run")?;
    let variables = [(RECEIPTS_VARIABLE, folder.path().as_os_str()), ("MODEL_LOCK", mode.as_ref())];
    let have_passed = tests.passes(&variables, output)?;
    let mut receipts = Vec::new();
    for path in list_folder(folder.path())? {
        if path.extension().is_some_and(|extension| extension == "json") {
            receipts.extend(read(&path, workspace).context("cannot read a check's result")?);
        }
    }
    receipts.sort_by_cached_key(|(package, it)| {
        let lock = it.lock.as_ref().map(|lock| lock.name.clone());
        let test = (it.name.clone(), it.source.clone(), it.test.clone());
        (lock, package.clone(), test, severity(it.verdict))
    });
    Ok((have_passed, receipts))
}

/// `None` for a check of another crate, such as one that a test made and ran.
fn read(path: &Path, workspace: &Workspace) -> Result<Option<Check>> {
    let receipt: Json = serde_json::from_str(&fs::read_to_string(path)?)?;
    let root = receipt["root"].as_str().context("it names no crate")?;
    let Some(package) = workspace.package_at(Path::new(root)) else { return Ok(None) };
    ensure!(
        receipt["version"] == RECEIPT_VERSION,
        "`{package}` uses a model-core that this model-cli does not fit; install the same version of both"
    );
    Ok(Some((package.to_owned(), serde_json::from_value(receipt)?)))
}
