//! Chooses the runs where the code has choices of its own: only running it shows where it goes.

mod follower;
mod minimize;
mod mismatch;
mod situations;

#[cfg(feature = "tokio")]
pub(super) use {
    follower::Run,
    minimize::{MANY_TRIES, minimize},
    mismatch::Seen,
};
pub(super) use {
    follower::{Follower, Outcome},
    situations::Route,
};

use super::check::{Context, Phase, Phases};
use super::coverage::{ChoiceCoverage, Coverage};
use super::fault::Origin;
use super::observer::Observer;
use super::walk::Preferences;
use crate::explore::budget::Budget;
use crate::explore::runs::Case;
use crate::explore::tracker::CallId;
use crate::model::Model;
use crate::model::call::Call;
use crate::state::Codec;
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use std::collections::BTreeMap;

/// How often in a row the code may go elsewhere before a situation is given up.
pub(super) const MAX_MISSES: usize = 200;
const SAVED_TRIES: usize = 32;

/// A way to a situation. Without one, the route can lead to only one.
#[cfg(feature = "tokio")]
#[derive(Clone)]
pub(super) struct Place {
    pub route: Route,
    pub situation: Option<usize>,
}

pub(super) struct Choices<'a, 'b, M: Model> {
    follower: Follower<'a, 'b, M>,
    /// How many initial states, and how many situations, are covered or given up.
    starts_done: usize,
    situations_done: usize,
    steps_left: u64,
    /// Whether the same calls have led to two situations.
    is_erratic: bool,
    /// The coverage when the code failed, before shrinking ran it further.
    at_failure: Option<[u64; 4]>,
}

impl<'a, 'b, M: Model> Choices<'a, 'b, M> {
    pub fn new(context: &'a Context<'a, M>, observer: &'b mut Observer<M>) -> Self {
        Self {
            follower: Follower::new(context, observer),
            starts_done: 0,
            situations_done: 0,
            steps_left: context.settings.steps,
            is_erratic: false,
            at_failure: None,
        }
    }

    /// Situations, calls, the calls that were tried, and the longest route.
    fn counts(&self) -> [u64; 4] {
        let all = &self.follower.situations.all;
        let depth = all.iter().map(|it| it.route.calls.len()).max().unwrap_or(0);
        let (calls, tried) = (
            all.iter().map(|it| it.calls.len()).sum(),
            all.iter().map(|it| it.tried_count()).sum(),
        );
        [all.len(), calls, tried, depth].map(|count| count as u64)
    }

    pub fn describe(&self, coverage: &mut Coverage) {
        let Follower { situations, tracker, context, .. } = &self.follower;
        [coverage.states, coverage.transitions, coverage.covered, coverage.depth] =
            self.at_failure.unwrap_or_else(|| self.counts());
        let (done, later) = situations.all.split_at(self.situations_done);
        let is_cut = self.starts_done < context.runs.starts.len()
            || later.iter().any(|it| it.untried_call().is_some())
            || situations.has_unlisted_calls;
        let lost = done.iter().filter(|it| it.untried_call().is_some()).count() as u64;
        let skipped =
            situations.skipped.iter().map(|&it| (tracker.kind_of(it), self.follower.text_of(it)));
        (coverage.is_listed_whole, coverage.is_whole) = (!is_cut, !is_cut && lost == 0);
        coverage.choices = Some(ChoiceCoverage {
            skipped: skipped.collect(),
            never_needed: self.never_needed(),
            lost,
            is_cut,
        });
    }

    fn never_needed(&self) -> Vec<String> {
        let (info, follower) = (self.follower.info(), &self.follower);
        let (mut kinds, mut picks) = (info.internal_actions(), BTreeMap::new());
        for (edge, action) in follower.tracker.actions().enumerate() {
            let (kind, is_needed) =
                (action.variant_index(), follower.is_needed.get(edge) == Some(&true));
            if info.actions[kind].is_internal {
                kinds.retain(|&other| !is_needed || other != kind);
            } else if !info.actions[kind].picked.is_empty() {
                *picks.entry((kind, action.to_value())).or_insert(false) |= is_needed;
            }
        }
        let picks = picks.into_iter().filter(|(_, is_needed)| !is_needed);
        let picks = picks.map(|((kind, action), _)| {
            Call::of_value(&info.actions[kind].label, action).to_string()
        });
        kinds
            .into_iter()
            .map(|kind| info.actions[kind].label.name.to_owned())
            .chain(picks)
            .collect()
    }

