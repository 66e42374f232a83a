//! Cargo's own flags, and running the tests with them.

use crate::output::Output;
use anyhow::{Context, Result};
use clap::Args;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

pub fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub struct Packages {
    /// Only this package and its locks
    #[arg(short, long, value_name = "SPEC", conflicts_with = "exclude")]
    pub package: Vec<String>,
    /// Every package in the workspace, which is the default
    #[arg(long, alias = "all")]
    pub workspace: bool,
    /// Leave out this package and its locks
    #[arg(long, value_name = "SPEC")]
    pub exclude: Vec<String>,
    /// The path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

impl Packages {
    pub fn is_whole_workspace(&self) -> bool {
        self.workspace || self.package.is_empty()
    }
}

#[derive(Args)]
pub struct TestRun {
    /// Run only the tests whose names contain this
    filter: Option<String>,
    /// Run the tests with `cargo nextest run`
    #[arg(long)]
    nextest: bool,
    /// Arguments for the test runner
    #[arg(last = true, value_name = "ARGS")]
    runner_arguments: Vec<OsString>,
    #[command(flatten)]
    pub packages: Packages,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Args)]
#[command(next_help_heading = "Passed to cargo")]
pub struct Build {
    /// Features to turn on, apart by spaces or commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    all_features: bool,
    /// Turn off the default features
    #[arg(long)]
    no_default_features: bool,
    /// Build with the release profile
    #[arg(short, long)]
    release: bool,
    /// Build with this cargo profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// The folder for all that is built
    #[arg(long, value_name = "PATH")]
    pub target_dir: Option<PathBuf>,
    /// Test the library
    #[arg(long)]
    lib: bool,
    /// Test this binary
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Test all binaries
    #[arg(long)]
    bins: bool,
    /// Run this integration test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Test all targets that have `test = true`
    #[arg(long)]
    tests: bool,
    /// Test this example
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// Test all examples
    #[arg(long)]
    examples: bool,
    /// Test all targets
    #[arg(long)]
    all_targets: bool,
    /// How many jobs to build with
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<String>,
    /// Print less of cargo's own output
    #[arg(short, long)]
    quiet: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    frozen: bool,
}

impl TestRun {
    /// Runs every test, also after one fails, and says whether all passed.
    pub fn passes(&self, variables: &[(&str, &OsStr)], output: Output) -> Result<bool> {
        let mut cargo = command();
        cargo.args(self.arguments()).envs(variables.iter().copied());
        if output.is_json {
            cargo.stdout(std::io::stderr());
        }
        Ok(cargo.status().context("cannot run cargo")?.success())
    }

    fn arguments(&self) -> Vec<OsString> {
        let Self { packages, build, nextest, .. } = self;
        // nextest has its own `--profile`, `--jobs` and `--quiet`, or none.
        let (runner, profile, jobs, quiet): (&[_], _, _, _) = match nextest {
            true => (&["nextest", "run"], "--cargo-profile", "--build-jobs", "--cargo-quiet"),
            false => (&["test"], "--profile", "--jobs", "--quiet"),
        };
        let switches = [
            ("--no-fail-fast", true),
            ("--workspace", packages.is_whole_workspace()),
            ("--all-features", build.all_features),
            ("--no-default-features", build.no_default_features),
            ("--release", build.release),
            ("--lib", build.lib),
            ("--bins", build.bins),
            ("--tests", build.tests),
            ("--examples", build.examples),
            ("--all-targets", build.all_targets),
            (quiet, build.quiet),
            ("--locked", build.locked),
            ("--offline", build.offline),
            ("--frozen", build.frozen),
        ];
        let texts = [
            ("--package", &packages.package[..]),
            ("--exclude", &packages.exclude),
            ("--features", &build.features),
            (profile, build.profile.as_slice()),
            ("--target", &build.target),
            ("--bin", &build.bin),
            ("--test", &build.test),
            ("--example", &build.example),
            (jobs, build.jobs.as_slice()),
        ];
        let paths =
            [("--manifest-path", &packages.manifest_path), ("--target-dir", &build.target_dir)];

        let mut arguments: Vec<_> = runner.iter().map(OsString::from).collect();
        arguments.extend(switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into()));
        for (flag, values) in texts {
            arguments.extend(values.iter().map(|value| format!("{flag}={value}").into()));
        }
        for (flag, path) in paths {
            arguments.extend(path.iter().flat_map(|path| [flag.into(), path.into()]));
        }
        let filter = self.filter.iter().map(OsString::from);
        let (options, for_tests) = match nextest {
            true => split_for_nextest(filter.chain(self.runner_arguments.iter().cloned())),
            false => (filter.collect(), self.runner_arguments.clone()),
        };
        arguments.extend(options);
        if !for_tests.is_empty() {
            arguments.push("--".into());
            arguments.extend(for_tests);
        }
        arguments
    }
}

/// nextest takes its own options before a `--`, and the flags of libtest only after it. `--exact`
/// applies only to the filters that are there too.
fn split_for_nextest(
    mut arguments: impl Iterator<Item = OsString>,
) -> (Vec<OsString>, Vec<OsString>) {
    let (mut options, mut for_tests) = (Vec::new(), Vec::new());
    let mut may_be_value = false;
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let is_value = std::mem::take(&mut may_be_value);
        match (&*text, text.strip_prefix("--skip=")) {
            ("--", _) => for_tests.extend(arguments.by_ref()),
            ("--ignored" | "--include-ignored" | "--exact", _) => for_tests.push(argument),
            ("--skip", _) => for_tests.extend([argument].into_iter().chain(arguments.next())),
            (_, Some(pattern)) => for_tests.extend(["--skip".into(), pattern.into()]),
            _ if is_value || text.starts_with('-') => {
                may_be_value = text.starts_with('-');
                options.push(argument);
            }
            _ => for_tests.push(argument),
        }
    }
    (options, for_tests)
}

#[cfg(test)]
mod tests {
    use crate::{Cli, Command};
    use clap::Parser;

    fn passed_on(flags: &str) -> String {
        let cli = Cli::parse_from(format!("cargo-model verify {flags}").split_whitespace());
        let Command::Verify(tests) = cli.command else { unreachable!() };
        tests.arguments().join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn flags_reach_cargo_test() {
        assert_eq!(passed_on(""), "test --no-fail-fast --workspace");
        assert_eq!(
            passed_on("stock -p a -F x,y --profile ci --locked -- --include-ignored"),
            "test --no-fail-fast --locked --package=a --features=x,y --profile=ci stock -- --include-ignored"
        );
    }

    #[test]
    fn nextest_gets_its_own_spelling() {
        assert_eq!(
            passed_on("--nextest --profile ci -j 2 -- --retries 1"),
            "nextest run --no-fail-fast --workspace --cargo-profile=ci --build-jobs=2 --retries 1"
        );
    }

    #[test]
    fn nextest_gets_the_flags_of_libtest_after_a_separator() {
        assert_eq!(
            passed_on("--nextest -- --include-ignored --retries 1 --skip a --skip=b -- c"),
            "nextest run --no-fail-fast --workspace --retries 1 -- --include-ignored --skip a --skip b c"
        );
        assert_eq!(
            passed_on("--nextest a -- --exact b"),
            "nextest run --no-fail-fast --workspace -- a --exact b"
        );
    }
}
