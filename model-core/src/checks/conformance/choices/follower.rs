//! Makes calls in the real code one at a time, and follows it through the model with the tracker.

use super::mismatch::{Seen, explain};
use super::situations::{Route, Situations};
use crate::checks::conformance::check::{Context, blame_model};
use crate::checks::conformance::fault::{Cut, Error, Failed, Fault, Mismatch};
use crate::checks::conformance::observer::{Observer, two_answers};
use crate::checks::conformance::problems::{gap_problem, too_many_states};
use crate::checks::conformance::system::System;
use crate::explore::budget::Stop;
use crate::explore::runs::Case;
use crate::explore::tracker::{self, CallId, Calls, Explanation, Possible, Tracker};
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupt;
use crate::state::Codec;
use crate::state::fields::ALL_FIELDS;

/// How often to look at all possible states, for code that takes internal steps meanwhile.
const MAX_LOOKS: usize = 100;

pub(crate) type Outcome<T, M> = Result<T, Error<Failed<M>>>;

type Take<'t, 'a, M> = &'t mut dyn FnMut(
    &mut System<'a, M>,
    &<M as Model>::Action,
) -> Result<<M as Model>::Output, Error<Fault>>;

pub(crate) struct Follower<'a, 'b, M: Model> {
    pub context: &'a Context<'a, M>,
    pub tracker: Tracker<'a, M>,
    pub observer: &'b mut Observer<M>,
    pub situations: Situations,
    /// For each of the tracker's steps, whether it was in the simplest explanation of a run.
    pub is_needed: Vec<bool>,
    /// Whether `observe` itself is put to the test, which earlier runs may have done enough.
    pub is_auditing: bool,
    interrupt: Interrupt,
}

/// A system, and what is known of it. The tracker serves one at a time.
pub(crate) struct Run<'a, M: Model> {
    pub system: System<'a, M>,
    /// With all that internal steps can lead to before the next call.
    pub possible: Possible,
    pub route: Route,
    pub situation: usize,
}

impl<M: Model> From<tracker::Error<M>> for Error<Failed<M>> {
    fn from(error: tracker::Error<M>) -> Self {
        match error {
            tracker::Error::Stop(stop, rule) => Cut { stop, rule }.into(),
            tracker::Error::Model(info, fault) => blame_model(&info, *fault),
            tracker::Error::TooMany(label) => too_many_states(&label).into(),
        }
    }
}

impl<'a, 'b, M: Model> Follower<'a, 'b, M> {
    pub fn new(context: &'a Context<'a, M>, observer: &'b mut Observer<M>) -> Self {
        Self {
            context,
            tracker: Tracker::new(context.runs, &context.settings.may_be_broken),
            observer,
            situations: Situations::default(),
            is_needed: Vec::new(),
            is_auditing: true,
            interrupt: Interrupt::default(),
        }
    }

