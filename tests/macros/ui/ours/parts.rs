use model_core::prelude::*;

#[model]
struct Tank(u8);

#[model]
impl Tank {
    #[action]
    fn leak(&mut self) {
        self.0 -= 1;
    }
}

#[model]
struct Plant {
    tanks: [Tank; 2],
    spare: Option<Tank>,
}

#[model]
impl Plant {
    #[part]
    fn by_value(&self) -> Tank { //~
        self.tanks[0].clone()
    }

    #[part]
    fn no_result(&self) {} //~

    #[part]
    fn mutable(&mut self) -> &mut Tank { //~
        &mut self.tanks[0]
    }

    #[part]
    fn by_a_call(&self) -> &Tank {
        self.spare.as_ref().unwrap() //~
    }

    #[part]
    fn by_statements(&self) -> &Tank { //~
        let [first, _] = &self.tanks;
        first
    }

    #[part]
    fn elsewhere(&self) -> &Tank {
        &Tank(0) //~
    }

    #[part(action in 0..2)]
    fn clash(&self, action: usize) -> &Tank { //~
        &self.tanks[action]
    }

    #[part(fair = weak)] //~
    fn fair(&self) -> &Tank {
        &self.tanks[0]
    }

    #[part(t in 0..2)]
    fn picked(&self, #[picked] t: usize) -> &Tank { //~
        &self.tanks[t]
    }

    #[always_reachable(after = self.spare.is_some())] //~
    fn with_a_premise(&self) -> bool {
        true
    }
}

#[derive(Clone, State)]
struct Valve(bool);

#[model(helpers)]
impl Valve {
    #[action] //~
    fn open(&mut self) {
        self.0 = true;
    }
}

#[model(helpers)] //~
struct Pump;

fn main() {
    Valve(false).open();
}
