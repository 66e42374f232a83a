//! A crate with a locked model, for a test to change.

use serde_json::Value as Json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const MODEL: &str = "tests/stock.rs";
pub const LOCK: &str = "model-locks/stock.lock";
pub const MODEL_TEXT: &str = include_str!("fixtures/stock.rs");
/// Of version 1.
pub const LOCK_TEXT: &str = include_str!("fixtures/stock.lock");
pub const TEST: &str = "#[test] fn stock_is_safe() { check().run().assert_holds(); }";

pub struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    /// Each needs a name of its own, since all share one target folder.
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("locks").join(name);
        let _ = fs::remove_dir_all(&folder);
        let scratch = Self { folder };
        scratch.write("Cargo.toml", &format!("{}\n[workspace]\n", manifest(name)));
        scratch.write("Cargo.lock", &fs::read_to_string(repository().join("Cargo.lock")).unwrap());
        scratch.write("src/lib.rs", include_str!("fixtures/lib.rs"));
        scratch.write(MODEL, MODEL_TEXT);
        scratch.write(LOCK, LOCK_TEXT);
        scratch
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.folder.join(file)).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        self.write(file, &text.replace(old, new));
    }

    /// The fixture's model with one change.
    #[track_caller]
    pub fn vary(&self, old: &str, new: &str) {
        self.write(MODEL, MODEL_TEXT);
        self.edit(MODEL, old, new);
    }

    /// `line` is a command, with any `NAME=value` before it. `cargo model` is the binary under test.
    pub fn run(&self, line: &str) -> Ran {
        let words: Vec<_> = line.split(' ').collect();
        let (variables, words) =
            words.split_at(words.iter().take_while(|it| it.contains('=')).count());
        let mut command = Command::new(match words {
            ["cargo", "model", ..] => env!("CARGO_BIN_EXE_cargo-model"),
            ["cargo", ..] => env!("CARGO"),
            _ => words[0],
        });
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text == "CI" || ["MODEL_", "NEXTEST", "GIT_"].iter().any(|it| text.starts_with(it)) {
                command.env_remove(name);
            }
        }
        let output = command
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch-target"))
            .env("CARGO_NET_OFFLINE", "true")
            // Most builds follow a small edit.
            .env("CARGO_INCREMENTAL", "1")
            .envs(variables.iter().filter_map(|variable| variable.split_once('=')))
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn manifest(name: &str) -> String {
    let library = repository().join("model-core");
    format!(
        "[package]\nname = \"locks-{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [lib]\nname = \"shop\"\ntest = false\ndoctest = false\n\n\
         [dev-dependencies]\nmodel-core = {{ path = {library:?} }}\n"
    )
}

pub struct Ran {
    code: Option<i32>,
    pub stdout: String,
    stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stderr, self.stdout);
        self
    }

    /// Any run of spaces counts as one.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.has(words), "expected {words:?} in:\n{}{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.has(words), "expected no {words:?} in:\n{}{}", self.stderr, self.stdout);
        self
    }

    fn has(&self, words: &str) -> bool {
        let all = self.stderr.split(' ').chain(self.stdout.split(' ')).filter(|it| !it.is_empty());
        all.collect::<Vec<_>>().join(" ").contains(words)
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
