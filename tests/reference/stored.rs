//! Every form in which a search stores a field, and every change from one form to another.

use super::naive::{compare, search};
use super::pick;
use model_core::net::Network;
use model_core::prelude::*;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::Hash;
use std::mem::swap;

fn agrees<M: Model + Eq + Hash>(seed: u64, start: M, is_broken: fn(&M) -> bool) -> Report<M> {
    let starts = [start];
    let events = |state: &M, _| vec![("seldom_broken", is_broken(state))];
    let expected = search(&starts, |_| true, events, |_, _| Vec::new());
    let report = Checker::from_states(starts).run();
    compare(seed, &report, &expected, &["seldom_broken"]);
    report
}

/// Grows to one past its length at the start, and then falls to one short of it.
fn cycle<T>(items: &mut Vec<T>, start: usize, item: T) {
    if items.len() > start { items.truncate(start - 1) } else { items.push(item) }
}

fn rotate(queue: &mut VecDeque<u64>, item: u64) {
    if queue.front() == Some(&item) || queue.len() == 2 {
        queue.pop_front();
    } else {
        queue.push_back(item);
    }
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, member: T) {
    if !set.remove(&member) {
        set.insert(member);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, State)]
struct Inner {
    flag: bool,
    queue: VecDeque<u64>,
    seen: Set<u8>,
}

const EDITS: u64 = 14;

/// Each field is near a length at which its form changes.
#[model]
#[derive(PartialEq, Eq, Hash)]
struct Parts {
    #[constant]
    seed: u64,
    steps: u8,
    rows: Vec<Vec<VecDeque<u64>>>,
    array: [VecDeque<u64>; 2],
    inner: Inner,
    nodes: Map<u8, Inner>,
    tree: BTreeMap<u8, BTreeSet<u8>>,
    small_tree: BTreeMap<u8, bool>,
    short: Vec<u16>,
    bytes: Vec<u8>,
    many: Vec<String>,
    long: Vec<Vec<u64>>,
    net: Network<u8, Box<u8>>,
}

#[model]
impl Parts {
    /// A long field slows the naive search, so it is long only for the seeds that are about it.
    fn len(seed: u64, kind: u64, long: usize) -> usize {
        if seed / 2 == kind { long } else { 1 }
    }

    fn edit(&mut self, kind: u64, n: u8) {
        // For some seeds, a part does not fit a word.
        let (i, item) = (usize::from(n), u64::from(n) << (self.seed % 2 * 60));
        match kind {
            0 => rotate(&mut self.rows[i][0], item),
            1 => self.rows.swap(0, 1),
            2 => rotate(&mut self.array[i], item),
            3 => swap(&mut self.array[i], &mut self.inner.queue),
            4 => _ = self.inner.seen.remove(&n) || self.inner.seen.insert(n),
            5 => swap(self.nodes.entry(n).or_default(), &mut self.inner),
            6 => self.inner.flag = self.nodes.remove(&n).is_some(),
            7 => toggle(self.tree.entry(n).or_default(), n),
            8 => *self.small_tree.entry(n).or_default() ^= self.tree.remove(&n).is_none(),
            9 => cycle(&mut self.short, 4, n.into()),
            10 => cycle(&mut self.bytes, 4, n * 200),
            11 => cycle(&mut self.many, Self::len(self.seed, 11, 64), "x".repeat(i)),
            12 => cycle(&mut self.long[i], Self::len(self.seed, 12, 11), u64::MAX),
            _ if self.net.len() == 2 => self.net = Network::unordered().lossy(),
            _ => self.net.send(n, 0, Box::new(n)),
        }
    }

    /// Each seed has its own few edits, of which a step makes one or two.
    #[action(step in 0..4, n in 0..2)]
    fn change(&mut self, step: u64, n: u8) {
        require!(self.steps < 6 && pick((&*self, step, n), 3) > 0);
        self.steps += 1;
        let [first, second, third] =
            [0, 1, 2].map(|it| (self.seed / 2 + it * pick((self.seed, it), 5)) % EDITS);
        self.edit([first, second, third, third][step as usize], n);
        if step == 3 {
            self.edit(first, 1 - n);
        }
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        pick(self, 100) > 0
    }
}

#[test]
fn numbered_parts_agree() {
    let mut most_states = 0;
    for seed in 0..2 * EDITS {
        let start = Parts {
            seed,
            steps: 0,
            rows: vec![vec![VecDeque::new(); 2]; 2],
            array: Default::default(),
            inner: Inner::default(),
            nodes: Map::new(),
            tree: BTreeMap::new(),
            small_tree: BTreeMap::new(),
            short: vec![7; 4],
            bytes: vec![7; 4],
            many: vec![String::new(); Parts::len(seed, 11, 64)],
            long: vec![vec![u64::MAX; Parts::len(seed, 12, 11)]; 2],
            net: Network::ordered(),
        };
        most_states = most_states.max(agrees(seed, start, |it| !it.seldom_broken()).states());
    }
    assert!(most_states > 500, "parts must come back from the cache of spares");
}

