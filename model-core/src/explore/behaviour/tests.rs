use super::{Behaviour, Extent, MAX_TRANSITIONS, SAMPLE, add};
use crate::explore::digester::Digester;
use crate::model::description::Description;
use crate::prelude::*;
use crate::state::Codec;
use crate::state::fingerprint::{key, keyed, of_value};
use std::collections::BTreeSet;

/// A graph that its seed decides.
macro_rules! random_model {
    ($name:ident, $number:ty, $trail:ty, $domain:expr) => {
        #[model]
        #[derive(Default)]
        struct $name {
            seed: $number,
            size: $number,
            at: $number,
            trail: $trail,
        }

        #[model]
        impl $name {
            #[action(way in $domain)]
            fn go(&mut self, way: u64) -> bool {
                let mixed = keyed(keyed(self.seed.into(), self.at.into()), way);
                require!(way == 0 || mixed % 5 > 0);
                self.at = (mixed % u64::from(self.size)).try_into().unwrap();
                mixed >> 40 & 1 == 0
            }

            #[action]
            fn mark(&mut self) {
                require!(self.at < 2);
                self.trail.insert(self.at == 0);
            }

            #[bound]
            fn is_inside(&self) -> bool {
                self.at != 7
            }
        }
    };
}
random_model!(Maze, u32, Set<bool>, 0..8);
random_model!(Twin, u64, std::collections::HashSet<bool>, (0..8).rev());

fn maze(seed: u32, size: u32) -> Maze {
    Maze { seed, size, ..Maze::default() }
}

fn in_a_search<M: Model>(start: M) -> Behaviour {
    let (checker, description) = (Checker::new(start).locked("none"), Description::of_model());
    checker.check(&description).summary.behaviour.unwrap()
}

fn alone<M: Model>(start: M) -> Behaviour {
    let budget = Checker::new(start.clone()).budget(&Description::of_model());
    (Digester::new().unwrap().search)(&[start], &budget).unwrap()
}

/// By the definition, on value trees.
fn naive(start: Maze, is_alone: bool) -> Behaviour {
    let (mut sums, mut transitions) = (Behaviour::empty::<Maze>(), 0);
    let (mut seen, mut level) = (BTreeSet::from([start.to_value()]), vec![start]);
    for depth in 0.. {
        transitions += level.iter().map(|state| state.actions().len() as u64).sum::<u64>();
        let is_sampled = transitions > MAX_TRANSITIONS;
        if is_sampled && is_alone {
            return Behaviour { extent: Extent::Levels(depth), ..sums };
        } else if level.is_empty() {
            sums.extent = if is_sampled { Extent::SampleOfSteps } else { Extent::WholeGraph };
            break;
        }
        for state in std::mem::take(&mut level) {
            let from = keyed(key("a state"), of_value(&state.to_value()));
            add(&mut sums.states, from);
            for ((_, sum), field) in sums.fields.iter_mut().zip(state.to_value().into_fields()) {
                add(sum, keyed(key("a field"), of_value(&field.value)));
            }
            for action in state.actions() {
                let (mut next, kind) = (state.clone(), action.variant_index());
                let [call, result] =
                    [action.to_value(), next.apply(&action).to_value()].map(|it| of_value(&it));
                if kind == 0 {
                    add(&mut sums.results[kind], keyed(keyed(key("a call"), call), result));
                }
                if !is_sampled || from < u64::MAX / SAMPLE {
                    add(
                        &mut sums.steps[kind],
                        [call, result, of_value(&next.to_value())].into_iter().fold(from, keyed),
                    );
                }
                if next.is_inside() && seen.insert(next.to_value()) {
                    level.push(next);
                }
            }
        }
    }
    sums
}

#[test]
fn it_agrees_with_its_definition_whatever_the_types_and_the_order() {
    for seed in 0..30 {
        let (start, size) = (maze(seed, 2 + seed * 3), 2 + u64::from(seed) * 3);
        let expected = naive(start.clone(), false);
        assert_eq!(expected.extent, Extent::WholeGraph);
        assert_eq!(in_a_search(start.clone()), expected);
        assert_eq!(alone(start), expected);
        assert_eq!(in_a_search(Twin { seed: seed.into(), size, ..Twin::default() }), expected);
    }
}

#[test]
fn a_large_graph_has_a_sample_of_its_steps_or_its_first_levels() {
    let (start, twin) = (maze(1, 13_000), Twin { seed: 1, size: 13_000, ..Twin::default() });
    let (sampled, first) = (naive(start.clone(), false), naive(start.clone(), true));
    assert!(sampled.extent == Extent::SampleOfSteps && matches!(first.extent, Extent::Levels(5..)));
    assert_eq!([in_a_search(twin), alone(start)], [sampled, first]);
}

#[test]
fn the_sums_are_those_that_users_locks_hold() {
    let Behaviour { states, results, steps, .. } = in_a_search(maze(0, 20));
    assert_eq!(
        [states, results[0], steps[0], steps[1]],
        [5416317717525898880, 15456495156154924472, 15808134726724765892, 14752164201723157491]
    );
    assert_eq!(
        ("a text of some length", -1i8, [Some(()), None], Map::from([(1u8, 'x')])).fingerprint(),
        5660699240700834771
    );
}
