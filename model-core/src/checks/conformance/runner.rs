//! Takes one run of the model in a fresh copy of the real system.

use super::decoys::Decoys;
use super::driver::{Code, Make};
use super::fault::{Error, Failed, Fault, Mismatch, Site};
use crate::explore::judge::Judge;
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Subject};
use crate::explore::runs::{Case, Runs};
use crate::model::steps::Step;
use crate::model::trace::{Trace, returned_value};
use crate::model::{Model, panics};
use crate::report::problem::Problem;
use crate::report::words::list;
use crate::state::Codec;
use crate::state::fields::{ALL_FIELDS, FIELD_SLOTS};
use crate::state::value::Value;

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
    pub actions: Vec<ActionReport>,
    /// Whether `observe` has shown the effect of a step, as it could not of code that does nothing.
    pub has_seen_change: bool,
}

impl<'a, M: Model> Runner<'a, M> {
    pub fn new(runs: &Runs<'a, M>, make: Make<'a, M>, may_be_broken: &'a [usize]) -> Self {
        Self {
            make,
            judge: Judge::new(runs.description),
            may_be_broken,
            decoys: Decoys::new(&runs.starts[0]),
            actions: vec![ActionReport::default(); M::Action::VARIANT_COUNT],
            has_seen_change: false,
        }
    }

    pub fn run(&mut self, case: &Case<M>) -> Result<(), Error<Failed<M>>> {
        case.trace.states().for_each(|state| self.decoys.learn(state));
        let mut begun = 0;
        let result = in_code(Site::Make, || (self.make)(&case.trace.start)).and_then(|mut code| {
            let result = self.take_all(&mut *code, &case.trace, &mut begun);
            // Dropped apart, since a panic while another unwinds would abort the process.
            result.and(in_code(Site::Drop, || drop(code)))
        });
        result.map_err(|error| match error {
            Error::Invalid(problem) => Error::Invalid(problem),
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
            *begun += 1;
            self.take(code, before, step)?;
        }
        Ok(())
    }

    fn take(
        &mut self,
        code: &mut dyn Code<M>,
        before: &M,
        step: &Step<M>,
    ) -> Result<(), Error<Fault>> {
        let report = &mut self.actions[step.action.variant_index()];
        if !report.was_taken {
            let returned_a_value = returned_value::<M>(&step.output).is_some();
            *report = ActionReport { was_taken: true, returned_a_value };
        }
        let output = in_code(Site::Step, || code.take(&step.action))?;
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
        in_code(Site::Observe, || code.observe(&mut observed))?;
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

    fn forbid(&self, mut broken: Vec<Failure>) -> Result<(), Error<Fault>> {
        broken.retain(|rule| {
            !self.may_be_broken.iter().any(|&allowed| rule.subject == Subject::Rule(allowed))
        });
        if broken.is_empty() {
            Ok(())
        } else {
            Err(Error::Failed(Fault::SharedRules(broken).into()))
        }
    }
}

fn in_code<T>(site: Site, run: impl FnOnce() -> T) -> Result<T, Error<Fault>> {
    panics::catch(run).map_err(|panic| Error::Failed(Fault::CodePanic { site, panic }.into()))
}

fn observe_decoy<M: Model>(code: &mut dyn Code<M>, decoy: &M) -> Result<M, Error<Fault>> {
    let mut seen = decoy.clone();
    let result = panics::catch(|| code.observe(&mut seen));
    result.map(|()| seen).map_err(|panic| {
        let problem = Problem::invalid("`observe` depends on what `state` held");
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
