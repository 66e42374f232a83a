//! `cargo model explore`

use crate::Exit;
use crate::cargo::TestRun;
use crate::output::{Output, tell};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use model_core::__cli::list_folder;
use serde_json::json;

pub fn run(tests: &TestRun, output: Output) -> Result<Exit> {
    let workspace = Workspace::selected(&tests.packages)?;
    let runs = workspace.scratch_folder(tests.build.target_dir.as_deref(), "explore")?;
    let folder = tempfile::Builder::new().prefix("run-").tempdir_in(runs);
    let folder = folder.context("cannot make a folder for this run")?;
    let variables =
        [("MODEL_EXPLORE_DIR", folder.path().as_os_str()), ("MODEL_LOCK", "check".as_ref())];
    let have_passed = tests.passes(&variables, output)?;

    let files = list_folder(folder.path()).context("cannot list what the checks wrote")?;
    let files: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
    if files.is_empty() {
        tell("No check ran, so there is nothing to explore. Look at the filter and the features.");
    } else {
        let _ = folder.keep();
    }
    let exit = if have_passed { Exit::Success } else { Exit::Failure };
    Ok(output.result(exit, &files, json!({ "tests_passed": have_passed, "files": files })))
}
