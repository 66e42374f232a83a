//! Tests that the code repeats itself, and that its checkpoints and views leave nothing out.
//!
//! The tables are an automaton, and all three claims say the same of it: the real code, given the
//! inputs along any path, does what the path says. So each test is a path. Those that matter go
//! through a *merge*, an edge after which the tables go on with another history than the true one.

use super::datum::{Datum, Shared};
use super::history::History;
use super::program::{Live, Operation, Status, Trouble, watched};
use super::tables::{self, Edge, Tables};
use super::wording::{self, Behaviour, Parting};
use crate::explore::repeat::REPEATS;
use crate::model::interrupt::{Interrupt, Interrupted};
use crate::model::panics;
use crate::model::real_code::{self, Complaint};
use crate::state::hash::{MixedMap, combine};
use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

const ROUNDS: usize = 128;
/// However large the tables, this many merges into each value are followed by every step after it.
const MIN_MERGES: usize = 4;
/// And this many loops are followed round.
const MIN_LOOPS: usize = 64;
const WALK_STEPS: usize = 32;
/// Beyond those, each kind of test may do this much work, and as much again as the search did
/// [`WORK_FACTOR`] times. It is counted and not timed, so that every run agrees.
const BASE_WORK: u64 = 20_000;
const WORK_FACTOR: u64 = 2;

type Path = Vec<Rc<Edge>>;

enum Ending {
    Refuted(Complaint),
    Interrupted(Interrupted),
}

thread_local! {
    /// The steps of counterexamples, while they are taken again.
    static RETAKEN: RefCell<Option<Path>> = const { RefCell::new(None) };
}

pub(super) fn note_without_tables(edge: &Rc<Edge>) {
    RETAKEN.with_borrow_mut(|edges| edges.iter_mut().for_each(|it| it.push(Rc::clone(edge))));
}

pub(super) fn test(tables: &Tables, retake_traces: &dyn Fn() -> bool) -> Result<(), Interrupted> {
    let entries = tables.entries.borrow().clone();
    let edges: Path = entries.iter().flat_map(|entry| edges_from(&entry.history)).collect();
    let starts = entries.iter().map(|entry| &entry.history).filter(|it| it.len == 0);
    let starts: Vec<_> = starts.filter(|it| can_repeat(it.status())).collect();
    let searched: usize = edges.iter().map(|edge| edge.link.from.len + 2).sum();
    let allowance = BASE_WORK + WORK_FACTOR * searched as u64;
    let mut tester = Tester { interrupt: Interrupt::default(), work: 0, allowance };
    match tester.test(&starts, &edges, retake_traces) {
        Ok(()) => Ok(()),
        Err(Ending::Refuted(complaint)) => {
            tables.complain(complaint);
            Ok(())
        }
        Err(Ending::Interrupted(limit)) => Err(limit),
    }
}

/// What spins or starts threads has its complaint already, and is slow to repeat.
fn can_repeat(status: &Status) -> bool {
    matches!(status.trouble, None | Some(Trouble::Panics(_)))
}

fn edges_from(history: &History) -> Path {
    let mut edges = history.entry().edges();
    edges.retain(|edge| can_repeat(edge.to.status()));
    edges
}

struct Tester {
    interrupt: Interrupt,
    /// Inputs given and closures called, in this kind of test.
    work: u64,
    allowance: u64,
}

impl Tester {
    fn test(
        &mut self,
        starts: &[&History],
        edges: &[Rc<Edge>],
        retake_traces: &dyn Fn() -> bool,
    ) -> Result<(), Ending> {
        let do_traces_repeat = self.traces(retake_traces)?;
        self.repeats(starts, edges)?;
        let merges = edges.iter().filter(|edge| edge.is_merge && !edge.to.is_over());
        let mut merges: Vec<_> = (0..).zip(merges.cloned()).collect();
        self.steps_after(merges.iter().map(|(_, merge)| merge))?;
        // Shuffled, so that where the work runs out, the sample is not all from near the start.
        merges.sort_by_key(|(position, _)| combine(*position, 0));
        let merges: Path = merges.into_iter().map(|(_, merge)| merge).collect();
        self.loops(&merges)?;
        self.walks(&merges)?;
        match starts.first() {
            Some(start) if !do_traces_repeat => Err(Ending::Refuted(wording::false_trace(start))),
            _ => Ok(()),
        }
    }

    fn has_work_left(&self) -> bool {
        self.work < self.allowance
    }

