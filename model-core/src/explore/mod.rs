//! What every check explores a model with. Nothing here knows of wording or of the environment.

pub(crate) mod behaviour;
pub(crate) mod bfs;
pub(crate) mod budget;
pub(crate) mod digester;
mod handles;
pub(crate) mod judge;
pub(crate) mod ledger;
pub(crate) mod outcome;
pub(crate) mod plan;
#[doc(hidden)]
pub(crate) mod refinement;
pub(crate) mod repeat;
pub(crate) mod runs;
pub(crate) mod shrinker;
pub(crate) mod space;
pub(crate) mod state_set;
pub(crate) mod stepper;
mod store;
pub(crate) mod tracker;
pub(crate) mod walker;
pub(crate) mod watchdog;

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    #[model]
    struct Grid {
        short: u8,
        long: Vec<u64>,
    }

    #[model]
    impl Grid {
        #[action(fair = weak)]
        fn right(&mut self) {
            self.short = (self.short + 1) % 100;
        }

        #[action]
        fn down(&mut self) {
            self.long = vec![u64::MAX; (self.long.len() + 1) % 4];
        }

        #[always_eventually]
        fn comes_back(&self) -> bool {
            self.short == 0
        }
    }

    #[test]
    fn states_are_told_apart_even_by_a_constant_hash() {
        crate::state::hash::IS_CONSTANT.set(true);
        assert_eq!(verify(Grid { short: 0, long: Vec::new() }).states(), 400);
    }
}
