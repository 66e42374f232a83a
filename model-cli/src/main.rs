//! `cargo model`: verifies, accepts and compares the locks of a workspace.

mod audit;
mod cargo;
mod commands;
mod git;
mod history;
mod output;
mod receipts;
mod table;
mod workspace;

use clap::{Parser, Subcommand};
use commands::{accept, diff, explore, init, verify};
use output::Output;
use std::process::ExitCode;

const EXIT_CODES: &str = "Exit codes:
  0  Success
  1  A test failed or did not build, a lock was not honoured, or `diff` found one left behind
  2  The command could not do its job
  3  `diff` found a change that is not plainly stronger";

/// Verifies, accepts and compares the locks of model-core's checks
#[derive(Parser)]
#[command(name = "cargo-model", bin_name = "cargo model", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON document on stdout, and all else on stderr
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Add a starter model, its locks and a guide for coding agents, overwriting nothing
    Init(init::Options),
    /// Run the tests, and fail unless a passing check honours every lock
    Verify(cargo::TestRun),
    /// Run the tests, show how their locks have changed, and write those of passing checks
    Accept(cargo::TestRun),
    /// Compare the locks with those where this branch left a git revision, as Markdown for a pull request
    Diff(diff::Options),
    /// Run the tests, and write a page and charts for each check
    Explore(cargo::TestRun),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Failure = 1,
    /// Also what clap gives for a mistake in the arguments.
    Error = 2,
    NotStronger = 3,
}

fn main() -> ExitCode {
    // `cargo model verify` runs `cargo-model model verify`.
    let arguments = std::env::args_os().enumerate();
    let arguments = arguments.filter(|(position, word)| *position != 1 || word != "model");
    let cli = Cli::parse_from(arguments.map(|(_, word)| word));
    let output = Output { is_json: cli.json };
    let exit = match &cli.command {
        Command::Init(options) => init::run(options, output),
        Command::Verify(tests) => verify::run(tests, output),
        Command::Accept(tests) => accept::run(tests, output),
        Command::Diff(options) => diff::run(options, output),
        Command::Explore(tests) => explore::run(tests, output),
    };
    ExitCode::from(exit.unwrap_or_else(|error| output.error(&error)) as u8)
}
