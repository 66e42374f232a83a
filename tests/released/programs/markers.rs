//! The ways to write a model that `models` does not use.

use crate::models::*;
use crate::support::*;
use model_core::prelude::*;
use std::{fmt::Debug, num::NonZero};

#[model]
struct Queue<T: State + Finite + Debug + PartialEq, const N: usize> {
    items: Vec<T>,
    #[cfg(any())]
    absent: Missing,
}

#[model]
impl<T: State + Finite + Debug + PartialEq, const N: usize> Queue<T, N> {
    #[action]
    fn push(&mut self, item: T) {
        let room = N - self.items.len();
        require!(room > 0);
        #[cfg(any())]
        require!(false);
        self.items.push(item);
    }

    #[cfg_attr(all(), action)]
    fn pop_last(&mut self) -> T {
        require!(let Some(last) = self.items.last());
        let last = last.clone();
        self.items.pop();
        last
    }

    #[action(a in 0..self.items.len(), b in 0..a)]
    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
    }

    #[action(item in &self.items)]
    fn look(&mut self, item: T) {}

    #[cfg(any())]
    #[action]
    fn absent(&mut self) {}

    #[invariant(i in 0..N, when = i < self.items.len())]
    fn is_filled(&self, i: usize) -> bool {
        self.items.get(i).is_some()
    }

    #[step]
    fn grows(&self, next: &Self, action: &QueueAction<T>) -> bool {
        matches!(action, QueueAction::Push { .. }) == (next.items.len() > self.items.len())
    }

    #[step]
    fn is_honest(&self, next: &Self, action: &QueueAction<T>, output: &QueueOutput<T>) -> bool {
        !matches!(output, QueueOutput::PopLast(item) if self.items.last() != Some(item))
    }

    #[step(i in 0..N)]
    fn no_leap(&self, next: &Self, i: usize) -> bool {
        self.items.len() != i || next.items.len() <= i + 1
    }

    #[reachable]
    fn can_hold(&self, item: T) -> bool {
        self.items.contains(&item)
    }
}

#[test]
fn generics_domains_and_guards() {
    let mut queue = Queue::<Fate, 2> { items: vec![] };
    let report = verify(queue.clone());
    assert_eq!((report.states(), report.transitions()), (7, 26));

    assert!(panics(|| queue.clone().pop_last()));
    assert_eq!(queue.actions(), [Fate::Saved, Fate::Lost].map(|item| QueueAction::Push { item }));
    queue.push(Fate::Lost);
    assert_eq!(queue.apply(&QueueAction::PopLast).clone(), QueueOutput::PopLast(Fate::Lost));
    assert_eq!(QueueAction::<Fate>::PopLast.clone().to_string(), "pop_last");
    assert_eq!(QueueAction::<Fate>::Swap { a: 1, b: 0 }.to_string(), "swap(1, 0)");
    assert_eq!(format!("{queue:?}"), "Queue { items: [] }");
    assert!(!bug!("is_off_elsewhere"));
}

#[model]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Light {
    Off,
    On(u8),
}

#[model]
impl Light {
    #[action(fair = strong)]
    fn turn(&mut self) {
        *self = if *self == Light::On(0) { Light::On(1) } else { Light::On(0) };
    }

    #[eventually(level in 0..2)]
    fn reaches(&self, level: u8) -> bool {
        *self == Light::On(level)
    }

    #[always_eventually(level in 0..2)]
    fn returns(&self, level: u8) -> bool {
        *self == Light::On(level)
    }

    #[eventually_always(level in 0..2)]
    fn stays(&self, level: u8) -> bool {
        *self == Light::On(level)
    }

    #[terminal(level in [9])]
    fn is_burnt(&self, level: u8) -> bool {
        *self == Light::On(level)
    }

    #[bound(level in 5..7)]
    fn is_dim(&self, level: u8) -> bool {
        *self != Light::On(level)
    }
}

