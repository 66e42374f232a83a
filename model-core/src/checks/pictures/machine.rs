//! The model behind a trait object.
//!
//! Every check can be asked for its pictures, so this is compiled for each of a user's models.
//! Keep it to the calls that need the model's type.

use super::survey::{Breach, Cut, Offer, Route, StepList};
use crate::explore::budget::{Budget, Stop};
use crate::explore::judge::Judge;
use crate::explore::ledger::Ledger;
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::call::Call;
use crate::model::description::{Check, Description};
use crate::model::info::ModelInfo;
use crate::model::real_code::{ProcessStep, process_steps};
use crate::model::steps::{Attempt, find_attempt};
use crate::model::trace::{Trace, returned_value};
use crate::run::files::digest;
use crate::state::Codec;
use crate::state::value::Value;

/// Stands on one state at a time.
pub(super) trait Machine {
    fn start_count(&self) -> usize;
    fn start(&self, position: usize, names: &mut Names) -> Option<u32>;
    fn follow(&self, trace: usize, route: &mut Route, names: &mut Names);
    /// Also judges the state, and returns the first bound that it is outside.
    fn go_to(&mut self, state: u32, is_start: bool, names: &Names) -> Option<usize>;
    /// What the rules have said since [`go_to`](Self::go_to).
    fn ledger(&mut self) -> &mut Ledger;
    fn value(&self) -> Value;
    fn label(&self, view: usize) -> String;
    /// Says whether it tried them all.
    fn try_actions(&mut self, tries: &mut Tries<'_>) -> bool;
}

/// Numbers states and calls by their codes.
#[derive(Default)]
pub(super) struct Names {
    pub states: StateSet,
    pub calls: Vec<(usize, Call)>,
    actions: StateSet,
    /// Of the calls.
    bytes: u64,
}

impl Names {
    pub fn memory(&self) -> u64 {
        self.states.memory() + self.actions.memory() + self.bytes
    }

    fn state<M: Codec>(&mut self, state: &M) -> Option<u32> {
        self.states.insert(state).ok().map(|(number, _)| number)
    }

    fn call<A: Codec>(&mut self, info: &ModelInfo, action: &A) -> u32 {
        // Arguments too large for a code are told apart by their text.
        let text = || Err::<A, _>(digest(&info.call(action).to_string()));
        let entry = self.actions.insert(&Ok::<_, String>(action.clone()));
        let (number, is_new) =
            entry.or_else(|_| self.actions.insert(&text())).expect("a digest is small");
        if is_new {
            // A vector may have room for as many again.
            self.bytes += 2 * size_of::<(usize, Call)>() as u64 + action.to_value().memory();
            self.calls.push((action.variant_index(), info.call(action)));
        }
        number
    }
}

/// Collects what comes of trying every action in one state.
pub(super) struct Tries<'a> {
    pub names: &'a mut Names,
    pub budget: &'a mut Budget,
    /// Of all else that the survey keeps.
    pub bytes: u64,
    pub step_list: StepList,
    pub targets: Vec<Option<u32>>,
    /// Panics in the domains of parameters, and a deadlock.
    pub breaches: Vec<Breach>,
    pub cut: Option<Cut>,
}

pub(super) const MAX_OFFERS: usize = 1_000_000;

impl Tries<'_> {
    fn offered(
        &mut self,
        call: u32,
        (returned, processes): (Option<Value>, Vec<ProcessStep>),
        to: Option<u32>,
        ledger: &mut Ledger,
    ) {
        self.step_list.offers.push(Offer { call, returned, processes, breaches: breaches(ledger) });
        self.targets.push(to);
    }

    fn must_stop(&mut self) -> bool {
        let offers = (self.step_list.offers.capacity() * size_of::<Offer>()) as u64;
        self.cut = match self.budget.hold(self.bytes + self.names.memory() + offers) {
            Err(stop) => Some(Cut::Stop(stop)),
            Ok(()) if !self.budget.spend(1) => {
                Some(Cut::Stop(Stop::Time(self.budget.limits().time)))
            }
            Ok(()) => (self.targets.len() > MAX_OFFERS).then_some(Cut::StepsFromOneState),
        };
        self.cut.is_some()
    }
}

