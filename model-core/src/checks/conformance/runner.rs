//! Takes one run of the model in a fresh copy of the real system.

use super::decoys::Decoys;
use super::driver::{Code, Make};
use super::fault::{Cut, Error, Failed, Fault, Mismatch, Site};
use super::reads::{Dependence, ReadDetector};
use crate::explore::judge::Judge;
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Subject};
use crate::explore::runs::{Case, Runs};
use crate::model::activity::{self, Activity, DriverCall, in_driver};
use crate::model::call::Call;
use crate::model::interrupt::Interrupt;
use crate::model::steps::Step;
use crate::model::trace::{Trace, returned_value};
use crate::model::{Model, panics};
use crate::report::problem::Problem;
use crate::report::words::list;
use crate::state::Codec;
use crate::state::fields::{ALL_FIELDS, FIELD_SLOTS};
use crate::state::value::Value;
use std::sync::Arc;

const READS: &str = "`observe` depends on what `state` held";
const ASSIGN: &str =
    "Assign whole fields, without reading `state`, and leave the real system as it is.";

#[derive(Clone, Copy, Default)]
pub(super) struct ActionReport {
    pub was_taken: bool,
    pub returned_a_value: bool,
}

pub(super) struct Runner<'a, M: Model> {
    make: Make<'a, M>,
    judge: Judge<'a, M>,
    may_be_broken: &'a [usize],
    pub decoys: Decoys<M>,
    pub reads: ReadDetector<M>,
    pub actions: Vec<ActionReport>,
    /// Whether `observe` has shown the effect of a step, as it could not of code that does nothing.
    pub has_seen_change: bool,
    /// Whether a step was held to every rule.
    pub has_checked_step: bool,
    activity: Arc<Activity>,
}

impl<'a, M: Model> Runner<'a, M> {
    pub fn new(runs: &Runs<'a, M>, make: Make<'a, M>, may_be_broken: &'a [usize]) -> Self {
        Self {
            make,
            judge: Judge::new(runs.description),
            may_be_broken,
            decoys: Decoys::new(&runs.starts[0]),
            reads: ReadDetector::new(),
            actions: vec![ActionReport::default(); M::Action::VARIANT_COUNT],
            has_seen_change: false,
            has_checked_step: false,
            activity: activity::current(),
        }
    }

    /// `interrupt` is asked between steps.
    pub fn run(&mut self, case: &Case<M>, interrupt: Interrupt) -> Result<(), Error<Failed<M>>> {
        case.trace.states().for_each(|state| self.decoys.learn(state));
        self.activity.begin_run();
        let mut begun = 0;
        let made = in_code(Site::Make, DriverCall::Make, || (self.make)(&case.trace.start));
        let result = made.and_then(|mut code| {
            let result = self.take_all(&mut *code, &case.trace, interrupt, &mut begun);
            // Dropped apart, since a panic while another unwinds would abort the process.
            result.and(in_code(Site::Drop, DriverCall::Drop, || drop(code)))
        });
        // A failure is no less certain for a rule that was cut short beside it.
        let _ = self.judge.ledger.take_ending();
        result.map_err(|error| match error {
            Error::Invalid(problem) => Error::Invalid(problem),
            Error::Cut(cut) => Error::Cut(cut),
            Error::Failed(fault) => {
                let mut case = case.clone();
                case.trace.steps.truncate(begun);
                Error::Failed(Box::new(Failed { case, fault: *fault }))
            }
        })
    }

    fn take_all(
        &mut self,
        code: &mut dyn Code<M>,
        trace: &Trace<M>,
        mut interrupt: Interrupt,
        begun: &mut usize,
    ) -> Result<(), Error<Fault>> {
        let observed = self.observe(code, &trace.start)?;
        let in_model = self.broken_at_start(&trace.start);
        if !observed.same(&trace.start) {
            let in_code = self.broken_at_start(&observed);
            return Err(mismatch(&*trace.start, &observed, None, &in_model, in_code));
        }
        self.forbid(in_model)?;
        for (before, step) in trace.states().zip(&trace.steps) {
            if interrupt.must_stop()
                && let Err(limit) = interrupt.ending()
            {
                return Err(Error::Cut(Cut { stop: limit.into(), rule: None }));
            }
            *begun += 1;
            self.take(code, before, step, trace.info.call(&step.action))?;
            self.has_checked_step = true;
        }
        self.forbid_reads(code, trace.last_state())
    }

    fn forbid_reads(&mut self, code: &mut dyn Code<M>, truth: &M) -> Result<(), Error<Fault>> {
        let tested = self.reads.test(truth, &mut |decoy| observe_decoy(code, decoy).ok());
        tested.map_err(|Dependence { written, read }| {
            let cause = format!("What it leaves in `{written}` depends on what `{read}` held.");
            Error::Invalid(Problem::invalid(READS).line(cause).line(ASSIGN).into())
        })
    }

