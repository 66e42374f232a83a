//! Counts, verdicts and trace lengths, on each of the search's paths.

use super::naive::{compare, search};
use super::pick;
use model_core::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
enum Item {
    Plain,
    Small(u8),
    Wide { bits: u64 },
}

/// Its fields cross the length of a word both ways, and each action writes different ones.
#[model]
#[derive(Default, PartialEq, Eq, Hash)]
struct Machine {
    #[constant]
    seed: u64,
    flags: [bool; 3],
    wide: i64,
    list: Vec<Item>,
    set: Set<Item>,
    tree: BTreeSet<u8>,
    nested: BTreeMap<u8, Set<u8>>,
    inline: Map<u8, Vec<Item>>,
    #[state(opaque)]
    name: String,
}

#[model]
impl Machine {
    fn chance(&self, what: impl std::hash::Hash, in_a_thousand: u64) -> bool {
        pick((self, what), 1000) < in_a_thousand
    }

    /// Each seed has its own few actions.
    fn allows(&self, action: u8, argument: u8) -> bool {
        let own = [0, 1 + self.seed % 6, 1 + self.seed / 6 % 6];
        own.contains(&action.into()) && self.chance((action, argument), 600)
    }

    fn item(&self, n: u8) -> Item {
        [Item::Plain, Item::Small(n), Item::Small(255 - n), Item::Wide { bits: u64::MAX >> n }]
            [pick((self.seed, n), 4) as usize]
    }

    #[action(i in 0..3)]
    fn flip(&mut self, i: u8) -> bool {
        require!(self.allows(0, i));
        self.flags[usize::from(i)] ^= true;
        self.flags[0]
    }

    #[action(n in 0..3)]
    fn widen(&mut self, n: u8) {
        require!(self.allows(1, n));
        self.wide = [0, -70_000, i64::MIN][usize::from(n)];
    }

    #[action(n in 0..2)]
    fn push(&mut self, n: u8) {
        require!(self.allows(2, n));
        if self.list.len() == 2 {
            self.list.clear();
        } else {
            self.list.push(self.item(n));
        }
    }

    #[action(n in 0..3)]
    fn toggle(&mut self, n: u8) {
        require!(self.allows(3, n));
        let item = self.item(n);
        if !self.set.remove(&item) {
            self.set.insert(item);
            self.flags[1] = false;
        }
    }

    #[action(n in 0..2)]
    fn plant(&mut self, n: u8) {
        require!(self.allows(4, n));
        if !self.tree.remove(&n) {
            self.tree.insert(n);
        }
        self.name = "x".repeat(self.tree.len());
    }

    #[action(n in 0..2)]
    fn nest(&mut self, n: u8) {
        require!(self.allows(5, n));
        if !self.nested.entry(n).or_default().insert(u8::from(self.flags[2])) {
            self.nested.remove(&n);
        }
        let items =
            |(&key, set): (&u8, &Set<u8>)| (key, set.iter().map(|&n| self.item(n)).collect());
        self.inline = self.nested.iter().map(items).collect();
    }

    #[action]
    fn idle(&mut self) {
        require!(self.allows(6, 0));
    }

    #[invariant]
    fn often_broken(&self) -> bool {
        !self.chance("often", 60)
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        !self.chance("seldom", 2)
    }

    #[reachable]
    fn rare(&self) -> bool {
        self.chance("rare", 20)
    }

    #[terminal]
    fn is_end(&self) -> bool {
        self.chance("end", 700)
    }
}

/// The same, with the rules that take the search off its fastest path.
#[model]
#[derive(PartialEq, Eq, Hash)]
struct Watched(Machine);

#[model]
impl Watched {
    #[action(step in self.0.actions())]
    fn take(&mut self, step: MachineAction) {
        self.0.apply(&step);
    }

    #[invariant]
    fn often_broken(&self) -> bool {
        self.0.often_broken()
    }

