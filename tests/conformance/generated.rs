//! The generated driver trait.
#![deny(clippy::pedantic)]

use super::support::check;
use model_core::prelude::*;

#[model]
pub struct Slots<T: State + Finite, const N: usize> {
    items: Vec<T>,
}

#[model]
impl<T: State + Finite, const N: usize> Slots<T, N> {
    #[action]
    fn r#move(&mut self, item: T) -> usize {
        require!(self.items.len() < N);
        self.items.push(item);
        self.items.len()
    }
}

impl SlotsDriver<bool, 2> for Vec<bool> {
    fn r#move(&mut self, item: bool) -> usize {
        self.push(item);
        self.len()
    }

    fn observe(&mut self, state: &mut Slots<bool, 2>) {
        state.items.clone_from(self);
    }
}

#[test]
fn a_generic_model_has_a_generic_driver() {
    let report = check(Slots::<bool, 2> { items: vec![] }).run(|_| Vec::new());
    assert_eq!((report.verdict(), report.transitions()), (Verdict::Holds, 6));
}

#[model]
pub enum Door {
    Open,
    Shut,
}

#[model]
impl Door {
    #[action]
    fn swing(&mut self) {
        *self = if matches!(self, Self::Open) { Self::Shut } else { Self::Open };
    }
}

impl DoorDriver for bool {
    fn swing(&mut self) {
        *self = !*self;
    }

    fn observe(&mut self, state: &mut Door) {
        *state = if *self { Door::Open } else { Door::Shut };
    }
}

#[test]
fn a_state_that_is_an_enum_is_one_field() {
    let report = check(Door::Shut).run(|_| false);
    assert_eq!((report.verdict(), report.compared_fields()), (Verdict::Holds, vec!["self"]));
    assert!(check(Door::Shut).run(|_| true).assert_breaks("mismatch").is_empty());
}
