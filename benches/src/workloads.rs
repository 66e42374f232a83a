//! What is measured, and by whom.

use crate::measure::{
    Contender, Counts, compare, compare_rows, median, print_table, run, take_turns,
};
use crate::on_collections::{btree, inline};
use crate::ours::raft::liveness::FairRaft;
use crate::ours::{self, ewd840, two_phase_arrays, two_phase_sets};
use crate::peers::{self, hand_packed, spin, stateright_counts};
use crate::{floor, processes, records, user_crates};
use anyhow::{Context, Result, bail};
use model_core::prelude::*;
use std::process::Command;
use std::time::Instant;

type Workload = fn(usize) -> Result<()>;

pub const ALL: &[(&str, Workload)] = &[
    ("arrays-8", |rounds| {
        against_stateright(
            "TwoPhase, 8 managers, arrays",
            "arrays-8",
            "arrays-8",
            Vec::new(),
            rounds,
        )
    }),
    ("arrays-9", |rounds| {
        let others = spin::two_phase(9)?
            .into_iter()
            .chain([child("packed by hand, no rule", "packed/9")?])
            .collect();
        against_stateright("TwoPhase, 9 managers, arrays", "arrays-9", "arrays-9", others, rounds)
    }),
    ("sets", |rounds| {
        against_stateright(
            "TwoPhase, 8 managers, `Vec` and `Set` (Stateright: `BTreeSet`)",
            "sets",
            "btree",
            Vec::new(),
            rounds,
        )
    }),
    ("btree", |rounds| {
        against_stateright(
            "TwoPhase, 8 managers, `Vec` and `BTreeSet`",
            "btree",
            "btree",
            Vec::new(),
            rounds,
        )
    }),
    ("paxos", |rounds| {
        on_both_families("Paxos, 3 acceptors, 2 values, 4 ballots", "paxos", rounds)
    }),
    ("store", |rounds| {
        on_both_families("KeyValueStore, 2 keys, 2 values, 3 transactions", "store", rounds)
    }),
    ("mutex", |rounds| with_floor("Lamport's mutex, 3 processes", "mutex", Vec::new(), rounds)),
    ("commit", |rounds| {
        with_floor("Paxos Commit, 2 managers, 3 acceptors", "commit", Vec::new(), rounds)
    }),
    ("raft", |rounds| with_floor("Raft, 3 servers, 4 terms", "raft", Vec::new(), rounds)),
    ("raft-checks", |rounds| {
        let checks = [
            ("safety", "raft"),
            ("with symmetry", "symmetric-raft"),
            ("with liveness", "live-raft"),
        ];
        let children = checks.iter().map(|(label, name)| child(label, &format!("ours/{name}")));
        print_table(
            "Raft, 3 servers, 4 terms",
            &take_turns(children.collect::<Result<_>>()?, rounds)?,
        );
        Ok(())
    }),
    ("two-threads", two_threads),
    ("unoptimized", user_crates::unoptimized),
    ("profiles", user_crates::profiles),
    ("build", user_crates::build_cost),
    ("conformance", user_crates::conformance),
    ("overlap", user_crates::overlap),
    ("parts", user_crates::parts),
    ("shuttle", processes::beside_shuttle),
    ("processes", processes::beside_a_model),
    ("log", records::log),
    ("histories", records::histories),
    ("long-history", records::long_history),
    ("abd", records::abd),
    ("locks", locks),
    ("growth", growth),
    ("small", small),
    ("liveness", |rounds| {
        let ours = [
            child("model-core, safety", "ours/ring")?,
            child("model-core, with `Detects`", "ours/live-ring")?,
        ];
        compare("EWD840, 8 nodes", ours.into_iter().chain(spin::ewd840(8)?).collect(), rounds)
    }),
    ("symmetry", |rounds| {
        compare(
            "TwoPhase, 12 symmetric managers",
            vec![child("model-core", "ours/symmetric")?],
            rounds,
        )
    }),
];

