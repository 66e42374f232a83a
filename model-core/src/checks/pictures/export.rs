//! Writes the pictures of every check into a folder, for `cargo model explore`.

use super::{Graph, PICTURE_LIMITS};
use crate::checks::exhaustive::{Checker, Report};
use crate::explore::budget::Limits;
use crate::model::Model;
use crate::model::description::Description;
use crate::run::console;
use crate::run::{env, files};
use std::collections::BTreeMap;
use std::panic::Location;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

const FOLDER_VARIABLE: &str = "MODEL_EXPLORE_DIR";

/// If `MODEL_EXPLORE_DIR` is set, writes the page and the charts of a finished check there.
///
/// # Panics
/// If a file cannot be written.
#[track_caller]
pub(crate) fn export_if_asked<M: Model>(
    checker: &Checker<M>,
    description: &Description<M>,
    report: &Report<M>,
) {
    let Some(folder) = env::path(FOLDER_VARIABLE) else { return };
    // Limits raised for the proof's sake are not a wish to draw that much.
    let mut limits = checker.limits.or(Limits::DEFAULT);
    limits.states = limits.states.min(PICTURE_LIMITS.states);
    limits.time = limits.time.min(PICTURE_LIMITS.time);
    limits.memory = limits.memory.min(PICTURE_LIMITS.memory);
    let budget = console::budget(&description.info, limits);
    let stem = file_stem(description.info.name, Location::caller());
    export(&Graph::new(checker, description, report, budget), &folder, &stem);
}

#[track_caller]
fn export(graph: &Graph, folder: &Path, stem: &str) {
    let mut pictures = vec![(format!("{stem}.html"), graph.html())];
    let others = graph.views().enumerate().skip(1);
    let others =
        others.map(|(i, name)| (format!("{stem}.{}-{}", i + 1, safe(name)), graph.view(name)));
    for (stem, graph) in [(stem.to_owned(), graph.clone())].into_iter().chain(others) {
        pictures.push((format!("{stem}.mmd"), graph.mermaid()));
        pictures.push((format!("{stem}.dot"), graph.dot()));
    }
    for (name, text) in pictures {
        let path = folder.join(name);
        if let Err(error) = files::write_text(&path, &text) {
            let path = path.display();
            panic!("cannot write {path}: {error}. Set {FOLDER_VARIABLE} to a writable folder");
        }
    }
}

/// `todo-naive_breaks-Naive-1a2b3c4d`, and for the test's next check of that model, `…-2`.
///
/// The hash tells apart what the readable part does not: names that differ only in case or in
/// characters unsafe for a file, and tests of one name in two packages or targets.
fn file_stem(model: &str, caller: &Location<'_>) -> String {
    static CHECKS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());
    let program = std::env::current_exe().unwrap_or_default();
    let program = program.file_stem().unwrap_or_default().to_string_lossy();
    let binary = without_build_hash(&program);
    let test = match std::thread::current().name() {
        Some(name) if name != "main" => name.to_owned(),
        // In a doctest, an example or a spawned thread, the call itself is all there is to go by.
        _ => format!("line {}", caller.line()),
    };
    // Under nextest each test has its own process, and so its own count of checks.
    let nextest_test = env::text("NEXTEST_TEST_NAME").filter(|name| *name != test);
    let identity = (env::text("CARGO_PKG_NAME"), binary, &test, nextest_test, model, caller.file());
    let hash = files::digest(&format!("{identity:?}"));
    let [binary, test, model] = [binary, &test, model].map(safe);
    let stem = format!("{binary}-{test}-{model}-{}", &hash[..8]);
    let mut checks = CHECKS.lock().unwrap_or_else(PoisonError::into_inner);
    match *checks.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => stem,
        nth => format!("{stem}-{nth}"),
    }
}

/// Cargo names a test binary `todo-0123456789abcdef`, and the digits change with the build.
fn without_build_hash(program: &str) -> &str {
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|b| b.is_ascii_hexdigit());
    program.rsplit_once('-').filter(|(_, end)| is_hash(end)).map_or(program, |(name, _)| name)
}

/// The end of a name, where tests differ, in characters that every file system and shell takes.
fn safe(name: &str) -> String {
    const LONGEST: usize = 48;
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let text = words.collect::<Vec<_>>().join("_");
    if text.is_empty() { "_".to_owned() } else { text[text.len().saturating_sub(LONGEST)..].into() }
}