    /// The true history of each value in a counterexample. No limit cuts this short.
    fn traces(&mut self, retake: &dyn Fn() -> bool) -> Result<bool, Ending> {
        RETAKEN.set(Some(Vec::new()));
        let do_repeat = real_code::without_tables(retake);
        let retaken = RETAKEN.take().unwrap_or_default();
        let continued: HashSet<_> = retaken.iter().map(|edge| edge.link.from.address()).collect();
        for last in retaken.iter().filter(|edge| !continued.contains(&edge.to.address())) {
            let start = tables::start(&last.to.program).history.clone();
            let mut at = start.clone();
            let known = last.to.links().into_iter().map_while(|link| {
                let edge = at.entry().known_edge(
                    link.input.wait,
                    &*link.input.value,
                    link.input.variant,
                )?;
                at = edge.to.clone();
                can_repeat(at.status()).then_some(edge)
            });
            self.compare(&start, &known.collect::<Path>())?;
        }
        Ok(do_repeat)
    }

    /// Every step once more, and then again and again, since a coin may fall the same way twice.
    fn repeats(&mut self, starts: &[&History], edges: &[Rc<Edge>]) -> Result<(), Ending> {
        self.work = 0;
        for round in 0..REPEATS {
            let starts = starts.iter().map(|start| (*start, &[][..]));
            let steps = edges.iter().map(|edge| (&edge.link.from, std::slice::from_ref(edge)));
            for (from, path) in starts.chain(steps) {
                if round > 0 && !self.has_work_left() {
                    return Ok(());
                }
                self.follow(from, path)?;
            }
        }
        Ok(())
    }

    fn steps_after<'a>(
        &mut self,
        merges: impl Iterator<Item = &'a Rc<Edge>>,
    ) -> Result<(), Ending> {
        self.work = 0;
        let mut counts = MixedMap::<usize, usize>::default();
        for merge in merges {
            let count = counts.entry(merge.to.address()).or_default();
            *count += 1;
            if *count <= MIN_MERGES || self.has_work_left() {
                self.follow_with_each_ending(vec![Rc::clone(merge)], |_| true)?;
            }
        }
        Ok(())
    }

    /// Follows `path` on along every edge, up to the next value that other histories can share.
    fn follow_with_each_ending(
        &mut self,
        mut path: Path,
        may_go_on: fn(&Self) -> bool,
    ) -> Result<(), Ending> {
        let (from, end) = (path[0].link.from.clone(), &path[path.len() - 1].to);
        let mut left: Vec<_> = edges_from(end).into_iter().map(|it| (path.len(), it)).collect();
        while let Some((len, edge)) = left.pop().filter(|_| may_go_on(self)) {
            path.truncate(len);
            if !edge.to.merges() {
                left.extend(edges_from(&edge.to).into_iter().map(|next| (len + 1, next)));
            }
            path.push(edge);
            self.follow(&from, &path)?;
        }
        Ok(())
    }

    /// Every loop has a merge. This goes round the shortest through each, and then out of it.
    fn loops(&mut self, merges: &[Rc<Edge>]) -> Result<(), Ending> {
        self.work = 0;
        let mut loops = Vec::new();
        for merge in merges {
            if loops.len() >= MIN_LOOPS && !self.has_work_left() {
                break;
            }
            if let Some(round) = self.loop_through(merge)? {
                self.follow(&merge.link.from, &rounds(&round))?;
                loops.push(round);
            }
        }
        self.work = 0;
        let mut loops = loops.iter();
        while let Some(round) = loops.next().filter(|_| self.has_work_left()) {
            self.follow_with_each_ending(rounds(round), Self::has_work_left)?;
        }
        Ok(())
    }

    /// Its first edge is `merge`.
    fn loop_through(&mut self, merge: &Rc<Edge>) -> Result<Option<Path>, Ending> {
        let mut reached_by = MixedMap::from_iter([(merge.to.address(), Rc::clone(merge))]);
        let mut queue = VecDeque::from([merge.to.clone()]);
        while let Some(history) = queue.pop_front() {
            self.interrupt.check().map_err(Ending::Interrupted)?;
            if history.address() == merge.link.from.address() {
                let mut round = vec![Rc::clone(&reached_by[&history.address()])];
                while let Some(last) = round.last().filter(|last| !Rc::ptr_eq(last, merge)) {
                    round.push(Rc::clone(&reached_by[&last.link.from.address()]));
                }
                round.reverse();
                return Ok(Some(round));
            }
            self.work += 1;
            for edge in edges_from(&history) {
                reached_by.entry(edge.to.address()).or_insert_with(|| {
                    queue.push_back(edge.to.clone());
                    edge
                });
            }
        }
        Ok(None)
    }

    /// For what is left out and shows only several values later.
    fn walks(&mut self, merges: &[Rc<Edge>]) -> Result<(), Ending> {
        self.work = 0;
        let mut random = 0;
        for merge in merges.iter().cycle().take(merges.len() * REPEATS as usize) {
            if !self.has_work_left() {
                break;
            }
            let walk = std::iter::successors(Some(Rc::clone(merge)), |last| {
                let mut edges = edges_from(&last.to);
                random = combine(random, 1);
                let position = random.checked_rem(edges.len() as u64)?;
                Some(edges.swap_remove(position as usize))
            });
            self.follow(&merge.link.from, &walk.take(WALK_STEPS).collect::<Path>())?;
        }
        Ok(())
    }

    fn follow(&mut self, from: &History, path: &[Rc<Edge>]) -> Result<(), Ending> {
        self.interrupt.check().map_err(Ending::Interrupted)?;
        self.compare(from, path)
    }

    fn compare(&mut self, from: &History, path: &[Rc<Edge>]) -> Result<(), Ending> {
        let Err(mut parting) = watched(|| self.run(from, path)) else { return Ok(()) };
        // Code that does not repeat itself differs from any history, and no claim is to blame.
        if let Some(last) = parting.path.last().filter(|_| parting.merge.is_some()).cloned() {
            let own =
                if parting.is_about_steps() { last.to.clone() } else { last.link.from.clone() };
            let path = if parting.is_about_steps() { &[][..] } else { std::slice::from_ref(&last) };
            let mut repeats = (0..REPEATS).filter_map(|_| watched(|| self.run(&own, path)).err());
            parting = repeats.next().unwrap_or(parting);
        }
        Err(Ending::Refuted(wording::parts(&parting)))
    }

    fn run(&mut self, from: &History, path: &[Rc<Edge>]) -> Result<(), Box<Parting>> {
        self.work += (from.len + path.len() + 1) as u64;
        let mut live = from.rerun().map_err(|deviation| Parting::of(*deviation))?;
        for taken in usize::from(!path.is_empty())..=path.len() {
            let edge = path[..taken].last();
            edge.iter().for_each(|edge| live.feed(&edge.link.input));
            let expected = edge.map_or(from, |edge| &edge.to);
            let operations = live.operations();
            let output = edge.and_then(|edge| edge.output.as_ref());
            let difference =
                different_ending(&mut live, expected.status(), output, taken == path.len())
                    .or_else(|| self.different_step(expected, &operations));
            if let Some([expected, found]) = difference {
                return Err(Parting::on(from, &path[..taken], expected, found));
            }
        }
        Ok(())
    }

    /// Tries each step's closures beside those in the tables, on the worlds that were kept.
    fn different_step(
        &mut self,
        history: &History,
        operations: &[Rc<dyn Operation>],
    ) -> Option<[Behaviour; 2]> {
        let entry = history.entry();
        let worlds = entry.worlds.borrow().clone();
        for offer in entry.offers.iter().filter(|offer| offer.wait < operations.len()) {
            for world in &worlds {
                self.work += 1;
                let effects = [&entry.operations[..], operations]
                    .map(|all| effect(&*all[offer.wait], offer.choice, &**world));
                if effects[0] != effects[1] {
                    let behaviour = |effect| Behaviour::Step {
                        step: offer.step.clone(),
                        world: world.clone(),
                        effect,
                    };
                    return Some(effects.map(behaviour));
                }
            }
        }
        None
    }
}

