//! Measures what a user meets: a crate of their own with one model, under plain `cargo test`.

use crate::measure::{Contender, Usage, compare, median, median_usage, run};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const OURS: &str = concat!(
    include_str!("ours/two_phase_arrays.rs"),
    r#"
#[test]
fn check() {
    let report = verify(TwoPhase::<7>::new());
    println!("counted {} {}", report.states(), report.transitions());
}"#
);

const STATERIGHT: &str = concat!(
    include_str!("peers/two_phase_arrays.rs"),
    r#"
#[test]
fn check() {
    use stateright::Checker;
    let checker = TwoPhase::<7>.checker().spawn_bfs().join();
    checker.assert_properties();
    println!("counted {} {}", checker.unique_state_count(), checker.state_count() - 1);
}"#
);

const OPTIMIZED: &str = "[profile.test]\nopt-level = 2";
const RELEASE: &str = "8ad85a8";

const WALLET: &str = include_str!("ours/wallet.rs");
const PLANT: &str = include_str!("ours/plant.rs");

/// The time includes the usual check that comes first.
const OVERLAP: &str = concat!(
    include_str!("../../tests/interop/on_tokio.rs"),
    r#"
#[test]
fn measured() {
    let check = || check().config(proptest::test_runner::Config::with_cases(0));
    let run = |_| check().run_overlapping(|_| System::new(None)).schedules();
    println!("schedules {} ", (0..1_000).map(run).sum::<u64>());
}"#
);

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in the workspace")
}

pub struct UserCrate(PathBuf);

impl UserCrate {
    pub fn new(name: &str, dependency: &str, profile: &str, test: &str) -> Result<Self> {
        let folder = workspace().join("target/benchmark").join(name);
        fs::create_dir_all(folder.join("tests"))?;
        let package = "[package]\nname = \"user\"\nedition = \"2024\"\n\n[workspace]";
        fs::write(
            folder.join("Cargo.toml"),
            format!("{package}\n\n[dev-dependencies]\n{dependency}\n\n{profile}\n"),
        )?;
        fs::write(folder.join("tests/model.rs"), test)?;
        fs::copy(workspace().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self(folder))
    }

    pub fn ours(name: &str, profile: &str, test: &str) -> Result<Self> {
        Self::new(
            name,
            &format!("model-core = {{ path = {:?} }}", workspace().join("model-core")),
            profile,
            test,
        )
    }

    pub fn released(profile: &str, test: &str) -> Result<Self> {
        let source = format!("git = \"file://{}\", rev = \"{RELEASE}\"", workspace().display());
        Self::new("released", &format!("model-core = {{ {source} }}"), profile, test)
    }

    fn stateright() -> Result<Self> {
        Self::new("stateright", "stateright = \"0.31\"", "", STATERIGHT)
    }

