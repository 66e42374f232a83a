//! Faulty copies of the service, from `patches.rs`. Each must be caught in the fewest steps.

use crate::model::Shop;
use model_core::prelude::*;

macro_rules! caught {
    ($fault:ident breaks $rule:literal by $($call:literal),+) => {
        #[path = "."]
        mod $fault {
            #[allow(dead_code)]
            mod code {
                include!(concat!(env!("OUT_DIR"), "/", stringify!($fault), ".rs"));
            }

            #[allow(clippy::duplicate_mod)]
            mod driver;

            #[test]
            fn is_caught() {
                let report = super::check().run_overlapping(driver::System::new);
                report.print();
                let calls = report.assert_breaks($rule).actions().map(ToString::to_string);
                assert_eq!(Vec::from_iter(calls), [$($call),+]);
            }
        }
    };
}

fn check() -> Conformance<Shop> {
    Conformance::new(Shop::new(1)).no_saved_failures().config(crate::few_walks())
}

caught!(race breaks "ships_once" by "place(0, Good)", "webhook(0)", "webhook(0)");
caught!(new_id breaks "one_order_for_a_key" by "place(0, Good)", "place(0, Good)");
caught!(two_workers breaks "held_by_one" by "place(0, Good)", "webhook(0)", "claim(0, Some(0))", "claim(1, None)");
caught!(locks_twice breaks "deadlock" by "place(0, Good)", "webhook(0)");
caught!(key_left_locked breaks "mismatch" by "hang_up(0, true)", "place(0, Good)");
