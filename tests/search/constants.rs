//! `#[constant]` fields of the structs inside a state.

use super::assert_says;
use model_core::prelude::*;

#[derive(Clone, Default, State)]
struct Tank {
    #[constant]
    size: u8,
}

#[model]
#[derive(Default)]
struct Plant {
    #[constant]
    target: usize,
    row: [Tank; 2],
    pair: (bool, Tank),
    spare: Box<Tank>,
}

#[model]
impl Plant {
    #[action]
    fn enlarge(&mut self) {
        [&mut self.row[1], &mut self.pair.1, &mut *self.spare][self.target].size = 1;
    }
}

#[test]
fn a_change_inside_an_array_a_tuple_or_a_box_is_invalid() {
    for target in 0..3 {
        let report = Checker::new(Plant { target, ..Plant::default() }).run();
        assert_says(&report, &["`enlarge` changes the constant `size`"]);
    }
}