pub(super) fn breaches(ledger: &mut Ledger) -> Vec<Breach> {
    ledger.take_failures().into_iter().map(Breach::from).collect()
}

pub(super) struct Typed<'a, M: Model> {
    description: &'a Description<M>,
    starts: &'a [M],
    traces: &'a [Trace<M>],
    judge: Judge<'a, M>,
    state: Option<M>,
}

impl<'a, M: Model> Typed<'a, M> {
    pub fn new(description: &'a Description<M>, starts: &'a [M], traces: &'a [Trace<M>]) -> Self {
        Self { description, starts, traces, judge: Judge::new(description), state: None }
    }
}

const GO_FIRST: &str = "`go_to` comes first";

impl<M: Model> Machine for Typed<'_, M> {
    fn start_count(&self) -> usize {
        self.starts.len()
    }

    fn start(&self, position: usize, names: &mut Names) -> Option<u32> {
        names.state(&self.starts[position])
    }

    fn follow(&self, trace: usize, route: &mut Route, names: &mut Names) {
        let trace = &self.traces[trace];
        route.loop_start = trace.loop_start;
        route.states.extend(trace.states().filter_map(|state| names.state(state)));
        route.calls.extend(trace.actions().map(|action| names.call(&trace.info, action)));
    }

    fn go_to(&mut self, state: u32, is_start: bool, names: &Names) -> Option<usize> {
        let state = self.state.insert(names.states.get(state));
        self.judge = Judge::new(self.description);
        if is_start {
            self.judge.check_refinements(None, state);
        }
        let outside = self.judge.check_bounds(state);
        if outside.is_none() {
            self.judge.check_state(state);
        }
        outside
    }

    fn ledger(&mut self) -> &mut Ledger {
        &mut self.judge.ledger
    }

    fn value(&self) -> Value {
        self.state.as_ref().expect(GO_FIRST).to_value()
    }

    fn label(&self, view: usize) -> String {
        match &self.description.checks[view] {
            Check::View(label) => label(self.state.as_ref().expect(GO_FIRST)),
            _ => String::new(),
        }
    }

    fn try_actions(&mut self, tries: &mut Tries<'_>) -> bool {
        let (info, judge) = (&*self.description.info, &mut self.judge);
        let state = self.state.as_ref().expect(GO_FIRST);
        let stopped = find_attempt(state, |attempt| {
            match &attempt {
                Attempt::Taken(step) => {
                    let transition = (state, &step.action, &step.output, &step.next);
                    judge.check_transition(transition, !step.next.same(state));
                    let (call, to) =
                        (tries.names.call(info, &step.action), tries.names.state(&step.next));
                    let results =
                        (returned_value::<M>(&step.output), process_steps(state, &step.action));
                    tries.offered(call, results, to, &mut judge.ledger);
                }
                Attempt::Disabled { action, guard } => {
                    let call = || tries.names.call(info, action);
                    tries.step_list.refusals.add(action.variant_index(), *guard, 4, call);
                }
                Attempt::Panicked { action, .. } => {
                    judge.check_attempt(state, &attempt);
                    let call = tries.names.call(info, action);
                    tries.offered(
                        call,
                        (None, process_steps(state, action)),
                        None,
                        &mut judge.ledger,
                    );
                }
                Attempt::DomainPanicked { .. } => {
                    judge.check_attempt(state, &attempt);
                    tries.breaches.extend(breaches(&mut judge.ledger));
                }
            }
            tries.must_stop().then_some(())
        });
        if let Err(stop) = stopped.map_err(Stop::from).and(judge.ledger.ending()) {
            tries.cut = Some(Cut::Stop(stop));
        }
        if stopped == Ok(None) && tries.targets.is_empty() && tries.breaches.is_empty() {
            judge.check_stuck(state);
            tries.breaches = breaches(&mut judge.ledger);
        }
        stopped == Ok(None) && judge.ledger.ending().is_ok()
    }
}
