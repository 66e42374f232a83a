//! The checker takes steps on copies of a state. What copies share must not change a verdict.

use model_core::prelude::*;
use model_core::threads::History;
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// `Rc::get_mut` succeeds in each direct call of these actions.
#[model]
struct Cache {
    value: Rc<u8>,
    pages: Map<u8, Vec<Arc<u8>>>,
}

#[model]
impl Cache {
    #[action(fair = weak)]
    fn update(&mut self) -> u8 {
        let value = Rc::get_mut(&mut self.value).unwrap();
        *value = (*value + 1) % 100;
        *value
    }

    #[action]
    fn flip(&mut self) {
        let page = Arc::get_mut(&mut self.pages.get_mut(&0).unwrap()[0]).unwrap();
        *page ^= 1;
    }

    #[invariant]
    fn is_small(&self) -> bool {
        *self.value < 100
    }

    #[always_eventually]
    fn wraps(&self) -> bool {
        *self.value == 0
    }
}

fn cache(value: u8, page: u8) -> Cache {
    Cache { value: Rc::new(value), pages: Map::from([(0, vec![Arc::new(page)])]) }
}

struct Code(u8);

impl CacheDriver for Code {
    fn update(&mut self) -> u8 {
        self.0 = (self.0 + 1) % 100;
        self.0
    }

    fn flip(&mut self) {}

    fn observe(&mut self, state: &mut Cache) {
        state.value = Rc::new(self.0);
    }
}

fn few_walks() -> proptest::test_runner::Config {
    proptest::test_runner::Config::with_cases(2)
}

#[test]
fn get_mut_succeeds_in_every_check() {
    assert_eq!(verify(cache(0, 0)).states(), 200);
    Checker::new(cache(0, 0)).simulate(2, 20).run().assert_no_failure();
    let all = (0..100).flat_map(|value| [cache(value, 0), cache(value, 1)]);
    Checker::new(cache(0, 0)).inductive(all).assert_holds();
    let conformance = Conformance::new(cache(0, 0)).no_saved_failures().config(few_walks());
    conformance.max_steps(200).run(|_| Code(0)).assert_no_failure();
    assert_eq!(*replay(cache(0, 0), &["update", "flip", "update"]).unwrap().last_state().value, 2);
    let history = History::new();
    history.record(0, CacheAction::Update, || CacheOutput::Update(1));
    history.check(cache(0, 0)).assert_holds();
}

#[test]
fn get_mut_succeeds_in_a_variant() {
    let report = Checker::new(cache(1, 0)).mutate();
    assert!(
        report.variants_breaking("wraps").contains(&"update: change to value undone"),
        "{report}"
    );
}

#[test]
fn get_mut_succeeds_in_an_abstract_model() {
    #[model]
    struct Counter(u8);

    #[model]
    impl Counter {
        #[action]
        fn count(&mut self) {
            self.0 = (self.0 + 1) % 100;
        }

        #[refines(initial = [cache(0, 0)])]
        fn as_cache(&self) -> Cache {
            cache(self.0, 0)
        }
    }

    assert_eq!(verify(Counter(0)).states(), 100);
}

/// Whether two `Rc`s share their value is no part of a state, so no step may depend on it.
#[test]
fn get_mut_is_invalid_where_the_model_shares_a_pointer() {
    #[model]
    struct Pair {
        value: Rc<u8>,
        backup: Rc<u8>,
        copies_on_write: bool,
    }

    #[model]
    impl Pair {
        #[action]
        fn back_up(&mut self) {
            self.backup = self.value.clone();
        }

        #[action]
        fn flip(&mut self) {
            if self.copies_on_write {
                *Rc::make_mut(&mut self.value) ^= 1;
            } else {
                *Rc::get_mut(&mut self.value).unwrap() ^= 1;
            }
        }
    }

    let start = |copies_on_write| Pair { value: Rc::new(0), backup: Rc::new(0), copies_on_write };
    assert_eq!(verify(start(true)).states(), 4);
    for checker in [Checker::new(start(false)), Checker::new(start(false)).simulate(1, 5)] {
        let report = checker.run();
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert!(report.to_string().contains("`flip` depends on whether an `Rc`"), "{report}");
    }
    assert_eq!(replay(start(false), &["flip", "back_up", "flip"]).unwrap_err().step(), 3);
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Disk<const IS_HASHED: bool>(Rc<Cell<u8>>);

impl<const IS_HASHED: bool> Hash for Disk<IS_HASHED> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        IS_HASHED.then(|| self.0.get()).hash(hasher);
    }
}

#[derive(Clone, Default, State)]
struct Node<const IS_HASHED: bool> {
    #[state(opaque)]
    disk: Disk<IS_HASHED>,
}

/// The write comes once, at the step `writes_at`, and changes nothing if it is repeated.
#[model]
struct Voter<const IS_HASHED: bool> {
    #[state(opaque)]
    name: String,
    nodes: Vec<Node<IS_HASHED>>,
    asked: u16,
    writes_at: u16,
}

#[model]
impl<const IS_HASHED: bool> Voter<IS_HASHED> {
    #[action]
    fn ask(&mut self) -> bool {
        if self.asked == self.writes_at {
            self.nodes[0].disk.0.set(1);
        }
        self.asked = (self.asked + 1).min(self.writes_at + 1);
        true
    }

    #[invariant]
    fn has_a_name(&self) -> bool {
        !self.name.is_empty()
    }
}

fn voter<const IS_HASHED: bool>(writes_at: u16) -> Voter<IS_HASHED> {
    Voter { name: "a".into(), nodes: vec![Node::default()], asked: 0, writes_at }
}

impl VoterDriver<true> for Code {
    fn ask(&mut self) -> bool {
        true
    }

    fn observe(&mut self, _: &mut Voter<true>) {}
}

const NAMED: &str = "Clones of `disk` share storage";

macro_rules! assert_names_the_field {
    ($report:expr) => {
        let report = $report;
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert!(report.to_string().contains(NAMED), "{report}");
    };
}

#[test]
fn shared_storage_is_invalid_in_every_check() {
    let start = || voter::<true>(0);
    assert_names_the_field!(Checker::new(start()).run());
    assert_names_the_field!(Checker::new(start()).symmetry().run());
    assert_names_the_field!(Checker::new(start()).simulate(1, 5).run());
    assert_names_the_field!(Checker::new(start()).mutate());
    assert_names_the_field!(Checker::new(start()).inductive([start()]));
    assert_names_the_field!(Conformance::new(start()).no_saved_failures().run(|_| Code(0)));
    let history = History::new();
    history.record(0, VoterAction::Ask, || VoterOutput::Ask(true));
    assert_names_the_field!(history.check(start()));
    let error = replay(start(), &["ask"]).unwrap_err().to_string();
    assert!(error.contains("changes storage that clones of `disk` share"), "{error}");
}

#[test]
fn shared_storage_is_found_in_a_step_that_is_not_repeated() {
    for writes_at in 200..204 {
        assert_names_the_field!(Checker::new(voter::<true>(writes_at)).run());
    }
}

#[test]
fn shared_storage_is_found_where_only_debug_shows_it() {
    assert_names_the_field!(Checker::new(voter::<false>(3)).run());
    assert_names_the_field!(Checker::new(voter::<false>(3)).simulate(1, 5).run());
}

#[test]
fn shared_storage_that_no_step_changes_is_harmless() {
    assert_names_the_field!(Checker::new(voter::<true>(0)).run());
    let start = voter::<true>(0);
    start.nodes[0].disk.0.set(1);
    assert_eq!(verify(start).states(), 2);
}