    fn take(
        &mut self,
        code: &mut dyn Code<M>,
        before: &M,
        step: &Step<M>,
        call: Call,
    ) -> Result<(), Error<Fault>> {
        let report = &mut self.actions[step.action.variant_index()];
        if !report.was_taken {
            let returned_a_value = returned_value::<M>(&step.output).is_some();
            *report = ActionReport { was_taken: true, returned_a_value };
        }
        let running = DriverCall::Action(call.clone());
        let output = in_code(Site::Step, running, || code.take(&step.action))?;
        self.activity.add_step(call);
        let next = self.observe(code, &step.next)?;
        let in_model = self.broken_by(before, step);
        let returns_the_same = output.same(&step.output);
        if !(returns_the_same && next.same(&step.next)) {
            let returned = (!returns_the_same)
                .then(|| returned_value::<M>(&output).unwrap_or(Value::Tuple(Vec::new())));
            let real = Step { action: step.action.clone(), output, next };
            let in_code = self.broken_by(before, &real);
            return Err(mismatch(&step.next, &real.next, returned, &in_model, in_code));
        }
        if !self.has_seen_change && !next.same(before) {
            let moved = observe_decoy(code, before)?.changed_fields(before, ALL_FIELDS);
            self.has_seen_change = moved & next.changed_fields(before, ALL_FIELDS) != 0;
        }
        self.forbid(in_model)
    }

    /// `expected`, with the fields that the code shows overwritten.
    fn observe(&mut self, code: &mut dyn Code<M>, expected: &M) -> Result<M, Error<Fault>> {
        let mut observed = expected.clone();
        in_code(Site::Observe, DriverCall::Observe, || code.observe(&mut observed))?;
        let is_as_expected = observed.same(expected);
        if !is_as_expected {
            // An `observe` that appends or adds would have the code blamed for the difference.
            let unsteady = observe_decoy(code, &observed)?.changed_fields(&observed, ALL_FIELDS);
            let names = M::FIELD_NAMES.iter().take(FIELD_SLOTS).enumerate();
            let names = names.filter(|(slot, _)| unsteady >> slot & 1 == 1).map(|(_, name)| *name);
            if unsteady != 0 {
                let problem = Problem::invalid("`observe` gives two answers in a row");
                let problem = problem.line(format!("They differ in {}.", list(names))).line(ASSIGN);
                return Err(Error::Invalid(problem.into()));
            }
            self.forbid_reads(code, &observed)?;
        }
        let decoy = self.decoys.unlike(&observed);
        match observe_decoy(code, &decoy) {
            Ok(seen) => self.decoys.note(&observed, &decoy, &seen),
            Err(error) if is_as_expected => return Err(error),
            Err(_) => {}
        }
        Ok(observed)
    }

    fn broken_at_start(&mut self, start: &M) -> Vec<Failure> {
        self.judge.check_start(start);
        self.broken_in(start)
    }

    fn broken_by(&mut self, before: &M, step: &Step<M>) -> Vec<Failure> {
        self.judge.check_step(before, step);
        self.broken_in(&step.next)
    }

    fn broken_in(&mut self, state: &M) -> Vec<Failure> {
        self.judge.check_state(state);
        let mut broken = self.judge.ledger.take_failures();
        // A rule that panics is broken, and need not be told twice.
        if broken.iter().filter(|it| matches!(it.cause, Cause::Panic { .. })).count() > 1 {
            broken.retain(|failure| failure.subject != Subject::Panic);
        }
        broken
    }

    fn forbid(&mut self, mut broken: Vec<Failure>) -> Result<(), Error<Fault>> {
        broken.retain(|rule| {
            !self.may_be_broken.iter().any(|&allowed| rule.subject == Subject::Rule(allowed))
        });
        if broken.is_empty() {
            self.judge.ledger.take_ending().map_err(|(stop, rule)| Error::Cut(Cut { stop, rule }))
        } else {
            Err(Error::Failed(Fault::SharedRules(broken).into()))
        }
    }
}

fn in_code<T>(site: Site, call: DriverCall, run: impl FnOnce() -> T) -> Result<T, Error<Fault>> {
    let result = in_driver(call, || panics::catch(run));
    result.map_err(|panic| Error::Failed(Fault::CodePanic { site, panic }.into()))
}

fn observe_decoy<M: Model>(code: &mut dyn Code<M>, decoy: &M) -> Result<M, Error<Fault>> {
    let mut seen = decoy.clone();
    let result = in_driver(DriverCall::Observe, || panics::catch(|| code.observe(&mut seen)));
    result.map(|()| seen).map_err(|panic| {
        let problem = Problem::invalid(READS);
        let cause = format!("Called again on a decoy state, it panics: {panic}");
        Error::Invalid(problem.line(cause).line(ASSIGN).into())
    })
}

fn mismatch<M: Model>(
    expected: &M,
    observed: &M,
    returned: Option<Value>,
    in_model: &[Failure],
    mut broken: Vec<Failure>,
) -> Error<Fault> {
    broken.retain(|rule| in_model.iter().all(|shared| shared.subject != rule.subject));
    let fields = observed.changed_fields(expected, ALL_FIELDS);
    let observed = observed.to_value();
    Error::Failed(Fault::Mismatch(Mismatch { observed, fields, returned, broken }).into())
}
