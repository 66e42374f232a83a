//! Runs each pair of calls at once, in every schedule, and holds the outcome to the two orders.

mod scheduler;
mod schedules;
mod timeline;

pub(super) use scheduler::{Choose, race};

use super::check::{Context, Phase, next_phase};
use super::choices::{Follower, MANY_TRIES, MAX_MISSES, Outcome, Place, Run, Seen, minimize};
use super::coverage::{Coverage, OverlapCoverage};
use super::driver::Mishap;
use super::fault::{Counterexample, Details, Error, Failed, Fault, Origin};
use super::minimize::Signature;
use crate::explore::budget::{Budget, Stop};
use crate::explore::tracker::{CallId, Possible};
use crate::model::Model;
use crate::model::activity::DriverCall;
use crate::model::trace::returned_value;
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::run::runtime::stops_after_locking;
use crate::state::memory::Held;
use scheduler::Event;
use schedules::{Chooser, Schedule, Schedules};
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

/// A system whose driver has clones.
pub(super) trait Overlappable<M: Model> {
    /// Also says how far the clock moved.
    fn take_on_clone(&mut self, action: &M::Action) -> Result<(M::Output, Duration), Mishap>;

    fn race(&mut self, actions: [&M::Action; 2], choose: Choose<'_>) -> Race<M>;
}

pub(super) struct Race<M: Model> {
    pub events: Vec<Event>,
    pub outputs: [Option<M::Output>; 2],
    /// Whether both calls returned.
    pub ending: Result<bool, Mishap>,
}

#[derive(Clone)]
struct Pair {
    place: Rc<Place>,
    calls: [CallId; 2],
    origin: Origin,
}

struct Found<M: Model> {
    failed: Failed<M>,
    schedule: Schedule,
    timeline: Page,
}

struct Search<'a, 'b, M: Model> {
    follower: Follower<'a, 'b, M>,
    budget: Budget,
    pairs: Vec<Pair>,
    schedules: Schedules,
    coverage: OverlapCoverage,
    /// For each action that was in a pair, whether a call of it ever stopped before its end.
    was_interrupted: Vec<Option<bool>>,
    /// The failure after the fewest calls.
    found: Option<Found<M>>,
    held: Held,
}

pub(super) fn check<'a, M: Model>(
    context: &'a Context<'a, M>,
    mut follower: Follower<'a, '_, M>,
    places: Vec<Place>,
    coverage: &mut Coverage,
) -> Phase<M> {
    follower.is_auditing = false;
    let actions = &follower.info().actions;
    let mut search = Search {
        follower,
        budget: next_phase(context.budget).allowing(context.settings.steps, "schedule"),
        pairs: Vec::new(),
        schedules: Schedules::default(),
        coverage: OverlapCoverage {
            stops_after_locking: stops_after_locking(),
            ..OverlapCoverage::default()
        },
        was_interrupted: vec![None; actions.len()],
        found: None,
        held: Held::default(),
    };
    let searched = search.run(places);
    search.coverage.is_cut = searched.is_err() || search.schedules.has_dropped_some;
    let names = |wanted| {
        let calls = actions.iter().zip(&search.was_interrupted).filter(|(it, _)| !it.is_internal);
        calls.filter(|(_, was)| **was == wanted).map(|(action, _)| action.label.name).collect()
    };
    (search.coverage.uninterrupted, search.coverage.unpaired) = (names(Some(false)), names(None));
    let is_whole = !search.coverage.is_cut;
    coverage.overlap = Some(std::mem::take(&mut search.coverage));
    match (search.found.take(), searched) {
        (Some(found), _) => Err(Error::Failed(Box::new(search.counterexample(found, is_whole)))),
        (None, Ok(()) | Err(Error::Cut(_))) => {
            search.vacuity().map_or(Ok(()), |problem| Err(problem.into()))
        }
        // It has failed with no overlap.
        (None, Err(error)) => {
            Err(error.map(|failed| minimize(&mut search.follower, failed, Origin::Graph, false)))
        }
    }
}

