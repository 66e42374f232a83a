//! Every way to change a collection, since the search looks only at the items that were touched.

use super::naive::{compare, search};
use super::pick;
use model_core::prelude::*;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::{swap, take};

const EDITS: u64 = 24;

#[model]
#[derive(Default, PartialEq, Eq, Hash)]
struct Edited {
    #[constant]
    seed: u64,
    /// Makes the code longer than a word, and for some seeds longer than two.
    ballast: Vec<u64>,
    left: Set<u16>,
    right: Set<u16>,
    aside: (Set<u16>,),
    map: Map<u16, Option<bool>>,
    bag: Bag<u16>,
    tree: BTreeSet<Box<u16>>,
    tree_map: BTreeMap<u16, Box<bool>>,
}

#[model]
impl Edited {
    fn edit(&mut self, kind: u64, n: u16) {
        let flip = |value: &mut Option<bool>| *value = Some(*value != Some(true));
        match kind {
            0 => _ = self.left.insert(n),
            1 => _ = self.left.remove(&n),
            2 => _ = self.right.take(&n).is_some() || self.right.insert(n),
            3 => _ = self.left.pop_first(),
            4 => _ = self.left.pop_last(),
            5 => self.left.retain(|&kept| kept != n),
            6 => swap(&mut self.left, &mut self.right),
            7 | 8 => swap(&mut self.left, &mut self.aside.0),
            9 => self.left = take(&mut self.right),
            10 => self.right.clone_from(&self.left),
            11 => self.right = self.left.split_off(&n),
            12 => _ = self.map.insert(n, None),
            13 => _ = self.map.remove(&n),
            14 => self.map.get_mut(&n).into_iter().for_each(flip),
            15 => flip(self.map.entry(n).or_default()),
            16 => self.map.range_mut(n..).for_each(|(_, value)| flip(value)),
            17 => _ = self.map.pop_last(),
            18 if self.bag.len() < 3 => self.bag.insert(n),
            18 | 19 => _ = self.bag.remove(&n),
            20 | 21 => _ = self.tree.remove(&n) || self.tree.insert(Box::new(n)),
            22 => **self.tree_map.entry(n).or_default() ^= true,
            _ => _ = self.tree_map.remove(&n),
        }
    }

    /// Each seed has its own few edits, of which a step makes one or two.
    #[action(step in 0..6, n in 0..3)]
    fn change(&mut self, step: u8, n: u16) {
        require!(pick((&*self, step, n), 3) == 0);
        let kind = |edit: u8| (self.seed + pick((self.seed, edit), 4) * u64::from(edit)) % EDITS;
        let (first, second) = (kind(step % 4), kind(step % 3));
        self.edit(first, n);
        if step >= 4 {
            self.edit(second, (n + 1) % 3);
        }
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        pick(self, 100) > 0
    }
}

#[test]
fn edits_of_collections_agree() {
    for seed in 0..4 * EDITS {
        let starts = [Edited {
            seed,
            ballast: vec![1 << 20; 1 + seed as usize % 3],
            left: Set::from([0, 2]),
            aside: (Set::from([0, 2]),),
            map: Map::from([(1, None), (2, None)]),
            ..Edited::default()
        }];
        let events = |state: &Edited, _| vec![("seldom_broken", !state.seldom_broken())];
        let expected = search(&starts, |_| true, events, |_, _| Vec::new());
        compare(seed, &Checker::from_states(starts).run(), &expected, &["seldom_broken"]);
    }
}

/// `stash` leaves in `aside` a set that was equal to `left` in an earlier state.
#[model]
#[derive(PartialEq, Eq, Hash)]
struct Stashed {
    ballast: u64,
    left: Set<u16>,
    aside: (Set<u16>,),
}

#[model]
impl Stashed {
    #[action]
    fn rewrite(&mut self) {
        require!(self.left.contains(&0));
        self.left.insert(0);
    }

    #[action]
    fn stash(&mut self) {
        swap(&mut self.left, &mut self.aside.0);
    }

    #[invariant]
    fn keeps_zero(&self) -> bool {
        self.left.contains(&0) || self.aside.0.contains(&0)
    }
}

#[test]
fn a_set_that_returns_from_an_earlier_state_is_compared() {
    let start = |n: u16| Stashed {
        ballast: !u64::from(n),
        left: Set::from([n % 2]),
        aside: (Set::from([0]),),
    };
    // Enough to get past each action's first steps, which take a slower path.
    let starts: Vec<_> = (0..400).map(start).collect();
    let expected = search(&starts, |_| true, |_, _| Vec::new(), |_, _| Vec::new());
    compare(0, &Checker::from_states(starts).run(), &expected, &["keeps_zero"]);
}

/// Never equal to another, which is how some priority queues keep ties.
#[derive(Clone, Debug, PartialEq, Eq, Hash, State)]
struct Job(u8, Box<u8>);

impl Ord for Job {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0).then(Ordering::Greater)
    }
}

impl PartialOrd for Job {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[model]
#[derive(PartialEq, Eq, Hash)]
struct Queues {
    ballast: u64,
    set: BTreeSet<Job>,
    map: BTreeMap<Job, bool>,
}

#[model]
impl Queues {
    #[action]
    fn pop(&mut self) {
        self.set.pop_first();
        self.map.pop_first();
    }

    #[action]
    fn flip(&mut self) {
        self.map.values_mut().take(1).for_each(|value| *value = true);
    }

    #[action(priority in 0..2, name in 0..2)]
    fn push(&mut self, priority: u8, name: u8) {
        require!(self.set.len() < 3);
        self.set.insert(Job(priority, Box::new(name)));
        self.map.insert(Job(priority, Box::new(name)), false);
    }

    #[invariant]
    fn are_alike(&self) -> bool {
        self.set.iter().eq(self.map.keys())
    }
}

#[test]
fn trees_that_cannot_find_their_keys_agree() {
    let starts = [Queues { ballast: u64::MAX, set: BTreeSet::new(), map: BTreeMap::new() }];
    let expected = search(&starts, |_| true, |_, _| Vec::new(), |_, _| Vec::new());
    compare(0, &Checker::from_states(starts).run(), &expected, &["are_alike"]);
}
