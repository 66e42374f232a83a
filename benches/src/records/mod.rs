//! Measures the checks of logs and histories. Each contender is a user's crate, since one is the
//! release and another is an example that comes with Stateright.

#[cfg(test)]
mod histories;
#[cfg(test)]
mod long_log;

use crate::measure::{Contender, Row, print_table, run, take_turns};
use crate::user_crates::{UserCrate, workspace};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

const PROFILE: &str =
    "[profile.test]\nopt-level = 3\ndebug-assertions = false\noverflow-checks = false";
const HISTORIES: &str = include_str!("histories.rs");
/// For each check of a history.
const MAX_SECONDS: &str = "5";

/// Reads the numbers that say what to measure, and prints the two that it gets.
const MAIN: &str = r#"
#[test]
fn measured() {
    let arguments = std::env::var("MEASURED").unwrap();
    let (name, numbers) = arguments.split_once(' ').unwrap();
    let numbers: Vec<usize> = numbers.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let [first, second]: [usize; 2] = measure(name, &numbers);
    println!("counted {first} {second}");
}"#;

const OURS: &str = r#"
fn measure(name: &str, numbers: &[usize]) -> [usize; 2] {
    match name {
        "log" => [long_log::run(numbers[0] as u64), 0],
        "abd" => {
            let report = model_core::verify(abd::three_clients());
            [report.states() as usize, report.transitions() as usize]
        }
        _ => histories::run(numbers, |lines, repeats| {
            let history = histories::history_of(lines);
            (0..repeats).map(|_| history.check_by(Default::default(), histories::key).verdict()).last().unwrap()
        }),
    }
}"#;

/// It has no `check_by`, so its user splits the history, and stops at the first key that fails.
const RELEASED: &str = r#"
use histories::{Line, history_of, key};
use model_core::Verdict;

fn measure(_: &str, numbers: &[usize]) -> [usize; 2] {
    histories::run(numbers, |lines, repeats| {
        let keys: Vec<_> = lines.iter().filter_map(|it| match it { Line::Begin(_, call) => Some(key(call)), _ => None }).collect();
        let of = |own| history_of(lines.iter().filter(|(Line::Begin(call, _) | Line::End(call, _))| keys[*call] == own));
        let parts: Vec<_> = (0..10).map(of).collect();
        let check = |_| {
            let mut verdict = Verdict::Holds;
            for part in &parts {
                match part.check(Default::default()).verdict() {
                    Verdict::Holds => {}
                    Verdict::Broken => return Verdict::Broken,
                    other => verdict = other,
                }
            }
            verdict
        };
        (0..repeats).map(check).last().unwrap()
    })
}"#;

const STATERIGHT: &str = r#"
fn measure(_: &str, _: &[usize]) -> [usize; 2] {
    let network = Network::new_unordered_nonduplicating([]);
    let model = AbdModelCfg { client_count: 3, server_count: 2, network }.into_model();
    let checker = model.checker().spawn_bfs().join();
    checker.assert_properties();
    let counts = [checker.unique_state_count(), checker.state_count() - 1];
    std::mem::forget(checker);
    counts
}"#;

fn ours() -> Result<Contender> {
    let modules = [
        ("histories", HISTORIES),
        ("long_log", include_str!("long_log.rs")),
        ("abd", include_str!("../../../tests/threads/abd.rs")),
    ];
    let modules = modules.map(|(name, text)| format!("mod {name} {{\n{text}}}\n")).concat();
    UserCrate::ours("records", PROFILE, &[&modules, OURS, MAIN].concat())?.contender("model-core")
}

fn released() -> Result<Contender> {
    let test =
        format!("mod histories {{\n{}}}\n{RELEASED}{MAIN}", HISTORIES.replace("#[any] ", ""));
    UserCrate::released(PROFILE, &test)?.contender("8ad85a8")
}

/// Its example, from where Cargo keeps the crate, up to the example's own test.
fn stateright() -> Result<Contender> {
    let mut metadata = Command::new(env!("CARGO"));
    let metadata = metadata.args(["metadata", "--format-version=1"]).current_dir(workspace());
    let metadata: serde_json::Value = serde_json::from_str(&run(metadata)?.1)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest =
        packages.find(|it| it["name"] == "stateright").and_then(|it| it["manifest_path"].as_str());
    let folder =
        Path::new(manifest.context("Stateright is no dependency")?).with_file_name("examples");
    let example = std::fs::read_to_string(folder.join("linearizable-register.rs"))?;
    let (model, _) = example.split_once("#[cfg(test)]").context("the example has changed")?;
    let dependencies =
        "stateright = \"0.31\"\nserde = { version = \"1\", features = [\"derive\"] }";
    UserCrate::new("stateright-abd", dependencies, PROFILE, &[model, STATERIGHT, MAIN].concat())?
        .contender("Stateright's example")
}

