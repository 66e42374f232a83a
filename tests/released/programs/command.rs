//! `cargo model`: its flags, exit codes and JSON.

use crate::support::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

fn cargo_model(line: &str) -> Command {
    let program = env::var_os("RELEASED_CARGO_MODEL").expect("set RELEASED_CARGO_MODEL");
    let mut command = clean(program);
    command.arg("model").args(line.split_whitespace());
    command
}

#[track_caller]
fn exits(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{stderr}{stdout}");
    output
}

#[test]
#[ignore = "needs the absolute path of cargo-model in RELEASED_CARGO_MODEL"]
fn every_flag_is_taken() {
    let place = "-p a,--package a,--manifest-path Cargo.toml,--json";
    let packages = format!("{place},--workspace,--all,--exclude a,-p a -p b");
    let tests = format!(
        "{packages},filter,--nextest,-F a,--features a,--all-features,--no-default-features,-r,\
         --release,--profile a,--target a,--target-dir a,--lib,--bin a,--bins,--test a,--tests,\
         --example a,--examples,--all-targets,-j 1,--jobs -1,-q,--quiet,--locked,--offline,--frozen"
    );
    let commands = [
        ("init", place),
        ("diff HEAD", &packages),
        ("verify", &tests),
        ("accept", &tests),
        ("explore", &tests),
    ];
    for (command, flags) in commands {
        for flag in flags.split(',') {
            exits(&mut cargo_model(&format!("{command} {flag} --help")), 0);
        }
        // Otherwise `--help` could hide a flag that is gone.
        exits(&mut cargo_model(&format!("{command} --no-such-flag --help")), 2);
    }
    for line in ["--help", "-h", "--version", "-V", "help verify", "--json verify --help"] {
        exits(&mut cargo_model(line), 0);
    }
}

/// A user's crate, with the pinned locks and their checks.
struct Scratch(PathBuf);

const FAILING: &str = "
#[test]
fn failing() {
    model_core::Checker::new(models::SHOP).run().assert_breaks(\"no_oversell\");
}";

impl Scratch {
    fn new() -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released-user");
        let _ = fs::remove_dir_all(&root);
        copy_pinned("model-locks", &root);
        let (pinned, repository) = (Path::new(PINNED), Path::new(PINNED).join("../.."));
        let library = repository.join("model-core");
        let manifest = format!(
            "[package]\nname = 'user'\nversion = '0.0.0'\nedition = '2024'\n[workspace]\n\
             [dev-dependencies]\nmodel-core.path = {library:?}\nsmallvec = '1'\n\
             proptest = {{ version = '1', default-features = false, features = ['std'] }}\n"
        );
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::copy(repository.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let tests = root.join("tests/user");
        fs::create_dir_all(&tests).unwrap();
        for file in ["models.rs", "locks.rs"] {
            fs::write(tests.join(file), fs::read(pinned.join("programs").join(file)).unwrap())
                .unwrap();
        }
        let main = format!("#![allow(warnings)]\nmod locks;\nmod models;\n{FAILING}");
        fs::write(tests.join("main.rs"), main).unwrap();
        Self(root)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = cargo_model(line);
        let target = self.0.with_file_name("scratch-target");
        command
            .current_dir(&self.0)
            .env("CARGO_TARGET_DIR", target)
            .env("CARGO_NET_OFFLINE", "true");
        command
    }

    #[track_caller]
    fn json(&self, line: &str, code: i32) -> Value {
        let output = exits(&mut self.command(&format!("--json {line}")), code);
        let document: Value = serde_json::from_slice(&output.stdout).unwrap();
        has(&document, json!({ "version": 1, "exit_code": code }));
        document
    }

    fn git(&self, line: &str) {
        let settings =
            "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
        exits(clean("git").current_dir(&self.0).args(settings.split(' ')).args(line.split(' ')), 0);
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.0.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old:?}");
        fs::write(self.0.join(file), text.replace(old, new)).unwrap();
    }
}

/// Stands for any string, since wording may change.
const TEXT: &str = "<text>";

/// Fields may be added, so others are ignored.
#[track_caller]
fn has(object: &Value, fields: Value) {
    for (name, expected) in fields.as_object().unwrap() {
        let is_met = |found: &Value| found == expected || expected == TEXT && found.is_string();
        assert!(object.get(name).is_some_and(is_met), "`{name}` is not {expected} in {object:#}");
    }
}

#[track_caller]
fn find<'a>(list: &'a Value, field: &str, value: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|item| item[field] == value);
    found.unwrap_or_else(|| panic!("no `{field}` is {value} in {list:#}"))
}