    fn cargo(&self, arguments: &[&str]) -> Result<(Usage, String)> {
        run(Command::new(env!("CARGO"))
            .args(arguments)
            // As for a dependency from a registry or from git, which Stateright is.
            .args(["--config", "profile.dev.package.\"*\".incremental=false"])
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR"))
    }

    pub fn contender(&self, name: &str) -> Result<Contender> {
        let (_, messages) = self.cargo(&["test", "--no-run", "--message-format=json"])?;
        let executable = |line| {
            Some(
                serde_json::from_str::<serde_json::Value>(line).ok()?["executable"]
                    .as_str()?
                    .to_owned(),
            )
        };
        let mut command =
            Command::new(messages.lines().find_map(executable).context("cargo built no test")?);
        command.arg("--nocapture");
        Ok(Contender::new(name, command))
    }

    fn dependency_count(&self) -> Result<usize> {
        let (_, tree) = self.cargo(&["tree", "--prefix", "none"])?;
        Ok(tree
            .lines()
            .skip(1)
            .map(|line| line.trim_end_matches(" (*)"))
            .collect::<BTreeSet<_>>()
            .len())
    }

    fn clean_build(&self) -> Result<Usage> {
        self.cargo(&["clean"])?;
        Ok(self.cargo(&["test", "--no-run"])?.0)
    }
}

pub fn unoptimized(rounds: usize) -> Result<()> {
    let contenders = vec![
        UserCrate::ours("ours", "", OURS)?.contender("model-core")?,
        UserCrate::stateright()?.contender("Stateright")?,
    ];
    compare("TwoPhase, 7 managers, arrays, under plain `cargo test`", contenders, rounds)
}

pub fn profiles(rounds: usize) -> Result<()> {
    let profiles = [
        OPTIMIZED,
        "[profile.test]\nopt-level = 1",
        "[profile.test.package.model-core]\nopt-level = 3",
        "",
    ];
    let contender = |(position, profile): (usize, &&str)| {
        let name = if profile.is_empty() {
            "no profile line".to_owned()
        } else {
            format!("`{}`", profile.replace('\n', "` `"))
        };
        UserCrate::ours(&format!("profile-{position}"), profile, OURS)?.contender(&name)
    };
    let contenders = profiles.iter().enumerate().map(contender).collect::<Result<_>>()?;
    compare("Profile lines: TwoPhase, 7 managers, arrays, under `cargo test`", contenders, rounds)
}

pub fn conformance(rounds: usize) -> Result<()> {
    let contenders = vec![
        UserCrate::released(OPTIMIZED, WALLET)?.contender(RELEASE)?,
        UserCrate::ours("profile-0", OPTIMIZED, WALLET)?.contender("model-core")?,
    ];
    compare("Conformance of a model with no pick and no internal action", contenders, rounds)
}

pub fn parts(rounds: usize) -> Result<()> {
    for (folder, profile, title) in
        [("profile-0", OPTIMIZED, "7 tanks, optimized"), ("ours", "", "6 tanks, unoptimized")]
    {
        let user = UserCrate::ours(folder, profile, PLANT)?;
        let contender = |name| {
            let mut test = user.contender(name)?;
            let size = if profile.is_empty() { "six" } else { "seven" };
            test.command.arg(format!("{name}::{size}_tanks"));
            Ok(test)
        };
        let contenders = ["flat", "with_parts", "with_helpers"].map(contender);
        let title = format!("Parts and helpers: {title}");
        compare(&title, contenders.into_iter().collect::<Result<_>>()?, rounds)?;
    }
    Ok(())
}

pub fn overlap(rounds: usize) -> Result<()> {
    let dependencies = format!(
        "model-core = {{ path = {:?}, features = [\"tokio\"] }}\ntokio = \"1\"\n\
         proptest = {{ version = \"1\", default-features = false }}",
        workspace().join("model-core")
    );
    let mut test = UserCrate::new("overlap", &dependencies, OPTIMIZED, OVERLAP)?.contender("")?;
    test.command.arg("measured");
    let rate = |_| {
        let (usage, output) = run(&mut test.command)?;
        let schedules = output.split("schedules ").nth(1).and_then(|it| it.split(' ').next());
        Ok(schedules.context("it printed no count")?.parse::<f64>()? / usage.cpu_seconds)
    };
    let rates: Vec<_> = (0..rounds).map(rate).collect::<Result<_>>()?;
    println!("\n### Overlapping calls\n\nA second runs {:.0} schedules.", median(rates));
    Ok(())
}

pub fn build_cost(rounds: usize) -> Result<()> {
    let crates = [
        ("model-core", UserCrate::ours("ours", "", OURS)?),
        ("Stateright", UserCrate::stateright()?),
    ];
    let mut builds = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        for ((_, user), builds) in crates.iter().zip(&mut builds) {
            builds.push(user.clean_build()?);
        }
    }
    println!("\n### A clean `cargo test --no-run` of a crate with one model\n");
    println!("| Dependency | Crates | CPU s | Wall s |\n|---|--:|--:|--:|");
    for ((name, user), builds) in crates.iter().zip(&builds) {
        let Usage { cpu_seconds, wall_seconds, .. } = median_usage(builds);
        println!(
            "| {name} | {} | {cpu_seconds:.1} | {wall_seconds:.1} |",
            user.dependency_count()?
        );
    }

    let rebuild = |edit| {
        Ok(UserCrate::ours("ours", "", &thirty_actions(edit))?.cargo(&["test", "--no-run"])?.0)
    };
    let rebuilds: Vec<_> = (0..=rounds).map(rebuild).collect::<Result<_>>()?;
    println!(
        "\nRebuilding a model of 30 actions after an edit takes {:.1} s.",
        median_usage(&rebuilds[1..]).wall_seconds
    );
    Ok(())
}

fn thirty_actions(edit: usize) -> String {
    let action = |n| {
        format!(
            "#[action(i in 0..3, item in &self.pending)]
            fn action_{n}(&mut self, i: usize, item: u8, is_lost: bool) {{
                require!(self.counts[i] < {n} && self.log.len() < {edit});
                self.pending.remove(&item);
                if !is_lost {{ self.counts[i] += 1; self.log.push(item); }}
            }}"
        )
    };
    format!(
        "use model_core::prelude::*;
        #[model] #[derive(Default)] struct Large {{ counts: [u8; 3], pending: Set<u8>, log: Vec<u8> }}
        #[model] impl Large {{ {} #[invariant] fn is_short(&self) -> bool {{ self.log.len() < 9 }} }}
        #[test] fn check() {{ verify(Large::default()); }}",
        (1..=30).map(action).collect::<String>()
    )
}