#[test]
fn an_enum_with_liveness() {
    let report = Checker::new(Light::Off).run();
    assert_eq!(["reaches", "returns"].map(|name| report.verdict_of(name)), [Verdict::Holds; 2]);
    let trace = report.assert_breaks("stays");
    assert_eq!(trace.len() - trace.loop_start().unwrap(), 2);
}

#[test]
fn a_constant_must_not_change() {
    #[derive(Clone, State)]
    struct Drift {
        #[constant]
        limit: bool,
    }

    #[model]
    impl Drift {
        #[action]
        fn flip(&mut self) {
            self.limit = !self.limit;
        }
    }

    assert_eq!(Checker::new(Drift { limit: false }).run().verdict(), Verdict::Invalid);
}

mod renamed {
    use ::model_core as checker;

    #[derive(Clone, Debug, PartialEq, checker::State, checker::Finite)]
    #[state(crate = checker)]
    struct Level(bool);

    #[checker::model(crate = checker)]
    struct Lamp(Level);

    #[checker::model(crate = checker)]
    impl Lamp {
        #[action]
        fn set(&mut self, level: Level) {
            checker::require!(level != self.0 || checker::bug!("idle"));
            self.0 = level;
        }
    }

    #[test]
    fn the_crate_can_have_another_name() {
        assert_eq!(checker::verify(Lamp(Level(false))).transitions(), 2);
    }
}

#[test]
fn state_and_finite_types() {
    // `State` gives a generic helper `Clone` and `'static`.
    fn state<T: State>() -> fn(&T) -> Box<dyn std::any::Any> {
        |value| Box::new(value.clone())
    }
    macro_rules! states {
        ($($type:ty),*) => { $(state::<$type>();)* };
    }
    macro_rules! tuples {
        () => { assert_eq!(<()>::values(), [()]); };
        ($first:ty $(, $rest:ty)*) => {
            state::<($first, $($rest,)*)>();
            assert_eq!(<($first, $($rest,)*)>::values().len(), 1);
            tuples!($($rest),*);
        };
    }
    macro_rules! ids {
        ($($int:ty),*) => {$({
            #[derive(Clone, State)]
            #[state(symmetric)]
            struct Id($int);
            state::<Id>();
        })*};
    }
    states!(NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<u128>, NonZero<usize>);
    states!(NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<isize>);
    type Hasher = std::hash::BuildHasherDefault<std::hash::DefaultHasher>;
    states!(std::collections::HashSet<u8, Hasher>, std::collections::HashMap<u8, u8, Hasher>);
    states!(WalletAction, WalletOutput, [u8; 0], [u8; 100]);
    tuples!((), (), (), (), (), (), (), (), (), (), (), ());
    ids!(u8, u16, u32, u64, usize);

    #[derive(Clone, Debug, PartialEq)]
    struct ByHand(u8);
    impl Finite for ByHand {
        fn values() -> Vec<Self> {
            vec![ByHand(7)]
        }
    }
    assert_eq!(Option::<ByHand>::values(), [None, Some(ByHand(7))]);
    assert_eq!(Result::<bool, ()>::values(), [Ok(false), Ok(true), Err(())]);
    let pairs = [[false, false], [false, true], [true, false], [true, true]];
    assert_eq!(<[bool; 2]>::values(), pairs);
    assert_eq!(<(bool, bool)>::values(), pairs.map(|[a, b]| (a, b)));
    assert_eq!((Shape::values().len(), Unit::values()), (7, vec![Unit]));
}

#[test]
fn the_prelude() {
    use model_core::prelude::{Bag, Checker, Conformance, ConformanceReport, Finite, Graph, Map};
    use model_core::prelude::{Model, MutationReport, Report, Set, State, Trace, Verdict};
    use model_core::prelude::{bug, conform, model, provable, replay, require, theorem, verify};
    assert_eq!(verify(everything()).verdict(), Verdict::Holds);
}