    /// The situations, nearest first, with what can take the code there.
    #[cfg(feature = "tokio")]
    pub fn into_places(self) -> (Vec<Place>, Follower<'a, 'b, M>) {
        let all = self.follower.situations.all.iter().enumerate();
        let mut places: Vec<_> = all
            .map(|(number, it)| Place { route: it.route.clone(), situation: Some(number) })
            .collect();
        places.sort_by_key(|place| place.route.calls.len());
        (places, self.follower)
    }

    fn conclude(&mut self, outcome: Outcome<(), M>, origin: Origin) -> Phase<M> {
        outcome.map_err(|error| {
            error.map(|failed| {
                self.at_failure = Some(self.counts());
                minimize::minimize(&mut self.follower, failed, origin, self.is_erratic)
            })
        })
    }

    fn cover_within(&mut self, budget: &mut Budget) -> Outcome<(), M> {
        while self.starts_done < self.follower.context.runs.starts.len() {
            if !budget.spend(1) {
                return Ok(());
            }
            let run =
                self.follower.follow(&Route { start: self.starts_done, calls: Vec::new() })?;
            self.follower.end(run)?;
            self.starts_done += 1;
        }
        let mut misses = 0;
        while let Some(target) = self.follower.situations.all.get(self.situations_done) {
            if target.untried_call().is_none() || misses == MAX_MISSES {
                (self.situations_done, misses) = (self.situations_done + 1, 0);
                continue;
            } else if !budget.spend(target.route.calls.len() + 1) {
                break;
            }
            let mut run = self.follower.follow(&target.route.clone())?;
            misses = if run.situation == self.situations_done { 0 } else { misses + 1 };
            self.is_erratic |= misses > 0;
            // Wherever the code has gone, the run need not be wasted.
            if let Some(call) = self.follower.situations.all[run.situation].untried_call() {
                self.follower.call(&mut run, call)?;
            }
            self.follower.end(run)?;
        }
        Ok(())
    }

    fn walk_once(&mut self, taken: &mut [u64], rng: &mut TestRng) -> Outcome<(), M> {
        let Context { runs, settings, .. } = self.follower.context;
        let start = rng.random_range(0..runs.starts.len());
        let preferences = Preferences::new(taken.len(), rng);
        let mut run = self.follower.follow(&Route { start, calls: Vec::new() })?;
        for _ in 0..settings.walk_length {
            let (calls, mut weights) =
                (&self.follower.situations.all[run.situation].calls, preferences.weights(taken));
            let of_kind = |kind| {
                let from = |kind| {
                    calls.partition_point(|&call| self.follower.tracker.kind_of(call) < kind)
                };
                Some((kind, &calls[from(kind)..from(kind + 1)]))
                    .filter(|(_, calls)| !calls.is_empty())
            };
            let Some((kind, calls)) = std::iter::from_fn(|| weights.draw(rng)).find_map(of_kind)
            else {
                break;
            };
            taken[kind] += 1;
            self.follower.call(&mut run, calls[rng.random_range(0..calls.len())])?;
        }
        self.follower.end(run)
    }
}

impl<M: Model> Follower<'_, '_, M> {
    /// A call as the driver gets it, without what is picked.
    pub(super) fn text_of(&self, call: CallId) -> String {
        let mut text = self.info().call(self.tracker.action_of(call));
        let picked = self.info().actions[self.tracker.kind_of(call)].picked;
        text.arguments.retain(|(name, _)| !picked.contains(name));
        text.to_string()
    }
}

impl<M: Model> Phases<M> for Choices<'_, '_, M> {
    fn try_saved(&mut self, case: &Case<M>, origin: Origin) -> Phase<M> {
        let route = self.follower.route_of(case)?;
        let tried = (0..SAVED_TRIES).try_for_each(|_| {
            let _budget = self.follower.context.budget.for_retracing();
            self.follower.follow(&route).and_then(|run| self.follower.end(run))
        });
        self.conclude(tried, origin)
    }

    fn cover(&mut self, budget: Budget) -> Phase<M> {
        let mut budget = budget.allowing(self.steps_left, "step");
        let covered = self.cover_within(&mut budget);
        self.steps_left = self.steps_left.saturating_sub(budget.usage.count);
        self.conclude(covered, Origin::Graph)
    }

    fn walk(&mut self, taken: &mut [u64], rng: &mut TestRng, origin: Origin) -> Phase<M> {
        let walked = self.walk_once(taken, rng);
        self.conclude(walked, origin)
    }

    fn has_checked_step(&self) -> bool {
        self.follower.observer.has_checked_step
    }
}
