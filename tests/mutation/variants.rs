//! Each kind of variant is made, does what its name says, and keeps its name.

use super::assert_says;
use model_core::{Description, prelude::*};
use std::time::Duration;

#[model]
struct Tank {
    level: u8,
    is_open: bool,
}

#[model]
impl Tank {
    #[action]
    fn fill(&mut self) {
        require!(self.level < 2);
        self.level += 1;
        if self.level == 2 {
            self.is_open = true;
        }
    }

    #[action]
    fn drain(&mut self) {
        require!(self.is_open);
        self.level = 0;
        self.is_open = false;
    }

    #[invariant]
    fn never_overflows(&self) -> bool {
        self.level <= 2
    }

    #[invariant]
    fn open_when_full(&self) -> bool {
        self.is_open == (self.level >= 2)
    }

    #[reachable]
    fn gets_full(&self) -> bool {
        self.level == 2
    }
}

#[test]
fn each_kind_of_variant_breaks_the_rules_that_it_should() {
    let report = Checker::new(Tank { level: 0, is_open: false }).mutate();
    assert_eq!(
        report.variants_breaking("never_overflows"),
        ["fill: require!(self.level < 2) dropped", "fill: self.level < 2 shifted to <="]
    );
    assert_eq!(
        report.variants_breaking("open_when_full"),
        [
            "drain: change to is_open undone",
            "drain: change to level undone",
            "fill: change to is_open undone",
            "fill: if self.level == 2 negated",
            "fill: self.level == 2 shifted to !=",
        ]
    );
    assert_eq!(
        report.variants_breaking("gets_full"),
        ["fill: change to level undone", "fill: disabled"]
    );
}

#[model]
struct Sums {
    n: i32,
    real: f64,
    time: Duration,
    cells: Vec<u8>,
    counts: Map<String, u8>,
    is_done: bool,
}

#[model]
impl Sums {
    #[action]
    fn add(&mut self) {
        require!(!self.is_done);
        let (two, name) = (&2, "a".to_owned());
        self.n = two + self.n - two + 3;
        self.real -= 0.5;
        self.time += Duration::from_secs(1);
        self.cells[usize::from(self.is_done)] += 1;
        *self.counts.entry(name).or_insert(5) -= 1;
        self.is_done = true;
    }

    #[invariant(when = self.is_done)]
    fn is_not_swapped(&self) -> bool {
        ![-7, 17, 7].contains(&self.n)
            && self.real != 1.5
            && self.time != Duration::from_secs(4)
            && self.cells != [4]
            && self.counts.get("a") != Some(&6)
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.is_done
    }
}

#[test]
fn a_shifted_sum_is_exactly_the_difference() {
    let (time, counts) = (Duration::from_secs(5), Map::new());
    let start = Sums { n: 10, real: 1.0, time, cells: vec![5], counts, is_done: false };
    let report = Checker::new(start).max_depth(1).mutate();
    let mut shifted = report.variants_breaking("is_not_swapped");
    shifted.retain(|name| name.contains("shifted"));
    assert_eq!(
        shifted,
        [
            "add: *self.counts.entry(name).or_insert(5) -= 1 shifted to +=",
            "add: self.cells[usize::from(self.is_done)] += 1 shifted to -=",
            "add: self.real -= 0.5 shifted to +=",
            "add: two + self.n - two + 3 shifted to -",
            "add: two + self.n shifted to -",
        ]
    );
}

#[model]
struct Words {
    text: String,
    left: Set<u8>,
}

#[model]
impl Words {
    #[action(n in &self.left)]
    fn say(&mut self, n: u8) {
        self.text = self.text.clone() + &n.to_string();
        self.text += ".";
        self.left = &self.left - &Set::from([n]);
    }

    #[invariant]
    fn is_short(&self) -> bool {
        self.text.len() <= 2
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.left.is_empty()
    }
}

#[test]
fn an_operator_whose_types_have_no_opposite_gives_no_variant() {
    let report = Checker::new(Words { text: String::new(), left: Set::from([1]) }).mutate();
    assert_says(&report, "(3 variants)");
    assert!(!report.to_string().contains("shifted"), "{report}");
}

#[model]
struct Door {
    people: u8,
    key: Option<u8>,
}

#[model]
impl Door {
    #[action]
    fn enter(&mut self) {
        require!(let None = self.key);
        require!(self.has_room());
        Self::admit(self);
    }

