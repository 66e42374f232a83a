//! `.ci/overflow` also runs this in a build without overflow checks.

use model_core::{Description, prelude::*};
use std::hint::black_box;

#[model]
struct ByMacro(bool);

#[model]
impl ByMacro {
    #[action]
    fn flip(&mut self) {
        self.0 = !self.0;
    }
}

#[derive(Clone, State)]
struct ByHand(bool);

impl Model for ByHand {
    type Action = ();
    type Output = ();

    fn describe() -> Description<Self> {
        Description::new("ByHand").action("flip", "")
    }

    fn actions(&self) -> Vec<()> {
        vec![()]
    }

    fn apply(&mut self, (): &()) {
        self.0 = !self.0;
    }
}

#[test]
fn a_report_says_so_exactly_when_this_crate_has_no_overflow_checks() {
    let wraps = std::panic::catch_unwind(|| black_box(u8::MAX) + 1).is_ok();
    for report in [verify(ByMacro(false)).to_string(), verify(ByHand(false)).to_string()] {
        assert_eq!(report.contains("Add `overflow-checks = true`"), wraps, "{report}");
    }
}
