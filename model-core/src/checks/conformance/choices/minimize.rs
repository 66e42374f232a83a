//! Makes a failing run simpler where the same calls need not fail every time.

use super::follower::Follower;
use super::situations::Route;
use crate::checks::conformance::fault::{Counterexample, Error, Failed, Fault, Origin};
use crate::checks::conformance::minimize::{SEARCH_STEPS, Signature, Simplify, simplify};
use crate::explore::budget::Budget;
use crate::explore::shrinker::Shrinker;
use crate::explore::tracker::CallId;
use crate::model::Model;
use std::collections::BTreeSet;

/// For each candidate: for code that has repeated itself so far, and for code that has not.
const TRIES: (usize, usize) = (3, 16);
/// To see the best run fail again.
pub(crate) const MANY_TRIES: usize = 64;

pub(crate) fn minimize<M: Model>(
    follower: &mut Follower<'_, '_, M>,
    best: Failed<M>,
    origin: Origin,
    is_erratic: bool,
) -> Counterexample<M> {
    if matches!(best.fault, Fault::ModelPanic(_)) {
        return Counterexample::of(best, origin);
    }
    let Ok(route) = follower.route_of(&best.case) else { return Counterexample::of(best, origin) };
    let (context, signature) = (follower.context, Signature::of(&best));
    simplify(context, Minimizer { follower, signature, best, route, is_erratic }, origin)
}

struct Minimizer<'a, 'b, 'c, M: Model> {
    follower: &'c mut Follower<'a, 'b, M>,
    signature: Signature,
    best: Failed<M>,
    route: Route,
    is_erratic: bool,
}

impl<M: Model> Minimizer<'_, '_, '_, M> {
    fn tries(&self) -> usize {
        if self.is_erratic { TRIES.1 } else { TRIES.0 }
    }

    /// The failure, if it is the same one. Notes in `next` the calls that could have followed.
    fn try_once(
        &mut self,
        route: &Route,
        next: &mut BTreeSet<CallId>,
    ) -> Option<(Failed<M>, Route)> {
        let ended = self.follower.follow(route).and_then(|run| {
            if run.route == *route {
                next.extend(&self.follower.situations.all[run.situation].calls);
            }
            self.follower.end(run)
        });
        let Err(Error::Failed(failed)) = ended else { return None };
        let route = self.follower.route_of(&failed.case).ok()?;
        self.signature.fits(&failed).then_some((*failed, route))
    }

    /// Keeps the failure of `route`, if it is the same one and no less simple.
    fn improves(&mut self, route: &Route, tries: usize, next: &mut BTreeSet<CallId>) -> bool {
        let Some((failed, route)) = (0..tries).find_map(|_| self.try_once(route, next)) else {
            return false;
        };
        let size = |route: &Route, failed: &Failed<M>| (route.calls.len(), failed.case.trace.len());
        let is_simple = size(&route, &failed) <= size(&self.route, &self.best);
        if is_simple {
            (self.best, self.route) = (failed, route);
        }
        is_simple
    }
}

impl<M: Model> Simplify<M> for Minimizer<'_, '_, '_, M> {
    fn shrink(&mut self, mut budget: Budget) {
        let again = self.route.clone();
        self.is_erratic |=
            (0..TRIES.1).any(|_| self.try_once(&again, &mut BTreeSet::new()).is_none());
        let mut shrinker = Shrinker::new(self.best.case.clone());
        while budget.spend(1)
            && let Some(case) = shrinker.propose(self.follower.context.runs)
        {
            // An edit of a pick or of an internal step is none for the code.
            let order = |route: &Route| (route.calls.len(), route.start, route.calls.clone());
            if let Ok(route) = self.follower.route_of(&case)
                && order(&route) < order(&self.route)
                && self.improves(&route, self.tries(), &mut BTreeSet::new())
            {
                shrinker.accept(self.best.case.clone());
            }
        }
    }

    /// Only the code can say which calls may follow others.
    fn search(&mut self, budget: &mut Budget) -> bool {
        let longest = self.route.calls.len();
        let starts = (0..self.follower.context.runs.starts.len()).take(SEARCH_STEPS as usize + 1);
        let mut level: Vec<_> = starts.map(|start| Route { start, calls: Vec::new() }).collect();
        for length in 0..=longest {
            let (mut longer, mut is_found) = (Vec::new(), false);
            for route in &level {
                if !budget.spend(length.max(1) * self.tries()) {
                    return is_found || length == longest;
                }
                let mut next = BTreeSet::new();
                is_found |= self.improves(route, self.tries(), &mut next);
                if is_found && self.best.case.trace.len() <= length {
                    return true;
                }
                let last = self.signature.action.filter(|_| length + 1 == longest);
                next.retain(|&call| {
                    last.is_none_or(|kind| kind == self.follower.tracker.kind_of(call))
                });
                // More could not be paid for.
                let room = (SEARCH_STEPS as usize + 1).saturating_sub(longer.len());
                let extended = |call| Route {
                    start: route.start,
                    calls: [&route.calls[..], &[call]].concat(),
                };
                longer.extend(next.into_iter().take(room).map(extended));
            }
            if is_found {
                break;
            }
            level = longer;
        }
        true
    }

    fn repeat(&mut self) -> bool {
        let route = self.route.clone();
        (0..MANY_TRIES).any(|_| self.try_once(&route, &mut BTreeSet::new()).is_some())
    }

    fn into_best(self) -> Failed<M> {
        self.best
    }
}
