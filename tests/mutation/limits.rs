//! Variants that never end.

use super::assert_says;
use model_core::prelude::*;
use std::time::Duration;

#[model]
struct Counter {
    n: u64,
}

#[model]
impl Counter {
    #[action]
    fn tick(&mut self) {
        require!(self.n < 2);
        self.n += 1;
    }

    #[invariant]
    fn is_small(&self) -> bool {
        self.n < 100
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.n >= 2
    }
}

#[test]
fn an_endless_variant_stops_at_limits_that_follow_the_model() {
    let report = Checker::new(Counter { n: 0 }).mutate();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(
        &report,
        "Nothing failed within the limits (10,030 states, depth 58):\n  \
         tick: require!(self.n < 2) dropped",
    );
}

#[test]
fn a_limit_on_the_checker_replaces_that_of_the_variants() {
    let report = Checker::new(Counter { n: 0 }).max_depth(200).mutate();
    report.assert_holds();
    assert_eq!(report.counterexample("is_small").unwrap().len(), 100);
}

#[model]
struct Fan {
    at: u8,
}

#[model]
impl Fan {
    #[action(to in 1..20)]
    fn go(&mut self, to: u8) {
        require!(to == 1);
        self.at = to;
    }

    #[invariant]
    fn avoids_two(&self) -> bool {
        self.at != 2
    }
}

#[test]
fn a_failure_in_a_level_that_was_cut_short_does_not_count() {
    let verdict = |states| Checker::new(Fan { at: 0 }).max_states(states).mutate().verdict();
    assert_eq!((verdict(5), verdict(50)), (Verdict::Invalid, Verdict::Holds));
}

#[model]
struct Spinner {
    n: u8,
}

#[model]
impl Spinner {
    #[action]
    fn spin(&mut self) {
        loop {
            if !bug!("loop") {
                break;
            }
        }
        let is_stuck = bug!("while");
        while std::hint::black_box(is_stuck) {}
        let found = std::iter::repeat(1).find(|_| !bug!("iterator"));
        self.n = found.unwrap_or(0) + Self::descend(100);
    }

    fn descend(n: u8) -> u8 {
        if n == 0 { 0 } else { Self::descend(n - u8::from(!bug!("recursion"))) }
    }

    #[reachable]
    fn spins(&self) -> bool {
        self.n == 1
    }
}

#[test]
fn a_step_that_never_ends_is_stopped() {
    let report = Checker::new(Spinner { n: 0 }).mutate();
    report.assert_holds();
    for bug in ["loop", "while", "iterator", "recursion"] {
        assert_says(&report, &format!("bug!({bug:?}) (panics)"));
    }
}

#[model]
struct Slow {
    n: u8,
}

#[model]
impl Slow {
    #[action]
    fn step(&mut self) {
        std::thread::sleep(Duration::from_millis(1100) * u32::from(bug!("slow")));
        self.n = 1;
    }

    #[reachable]
    fn moves(&self) -> bool {
        self.n == 1
    }
}

#[test]
fn a_time_limit_makes_the_run_incomplete_and_never_a_pass() {
    let report = Checker::new(Slow { n: 0 }).max_time(Duration::from_secs(1)).mutate();
    assert!(!report.variants_breaking("moves").is_empty());
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(&report, "break other rules:\n    bug!(\"slow\")");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
struct Guest(u8);

#[model]
struct Room {
    outside: Set<Guest>,
    inside: Vec<Guest>,
}

#[model]
impl Room {
    #[action(guest in &self.outside)]
    fn enter(&mut self, guest: Guest) {
        require!(self.inside.is_empty() || bug!("favourite") && guest == Guest(0));
        self.outside.remove(&guest);
        self.inside.push(guest);
    }

    #[invariant(broken_by = "favourite")]
    fn one_at_most(&self) -> bool {
        self.inside.len() <= 1
    }

    #[terminal]
    fn is_taken(&self) -> bool {
        !self.inside.is_empty()
    }
}

#[test]
fn a_variant_may_break_the_symmetry() {
    let start = Room { outside: (0..3).map(Guest).collect(), inside: Vec::new() };
    let report = Checker::new(start).symmetry().mutate();
    report.assert_holds();
    assert_eq!(report.unmutated().states(), 2);
}

mod many_actions {
    use model_core::prelude::*;
    use std::cell::Cell;

    thread_local!(static ASKED: Cell<u64> = const { Cell::new(0) });

    fn counted(place: u8) -> u8 {
        ASKED.set(ASKED.get() + 1);
        place
    }

    /// A ring with an action for each place, and these that do nothing.
    macro_rules! ring {
        ($name:ident: $($action:ident $place:literal)*; $($unused:ident)*) => {
            #[model]
            struct $name(u8);

            #[model]
            impl $name {
                $(#[action]
                fn $action(&mut self) {
                    require!(counted(self.0) == $place);
                    self.0 = self.after($place);
                })*

                $(#[action]
                fn $unused(&mut self) {
                })*

                fn after(&self, place: u8) -> u8 {
                    if place == 7 { 0 } else { place + 1 }
                }

                #[step]
                fn moves_on(&self, next: &Self) -> bool {
                    next.0 == self.0 || next.0 == (self.0 + 1) % 8
                }

                #[reachable]
                fn goes_round(&self) -> bool {
                    self.0 == 7
                }
            }
        };
    }

    ring!(Few: a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7;);
    ring!(Many: a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7; i j k l m n o p);

    /// Eight actions that do nothing take `Many` past the count at which guards are remembered.
    #[test]
    fn remembered_guards_change_no_result_and_are_asked_less() {
        let few = Checker::new(Few(0)).mutate();
        let asked_by_few = ASKED.replace(0);
        let many = Checker::new(Many(0)).mutate();
        for rule in ["moves_on", "goes_round"] {
            assert!(few.variants_breaking(rule).len() > 7, "{few}");
            assert_eq!(many.variants_breaking(rule), few.variants_breaking(rule));
        }
        assert!(ASKED.get() < asked_by_few, "{} of {asked_by_few}", ASKED.get());
    }
}
