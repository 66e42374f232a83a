//! `#[cfg]` and `#[cfg_attr]`.

use super::support::{enabled, panic_of};
use model_core::prelude::*;

#[cfg_attr(test, model)]
#[cfg_attr(test, derive(Clone))]
struct Dial {
    #[cfg(not(test))]
    absent: NoSuchType,
    #[cfg_attr(test, constant)]
    size: u8,
    at: u8,
}

#[cfg_attr(test, model)]
impl Dial {
    #[cfg(not(test))]
    #[action]
    fn turn(&mut self, by: NoSuchType) {}

    #[action]
    #[cfg(test)]
    fn turn(&mut self) {
        self.at = (self.at + 1) % self.size;
    }

    #[cfg_attr(test, doc = "back to the start", cfg_attr(all(test, true), action))]
    fn reset(&mut self) {
        self.at = 0;
    }

    #[cfg_attr(false, action)]
    fn jam(&mut self) {
        self.at = 9;
    }

    #[cfg(any(test, unix))]
    #[cfg(false)]
    #[invariant]
    fn absent(&self) -> bool {
        false
    }

    #[cfg_attr(test, invariant)]
    fn on_the_dial(&self) -> bool {
        self.at < self.size
    }
}

#[test]
fn only_what_is_configured_in_is_part_of_the_model() {
    let mut dial = Dial { size: 3, at: 0 };
    assert_eq!(enabled(&dial), ["turn", "reset"]);
    let report = verify(dial.clone());
    assert_eq!((report.states(), report.verdict_of("on_the_dial")), (3, Verdict::Holds));
    assert!(panic_of(|| _ = report.verdict_of("absent")).contains("no rule \"absent\""));
    dial.jam();
    assert!(replay(dial, &["reset"]).unwrap().to_string().contains("back to the start"));
}

#[test]
fn variants_can_be_conditional() {
    #[derive(Clone, Debug, PartialEq, State, Finite)]
    enum Mode {
        #[cfg(false)]
        Absent(NoSuchType),
        Present(#[cfg(false)] NoSuchType, bool),
    }

    assert_eq!(Mode::values(), [Mode::Present(false), Mode::Present(true)]);
}
