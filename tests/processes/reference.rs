//! Random programs, searched as processes and run from the start in every schedule.

use futures_lite::future::{BoxedLocal, or, zip};
use model_core::prelude::*;
use model_core::process::{Io, Process, Step};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::future::poll_fn;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

type World = [u8; 2];

/// A number below `bound` that looks random, and depends on `key` alone.
fn pick(key: impl Hash, bound: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() % bound
}

/// What a step does, given the value that its program has in hand.
#[derive(Clone, Copy)]
struct Operation {
    seed: u64,
    value: u8,
}

impl Operation {
    fn choices(self) -> u8 {
        1 + u8::from(self.seed.is_multiple_of(4))
    }

    fn is_enabled(self, world: &World) -> bool {
        self.seed % 16 != 1 || world[0] != 1
    }

    fn apply(self, world: &mut World, choice: u8) -> u8 {
        let cell = &mut world[pick((self.seed, "cell"), 2) as usize];
        match pick((self.seed, choice), 3) {
            0 => *cell,
            1 => std::mem::replace(cell, (self.value + 1) % 3),
            _ => {
                *cell = (*cell + 1) % 3;
                choice
            }
        }
    }
}

trait Host: Clone + 'static {
    async fn perform(self, operation: Operation) -> u8;
    fn between_statements(&self, _position: u8, _value: u8) {}
}

/// The seed decides the statement. Few have different labels, so equal ones meet.
fn statement(host: impl Host, seed: u64, depth: u8, value: u8) -> BoxedLocal<u8> {
    Box::pin(async move {
        let inner =
            |n: u8, value| statement(host.clone(), pick((seed, n), u64::MAX), depth - 1, value);
        match if depth == 0 { 0 } else { pick(seed, 8) } {
            0 | 1 => host.perform(Operation { seed, value }).await,
            2 => inner(u8::from(value == 0), value).await,
            3 => {
                let (a, b) = zip(inner(0, value), inner(1, value)).await;
                (a + 2 * b) % 3
            }
            4 => or(inner(0, value), inner(1, value)).await,
            5 => {
                let mut value = value;
                for _ in 0..2 {
                    value = inner(0, value).await;
                    if value == 0 {
                        break;
                    }
                }
                value
            }
            6 => {
                let value = inner(0, value).await;
                if value == 2 {
                    // Without the hook, which would print it.
                    std::panic::resume_unwind(Box::new("it is 2"));
                }
                value
            }
            _ => inner(1, inner(0, value).await).await,
        }
    })
}

async fn program(host: impl Host, seed: u64) -> u8 {
    let mut value = 0;
    for (position, depth) in [(0, 1 + u8::from(seed.is_multiple_of(3))), (1, 1)] {
        host.between_statements(position, value);
        value = statement(host.clone(), pick((seed, position), u64::MAX), depth, value).await;
    }
    value
}

#[derive(Clone)]
struct Searched {
    io: Io<World>,
    has_checkpoints: bool,
}

impl Host for Searched {
    async fn perform(self, it: Operation) -> u8 {
        let label = format!("takes step {}", it.seed % 2);
        if it.choices() > 1 {
            self.io.step_any(label, 0..it.choices(), move |world, n| it.apply(world, n)).await
        } else {
            self.io.step_when(label, move |w| it.is_enabled(w), move |w| it.apply(w, 0)).await
        }
    }

    fn between_statements(&self, position: u8, value: u8) {
        if self.has_checkpoints {
            self.io.checkpoint((position, value));
        }
    }
}

/// A world, and the result of each program.
type Sight = (World, [Option<u8>; 2]);

fn is_bad(seed: u64, sight: &Sight) -> bool {
    pick((seed, sight), 40) == 0
}

thread_local!(static SEEN: RefCell<BTreeSet<Sight>> = RefCell::default());

#[model]
struct Pair {
    #[constant]
    seed: u64,
    world: World,
    both: [Process<World, u8>; 2],
}

#[model]
impl Pair {
    #[action(p in 0..2, step in self.both[p].steps(&self.world))]
    fn run(&mut self, p: usize, step: Step) {
        self.both[p].take(step, &mut self.world);
        SEEN.with_borrow_mut(|seen| seen.insert(self.sight()));
    }

    fn sight(&self) -> Sight {
        (self.world, self.both.each_ref().map(|it| it.result().copied()))
    }

