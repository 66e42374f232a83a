use model_core::prelude::*;

#[model]
struct Lamp {
    is_on: bool,
}

#[model]
impl Lamp {
    #[action]
    fn switch(&mut self) {
        self.is_on = !self.is_on;
    }
}

// A macro cannot see another block, so only the first error is ours to word.
#[model] //~~~~~~~~~~~~~~~~~~~
impl Lamp {
    #[invariant]
    fn is_lit(&self) -> bool {
        self.is_on
    }
}

fn main() {}