/// The work of one child process.
pub fn run_here(name: &str) -> Result<()> {
    let counts: Counts = match name.split('/').collect::<Vec<_>>()[..] {
        ["ours", "arrays-8"] => ours::counts(Checker::new(two_phase_arrays::TwoPhase::<8>::new())),
        ["ours", "arrays-9"] => ours::counts(Checker::new(two_phase_arrays::TwoPhase::<9>::new())),
        ["ours", "arrays-10"] => {
            ours::counts(Checker::new(two_phase_arrays::TwoPhase::<10>::new()))
        }
        ["ours", "sets"] => ours::counts(Checker::new(two_phase_sets::inline::TwoPhase::new(8))),
        ["ours", "btree"] => ours::counts(Checker::new(two_phase_sets::btree::TwoPhase::new(8))),
        ["ours", "paxos"] => ours::counts(Checker::new(inline::paxos().0)),
        ["ours", "paxos-btree"] => ours::counts(Checker::new(btree::paxos().0)),
        ["ours", "store"] => ours::counts(Checker::new(inline::store().0)),
        ["ours", "store-btree"] => ours::counts(Checker::new(btree::store().0)),
        ["ours", "mutex"] => ours::counts(Checker::new(peers::mutex::start().0)),
        ["ours", "commit"] => ours::counts(Checker::new(peers::paxos_commit::start().0)),
        ["ours", "raft"] => ours::counts(Checker::new(peers::raft::start().0)),
        ["ours", "symmetric-raft"] => ours::counts(Checker::new(peers::raft::start().0).symmetry()),
        ["ours", "live-raft"] => {
            ours::counts(Checker::new(FairRaft { raft: peers::raft::start().0 }))
        }
        ["ours", "idle"] => ours::counts(Checker::new(two_phase_sets::inline::TwoPhase::new(1))),
        ["ours", "ring"] => ours::counts(Checker::from_states(ewd840::safe::Ring::<8>::starts())),
        ["ours", "live-ring"] => {
            ours::counts(Checker::from_states(ewd840::live::Ring::<8>::starts()))
        }
        ["ours", "symmetric"] => {
            ours::counts(Checker::new(ours::two_phase::TwoPhase::new(12)).symmetry())
        }
        ["floor", model] => return print_floor(model),
        ["buyers", contender, buyers] => processes::run_here(contender, buyers.parse()?)?,
        ["packed", managers] => hand_packed::two_phase(managers.parse()?),
        ["stateright", model, threads] => match (model, threads.parse()?) {
            ("arrays-8", threads) => {
                stateright_counts(peers::two_phase_arrays::TwoPhase::<8>, threads)
            }
            ("arrays-9", threads) => {
                stateright_counts(peers::two_phase_arrays::TwoPhase::<9>, threads)
            }
            ("btree", threads) => stateright_counts(peers::two_phase_sets::TwoPhase(8), threads),
            ("paxos", threads) => stateright_counts(inline::paxos(), threads),
            ("paxos-btree", threads) => stateright_counts(btree::paxos(), threads),
            ("store", threads) => stateright_counts(inline::store(), threads),
            ("store-btree", threads) => stateright_counts(btree::store(), threads),
            ("mutex", threads) => stateright_counts(peers::mutex::start(), threads),
            ("commit", threads) => stateright_counts(peers::paxos_commit::start(), threads),
            ("raft", threads) => stateright_counts(peers::raft::start(), threads),
            _ => bail!("Stateright has no model {model:?}"),
        },
        _ => bail!("there is no child {name:?}"),
    };
    counts.print();
    Ok(())
}

pub fn child(label: &str, name: &str) -> Result<Contender> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--child", name]);
    Ok(Contender::new(label, command))
}

fn against_stateright(
    title: &str,
    ours: &str,
    theirs: &str,
    others: Vec<Contender>,
    rounds: usize,
) -> Result<()> {
    compare(title, with_stateright(ours, theirs, others)?, rounds)
}

fn with_stateright(ours: &str, theirs: &str, others: Vec<Contender>) -> Result<Vec<Contender>> {
    let mut contenders = vec![
        child("model-core", &format!("ours/{ours}"))?,
        child("Stateright", &format!("stateright/{theirs}/1"))?,
    ];
    contenders.extend(others);
    Ok(contenders)
}

