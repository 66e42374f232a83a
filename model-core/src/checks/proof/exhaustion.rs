//! Calls the real function on every input.
//!
//! Inputs are tried in shells of doubling distance from zero, so a small counterexample is found
//! at once, and a theorem that holds still meets each input only once. The distance of an input is
//! that of its farthest argument.

use super::Finding;
use super::domain::{Domain, MAX_LIST_LEN, Size};
use crate::model::panics::{self, Panic};
use crate::report::words::number;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub(crate) const MAX_INPUTS: u64 = 1 << 32;
const LARGEST_JOB: u64 = 1 << 16;
const JOBS_PER_THREAD: u64 = 64;
const PROGRESS_GAP: Duration = Duration::from_millis(250);

/// A range of ranks for each parameter, standing for all their combinations.
type Block = [Range<u64>];
type Sweep = dyn Fn(&Block, &mut u64) -> bool + Sync;

/// A theorem's inputs, and the loop that tries them.
pub struct Space {
    parameters: Vec<(&'static str, Box<dyn Domain>)>,
    sweep: Box<Sweep>,
}

impl Space {
    /// `sweep` says whether the theorem is true of a whole block, and counts the inputs that met
    /// the premise.
    pub fn new(
        parameters: Vec<(&'static str, Box<dyn Domain>)>,
        sweep: impl Fn(&Block, &mut u64) -> bool + Sync + 'static,
    ) -> Self {
        Self { parameters, sweep: Box::new(sweep) }
    }

    fn sizes(&self) -> Result<Vec<u64>, Finding> {
        let max = number(MAX_LIST_LEN as u64);
        let size = |&(parameter, ref domain): &(_, Box<dyn Domain>)| match domain.size() {
            Size::Values(0) => Err(Finding::invalid(&[&format!(
                "`{parameter}` has no values, so the theorem says nothing"
            )])),
            Size::Values(size) => Ok(size),
            Size::TooLongToList => Err(Finding::incomplete(&[
                &format!("`{parameter}` has too many values to list: the limit is {max}"),
                "A plain range of integers is not listed: use one with a `require!`.",
            ])),
        };
        self.parameters.iter().map(size).collect()
    }

    /// Leaves room above, since a shell excludes its outer edge.
    fn distance(&self, parameter: usize, rank: u64) -> u128 {
        self.parameters[parameter].1.distance(rank).min(u128::MAX - 1)
    }

    /// The first input of the block that fails by itself.
    fn first_failure(&self, block: &Block) -> Option<Failure> {
        let inputs = Jobs::new(block, 1);
        (0..inputs.count).find_map(|index| {
            let input = inputs.get(index);
            let result = panics::catch(|| (self.sweep)(&input, &mut 0));
            let ranks = input.iter().map(|ranks| ranks.start).collect();
            (result != Ok(true)).then(|| Failure { ranks, panic: result.err() })
        })
    }
}

struct Failure {
    ranks: Vec<u64>,
    panic: Option<Panic>,
}

/// `progress` is told how many inputs have passed, and how many there are.
pub(crate) fn prove(space: &Space, threads: usize, progress: &mut dyn FnMut(u64, u64)) -> Finding {
    let sizes = match space.sizes() {
        Ok(sizes) => sizes,
        Err(finding) => return finding,
    };
    let product = sizes.iter().try_fold(1u64, |product, &size| product.checked_mul(size));
    let Some(inputs @ ..=MAX_INPUTS) = product else {
        let inputs = product.filter(|&it| it < u64::MAX).map_or("2^64 or more".to_owned(), number);
        return Finding::incomplete(&[
            &format!("{inputs} inputs are too many to try: the limit is {}", number(MAX_INPUTS)),
            "Write `#[theorem(by = lean)]`, or narrow a parameter with `#[theorem(p in 0..1000)]`.",
        ]);
    };
    let tally = Tally::default();
    let mut show = || progress(tally.passed.load(Relaxed).min(inputs), inputs);
    let mut search = Search { space, sizes, threads, tally: &tally, show: &mut show };
    match search.nearest_failure() {
        Err(Unrepeatable) => Finding::invalid(&[
            "an input failed, and then passed when it was tried again",
            "A theorem must depend only on its parameters.",
            "Look for a clock, a random number or a static.",
        ]),
        Ok(Some(Failure { ranks, panic })) => {
            let parameters = space.parameters.iter().zip(ranks);
            let arguments = parameters.map(|((name, domain), rank)| (*name, domain.show(rank)));
            Finding::Counterexample { arguments: arguments.collect(), panic }
        }
        Ok(None) => {
            assert_eq!(tally.passed.load(Relaxed), inputs, "the shells must cover every input");
            match tally.meeting_premise.load(Relaxed) {
                0 => Finding::premise_never_met(),
                meeting_premise => Finding::Exhausted { inputs, meeting_premise },
            }
        }
    }
}

#[derive(Default)]
struct Tally {
    passed: AtomicU64,
    meeting_premise: AtomicU64,
}

struct Unrepeatable;

type Searched = Result<Option<Failure>, Unrepeatable>;

struct Search<'a> {
    space: &'a Space,
    sizes: Vec<u64>,
    threads: usize,
    tally: &'a Tally,
    show: &'a mut dyn FnMut(),
}

impl Search<'_> {
    fn nearest_failure(&mut self) -> Searched {
        if self.sizes.is_empty() {
            return self.block(&[]);
        }
        let mut inner = 0;
        while self.ranks_within(inner) != self.sizes {
            let outer = inner.saturating_mul(2).max(1);
            if let Some(failure) = self.shell(inner..outer)? {
                return self.narrow(inner, &failure);
            }
            inner = outer;
        }
        Ok(None)
    }

