//! Random runs of the model.

use crate::explore::runs::{Case, ModelFault, Runs};
use crate::model::Model;
use crate::model::interrupt::Interrupt;
use crate::model::steps::{Attempt, Step, enabled};
use crate::state::footprint::footprint;
use crate::state::memory::Held;
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

/// Walks up to `length` steps. It ends early where nothing is enabled, out of bounds, at a limit,
/// or before a fault of the model. `taken` counts the steps of each action, and is kept up to date.
pub(super) fn walk<M: Model>(
    runs: &Runs<'_, M>,
    length: usize,
    taken: &mut [u64],
    rng: &mut TestRng,
) -> (Case<M>, Option<Box<ModelFault<M>>>) {
    let mut case = runs.begin(rng.random_range(0..runs.starts.len()));
    let preferences = Preferences::new(taken.len(), rng);
    let (mut interrupt, mut held) = (Interrupt::default(), Held::default());
    while case.trace.len() < length && runs.is_inside(case.trace.last_state()) {
        // A run that fails is copied.
        held.add(2 * (footprint(case.trace.last_state()) + size_of::<Step<M>>() as u64));
        if interrupt.must_stop() {
            break;
        }
        match take_one(&mut case, preferences.weights(taken), rng) {
            Ok(Some(kind)) => taken[kind] += 1,
            Ok(None) => break,
            Err(fault) => return (case, Some(fault)),
        }
    }
    (case, None)
}

/// Which actions one walk prefers: those that were seldom taken, or else its favourites.
pub(super) struct Preferences(Option<Vec<u32>>);

/// The positions of the actions not yet drawn for a step, with their weights.
pub(super) struct Weights(Vec<(usize, f64)>);

impl Preferences {
    pub fn new(actions: usize, rng: &mut TestRng) -> Self {
        // Evening out the actions would never fill a buffer, so half the walks have favourites.
        Self(
            rng.random::<bool>()
                .then(|| (0..actions).map(|_| 1 << rng.random_range(0..6)).collect()),
        )
    }

    pub fn weights(&self, taken: &[u64]) -> Weights {
        Weights(match &self.0 {
            Some(weights) => weights.iter().copied().map(f64::from).enumerate().collect(),
            None => taken.iter().map(|&times| 1.0 / (times + 1) as f64).enumerate().collect(),
        })
    }
}

impl Weights {
    /// An action comes before its arguments, so that a wide domain does not crowd out the others.
    pub fn draw(&mut self, rng: &mut TestRng) -> Option<usize> {
        self.0.first()?;
        let mut point = rng.random::<f64>() * self.0.iter().map(|(_, weight)| weight).sum::<f64>();
        let drawn = self.0.iter().position(|(_, weight)| {
            point -= weight;
            point < 0.0
        });
        Some(self.0.swap_remove(drawn.unwrap_or(0)).0)
    }
}

fn take_one<M: Model>(
    case: &mut Case<M>,
    mut weights: Weights,
    rng: &mut TestRng,
) -> Result<Option<usize>, Box<ModelFault<M>>> {
    while let Some(kind) = weights.draw(rng) {
        let calls = enabled(case.trace.last_state(), kind);
        let mut actions =
            calls.map_err(|panic| case.fault_of(Attempt::DomainPanicked { kind, panic }))?.actions;
        if !actions.is_empty() {
            case.take(actions.swap_remove(rng.random_range(0..actions.len())))?;
            return Ok(Some(kind));
        }
    }
    Ok(None)
}