#[test]
#[ignore = "needs git, and the absolute path of cargo-model in RELEASED_CARGO_MODEL"]
fn every_command_gives_its_json() {
    let user = Scratch::new();
    verifying(&user);
    comparing_and_accepting(&user);

    let explored = user.json("explore locks::model -- --exact", 0);
    has(&explored, json!({ "tests_passed": true }));
    let paths = explored["files"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    assert_eq!(paths.filter(|path| path.ends_with(".html") && Path::new(path).exists()).count(), 1);

    let started = user.json("init", 0);
    has(&started, json!({ "kept": [] }));
    assert!(started["created"].as_array().unwrap().contains(&json!("tests/starter_model.rs")));
    has(&user.json("init -p user", 0), json!({ "created": [], "kept": started["created"] }));
}

fn verifying(user: &Scratch) {
    let verified = user.json("verify", 0);
    has(&verified, json!({ "tests_passed": true }));
    let kinds = ["model", "mutation", "induction", "conformance", "theorem"].map(|it| (it, it));
    for (name, kind) in kinds.into_iter().chain([("symmetric", "model"), ("simulation", "model")]) {
        let lock = find(&verified["locks"], "name", name);
        has(lock, json!({ "package": "user", "path": format!("model-locks/{name}.lock") }));
        has(lock, json!({ "kind": kind, "status": "honoured", "message": TEXT }));
        has(lock, json!({ "direction": null, "changes": [] }));
        let check = find(&verified["checks"], "lock", name);
        let verdict = if name == "simulation" { "sampled" } else { "holds" };
        has(check, json!({ "verdict": verdict, "test": format!("locks::{name}") }));
    }

    let check = find(&verified["checks"], "test", "failing");
    has(check, json!({ "package": "user", "name": "Shop", "lock": null, "source": TEXT }));
    has(check, json!({ "verdict": "broken", "overflow_checks": true, "report": TEXT }));
    has(find(&check["rules"], "name", "deadlock"), json!({ "verdict": "broken" }));
    assert!(find(&check["rules"], "name", "gets_full")["trace"]["loop_start"].is_u64());
    let rule = find(&check["rules"], "name", "no_oversell");
    has(rule, json!({ "sentence": "Stock never becomes negative", "verdict": "broken" }));
    has(rule, json!({ "source": TEXT, "owner": "@shop" }));
    assert!(rule.get("note").is_some());
    has(&rule["trace"], json!({ "length": 3, "start": TEXT, "loop_start": null, "replay": TEXT }));
    let step = &rule["trace"]["steps"][2];
    has(step, json!({ "number": 3, "action": "sell", "sentence": "an item is sold" }));
    has(step, json!({ "source": TEXT, "returned": "-1", "changes": TEXT, "state": TEXT }));

    let filtered = user.json("verify failing", 1);
    has(find(&filtered["locks"], "name", "model"), json!({ "status": "not_run" }));
}

fn comparing_and_accepting(user: &Scratch) {
    let (lock, path) = ("model", "model-locks/model.lock");
    for line in ["init --quiet", "add --all", "commit --quiet --no-verify --message locks"] {
        user.git(line);
    }
    has(&user.json("diff HEAD", 0), json!({ "direction": null, "locks": [] }));
    has(&user.json("diff no-such-revision", 2), json!({ "error": TEXT }));

    user.edit(path, "invariant fits", "invariant renamed");
    let compared = user.json("diff HEAD", 3);
    has(&compared, json!({ "direction": "weaker" }));
    let changed = find(&compared["locks"], "name", lock);
    has(changed, json!({ "package": "user", "path": path, "direction": "weaker" }));
    has(&changed["changes"][0], json!({ "direction": "weaker", "text": TEXT, "owner": "@disk" }));
    has(find(&changed["changes"], "direction", "stronger"), json!({ "text": TEXT }));
    assert!(!exits(&mut user.command("diff HEAD"), 3).stdout.is_empty());
    user.edit(path, "invariant renamed", "invariant fits");
    user.edit(path, "a part is sent", "a part leaves");
    has(&user.json("diff HEAD", 3), json!({ "direction": "needs_review" }));

    fs::remove_file(user.0.join("model-locks/theorem.lock")).unwrap();
    fs::write(user.0.join("model-locks/induction.lock"), "damaged").unwrap();
    let refused = user.json("verify", 1);
    has(&refused, json!({ "tests_passed": false }));
    for (name, status) in [(lock, "different"), ("theorem", "missing"), ("induction", "error")] {
        has(find(&refused["locks"], "name", name), json!({ "status": status }));
    }

    fs::remove_file(user.0.join("model-locks/induction.lock")).unwrap();
    exits(user.command("accept").env("CI", "true"), 2);
    let accepted = user.json("accept", 0);
    has(&accepted, json!({ "tests_passed": true }));
    has(find(&accepted["locks"], "name", lock), json!({ "status": "written" }));
    has(find(&accepted["checks"], "lock", lock), json!({ "name": "Upload" }));
    exits(&mut user.command("verify --workspace --tests --quiet"), 0);
}
