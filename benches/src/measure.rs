//! Runs contenders in turn, each in a process of its own, and prints their medians side by side.

use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counts {
    pub states: u64,
    pub transitions: u64,
}

impl Counts {
    pub fn print(self) {
        println!("counted {} {}", self.states, self.transitions);
    }

    fn parse(output: &str) -> Result<Option<Self>> {
        let (_, numbers) = output.split_once("counted ").context("it printed no counts")?;
        let mut numbers = numbers.split_whitespace().map(str::parse);
        let mut next = || numbers.next().context("a count is missing");
        Ok(Some(Self { states: next()??, transitions: next()?? }))
    }
}

pub struct Contender {
    pub name: String,
    pub command: Command,
    /// `None` for a contender whose counts are not of the model's graph.
    pub read_counts: fn(&str) -> Result<Option<Counts>>,
}

impl Contender {
    pub fn new(name: &str, command: Command) -> Self {
        Self { name: name.to_owned(), command, read_counts: Counts::parse }
    }
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_bytes: f64,
}

/// Runs a command to its end, and returns what it used and what it printed.
pub fn run(command: &mut Command) -> Result<(Usage, String)> {
    let started = Instant::now();
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
    let mut output = String::new();
    child.stdout.take().context("it has no output")?.read_to_string(&mut output)?;
    let ending = child.wait4()?;
    ensure!(ending.status.success(), "{command:?} failed; run it yourself to see why");
    let usage = Usage {
        cpu_seconds: (ending.rusage.utime + ending.rusage.stime).as_secs_f64(),
        wall_seconds: started.elapsed().as_secs_f64(),
        peak_bytes: ending.rusage.maxrss as f64,
    };
    Ok((usage, output))
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

pub fn median_usage(runs: &[Usage]) -> Usage {
    Usage {
        cpu_seconds: median(runs.iter().map(|run| run.cpu_seconds)),
        wall_seconds: median(runs.iter().map(|run| run.wall_seconds)),
        peak_bytes: median(runs.iter().map(|run| run.peak_bytes)),
    }
}

pub struct Row {
    pub name: String,
    pub counts: Option<Counts>,
    pub usage: Usage,
}

/// Contenders alternate, so that a busy moment on the machine falls on all of them.
pub fn take_turns(mut contenders: Vec<Contender>, rounds: usize) -> Result<Vec<Row>> {
    let mut results = vec![(Vec::new(), None); contenders.len()];
    for _ in 0..rounds {
        for (contender, (runs, counts)) in contenders.iter_mut().zip(&mut results) {
            let (usage, output) = run(&mut contender.command)?;
            *counts = (contender.read_counts)(&output)
                .with_context(|| format!("{}:\n{output}", contender.name))?;
            runs.push(usage);
        }
    }
    let row = |(contender, (runs, counts)): (Contender, (Vec<_>, _))| Row {
        name: contender.name,
        counts,
        usage: median_usage(&runs),
    };
    Ok(contenders.into_iter().zip(results).map(row).collect())
}

/// Runs contenders on one graph, and fails unless they all count the same states.
pub fn compare(title: &str, contenders: Vec<Contender>, rounds: usize) -> Result<()> {
    compare_rows(title, contenders, rounds).map(drop)
}

pub fn compare_rows(title: &str, contenders: Vec<Contender>, rounds: usize) -> Result<Vec<Row>> {
    let rows = take_turns(contenders, rounds)?;
    print_table(title, &rows);
    ensure_same_counts(&rows)?;
    Ok(rows)
}

fn ensure_same_counts(rows: &[Row]) -> Result<()> {
    for row in rows.iter().filter(|row| row.counts.is_some()) {
        let states = |row: &Row| row.counts.map(|counts| counts.states);
        ensure!(
            states(row) == states(&rows[0]),
            "{} and {} counted different states",
            row.name,
            rows[0].name
        );
    }
    Ok(())
}

/// The ratios are to the first row.
pub fn print_table(title: &str, rows: &[Row]) {
    println!("\n### {title}\n");
    println!(
        "| Contender | States | Transitions | CPU s | Wall s | Peak MiB | Bytes a state | CPU ratio | Memory ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for Row { name, counts, usage } in rows {
        let [states, transitions, bytes] = counts.map_or_else(
            || ["–"; 3].map(String::from),
            |Counts { states, transitions }| {
                [
                    states.to_string(),
                    transitions.to_string(),
                    format!("{:.1}", usage.peak_bytes / states as f64),
                ]
            },
        );
        println!(
            "| {name} | {states} | {transitions} | {:.2} | {:.2} | {:.0} | {bytes} | {:.2}× | {:.2}× |",
            usage.cpu_seconds,
            usage.wall_seconds,
            usage.peak_bytes / f64::from(1 << 20),
            usage.cpu_seconds / rows[0].usage.cpu_seconds,
            usage.peak_bytes / rows[0].usage.peak_bytes,
        );
    }
}

#[test]
fn different_counts_fail_the_benchmark() {
    let usage = Usage { cpu_seconds: 1.0, wall_seconds: 1.0, peak_bytes: 1.0 };
    let row = |states| Row {
        name: String::new(),
        counts: Some(Counts { states, transitions: 9 }),
        usage,
    };
    assert!(ensure_same_counts(&[row(5), row(5)]).is_ok());
    assert!(ensure_same_counts(&[row(5), row(4)]).is_err());
}
