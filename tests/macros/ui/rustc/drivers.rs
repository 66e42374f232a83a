use model_core::prelude::*;
use std::time::Instant;

#[model]
struct Lamp(bool);

#[model]
impl Lamp {
    #[action]
    fn set(&mut self, to: bool, #[picked] is_slow: bool) -> bool {
        self.0 = to;
        is_slow
    }
}

struct Bulb;

#[model(driver)]
impl LampDriver for Bulb {
    async fn set(&mut self, _to: bool, is_slow: bool) -> bool { //~
        is_slow
    }

    async fn flicker(&mut self) {} //~

    async fn observe(&mut self, _: &mut Lamp) {}
}

#[model]
struct Clock(bool);

#[model]
impl Clock {
    #[action(at in [Instant::now()])]
    fn ring(&mut self, at: Instant) { //~
        let _ = at;
    }

    #[action]
    fn read(&mut self) -> Option<Instant> { //~
        None
    }
}

fn main() {}
