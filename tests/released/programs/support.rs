use model_core::{Model, Trace};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const PINNED: &str = env!("CARGO_MANIFEST_DIR");

pub fn panics<T>(work: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

pub fn steps<M: Model<Action: Display>>(trace: &Trace<M>) -> String {
    trace.actions().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Every file under a folder, in order.
pub fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files(path) } else { vec![path] }).collect();
    all.sort();
    all
}

pub fn copy_pinned(folder: &str, root: &Path) {
    for file in files(Path::new(PINNED).join(folder)) {
        let copy = root.join(file.strip_prefix(PINNED).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

/// A command that inherits none of the variables under test.
pub fn clean(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        let prefixes = ["MODEL_", "PROPTEST_", "NEXTEST", "GIT_"];
        if text == "CI" || text == "NO_COLOR" || prefixes.iter().any(|it| text.starts_with(it)) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs `body` in a new process of the test `test`, with these variables. Its crate root and working
/// folder are a scratch copy of the stored files, so it can never rewrite the pinned ones.
#[track_caller]
pub fn in_child(test: &str, variables: &[(&str, &str)], body: impl FnOnce()) {
    let call = format!("{} {variables:?}", Location::caller());
    if let Ok(wanted) = env::var("RELEASED_CALL") {
        if wanted == call {
            body();
            fs::write("finished", "").unwrap();
        }
        return;
    }
    let root = tempfile::tempdir().unwrap();
    for folder in ["charts", "model-failures", "model-locks"] {
        copy_pinned(folder, root.path());
    }
    let output = clean(env::current_exe().unwrap())
        .args([test, "--exact", "--nocapture"])
        .current_dir(root.path())
        .env("CARGO_MANIFEST_DIR", root.path())
        .env("RELEASED_CALL", &call)
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(
        output.status.success() && root.path().join("finished").exists(),
        "{call}\n{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}