    /// Bisects between a failure and the distance `inner`, within which all inputs pass.
    fn narrow(&mut self, mut inner: u128, failure: &Failure) -> Searched {
        let mut nearest = self.distance(failure);
        while inner < nearest {
            let middle = inner + (nearest - inner).div_ceil(2);
            match self.shell(inner..middle)? {
                Some(failure) => nearest = self.distance(&failure),
                None => inner = middle,
            }
        }
        // The first failure at just this distance also keeps the other arguments small.
        self.shell(nearest..nearest + 1)?.ok_or(Unrepeatable).map(Some)
    }

    fn distance(&self, failure: &Failure) -> u128 {
        let ranks = failure.ranks.iter().enumerate();
        ranks.map(|(parameter, &rank)| self.space.distance(parameter, rank)).max().unwrap_or(0)
    }

    /// For each parameter, how many of its values are nearer zero than `distance`.
    fn ranks_within(&self, distance: u128) -> Vec<u64> {
        let count = |(parameter, &size): (usize, &u64)| {
            let (mut low, mut high) = (0, size);
            while low < high {
                let middle = low.midpoint(high);
                if self.space.distance(parameter, middle) < distance {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            low
        };
        self.sizes.iter().enumerate().map(count).collect()
    }

    /// Tries the inputs at these distances, in one block for each parameter that can be the first
    /// to lie so far out.
    fn shell(&mut self, distances: Range<u128>) -> Searched {
        let (inner, outer) = (self.ranks_within(distances.start), self.ranks_within(distances.end));
        for far in (0..self.sizes.len()).rev() {
            let ranks = |i| if i < far { 0..inner[i] } else { 0..outer[i] };
            let mut block: Vec<_> = (0..self.sizes.len()).map(ranks).collect();
            block[far].start = inner[far];
            if !block.iter().any(Range::is_empty)
                && let Some(failure) = self.block(&block)?
            {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Jobs are taken in order and always finished, so the first failure is the same however the
    /// threads run.
    fn block(&mut self, block: &Block) -> Searched {
        let (space, tally, threads) = (self.space, self.tally, self.threads as u64);
        let job_size = (volume(block) / (threads * JOBS_PER_THREAD)).clamp(1, LARGEST_JOB);
        let jobs = Jobs::new(block, job_size);
        let (next, first_failed) = (AtomicU64::new(0), AtomicU64::new(jobs.count));
        let work = || {
            while let index = next.fetch_add(1, Relaxed)
                && index < first_failed.load(Relaxed)
            {
                let (job, mut meeting_premise) = (jobs.get(index), 0);
                if panics::catch(|| (space.sweep)(&job, &mut meeting_premise)) == Ok(true) {
                    tally.passed.fetch_add(volume(&job), Relaxed);
                    tally.meeting_premise.fetch_add(meeting_premise, Relaxed);
                } else {
                    first_failed.fetch_min(index, Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            let (working, all_done) = mpsc::channel::<()>();
            for _ in 0..threads.min(jobs.count) {
                let working = working.clone();
                scope.spawn(move || {
                    work();
                    drop(working);
                });
            }
            drop(working);
            while all_done.recv_timeout(PROGRESS_GAP) == Err(RecvTimeoutError::Timeout) {
                (self.show)();
            }
        });
        match first_failed.into_inner() {
            index if index == jobs.count => Ok(None),
            index => space.first_failure(&jobs.get(index)).ok_or(Unrepeatable).map(Some),
        }
    }
}

fn volume(block: &Block) -> u64 {
    block.iter().map(|ranks| ranks.end - ranks.start).product()
}

/// A block cut into smaller ones, in the order of nested loops.
struct Jobs<'a> {
    block: &'a Block,
    /// How many ranks of each parameter a job takes.
    strides: Vec<u64>,
    count: u64,
}

impl<'a> Jobs<'a> {
    fn new(block: &'a Block, largest: u64) -> Self {
        let mut jobs = Self { block, strides: vec![1; block.len()], count: 1 };
        let mut room = largest;
        for (ranks, stride) in block.iter().zip(&mut jobs.strides).rev() {
            let length = ranks.end - ranks.start;
            *stride = length.min(room);
            room /= *stride;
            jobs.count *= length.div_ceil(*stride);
        }
        jobs
    }

    fn get(&self, mut index: u64) -> Vec<Range<u64>> {
        let mut job = self.block.to_vec();
        for (ranks, &stride) in job.iter_mut().zip(&self.strides).rev() {
            let pieces = (ranks.end - ranks.start).div_ceil(stride);
            ranks.start += index % pieces * stride;
            ranks.end = ranks.end.min(ranks.start + stride);
            index /= pieces;
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use super::super::domain::Given;
    use super::*;
    use std::marker::PhantomData;
    use std::ops::RangeInclusive;
    use std::sync::{Arc, Mutex};

    fn space(
        ranges: [RangeInclusive<i16>; 3],
        theorem: impl Fn([i16; 3]) -> bool + Sync + 'static,
    ) -> Space {
        let [a, b, c] = ranges.map(|range| Given(PhantomData::<i16>, range).domain());
        let parameters = [&a, &b, &c].map(|domain| ("n", Box::new(domain.clone()) as _));
        Space::new(parameters.into(), move |block, met| {
            *met += volume(block);
            let (a, b, c) = (a.part(&block[0]), b.part(&block[1]), c.part(&block[2]));
            a.all(|a| b.all(|b| c.all(|c| theorem([a, b, c]))))
        })
    }

    fn inputs() -> impl Iterator<Item = [i16; 3]> {
        (-40..=9).flat_map(|a| (3..=70).flat_map(move |b| (-5..=5).map(move |c| [a, b, c])))
    }

    #[test]
    fn every_input_is_tried_once() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let space = space([-40..=9, 3..=70, -5..=5], move |input| {
            log.lock().unwrap().push(input);
            true
        });
        let finding = prove(&space, 3, &mut |_, _| ());
        assert_eq!(finding, Finding::Exhausted { inputs: 37_400, meeting_premise: 37_400 });
        let mut seen = seen.lock().unwrap();
        seen.sort_unstable();
        assert!(seen.iter().copied().eq(inputs()));
    }

    #[test]
    fn the_nearest_failure_is_found_by_any_number_of_threads() {
        let distance = |input: &[i16]| input.iter().map(|n| n.abs()).max();
        for seed in 0..12 {
            let holds = move |input: [i16; 3]| fxhash::hash64(&(seed, input)) % 4_999 != 0;
            let nearest = inputs().filter(|&input| !holds(input)).map(|i| distance(&i)).min();
            let space = space([-40..=9, 3..=70, -5..=5], holds);
            let finding = prove(&space, 1, &mut |_, _| ());
            assert_eq!(finding, prove(&space, 5, &mut |_, _| ()));
            let Finding::Counterexample { arguments, .. } = finding else { panic!("{finding:?}") };
            let found: Vec<i16> = arguments.iter().map(|(_, n)| n.parse().unwrap()).collect();
            assert_eq!(Some(distance(&found)), nearest);
        }
    }

    #[test]
    fn a_slow_sweep_shows_progress() {
        let (shown, wait) = mpsc::channel();
        let wait = Mutex::new(wait);
        let space = space([0..=0, 0..=0, 0..=1], move |input| {
            input[2] == 0 || wait.lock().unwrap().iter().any(|progress| progress == (1, 2))
        });
        let finding = prove(&space, 1, &mut |passed, all| shown.send((passed, all)).unwrap());
        assert_eq!(finding, Finding::Exhausted { inputs: 2, meeting_premise: 2 });
    }
}
