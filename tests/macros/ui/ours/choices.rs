use model_core::prelude::*;

#[model]
struct Lamp(bool);

#[model]
impl Lamp {
    #[action]
    fn set(&mut self, #[picked(always)] to: bool) { //~
        self.0 = to;
    }

    #[action(internal = true)] //~
    fn fail(&mut self) {}

    #[invariant]
    fn is_set(&self, #[any] to: bool) -> bool { //~
        self.0 == to
    }
}

struct Bulb;

#[model(driver)] //~
impl Bulb {}

fn main() {}
