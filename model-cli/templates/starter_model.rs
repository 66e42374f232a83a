//! A starter model. Rename this file, and put your own state, steps and rules in it.
//!
//! It models a design, and holds real code to it. An async function needs no model of its logic: to
//! search the function itself, see `model_core::process`.
//!
//! Each test is held to a file in `model-locks/`, so after a change, run `cargo model accept`.

use model_core::prelude::*;

#[model]
struct Flight {
    #[constant]
    seats: usize,
    booked: Set<u8>,
}

#[model]
impl Flight {
    /// customer {customer} asks for a seat
    #[action(customer in 0..3)]
    fn book(&mut self, customer: u8) -> bool {
        let has_room = bug!("ignores_capacity") || self.booked.len() < self.seats;
        has_room && self.booked.insert(customer)
    }

    /// customer {customer} cancels
    #[action(customer in &self.booked)]
    fn cancel(&mut self, customer: u8) {
        self.booked.remove(&customer);
    }

    /// The flight is never overbooked
    #[invariant(broken_by = "ignores_capacity")]
    fn never_overbooked(&self) -> bool {
        self.booked.len() <= self.seats
    }
}

fn start() -> Flight {
    Flight { seats: 2, booked: Set::new() }
}

/// Stands in for your real code. Replace it with a type from your crate.
struct Bookings {
    free: usize,
    customers: Vec<u8>,
}

#[model(driver)]
impl FlightDriver for Bookings {
    fn book(&mut self, customer: u8) -> bool {
        if self.free == 0 || self.customers.contains(&customer) {
            return false;
        }
        self.free -= 1;
        self.customers.push(customer);
        true
    }

    fn cancel(&mut self, customer: u8) {
        self.customers.retain(|&other| other != customer);
        self.free += 1;
    }

    fn observe(&mut self, state: &mut Flight) {
        state.booked = self.customers.iter().copied().collect();
    }
}

#[test]
fn the_rules_hold() {
    Checker::new(start()).locked("starter").run().assert_holds();
}

#[test]
fn each_rule_can_fail() {
    Checker::new(start()).locked("starter-mutation").mutate().assert_holds();
}

#[test]
fn the_code_follows_the_model() {
    let make = |start: &Flight| Bookings { free: start.seats, customers: Vec::new() };
    Conformance::new(start()).locked("starter-code").run(make).assert_holds();
}