impl<'a, M: Model> Search<'a, '_, M> {
    fn run(&mut self, places: Vec<Place>) -> Outcome<(), M> {
        for (position, saved) in
            self.follower.context.saved.iter().enumerate().filter(|(_, it)| it.overlaps)
        {
            let mut route = self.follower.route_of(&saved.case)?;
            if let Some(&calls) = route.calls.last_chunk() {
                route.calls.truncate(route.calls.len() - 2);
                let place = Rc::new(Place { route, situation: None });
                self.add(Pair { place, calls, origin: Origin::Saved(position) })?;
                self.try_schedules(usize::MAX)?;
            }
        }
        // Most races need one interruption, so every pair gets that before any gets more.
        for place in places.into_iter().map(Rc::new) {
            if !self.could_be_shorter(&place) {
                break;
            }
            let Some(run) = self.reach(&place)? else { continue };
            let calls = self.follower.situations.all[run.situation].calls.clone();
            self.follower.end(run)?;
            for (position, &first) in calls.iter().enumerate() {
                for &second in &calls[position..] {
                    self.budget.check()?;
                    if self.could_be_shorter(&place) {
                        self.add(Pair {
                            place: Rc::clone(&place),
                            calls: [first, second],
                            origin: Origin::Graph,
                        })?;
                        self.try_schedules(1)?;
                    }
                }
            }
        }
        self.try_schedules(usize::MAX)
    }

    fn could_be_shorter(&self, place: &Place) -> bool {
        let length = |found: &Found<M>| self.pairs[found.schedule.pair].place.route.calls.len();
        self.found.as_ref().is_none_or(|found| place.route.calls.len() < length(found))
    }

    /// `None` if the code no longer goes there.
    fn reach(&mut self, place: &Place) -> Outcome<Option<Run<'a, M>>, M> {
        for _ in 0..MAX_MISSES {
            self.budget.check()?;
            let run = self.follower.follow(&place.route)?;
            if place.situation.map_or(run.route == place.route, |it| it == run.situation) {
                return Ok(Some(run));
            }
            self.follower.end(run)?;
        }
        self.coverage.is_erratic = true;
        Ok(None)
    }

    /// Adds the pair if it is enabled in both orders, and if its calls can share a clock.
    fn add(&mut self, pair: Pair) -> Outcome<(), M> {
        let [a, b] = pair.calls;
        let orders = &[[a, b], [b, a]][..1 + usize::from(a != b)];
        for &order in orders {
            let Some(run) = self.reach(&pair.place)? else { return Ok(()) };
            if !self.are_enabled(&run, pair.calls)? {
                return self.follower.end(run);
            } else if self.both_take_time(run, &pair.place, order)? {
                self.coverage.sharing_a_clock.insert(self.names(pair.calls));
                return Ok(());
            }
        }
        for first in 0..orders.len() as u8 {
            self.schedules.push(Schedule::beginning_with(first, self.pairs.len()));
        }
        self.held.add(2 * size_of::<Pair>() as u64);
        self.pairs.push(pair);
        self.coverage.pairs += 1;
        Ok(())
    }

    fn names(&self, calls: [CallId; 2]) -> [&'static str; 2] {
        calls.map(|call| {
            self.follower.info().actions[self.follower.tracker.kind_of(call)].label.name
        })
    }

    fn are_enabled(&mut self, run: &Run<'a, M>, [a, b]: [CallId; 2]) -> Outcome<bool, M> {
        let tracker = &mut self.follower.tracker;
        for [first, second] in [[a, b], [b, a]] {
            if self.follower.situations.all[run.situation].position_of(first).is_none() {
                return Ok(false);
            }
            let mut between = tracker.after_call(&run.possible, first)?;
            tracker.close(&mut between)?;
            if !(tracker.is_inside(between.simplest())
                && tracker.calls(&between)?.enabled.contains(&second))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the calls one after the other, on clones. That also shows whether those share a system.
    fn both_take_time(
        &mut self,
        mut run: Run<'a, M>,
        place: &Place,
        order: [CallId; 2],
    ) -> Outcome<bool, M> {
        let mut times = Vec::new();
        let made = order.iter().try_for_each(|&call| {
            self.follower.call_with(&mut run, call, &mut |system, action| {
                let taken = system.on_clones(&[action], |code| code.take_on_clone(action));
                let (output, time) = taken.map_err(|mishap| Fault::of(DriverCall::Step, mishap))?;
                times.push(time);
                Ok(output)
            })
        });
        match made.and_then(|()| self.follower.end(run)) {
            Err(Error::Failed(_)) => {
                let mut route = place.route.clone();
                route.calls.extend(order);
                for _ in 0..MANY_TRIES {
                    self.follower.follow(&route).and_then(|run| self.follower.end(run))?;
                }
                let calls = order.map(|call| self.follower.text_of(call));
                Err(Problem::invalid("Clones of the driver do not share one system")
                    .line(format!("`{}` and then `{}` follow the model on the driver, but not on clones of it.", calls[0], calls[1]))
                    .line("Keep all that a call changes behind an `Arc`, the driver's `Ids` too.")
                    .into())
            }
            ended => ended.map(|()| times.iter().all(|time| !time.is_zero())),
        }
    }

    fn try_schedules(&mut self, max_interruptions: usize) -> Outcome<(), M> {
        while let Some(schedule) = self.schedules.pop(max_interruptions) {
            let pair = self.pairs[schedule.pair].clone();
            if !self.could_be_shorter(&pair.place)
                || self.coverage.endless.contains(&self.names(pair.calls))
            {
                continue;
            }
            self.budget.check()?;
            if !self.budget.spend(1) {
                return Err(Stop::States(self.coverage.schedules).into());
            }
            self.coverage.schedules += 1;
            self.try_schedule(&pair, &schedule)?;
        }
        Ok(())
    }

    /// `select!` polls its branches in a random order, which can add a turn in which nothing happens.
    /// So a schedule may take several runs to follow.
    fn try_schedule(&mut self, pair: &Pair, schedule: &Schedule) -> Outcome<(), M> {
        for _ in 0..MAX_MISSES {
            let Some(run) = self.reach(&pair.place)? else { break };
            let mut chooser = Chooser::new(schedule);
            if let Some(found) = self.try_one(run, pair, &mut chooser)? {
                self.found = Some(found);
                return Ok(());
            } else if chooser.was_followed() {
                let allowance = self.follower.context.settings.steps - self.coverage.schedules;
                self.schedules.branch(&chooser, allowance);
                return Ok(());
            }
        }
        self.coverage.is_erratic = true;
        Ok(())
    }

    fn try_one(
        &mut self,
        mut run: Run<'a, M>,
        pair: &Pair,
        chooser: &mut Chooser<'_>,
    ) -> Outcome<Option<Found<M>>, M> {
        let actions = pair.calls.map(|call| self.follower.tracker.action_of(call));
        let Race { events, outputs, ending } = run
            .system
            .on_clones(&actions, |code| code.race(actions, &mut |turns| chooser.choose(turns)));
        for event in &events {
            if let Event::Ran { call, then, .. } = *event {
                let was =
                    &mut self.was_interrupted[self.follower.tracker.kind_of(pair.calls[call])];
                *was.get_or_insert(false) |= then == Some(Poll::Pending);
            }
        }
        let allowed = self.orders(&run.possible, pair.calls, &[None, None])?;
        let simplest = allowed.simplest();
        let judged = match ending {
            Ok(false) => {
                self.budget.check()?;
                self.coverage.endless.insert(self.names(pair.calls));
                return Ok(None);
            }
            Ok(true) => {
                let mut fitting = self.orders(&run.possible, pair.calls, &outputs)?;
                let narrowed = self.follower.narrow(
                    &mut run.system,
                    &mut fitting,
                    &allowed,
                    Seen::TwoCalls,
                    Fault::NotLinearizable,
                );
                narrowed.and_then(|()| {
                    run.system.close().map_err(|error| self.follower.blame(error, simplest))
                })
            }
            Err(mishap) => {
                Err(self.follower.blame(Fault::of(DriverCall::Overlap, mishap).into(), simplest))
            }
        };
        let Err(Error::Failed(failed)) = judged else { return judged.map(|()| None) };
        let calls = pair.calls.map(|call| self.follower.text_of(call));
        let results = outputs.map(|output| Some(returned_value::<M>(&output?)?.to_string()));
        let timeline = timeline::timeline(&calls, &results, &events);
        Ok(Some(Found { failed: *failed, schedule: chooser.schedule(), timeline }))
    }

    /// Where the calls lead in either order, with these outputs, or else with any.
    fn orders(
        &mut self,
        before: &Possible,
        calls: [CallId; 2],
        outputs: &[Option<M::Output>; 2],
    ) -> Outcome<Possible, M> {
        let (tracker, mut all) =
            (&mut self.follower.tracker, Possible { all: Vec::new(), gap: None });
        for order in [[0, 1], [1, 0]] {
            let mut possible = before.clone();
            for call in order {
                if call == order[1] {
                    tracker.close(&mut possible)?;
                }
                possible = tracker.after_call(&possible, calls[call])?;
                outputs[call]
                    .iter()
                    .for_each(|output| tracker.keep_returning(&mut possible, output));
            }
            all.merge(possible);
        }
        Ok(all)
    }

    fn counterexample(
        &mut self,
        Found { failed, schedule, timeline }: Found<M>,
        is_shortest: bool,
    ) -> Counterexample<M> {
        self.budget = self.budget.for_retracing();
        let (pair, signature) = (self.pairs[schedule.pair].clone(), Signature::of(&failed));
        let mut fails_again = || {
            let run = self.reach(&pair.place).ok()??;
            self.try_one(run, &pair, &mut Chooser::new(&schedule))
                .ok()?
                .filter(|it| signature.fits(&it.failed))
        };
        let is_repeatable = (0..MANY_TRIES).any(|_| fails_again().is_some());
        let details =
            Details { fault: failed.fault, is_shortest, is_repeatable, timeline: Some(timeline) };
        Counterexample { trace: failed.case.trace, origin: pair.origin, details }
    }

    fn vacuity(&self) -> Option<Problem> {
        if self.was_interrupted.contains(&Some(true)) {
            None
        } else if self.was_interrupted.contains(&Some(false)) {
            Some(Problem::invalid("No call could be interrupted").lines([
                "A call stops only at one of tokio's operations, such as a lock, a channel or a timer.",
                "For code that shares std's locks or atomics, use `threads::Linearizability`.",
            ]))
        } else {
            Some(Problem::invalid("No two calls ran at once").line(
                "A pair must be enabled in both orders, and only one call of it may let time pass. Look at the guards, and at `max_steps`.",
            ))
        }
    }
}