    #[step]
    fn steps_well(&self, next: &Self) -> bool {
        !self.0.chance(next, 5)
    }

    #[bound]
    fn is_inside(&self) -> bool {
        !self.0.chance("outside", 100)
    }

    #[terminal]
    fn is_end(&self) -> bool {
        self.0.is_end()
    }
}

fn starts(seed: u64) -> Vec<Machine> {
    let start = |n| Machine { seed, flags: [n == 1, false, n == 2], ..Machine::default() };
    (0..=pick(seed, 4)).map(start).collect()
}

#[test]
fn the_fastest_path_agrees() {
    let mut most_states = 0;
    for seed in 0..72 {
        let starts = starts(seed);
        let events = |state: &Machine, is_stuck| {
            vec![
                ("often_broken", !state.often_broken()),
                ("seldom_broken", !state.seldom_broken()),
                ("rare", state.rare()),
                ("deadlock", is_stuck && !state.is_end()),
            ]
        };
        let expected = search(&starts, |_| true, events, |_, _| Vec::new());
        let report = Checker::from_states(starts).run();
        compare(seed, &report, &expected, &["often_broken", "seldom_broken", "deadlock"]);
        if report.depth() > 0 {
            assert_eq!(
                report.verdict_of("rare") == Verdict::Holds,
                expected.first.contains_key("rare"),
                "seed {seed}"
            );
        }
        if let Some(trace) = report.counterexample("seldom_broken") {
            assert!(!trace.last_state().seldom_broken());
        }
        most_states = most_states.max(report.states());
    }
    assert!(most_states > 800, "the table must grow more than once");
}

#[test]
fn step_rules_and_bounds_agree() {
    for seed in 100..136 {
        let starts: Vec<_> = starts(seed).into_iter().map(Watched).collect();
        let expected = search(
            &starts,
            Watched::is_inside,
            |state, is_stuck| {
                vec![
                    ("often_broken", !state.often_broken()),
                    ("deadlock", is_stuck && !state.is_end()),
                ]
            },
            |state, next| vec![("steps_well", !state.steps_well(next))],
        );
        compare(
            seed,
            &Checker::from_states(starts).run(),
            &expected,
            &["often_broken", "steps_well", "deadlock"],
        );
    }
}

/// It owns nothing, so its steps are encoded without being compared first.
#[model]
#[derive(Copy, Default, PartialEq, Eq, Hash)]
struct Flat {
    #[constant]
    seed: u64,
    digits: [u8; 3],
    item: Option<Item>,
    flag: bool,
}

#[model]
impl Flat {
    #[action(i in 0..3, digit in [0, 1, 6, 200])]
    fn write(&mut self, i: usize, digit: u8) {
        require!(pick((self.seed, self.digits, i, digit), 3) == 0);
        self.digits[i] = digit;
    }

    #[action(item in [None, Some(Item::Small(7)), Some(Item::Wide { bits: 1 << 26 })])]
    fn hold(&mut self, item: Option<Item>) {
        require!(pick((*self, item), 3) == 0);
        (self.item, self.flag) = (item, self.item.is_none());
    }

    /// Reading a constant takes a step off that path.
    #[action]
    fn toss(&mut self) {
        require!(self.digits[0] == 1);
        self.flag = pick((self.seed, self.digits), 2) == 0;
    }

    #[invariant]
    fn seldom_broken(&self) -> bool {
        pick(self, 200) > 0
    }
}

#[test]
fn the_path_for_small_states_agrees() {
    for seed in 0..60 {
        let start = Flat { seed, ..Flat::default() };
        let events = |state: &Flat, is_stuck| {
            vec![("seldom_broken", !state.seldom_broken()), ("deadlock", is_stuck)]
        };
        let expected = search(&[start], |_| true, events, |_, _| Vec::new());
        compare(seed, &Checker::new(start).run(), &expected, &["seldom_broken", "deadlock"]);
    }
}
