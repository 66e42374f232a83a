//! A real compare-and-swap loop: as processes, under shuttle, and modelled by hand.

use crate::measure::{Counts, Row, print_table, run, take_turns};
use crate::ours;
use crate::workloads::child;
use anyhow::{Context as _, Result, bail, ensure};
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use shuttle::scheduler::DfsScheduler;
use shuttle::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::Duration;

const MAX_TIME: Duration = Duration::from_secs(60);

trait Store {
    async fn stock(&self) -> i32;
    async fn swap_if(&self, seen: i32, new: i32) -> bool;
}

async fn reserve(store: &impl Store) -> bool {
    loop {
        let seen = store.stock().await;
        if seen <= 0 {
            return false;
        }
        if store.swap_if(seen, seen - 1).await {
            return true;
        }
    }
}

/// One buyer goes without.
fn stock_for(buyers: usize) -> i32 {
    buyers as i32 - 1
}

fn swap_if(stock: &mut i32, seen: i32, new: i32) -> bool {
    let is_current = *stock == seen;
    if is_current {
        *stock = new;
    }
    is_current
}

impl Store for Io<i32> {
    async fn stock(&self) -> i32 {
        self.step("reads", |stock| *stock).await
    }

    async fn swap_if(&self, seen: i32, new: i32) -> bool {
        self.step(format!("swaps {seen} for {new}"), move |stock| swap_if(stock, seen, new)).await
    }
}

#[model]
struct Searched {
    stock: i32,
    buyers: Vec<Process<i32, bool>>,
}

#[model]
impl Searched {
    fn new(buyers: usize) -> Self {
        let buyer = Process::new(|io, ()| async move { reserve(&io).await }, ());
        Self { stock: stock_for(buyers), buyers: vec![buyer; buyers] }
    }

    #[action(b in 0..self.buyers.len(), step in self.buyers[b].steps(&self.stock))]
    fn run(&mut self, b: usize, step: Step) {
        self.buyers[b].take(step, &mut self.stock);
    }

    #[invariant]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.buyers.iter().all(Process::is_finished)
    }
}

/// `past` has a bit for each value that was read, or is 0.
#[derive(Clone, Copy, State)]
enum Buyer {
    Reads { past: u8 },
    Swaps { past: u8, seen: i32 },
    Done(bool),
}

/// With `KEEPS_PAST`, it has the same graph as the processes.
#[model]
struct ByHand<const KEEPS_PAST: bool> {
    stock: i32,
    buyers: Vec<Buyer>,
}

#[model]
impl<const KEEPS_PAST: bool> ByHand<KEEPS_PAST> {
    fn new(buyers: usize) -> Self {
        Self { stock: stock_for(buyers), buyers: vec![Buyer::Reads { past: 0 }; buyers] }
    }

    #[action(b in 0..self.buyers.len())]
    fn read(&mut self, b: usize) {
        require!(let Buyer::Reads { past } = self.buyers[b]);
        let seen = self.stock;
        self.buyers[b] = if seen <= 0 { Buyer::Done(false) } else { Buyer::Swaps { past, seen } };
    }

    #[action(b in 0..self.buyers.len())]
    fn swap(&mut self, b: usize) {
        require!(let Buyer::Swaps { past, seen } = self.buyers[b]);
        self.buyers[b] = match swap_if(&mut self.stock, seen, seen - 1) {
            true => Buyer::Done(true),
            false => Buyer::Reads { past: past | u8::from(KEEPS_PAST) << (seen - 1) },
        };
    }

    #[invariant]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.buyers.iter().all(|buyer| matches!(buyer, Buyer::Done(_)))
    }
}

impl Store for AtomicI32 {
    async fn stock(&self) -> i32 {
        self.load(SeqCst)
    }

    async fn swap_if(&self, seen: i32, new: i32) -> bool {
        self.compare_exchange(seen, new, SeqCst, SeqCst).is_ok()
    }
}

