//! Runs a test again, in a process of its own.

use std::path::Path;
use std::process::Command;

const IS_CHILD: &str = "MODEL_TEST_IS_CHILD";

/// In the child, runs `body` and gives `None`. In the parent, gives all that the child printed.
/// `script` is for `sh`, with `{}` for the child's command.
pub fn output_of(
    script: Option<&str>,
    variables: &[(&str, &str)],
    body: impl FnOnce(),
) -> Option<String> {
    if std::env::var_os(IS_CHILD).is_some() {
        body();
        return None;
    }
    let (binary, thread) = (std::env::current_exe().unwrap(), std::thread::current());
    let test = thread.name().unwrap();
    let mut command =
        Command::new(if script.is_some() { "sh".as_ref() } else { binary.as_os_str() });
    match script {
        Some(script) => command.env("CHILD", &binary).args([
            "-c",
            &script.replace(
                "{}",
                &format!("\"$CHILD\" --exact {test} --include-ignored --color never"),
            ),
        ]),
        None => command.args(["--exact", test]),
    };
    let output = command
        .env(IS_CHILD, "1")
        .env_remove("NO_COLOR")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    Some(String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Like [`output_of`], for a child that checks the locks under `root`, whatever runs the parent.
/// `variables` win over those set here.
pub fn output_with_locks_in(
    root: &Path,
    variables: &[(&str, &str)],
    body: impl FnOnce(),
) -> Option<String> {
    let own = [
        ("CARGO_MANIFEST_DIR", root.to_str().unwrap()),
        ("MODEL_LOCK", "check"),
        ("RUST_BACKTRACE", "0"),
    ];
    let unset = ["CI", "MODEL_RECEIPTS_DIR", "NEXTEST_RUN_ID"].map(|name| (name, ""));
    output_of(None, &[&own, &unset[..], variables].concat(), body)
}
