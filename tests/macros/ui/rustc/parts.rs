use model_core::prelude::*;

#[derive(Clone, Debug, State)]
struct Valve(bool);

#[model]
struct Plant {
    valve: Valve,
}

#[model]
impl Plant {
    #[part]
    fn valve(&self) -> &Valve { //~
        &self.valve
    }
}

#[model(helpers)]
impl Valve {
    fn open(&mut self) {
        self.0 = 1; //~
    }

    fn close(&mut self) {
        require!(self.0); //~
        self.0 = false;
    }
}

fn main() {}