/// How many schedules it ran, in at most [`MAX_TIME`].
fn under_shuttle(buyers: usize) -> usize {
    let mut config = shuttle::Config::new();
    (config.max_time, config.silence_warnings) = (Some(MAX_TIME), true);
    shuttle::Runner::new(DfsScheduler::new(None, false), config).run(move || {
        let stock = Arc::new(AtomicI32::new(stock_for(buyers)));
        // Its atomics switch threads by themselves, so the future never waits.
        let buy = |stock: Arc<AtomicI32>| {
            assert!(
                pin!(reserve(&*stock)).poll(&mut Context::from_waker(Waker::noop())).is_ready()
            );
        };
        let spawn = |stock| shuttle::thread::spawn(move || buy(stock));
        let threads: Vec<_> = vec![Arc::clone(&stock); buyers].into_iter().map(spawn).collect();
        threads.into_iter().for_each(|thread| thread.join().unwrap());
        assert_eq!(stock.load(SeqCst), 0);
    })
}

pub fn run_here(contender: &str, buyers: usize) -> Result<Counts> {
    Ok(match contender {
        "searched" => ours::counts(Checker::new(Searched::new(buyers))),
        "same-graph" => ours::counts(Checker::new(ByHand::<true>::new(buyers))),
        "no-past" => ours::counts(Checker::new(ByHand::<false>::new(buyers))),
        "shuttle" => Counts { states: under_shuttle(buyers) as u64, transitions: 0 },
        _ => bail!("there is no contender {contender:?}"),
    })
}

pub fn beside_shuttle(rounds: usize) -> Result<()> {
    println!("\n### A compare-and-swap loop, as processes and under shuttle's exhaustive search\n");
    println!("| Buyers | States | Wall s | shuttle's schedules | Wall s | Sooner by |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for buyers in 2..=6 {
        let contender = |name| child(name, &format!("buyers/{name}/{buyers}"));
        let ours = take_turns(vec![contender("searched")?], rounds)?.remove(0);
        let (states, time) = (ours.counts.context("no counts")?.states, ours.usage.wall_seconds);
        let mut shuttle = contender("shuttle")?;
        let (usage, output) = run(&mut shuttle.command)?;
        let schedules = (shuttle.read_counts)(&output)?.context("no counts")?.states;
        let (theirs, ratio) = (usage.wall_seconds, usage.wall_seconds / time);
        let ending = match theirs < MAX_TIME.as_secs_f64() {
            true => format!("{theirs:.3} | {ratio:.0}×"),
            false => "Not finished | ".to_owned(),
        };
        println!("| {buyers} | {states} | {time:.4} | {schedules} | {ending} |");
    }
    Ok(())
}

pub fn beside_a_model(rounds: usize) -> Result<()> {
    let contenders = vec![
        child("Processes, 6 buyers", "buyers/searched/6")?,
        child("By hand, the same graph", "buyers/same-graph/6")?,
        child("By hand, with no past, 7 buyers", "buyers/no-past/7")?,
    ];
    let rows = take_turns(contenders, rounds)?;
    print_table("A compare-and-swap loop, as processes and by hand", &rows);
    ensure!(rows[0].counts == rows[1].counts, "the first two should have one graph");
    let cost =
        |row: &Row| row.counts.map_or(f64::NAN, |it| row.usage.cpu_seconds / it.transitions as f64);
    println!();
    for row in &rows[1..] {
        let (ours, ratio) = (cost(&rows[0]) * 1e9, cost(&rows[0]) / cost(row));
        println!("A transition takes {ours:.0} ns, {ratio:.2}× one of \"{}\".", row.name);
    }
    Ok(())
}

#[test]
fn the_model_by_hand_has_the_graph_of_the_processes() {
    assert_eq!(run_here("searched", 4).unwrap(), run_here("same-graph", 4).unwrap());
}