fn on_both_families(title: &str, model: &str, rounds: usize) -> Result<()> {
    let others = vec![
        child("model-core, std's collections", &format!("ours/{model}-btree"))?,
        child("Stateright, std's collections", &format!("stateright/{model}-btree/1"))?,
    ];
    with_floor(title, model, others, rounds)
}

fn with_floor(title: &str, model: &str, others: Vec<Contender>, rounds: usize) -> Result<()> {
    let rows = compare_rows(title, with_stateright(model, model, others)?, rounds)?;
    let (_, seconds) = run(&mut child("", &format!("floor/{model}"))?.command)?;
    let share = 100.0 * seconds.trim().parse::<f64>()? / rows[0].usage.cpu_seconds;
    println!("\nThe model's own code takes {} s, or {share:.0}% of the first row.", seconds.trim());
    let (idle, _) = run(&mut child("", "ours/idle")?.command)?;
    let states = rows[0].counts.context("no counts")?.states as f64;
    println!(
        "A process with a tiny search takes {:.1} MiB. Beyond that, a state takes {:.1} bytes.",
        idle.peak_bytes / f64::from(1 << 20),
        (rows[0].usage.peak_bytes - idle.peak_bytes) / states
    );
    Ok(())
}

fn print_floor(model: &str) -> Result<()> {
    let seconds = match model {
        "paxos" => floor::seconds(inline::paxos()),
        "store" => floor::seconds(inline::store()),
        "mutex" => floor::seconds(peers::mutex::start()),
        "commit" => floor::seconds(peers::paxos_commit::start()),
        "raft" => floor::seconds(peers::raft::start()),
        _ => bail!("no floor is measured for {model:?}"),
    };
    println!("{seconds:.2}");
    Ok(())
}

/// Apart from the rest, since wall time means something only on an idle machine.
fn two_threads(rounds: usize) -> Result<()> {
    for model in ["arrays-9", "btree", "paxos", "store"] {
        let contenders = vec![
            child("model-core", &format!("ours/{model}"))?,
            child("Stateright, 2 threads", &format!("stateright/{model}/2"))?,
        ];
        compare(&format!("Wall time against two threads: {model}"), contenders, rounds)?;
    }
    Ok(())
}

fn locks(rounds: usize) -> Result<()> {
    for model in ["arrays-8", "sets", "paxos", "store"] {
        let mut locked = child("locked", &format!("ours/{model}"))?;
        let home = user_crates::workspace().join("target/benchmark/locks");
        let variables = [(ours::LOCK_VARIABLE, model), ("MODEL_LOCK", "accept")];
        locked.command.envs(variables).env("CARGO_MANIFEST_DIR", home).env_remove("CI");
        let contenders = vec![child("without a lock", &format!("ours/{model}"))?, locked];
        compare(&format!("The cost of a lock: {model}"), contenders, rounds)?;
    }
    Ok(())
}

fn growth(rounds: usize) -> Result<()> {
    let rows = take_turns(
        vec![child("8 managers", "ours/arrays-8")?, child("10 managers", "ours/arrays-10")?],
        rounds,
    )?;
    print_table("Growth: TwoPhase, arrays", &rows);
    let nanoseconds = |row: usize| {
        anyhow::Ok(
            rows[row].usage.cpu_seconds * 1e9
                / rows[row].counts.context("no counts")?.transitions as f64,
        )
    };
    let (small, large) = (nanoseconds(0)?, nanoseconds(1)?);
    println!(
        "\nA transition takes {small:.1} ns with 8 managers and {large:.1} ns with 10: {:.2}×.",
        large / small
    );
    Ok(())
}

fn small(rounds: usize) -> Result<()> {
    let check = |_| {
        let started = Instant::now();
        // A limit on memory shows that no large table is reserved.
        let report = Checker::new(ours::naive::Naive::default()).max_memory(64 << 10).run();
        assert_eq!(report.states(), 729);
        started.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<_> = (0..rounds * 100).map(check).collect();
    println!("\n### Small: the todo model, 729 states and three traces, within 64 KiB\n");
    println!(
        "The first check takes {:.2} ms, and the median one {:.2} ms.",
        times[0],
        median(times.clone())
    );
    Ok(())
}