/// Its order is sound, or ignores a part of it, or never says `Equal`, or goes round in a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, State)]
struct Member {
    order: u8,
    value: u64,
}

impl Ord for Member {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.value, other.value);
        match self.order {
            1 => (a / 2).cmp(&(b / 2)),
            2 => a.cmp(&b).then(Ordering::Greater),
            3 if a + b == 2 => b.cmp(&a),
            _ => a.cmp(&b),
        }
    }
}

impl PartialOrd for Member {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[model]
#[derive(PartialEq, Eq, Hash)]
struct Bitmaps {
    #[constant]
    seed: u64,
    set: Set<Member>,
    tree: BTreeSet<Member>,
    bytes: Set<u8>,
    tree_of_bytes: BTreeSet<u8>,
}

#[model]
impl Bitmaps {
    /// The last is too long to get a number.
    #[action(value in [0, 1, 2, 3, u64::MAX >> 1], kind in 0..4)]
    fn change(&mut self, value: u64, kind: u8) {
        require!(pick((&*self, value, kind), 2) == 0);
        let member = Member { order: (self.seed / 4 % 4) as u8, value };
        let is_full = |len: usize| len >= Self::ballast(self.seed) + 3;
        match (self.seed % 4, kind) {
            (0, 0) => _ = self.set.remove(&member),
            (0, _) if is_full(self.set.len()) => _ = self.set.pop_first(),
            (0, 1) => _ = self.set.replace(member),
            (0, 2) => _ = self.set.insert(member),
            (0, _) => self.set.extend([member, Member { value: value % 3, ..member }]),
            (1, 0) => _ = self.tree.remove(&member),
            (1, _) if is_full(self.tree.len()) => _ = self.tree.pop_first(),
            (1, _) => _ = self.tree.insert(member),
            (2, 0) => self.bytes.retain(|&byte| byte > value as u8 % 4),
            (2, _) => _ = self.bytes.remove(&(value as u8)) || self.bytes.insert(value as u8),
            _ => toggle(&mut self.tree_of_bytes, value as u8),
        }
    }

    /// So many members are there from the start that the others get high numbers, or none.
    fn ballast(seed: u64) -> usize {
        [0, 61, 124][(seed / 16) as usize]
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        pick(self, 20) > 0
    }
}

#[test]
fn bitmaps_agree_whatever_the_members_and_their_order() {
    // Bytes have one order, and a tree cannot be rebuilt in a circular one.
    let orders = [4, 3, 1, 1];
    for seed in (0..48).filter(|seed| seed / 4 % 4 < orders[*seed as usize % 4]) {
        let bytes = (0..Bitmaps::ballast(seed) as u8).map(|n| 4 + 2 * n);
        let members = bytes.clone().map(|n| Member { order: 0, value: n.into() });
        let start = Bitmaps {
            seed,
            set: members.clone().filter(|_| seed % 4 == 0).collect(),
            tree: members.filter(|_| seed % 4 == 1).collect(),
            bytes: bytes.clone().filter(|_| seed % 4 == 2).collect(),
            tree_of_bytes: bytes.filter(|_| seed % 4 == 3).collect(),
        };
        assert!(agrees(seed, start, |it| !it.seldom_broken()).states() > 3, "seed {seed}");
    }
}

const SIDES: [u32; 2] = [36_000, 6];

/// Large enough for packed codes and a narrow table, with more parts than there are numbers.
#[model]
#[derive(PartialEq, Eq, Hash)]
struct Large {
    ballast: u64,
    counters: [Box<u32>; 2],
}

#[model]
impl Large {
    #[action(i in 0..2)]
    fn count(&mut self, i: usize) {
        *self.counters[i] = (*self.counters[i] + 1) % SIDES[i];
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        *self.counters[0] < SIDES[0] - 1 || *self.counters[1] < 3
    }

    /// Reads each state again, and finds each by its code.
    #[always_reachable]
    fn starts_again(&self) -> bool {
        *self.counters[0] == 0
    }
}

#[test]
fn a_large_search_agrees() {
    let start = Large { ballast: u64::MAX, counters: Default::default() };
    let report = agrees(0, start, |it| !it.seldom_broken());
    assert_eq!((report.states(), report.verdict_of("starts_again")), (216_000, Verdict::Holds));
}
