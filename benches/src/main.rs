//! Runs model-core beside its peers, and prints what `docs/performance.md` holds.
//!
//! `cargo run --release -p model-benches -- [--rounds N] [WORKLOAD…]`

mod floor;
mod measure;
mod on_collections;
mod ours;
mod peers;
mod processes;
mod records;
mod user_crates;
mod workloads;

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let (mut rounds, mut wanted) = (3, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--child" => {
                return workloads::run_here(&arguments.next().context("--child needs a name")?);
            }
            "--rounds" => {
                let count = arguments.next().and_then(|count| count.parse().ok());
                rounds = count
                    .filter(|&count| count > 0)
                    .context("--rounds needs a number above zero")?;
            }
            name if workloads::ALL.iter().any(|(known, _)| *known == name) => wanted.push(argument),
            name => {
                let names: Vec<_> = workloads::ALL.iter().map(|(name, _)| *name).collect();
                bail!("there is no workload {name:?}; the workloads are: {}", names.join(", "));
            }
        }
    }
    if cfg!(debug_assertions) {
        bail!("add --release: an unoptimized benchmark measures nothing");
    }
    for (name, run) in workloads::ALL {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run(rounds).with_context(|| format!("in the workload {name}"))?;
        }
    }
    Ok(())
}