    #[invariant]
    fn is_good(&self) -> bool {
        !is_bad(self.seed, &self.sight())
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.both.iter().all(Process::is_finished)
    }
}

/// The steps that were asked for. Each is still wanted while its future holds the answer's slot.
type Slot = Rc<RefCell<Option<u8>>>;

#[derive(Clone, Default)]
struct Naive(Rc<RefCell<Vec<(Operation, Slot)>>>);

impl Host for Naive {
    async fn perform(self, operation: Operation) -> u8 {
        let slot = Slot::default();
        self.0.borrow_mut().push((operation, Rc::clone(&slot)));
        poll_fn(|_| slot.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// The position of a step among those that were asked for, and its choice.
type Move = (usize, u8);

/// What is seen after this schedule, and how it can go on.
fn run(seeds: [u64; 2], schedule: &[Move]) -> (Sight, Vec<Move>) {
    let (host, mut world, mut results) = (Naive::default(), [0; 2], [None; 2]);
    let mut futures = seeds.map(|seed| Box::pin(program(host.clone(), seed)));
    for next in schedule.iter().map(Some).chain([None]) {
        for (future, result) in futures.iter_mut().zip(&mut results).filter(|it| it.1.is_none()) {
            if let Poll::Ready(value) =
                future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                *result = Some(value);
            }
        }
        if let Some(&(position, choice)) = next {
            let (operation, slot) = &host.0.borrow()[position];
            slot.replace(Some(operation.apply(&mut world, choice)));
        }
    }
    let asked = host.0.take().into_iter().enumerate();
    let enabled =
        asked.filter(|(_, (it, slot))| Rc::strong_count(slot) > 1 && it.is_enabled(&world));
    let moves = enabled.flat_map(|(at, (it, _))| (0..it.choices()).map(move |n| (at, n)));
    ((world, results), moves.collect())
}

#[derive(Debug, Default, PartialEq)]
struct Found {
    shortest: BTreeMap<&'static str, usize>,
    seen: BTreeSet<Sight>,
}

/// `None` if there are too many to run quickly.
fn in_every_schedule(seed: u64, seeds: [u64; 2]) -> Option<Found> {
    let (mut found, mut schedules) = (Found::default(), vec![Vec::new()]);
    for position in 0..1500 {
        let Some(schedule) = schedules.get(position).cloned() else { return Some(found) };
        let mut note = |name| _ = found.shortest.entry(name).or_insert(schedule.len());
        let Ok((sight, moves)) = std::panic::catch_unwind(|| run(seeds, &schedule)) else {
            note("panic");
            continue;
        };
        if is_bad(seed, &sight) {
            note("is_good");
        }
        if moves.is_empty() && sight.1.contains(&None) {
            note("deadlock");
        }
        found.seen.insert(sight);
        schedules.extend(moves.into_iter().map(|next| [&schedule[..], &[next]].concat()));
    }
    None
}

#[test]
fn verdicts_and_shortest_traces_agree_with_every_schedule() {
    let mut tally = BTreeMap::<_, u32>::new();
    for seed in 0..120 {
        let seeds = [2 * seed, 2 * seed + seed % 2];
        let Some(expected) = in_every_schedule(seed, seeds) else { continue };
        for has_checkpoints in [false, true] {
            let searched =
                |io, (seed, has_checkpoints)| program(Searched { io, has_checkpoints }, seed);
            let both = seeds.map(|seed| Process::new(searched, (seed, has_checkpoints)));
            let start = Pair { seed, world: [0; 2], both };
            SEEN.set([start.sight()].into());
            let report = Checker::new(start).run();
            let names = ["is_good", "deadlock", "panic"].into_iter();
            let shortest = names.filter_map(|it| Some((it, report.counterexample(it)?.len())));
            let found = Found { shortest: shortest.collect(), seen: SEEN.take() };
            assert_eq!(found, expected, "seed {seed}:\n{report}");
            let verdict = if found.shortest.is_empty() { Verdict::Holds } else { Verdict::Broken };
            assert_eq!(report.verdict(), verdict, "seed {seed}:\n{report}");
        }
        let passes = expected.shortest.is_empty().then_some("holds");
        expected
            .shortest
            .into_keys()
            .chain(passes)
            .for_each(|it| *tally.entry(it).or_default() += 1);
    }
    assert!(tally.len() == 4 && tally.values().all(|&count| count >= 3), "{tally:?}");
}
