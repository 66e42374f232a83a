//! The ways in which a run of the real code goes wrong.

use super::driver::Mishap;
use crate::explore::budget::Stop;
use crate::explore::ledger::Failure;
use crate::explore::runs::Case;
use crate::model::Model;
use crate::model::activity::DriverCall;
use crate::model::interrupt::Interrupted;
use crate::model::panics::Panic;
use crate::model::trace::{Trace, returned_value};
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::state::Codec;
use crate::state::fields::{ALL_FIELDS, FieldSet};
use crate::state::value::Value;
use std::time::Duration;

/// A run, cut after the step that went wrong.
pub(super) struct Failed<M: Model> {
    pub case: Case<M>,
    pub fault: Fault,
}

/// The code is at fault, or else the run proves nothing.
pub(super) enum Error<F> {
    Failed(Box<F>),
    Undecided(Box<Problem>),
    Cut(Box<Cut>),
}

/// A limit has ended a run early, so it says nothing of its later steps.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub stop: Stop,
    /// The rule that took the time, if one did.
    pub rule: Option<usize>,
}

impl<F> Error<F> {
    pub fn map<G>(self, convert: impl FnOnce(F) -> G) -> Error<G> {
        match self {
            Self::Failed(failed) => Error::Failed(Box::new(convert(*failed))),
            Self::Undecided(problem) => Error::Undecided(problem),
            Self::Cut(cut) => Error::Cut(cut),
        }
    }
}

impl Error<Fault> {
    pub fn after<M: Model>(self, case: impl FnOnce() -> Case<M>) -> Error<Failed<M>> {
        self.map(|fault| Failed { case: case(), fault })
    }

    /// One in the driver's own method, as against in a task.
    pub fn panic_of_driver(&self) -> Option<&Panic> {
        let Self::Failed(fault) = self else { return None };
        match &**fault {
            Fault::CodePanic { panic, is_in_task: false, .. } => Some(panic),
            _ => None,
        }
    }
}

impl From<Fault> for Error<Fault> {
    fn from(fault: Fault) -> Self {
        Self::Failed(Box::new(fault))
    }
}

impl<F> From<Problem> for Error<F> {
    fn from(problem: Problem) -> Self {
        Self::Undecided(Box::new(problem))
    }
}

impl<F> From<Cut> for Error<F> {
    fn from(cut: Cut) -> Self {
        Self::Cut(Box::new(cut))
    }
}

impl<F> From<Stop> for Error<F> {
    fn from(stop: Stop) -> Self {
        Cut { stop, rule: None }.into()
    }
}

impl<F> From<Interrupted> for Error<F> {
    fn from(limit: Interrupted) -> Self {
        Stop::from(limit).into()
    }
}

pub(super) enum Fault {
    Mismatch(Mismatch),
    /// The last two calls ran at once, and fit neither order.
    #[cfg_attr(not(feature = "tokio"), allow(dead_code))]
    NotLinearizable(Mismatch),
    CodePanic {
        site: DriverCall,
        panic: Panic,
        is_in_task: bool,
    },
    Deadlock {
        site: DriverCall,
        waited: Duration,
    },
    /// The code did as the model does, and so both break these.
    SharedRules(Vec<Failure>),
    ModelPanic(Panic),
}

pub(super) struct Mismatch {
    /// The model's state, with the observed fields overwritten.
    pub observed: Value,
    pub fields: FieldSet,
    /// What the code returned, if the model returned something else.
    pub returned: Option<Value>,
    /// The rules that hold in the model here, but not of what was observed.
    pub broken: Vec<Failure>,
    /// Where the model leaves a choice: the steps of each outcome, and how it is not the code's.
    pub allowed: Vec<(String, String)>,
    pub has_more_allowed: bool,
}

impl Mismatch {
    /// `outputs` are the model's and the code's.
    pub fn new<M: Model>(
        expected: &M,
        observed: &M,
        outputs: Option<(&M::Output, &M::Output)>,
    ) -> Self {
        let returned = outputs.filter(|(model, code)| !model.same(code));
        Self {
            observed: observed.to_value(),
            fields: observed.changed_fields(expected, ALL_FIELDS),
            returned: returned
                .map(|(_, code)| returned_value::<M>(code).unwrap_or(Value::Tuple(Vec::new()))),
            broken: Vec::new(),
            allowed: Vec::new(),
            has_more_allowed: false,
        }
    }

    pub fn breaking(self, mut in_code: Vec<Failure>, in_model: &[Failure]) -> Self {
        in_code.retain(|rule| in_model.iter().all(|shared| shared.subject != rule.subject));
        Self { broken: in_code, ..self }
    }
}

impl Fault {
    pub fn of(site: DriverCall, mishap: Mishap) -> Self {
        match mishap {
            Mishap::Panic(panic) => Self::CodePanic { site, panic: *panic, is_in_task: false },
            Mishap::PanicInTask(panic) => Self::CodePanic { site, panic: *panic, is_in_task: true },
            Mishap::Deadlock(waited) => Self::Deadlock { site, waited },
        }
    }

    pub fn broken_rules(&self) -> &[Failure] {
        match self {
            Self::Mismatch(mismatch) | Self::NotLinearizable(mismatch) => &mismatch.broken,
            Self::SharedRules(broken) => broken,
            Self::CodePanic { .. } | Self::Deadlock { .. } | Self::ModelPanic(_) => &[],
        }
    }
}

/// A failed run, as simple as it could be made.
pub(super) struct Counterexample<M: Model> {
    pub trace: Trace<M>,
    pub origin: Origin,
    pub details: Details,
}

pub(super) struct Details {
    pub fault: Fault,
    /// Whether every shorter run was tried.
    pub is_shortest: bool,
    /// Whether the same steps failed in the same way once more.
    pub is_repeatable: bool,
    /// If the last two steps ran at once.
    pub timeline: Option<Page>,
}

impl<M: Model> Counterexample<M> {
    /// One that needs no shrinking.
    pub fn of(Failed { case, fault }: Failed<M>, origin: Origin) -> Self {
        let is_shortest = origin == Origin::Graph;
        let details = Details { fault, is_shortest, is_repeatable: true, timeline: None };
        Self { trace: case.trace, origin, details }
    }
}

/// Where a run came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The saved case at this position.
    Saved(usize),
    Graph,
    Walk {
        seed: u64,
    },
}
