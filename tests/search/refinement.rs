//! `#[refines]`

use super::assert_says;
use model_core::prelude::*;

#[model]
struct Hours {
    hour: u8,
}

#[model]
impl Hours {
    /// an hour passes
    #[action]
    fn tick(&mut self) {
        self.hour = (self.hour + 1) % 4;
    }
}

#[model]
struct Minutes {
    #[constant]
    stride: u8,
    #[constant]
    day: u8,
    minute: u8,
}

#[model]
impl Minutes {
    #[action]
    fn tick(&mut self) {
        self.minute = (self.minute + self.stride) % self.day;
    }

    #[refines(initial = [Hours { hour: 0 }])]
    fn tells_hours(&self) -> Hours {
        Hours { hour: self.minute / 10 }
    }
}

#[test]
fn steps_may_stutter_but_not_all_of_them() {
    verify(Minutes { stride: 1, day: 40, minute: 3 });
    let report = Checker::new(Minutes { stride: 1, day: 10, minute: 0 }).run();
    assert_eq!(report.verdict_of("tells_hours"), Verdict::Invalid);
}

#[test]
fn a_failure_shows_both_abstract_states_and_what_was_allowed() {
    let report = Checker::new(Minutes { stride: 15, day: 40, minute: 0 }).run();
    assert_eq!(report.assert_breaks("tells_hours").len(), 2);
    assert_says(
        &report,
        &["before: Hours { hour: 1 }", "after:  Hours { hour: 3 }", "an hour passes", "hour 1 → 2"],
    );

    let report = Checker::new(Minutes { stride: 1, day: 40, minute: 10 }).run();
    assert_eq!(report.assert_breaks("tells_hours").len(), 0);
    assert_says(&report, &["cannot start as Hours { hour: 1 }", "    Hours { hour: 0 }"]);
}
