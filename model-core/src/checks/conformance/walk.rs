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
    // Evening out the actions would never fill a buffer, so half the walks have favourites instead.
    let favourites: Option<Vec<u32>> =
        rng.random::<bool>().then(|| taken.iter().map(|_| 1 << rng.random_range(0..6)).collect());
    let (mut interrupt, mut held) = (Interrupt::default(), Held::default());
    while case.trace.len() < length && runs.is_inside(case.trace.last_state()) {
        // A run that fails is copied.
        held.add(2 * (footprint(case.trace.last_state()) + size_of::<Step<M>>() as u64));
        if interrupt.must_stop() {
            break;
        }
        let weights = match &favourites {
            Some(weights) => weights.iter().copied().map(f64::from).collect(),
            None => taken.iter().map(|&times| 1.0 / (times + 1) as f64).collect(),
        };
        match take_one(&mut case, weights, rng) {
            Ok(Some(kind)) => taken[kind] += 1,
            Ok(None) => break,
            Err(fault) => return (case, Some(fault)),
        }
    }
    (case, None)
}

/// Draws the action before its arguments, so that a wide domain does not crowd out the others.
fn take_one<M: Model>(
    case: &mut Case<M>,
    weights: Vec<f64>,
    rng: &mut TestRng,
) -> Result<Option<usize>, Box<ModelFault<M>>> {
    let mut untried: Vec<_> = weights.into_iter().enumerate().collect();
    while !untried.is_empty() {
        let mut point = rng.random::<f64>() * untried.iter().map(|(_, weight)| weight).sum::<f64>();
        let drawn = untried.iter().position(|(_, weight)| {
            point -= weight;
            point < 0.0
        });
        let (kind, _) = untried.swap_remove(drawn.unwrap_or(0));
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