    pub fn info(&self) -> &'a ModelInfo {
        &self.context.runs.description.info
    }

    /// Its calls, without its picks and its internal steps.
    pub fn route_of(&mut self, case: &Case<M>) -> Result<Route, Stop> {
        let actions = &self.info().actions;
        let calls = case.trace.actions().filter(|it| !actions[it.variant_index()].is_internal);
        let calls = calls.map(|action| self.tracker.call_of(action)).collect::<Result<_, _>>()?;
        Ok(Route { start: case.start, calls })
    }

    /// Makes those of the calls that are allowed when their turn comes.
    pub fn follow(&mut self, route: &Route) -> Outcome<Run<'a, M>, M> {
        let (runs, start) = (self.context.runs, route.start);
        let possible = self.tracker.begin(start)?;
        let system = System::make(self.context, &runs.starts[start]);
        let system = system.map_err(|error| error.after(|| runs.begin(start)))?;
        let mut run =
            Run { system, possible, route: Route { start, calls: Vec::new() }, situation: 0 };
        let at_start = run.possible.clone();
        self.advance(&mut run, &at_start, Seen::Start)?;
        route.calls.iter().try_for_each(|&call| self.call(&mut run, call))?;
        Ok(run)
    }

    /// Does nothing unless the call is enabled in every possible state.
    pub fn call(&mut self, run: &mut Run<'a, M>, call: CallId) -> Outcome<(), M> {
        self.call_with(run, call, &mut System::take)
    }

    pub fn call_with(
        &mut self,
        run: &mut Run<'a, M>,
        call: CallId,
        take: Take<'_, 'a, M>,
    ) -> Outcome<(), M> {
        let situation = run.situation;
        let Some(position) = self.situations.all[situation].position_of(call) else {
            return Ok(());
        };
        self.interrupt.check()?;
        let allowed = self.tracker.after_call(&run.possible, call)?;
        let simplest = allowed.simplest();
        let (action, output) = self.tracker.last_step(simplest).expect("the call is a step");
        self.observer.note_call(action, output);
        let output = take(&mut run.system, action).map_err(|error| self.blame(error, simplest))?;
        run.route.calls.push(call);
        self.advance(run, &allowed, Seen::Call(&output))?;
        self.situations.all[situation].note_tried(position);
        self.observer.has_checked_step = true;
        Ok(())
    }

    pub fn end(&mut self, mut run: Run<'a, M>) -> Outcome<(), M> {
        let simplest = run.possible.simplest();
        for edge in self.tracker.edges(simplest).map(|edge| edge as usize) {
            self.is_needed.resize(self.is_needed.len().max(edge + 1), false);
            self.is_needed[edge] = true;
        }
        let audited = match self.is_auditing {
            true => self.observer.forbid_reads(&mut run.system, self.tracker.state(simplest)),
            false => Ok(()),
        };
        audited.and_then(|()| run.system.close()).map_err(|error| self.blame(error, simplest))
    }

    pub fn blame(&self, error: Error<Fault>, run: Explanation) -> Error<Failed<M>> {
        error.after(|| self.tracker.case(run))
    }

    /// `allowed` is where the last step may have led, whatever it returned.
    fn advance(
        &mut self,
        run: &mut Run<'a, M>,
        allowed: &Possible,
        seen: Seen<'_, M>,
    ) -> Outcome<(), M> {
        let (before, mut fitting) = (run.possible.simplest(), allowed.clone());
        if let Seen::Call(output) = seen {
            self.tracker.keep_returning(&mut fitting, output);
        }
        self.narrow(&mut run.system, &mut fitting, allowed, seen, Fault::Mismatch)?;
        if self.is_auditing {
            allowed
                .all
                .iter()
                .chain(&fitting.all)
                .for_each(|&it| self.observer.decoys.learn(self.tracker.state(it)));
            let [before, truth] = [before, fitting.simplest()].map(|it| self.tracker.state(it));
            let audited = self.observer.try_decoy(&mut run.system, truth);
            let audited =
                audited.and_then(|()| self.observer.note_change(&mut run.system, before, truth));
            audited.map_err(|error| self.blame(error, fitting.simplest()))?;
        }
        // The code may move on between the observation and the next call.
        self.tracker.close(&mut fitting)?;
        run.possible = fitting;
        let is_inside = self.tracker.is_inside(run.possible.simplest());
        let mut key: Vec<_> = run.possible.sound().map(|it| it.state).collect();
        key.sort_unstable();
        key.push(is_inside.into());
        run.situation = self.situations.note(&key, &run.route, || match is_inside {
            true => self.tracker.calls(&run.possible),
            false => Ok(Calls { enabled: Vec::new(), uncertain: Vec::new(), is_whole: true }),
        })?;
        Ok(())
    }

    /// Adds internal steps to `fitting`, and keeps what fits the code's state and breaks no rule.
    pub fn narrow(
        &mut self,
        system: &mut System<'a, M>,
        fitting: &mut Possible,
        allowed: &Possible,
        seen: Seen<'_, M>,
        fault: fn(Mismatch) -> Fault,
    ) -> Outcome<(), M> {
        self.tracker.close(fitting)?;
        self.keep_observed(system, fitting)
            .map_err(|error| self.blame(error, allowed.simplest()))?;
        let failed = match self.tracker.keep_sound(fitting) {
            Ok(()) if !fitting.all.is_empty() => return Ok(()),
            Ok(()) => Failed {
                fault: fault(explain(self, system, allowed, seen)?),
                case: self.tracker.case(allowed.simplest()),
            },
            Err((blamed, broken)) => {
                Failed { case: self.tracker.case(blamed), fault: Fault::SharedRules(broken) }
            }
        };
        Err(match fitting.gap {
            Some(gap) => gap_problem(gap, &failed.case.trace).into(),
            None => Error::Failed(Box::new(failed)),
        })
    }

    fn keep_observed(
        &mut self,
        system: &mut System<'a, M>,
        possible: &mut Possible,
    ) -> Result<(), Error<Fault>> {
        let mut unsteady = 0;
        for _ in 0..MAX_LOOKS {
            let (mut kept, mut first_seen, mut first_panic) = (Vec::new(), None, None);
            for &explanation in &possible.all {
                self.interrupt.check()?;
                let state = self.tracker.state(explanation);
                match system.observe(state) {
                    Ok(seen) => {
                        kept.extend(seen.same(state).then_some(explanation));
                        first_seen.get_or_insert((state, seen));
                    }
                    // `observe` may count on parts that a wrong state lacks.
                    Err(error) if error.panic_of_driver().is_some() => {
                        first_panic = first_panic.or(Some(error));
                    }
                    Err(error) => return Err(error),
                }
            }
            unsteady = match first_seen {
                None => return first_panic.map_or(Ok(()), Err),
                Some(_) if !self.observer.may_move || possible.all.len() == 1 => 0,
                Some((state, seen)) => system.observe(state)?.changed_fields(&seen, ALL_FIELDS),
            };
            if unsteady == 0 {
                possible.all = kept;
                return Ok(());
            }
        }
        Err(two_answers::<M>(unsteady))
    }
}
