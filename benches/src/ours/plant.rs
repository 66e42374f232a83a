//! The tests of a crate with one model written three ways, for the cost of parts and of helpers. Its
//! steps do next to nothing, so that whatever is added to one shows.

use model_core::prelude::*;

const CAPACITY: u8 = 3;

fn count(start: impl Model) {
    let report = verify(start);
    println!("counted {} {}", report.states(), report.transitions());
}

macro_rules! tests {
    () => {
        #[test]
        fn six_tanks() {
            count(Plant::<6>::new());
        }

        #[test]
        fn seven_tanks() {
            count(Plant::<7>::new());
        }
    };
}

/// The tank's code is in methods of a plain block, or of a block with these attributes.
macro_rules! flat {
    ($(#[$helpers:meta])?) => {
        use super::*;

        #[derive(Clone, Copy, Debug, Default, State)]
        struct Tank {
            litres: u8,
            is_open: bool,
        }

        $(#[$helpers])?
        impl Tank {
            fn fill(&mut self) {
                self.litres += 1;
            }

            fn leak(&mut self) {
                self.litres -= 1;
            }

            fn turn_tap(&mut self) {
                self.is_open = !self.is_open;
            }
        }

        #[model]
        struct Plant<const N: usize> {
            tanks: [Tank; N],
        }

        #[model]
        impl<const N: usize> Plant<N> {
            fn new() -> Self {
                Self { tanks: [Tank::default(); N] }
            }

            #[action]
            fn flush(&mut self) {
                self.tanks[0].litres = 0;
            }

            #[action(t in 0..N)]
            fn fill(&mut self, t: usize) {
                require!(self.tanks[t].litres < CAPACITY);
                self.tanks[t].fill();
            }

            #[action(t in 0..N)]
            fn leak(&mut self, t: usize) {
                require!(self.tanks[t].is_open && self.tanks[t].litres > 0);
                self.tanks[t].leak();
            }

            #[action(t in 0..N)]
            fn turn_tap(&mut self, t: usize) {
                self.tanks[t].turn_tap();
            }

            #[invariant(t in 0..N)]
            fn fits(&self, t: usize) -> bool {
                self.tanks[t].litres <= CAPACITY
            }
        }
    };
}

mod flat {
    flat!();
    tests!();
}

mod with_helpers {
    flat!(#[model(helpers)]);
    tests!();
}

mod with_parts {
    use super::*;

    #[model]
    #[derive(Clone, Copy, Default)]
    struct Tank {
        litres: u8,
        is_open: bool,
    }

    #[model]
    impl Tank {
        #[action]
        fn fill(&mut self) {
            require!(self.litres < CAPACITY);
            self.litres += 1;
        }

        #[action]
        fn leak(&mut self) {
            require!(self.is_open && self.litres > 0);
            self.litres -= 1;
        }

        #[action]
        fn turn_tap(&mut self) {
            self.is_open = !self.is_open;
        }

        #[invariant]
        fn fits(&self) -> bool {
            self.litres <= CAPACITY
        }
    }

    #[model]
    struct Plant<const N: usize> {
        tanks: [Tank; N],
    }

    #[model]
    impl<const N: usize> Plant<N> {
        fn new() -> Self {
            Self { tanks: [Tank::default(); N] }
        }

        #[action]
        fn flush(&mut self) {
            self.tanks[0].litres = 0;
        }

        #[part(t in 0..N)]
        fn tank(&self, t: usize) -> &Tank {
            &self.tanks[t]
        }
    }

    tests!();
}