fn measuring(program: &Contender, name: &str, arguments: &str) -> Contender {
    let mut command = Command::new(program.command.get_program());
    command.args(program.command.get_args()).env("MEASURED", arguments);
    Contender::new(name, command)
}

/// The time of each row, and what it is for each unit of its size.
fn print_growth(title: &str, unit: &str, sizes: &[usize], rows: &[Row]) {
    println!("\n### {title}\n\n| {unit}s | CPU s | ns a {unit} | Peak MiB |\n|--:|--:|--:|--:|");
    for (size, Row { usage, .. }) in sizes.iter().zip(rows) {
        let (seconds, mebibytes) = (usage.cpu_seconds, usage.peak_bytes / f64::from(1 << 20));
        println!(
            "| {size} | {seconds:.2} | {:.0} | {mebibytes:.0} |",
            seconds * 1e9 / *size as f64
        );
    }
}

pub fn log(rounds: usize) -> Result<()> {
    let (ours, sizes) = (ours()?, [100_000, 1_000_000, 4_000_000]);
    let contenders = sizes.map(|lines| measuring(&ours, "model-core", &format!("log {lines}")));
    let rows = take_turns(contenders.into(), rounds)?;
    print_growth("A log in which each step is known", "line", &sizes, &rows);
    Ok(())
}

pub fn long_history(rounds: usize) -> Result<()> {
    let (ours, sizes) = (ours()?, [100_000, 400_000, 1_600_000]);
    let contenders =
        sizes.map(|it| measuring(&ours, "model-core", &format!("history 1 1 1 3 {it} 0")));
    let rows = take_turns(contenders.into(), rounds)?;
    print_growth(
        "A register's history: 3 clients, a new thread for each call",
        "call",
        &sizes,
        &rows,
    );
    Ok(())
}

pub fn histories(rounds: usize) -> Result<()> {
    let programs = [ours()?, released()?];
    println!(
        "\n### Histories: CPU ms for one, and how many were undecided after {MAX_SECONDS} s\n"
    );
    println!(
        "| History | Valid | Histories | model-core | Undecided | 8ad85a8 | Undecided | Ratio |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    // How often each contender repeats a check, for a valid history and for one that is not.
    for (title, size, histories, repeats) in [
        ("register, no call open", "5 80 0", 20, [[200, 50], [100, 10]]),
        ("register, 10 calls open", "5 80 10", 20, [[100, 5], [10, 1]]),
        ("register, 20 calls open", "5 80 20", 5, [[100, 1], [1, 1]]),
        ("store, 50 clients", "", 2, [[1, 1], [1, 1]]),
    ] {
        for (is_valid, repeats) in [true, false].into_iter().zip(repeats) {
            let contenders = programs.iter().zip(repeats).map(|(program, repeats)| {
                let arguments =
                    format!("history {histories} {repeats} {} {size}", u8::from(is_valid));
                let mut contender = measuring(program, &program.name, &arguments);
                contender.command.env("MODEL_MAX_SECONDS", MAX_SECONDS);
                contender
            });
            let rows = take_turns(contenders.collect(), rounds)?;
            let [(ours, our_open), (theirs, their_open)] = [0, 1].map(|it| {
                let undecided = rows[it].counts.map_or(0, |counts| counts.transitions);
                (rows[it].usage.cpu_seconds * 1e3 / f64::from(histories * repeats[it]), undecided)
            });
            println!(
                "| {title} | {is_valid} | {histories} | {ours:.3} | {our_open} | {theirs:.3} | {their_open} | {:.1}× |",
                theirs / ours
            );
        }
    }
    Ok(())
}

pub fn abd(rounds: usize) -> Result<()> {
    let contenders = [ours()?, stateright()?].map(|it| measuring(&it, &it.name, "abd "));
    let rows = take_turns(contenders.into(), rounds)?;
    print_table(
        "The ABD register, 2 servers and 3 clients, with linearizability as its rule",
        &rows,
    );
    let states = |row: usize| rows[row].counts.map(|counts| counts.states);
    ensure!(states(0) <= states(1), "model-core needs more states");
    Ok(())
}

#[test]
fn the_generated_records_get_their_verdicts() {
    assert_eq!(long_log::run(100), 97);
    for is_valid in [0, 1] {
        assert_eq!(histories::run(&[3, 1, is_valid, 5, 80, 5], |_, _| unreachable!()), [3, 0]);
    }
    let first_calls = |lines: &[_], _| {
        histories::history_of(&lines[..200]).check_by(Default::default(), histories::key).verdict()
    };
    assert_eq!(histories::run(&[1, 1, 1], first_calls), [1, 0]);
}