    #[action]
    fn lock(&mut self) {
        self.key = match self.people {
            n if n > 0 => Some(n),
            _ => None,
        };
    }

    fn has_room(&self) -> bool {
        self.people < 2
    }

    fn admit(&mut self) {
        self.people += vec![if bug!("tailgating") { 2 } else { 1 }; 1].remove(0);
    }

    #[step(broken_by = "tailgating")]
    fn one_at_a_time(&self, next: &Self) -> bool {
        next.people == self.people || self.has_room() && next.people == self.people + 1
    }

    #[invariant]
    fn key_counts_people(&self) -> bool {
        self.key.is_none_or(|key| key == self.people && key > 0)
    }
}

#[test]
fn helpers_vary_for_actions_but_not_for_rules() {
    let report = Checker::new(Door { people: 0, key: None }).mutate();
    assert_eq!(
        report.variants_breaking("one_at_a_time"),
        [
            "bug!(\"tailgating\")",
            "enter: require!(self.has_room()) dropped",
            "has_room: self.people < 2 shifted to <=",
        ]
    );
}

#[test]
fn match_guards_and_patterns_that_bind_nothing_vary() {
    let report = Checker::new(Door { people: 0, key: None }).mutate();
    assert_eq!(
        report.variants_breaking("key_counts_people"),
        [
            "enter: require!(let None = self.key) dropped",
            "lock: if n > 0 negated",
            "lock: n > 0 shifted to >=",
        ]
    );
}

#[test]
fn a_bug_is_off_in_ordinary_calls_also_after_mutation() {
    let mut door = Door { people: 0, key: None };
    let _ = Checker::new(door.clone()).mutate();
    door.enter();
    assert_eq!(door.people, 1);
    assert_eq!(verify(Door { people: 0, key: None }).states(), 5);
}

macro_rules! twice {
    ($name:ident { $($action:tt)* }) => {
        #[model]
        struct $name(u8, Vec<u8>);

        #[model]
        impl $name {
            $($action)*

            #[invariant]
            fn is_even(&self) -> bool {
                self.0 != 2 && self.0 != 4
            }
        }
    };
}

twice!(Tidy {
    #[action]
    fn flip(&mut self) {
        if self.1.iter().any(|x| *x > 1) {
            self.0 ^= 2;
        }
        if self.1.iter().any(|x| *x > 1) {
            self.0 ^= 4;
        }
        self.0 ^= 1;
        self.0 &= if self.0 > 1 { 6 } else { 1 };
    }
});

#[rustfmt::skip]
twice!(Untidy {
    #[action] fn flip(&mut self) {
        if self . 1 . iter().any(|x,| { /* why */ * x>1 },) { self.0 ^= 2; }


        if self.1.iter() // because
            .any(|x|*x >1) { self.0 ^= 4; }
        self.0 ^= 1; self.0 &= if self.0>1 { 6 } else { 1 };
    }
});

#[test]
fn names_are_unique_and_ignore_formatting() {
    let tidy = Checker::new(Tidy(0, vec![0])).mutate();
    let untidy = Checker::new(Untidy(0, vec![0])).mutate();
    let expected = [
        "flip: if self.1.iter().any(|x| *x > 1) negated",
        "flip: if self.1.iter().any(|x| *x > 1) negated (#2)",
    ];
    assert_eq!(tidy.variants_breaking("is_even"), expected);
    assert_eq!(untidy.variants_breaking("is_even"), expected);
}

#[derive(Clone, State)]
struct Clock {
    hour: u8,
}

#[derive(Clone, Debug, PartialEq, State)]
enum Tick {
    Advance,
}

impl Model for Clock {
    type Action = Tick;
    type Output = ();

    fn describe() -> Description<Self> {
        Description::new("Clock")
            .action("advance", "")
            .reachable("noon", "", |c: &Self| c.hour == 2)
    }

    fn actions(&self) -> Vec<Tick> {
        vec![Tick::Advance]
    }

    fn apply(&mut self, _: &Tick) {
        self.hour = (self.hour + 1) % 3;
    }
}

#[test]
fn a_model_written_by_hand_has_the_variants_that_need_no_source() {
    let report = Checker::new(Clock { hour: 0 }).mutate();
    assert_eq!(
        report.variants_breaking("noon"),
        ["advance: change to hour undone", "advance: disabled"]
    );
}
