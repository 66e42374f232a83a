//! `#[model(helpers)]`, and what locks keep of helpers and of parts.

use super::assert_says;
use super::child::output_with_locks_in;
use super::plant::Plant;
use model_core::prelude::*;
use std::{env, fs};

const MOST: u8 = 2;

#[derive(Clone, Debug, Default, State)]
struct Meter {
    count: u8,
}

#[model(helpers)]
impl Meter {
    fn add(&mut self) {
        // As a step of a process would call it.
        let step: fn(&mut Self) = |meter| meter.count += 1;
        if self.has_room() || bug!("no_limit") {
            step(self);
        }
    }

    fn has_room(&self) -> bool {
        self.count < MOST
    }

    fn is_sound(&self) -> bool {
        self.count <= MOST
    }
}

trait Reset {
    fn reset(&mut self);
}

#[model(helpers)]
impl Reset for Meter {
    fn reset(&mut self) {
        self.count = if bug!("no_limit") { 9 } else { 0 };
    }
}

#[model]
#[derive(Default)]
struct Counter {
    meter: Meter,
}

#[model]
impl Counter {
    #[action]
    fn add(&mut self) {
        self.meter.add();
    }

    #[action]
    fn reset(&mut self) {
        require!(self.meter.count == MOST);
        self.meter.reset();
    }

    #[invariant(broken_by = "no_limit")]
    fn sound(&self) -> bool {
        self.meter.is_sound()
    }

    #[invariant]
    fn never_full_early(&self) -> bool {
        self.meter.has_room() == (self.meter.count < MOST) && self.meter.count != 9
    }
}

#[test]
fn steps_run_the_variants_and_rules_the_code_as_written() {
    // Opens the gates.
    Meter::default().add();
    let report = Checker::new(Counter::default()).mutate();
    report.assert_holds();
    assert_eq!(
        report.variants_breaking("sound"),
        ["Meter::has_room: self.count < MOST shifted to <=", "bug!(\"no_limit\")"]
    );
    // One name is one bug, in two blocks.
    assert!(report.variants_breaking("never_full_early").contains(&"bug!(\"no_limit\")"));
    assert!(
        !report.variants_breaking("never_full_early").iter().any(|it| it.contains("has_room:"))
    );
    assert!(!report.to_string().contains("is_sound"), "{report}");

    let mut meter = Meter { count: MOST };
    meter.add();
    assert_eq!(meter.count, MOST);
    verify(Counter::default());
}

/// Signatures that a copy must not trip over.
#[derive(Default)]
struct Shelf<'a, T>(Vec<&'a T>);

#[model(helpers)]
impl<'a, T: PartialOrd> Shelf<'a, T> {
    const fn new() -> Self {
        Self(Vec::new())
    }

    fn with(mut self, items: impl IntoIterator<Item = &'a T>) -> Self {
        self.0.extend(items);
        self
    }

    fn slot(&mut self, (row, column): (usize, usize), _: ()) -> Option<&mut &'a T> {
        const WIDTH: usize = 2;
        self.0.first()?;
        self.0.get_mut(row * WIDTH + column)
    }

    fn above<'b>(&'b self, least: &'b T) -> impl Iterator<Item = &'b T> {
        self.0.iter().copied().filter(move |item| *item > least)
    }

    async fn len(&self) -> usize {
        self.0.len()
    }

    #[cfg(not(test))]
    fn len(&self) -> Missing {}
}

#[test]
fn helpers_are_ordinary_methods() {
    let mut shelf = Shelf::new().with(&[1, 2, 3]);
    *shelf.slot((1, 0), ()).unwrap() = &7;
    assert!(shelf.above(&1).eq(&[2, 7]));
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(std::pin::pin!(shelf.len()).poll(&mut context), 3.into());
}

#[test]
fn a_lock_has_the_helpers_that_its_own_check_calls_and_each_part() {
    let root = tempfile::tempdir().unwrap();
    let run = |variables: &[(&str, &str)]| {
        output_with_locks_in(root.path(), variables, || {
            let _ = Checker::new(Counter::default()).run();
            Checker::new(Plant::new(2, 1)).locked("plant").run().assert_holds();
            let limit = if env::var_os("IS_CUT").is_some() { 1 } else { 100 };
            Checker::new(Counter::default())
                .max_states(limit)
                .locked("counter")
                .run()
                .assert_holds();
        })
    };
    let Some(output) = run(&[("MODEL_LOCK", "accept")]) else { return };
    assert_says(&output, &["1 passed"]);
    let [plant, counter] =
        ["plant", "counter"].map(|it| root.path().join(format!("model-locks/{it}.lock")));

    let text = fs::read_to_string(plant).unwrap();
    assert_says(
        &text,
        &[
            "model-lock 2",
            "always_reachable can_run_dry",
            "invariant tank.fits sentence: tank {t}: It never overflows code:",
            "must catch: stuck",
            "action tank.leak",
        ],
    );
    assert_eq!(text.matches("helper: tank = ").count(), 5, "{text}");
    assert!(!text.contains("Meter") && !text.contains("is_idle"), "{text}");

    let text = fs::read_to_string(&counter).unwrap();
    assert_says(
        &text,
        &[
            "helper: Meter::add = ",
            "helper: Meter::reset = ",
            "unguarded: MOST value: MOST = 2 states:",
        ],
    );

    // A search that ends before it calls `reset` is not said to have dropped it.
    let output = run(&[("IS_CUT", "1")]).unwrap();
    assert_says(&output, &["1 failed", "incomplete"]);
    assert!(!output.contains("The lock"), "{output}");

    // With the same form, it would only have other names for its variables.
    let [code, form] =
        ["Meter::has_room = ", "form: "].map(|it| &text.split_once(it).unwrap().1[..16]);
    let other = "0123456789abcdef";
    fs::write(&counter, text.replace(code, other).replace(form, other)).unwrap();
    assert_says(
        &run(&[]).unwrap(),
        &["1 failed", "the helper `Meter::has_room` of the check changed"],
    );
}