/// A loop again and again, and then once more through its merge.
fn rounds(round: &[Rc<Edge>]) -> Path {
    round.iter().cycle().take(round.len() * ROUNDS + 1).cloned().collect()
}

fn different_ending(
    live: &mut Live,
    status: &Status,
    output: Option<&Shared>,
    is_last: bool,
) -> Option<[Behaviour; 2]> {
    match is_last {
        true => live.look_for_timer(),
        false => live.progress.status.has_timer = status.has_timer,
    }
    let found = &live.progress;
    (found.status != *status || found.output.as_ref() != output).then(|| {
        [(status, output), (&found.status, found.output.as_ref())].map(|(status, output)| {
            Behaviour::Ends { status: status.clone(), output: output.cloned() }
        })
    })
}

#[derive(PartialEq)]
pub(super) enum Effect {
    Disabled,
    Panics,
    Returns { answer: Option<Shared>, world: Shared },
}

fn effect(operation: &dyn Operation, choice: usize, world: &dyn Datum) -> Effect {
    let effect = panics::catch(|| {
        if !operation.is_enabled(world) {
            return Effect::Disabled;
        }
        let (mut world, mut answer) = (world.copied(), None);
        operation.run(&mut *world, choice, &mut |it| answer = Some(Shared::copy_of(it)));
        Effect::Returns { answer, world: Shared::from(world) }
    });
    effect.unwrap_or(Effect::Panics)
}
