//! What the lock of a real model holds.

use crate::Description;
use crate::prelude::*;
use crate::run::lock::contents::Lock;
use crate::run::lock::tests::words;

fn lock<M: Model>(checker: &Checker<M>) -> Lock {
    let description = Description::of_model();
    checker.lock_of(&description, &checker.check(&description))
}

macro_rules! refinement {
    ($module:ident, $($step:tt)*) => {
        mod $module {
            use crate::prelude::*;

            #[model]
            pub struct Dial(pub u8);

            #[model]
            impl Dial {
                #[action(by in $($step)*)]
                fn turn(&mut self, by: u8) {
                    self.0 = (self.0 + by) % 20;
                }
            }

            #[model]
            pub struct Clock(pub u8);

            #[model]
            impl Clock {
                #[action]
                fn tick(&mut self) {
                    self.0 = (self.0 + 1) % 20;
                }

                #[refines(initial = [Dial(0)])]
                fn as_dial(&self) -> Dial {
                    Dial(self.0)
                }
            }
        }
    };
}

refinement!(strict, 1..2);
refinement!(loose, 0..20);

#[test]
fn loosening_an_abstract_model_changes_the_rule_that_refines_it() {
    let (old, new) = (lock(&Checker::new(strict::Clock(0))), lock(&Checker::new(loose::Clock(0))));
    let expected = "changed, needs review: the helper `Dial::turn` of the rule `as_dial` changed";
    assert_eq!(words(&old, &new), [expected]);
}

#[test]
fn initial_states_count_as_a_set_also_when_too_many_to_list() {
    let of = |starts: &mut dyn Iterator<Item = u8>| {
        lock(&Checker::from_states(starts.map(strict::Dial)))
    };
    let ten = of(&mut (0..10));
    assert_eq!(ten, of(&mut (0..10).rev().chain([3])));
    assert_eq!(
        words(&ten, &of(&mut (1..11))),
        ["changed, needs review: the initial states changed"]
    );
    assert_eq!(words(&ten, &of(&mut (0..9)))[0], "weaker: fewer initial states: 10 → 9");
}

#[test]
fn symmetry_and_simulation_are_recorded() {
    let checker = || Checker::new(strict::Dial(0));
    let (whole, walked) = (lock(&checker()), lock(&checker().simulate(5, 9)));
    assert_eq!(words(&whole, &lock(&checker().symmetry())), ["weaker: symmetry is now assumed"]);
    assert_eq!(words(&whole, &walked), ["weaker: the check only samples, and was exhaustive"]);
    let expected = [
        "weaker: fewer steps in a walk: 9 → 3",
        "changed, needs review: the setting `seed` changed: 0 → 7",
    ];
    assert_eq!(words(&walked, &lock(&checker().simulate(5, 3).seed(7))), expected);
}

#[test]
fn a_model_that_is_implemented_by_hand_is_unguarded() {
    let by_hand =
        Description::<strict::Dial>::new("Dial").invariant("small", "", |dial| dial.0 < 20);
    let text = Lock::of_model(&by_hand, &[], &[]).to_string();
    assert!(text.contains("invariant small\n  unguarded: all of its code\n"), "{text}");
}
