//! The ways in which a run of the real code goes wrong.

use crate::explore::budget::Stop;
use crate::explore::ledger::Failure;
use crate::explore::runs::Case;
use crate::model::Model;
use crate::model::panics::Panic;
use crate::report::problem::Problem;
use crate::state::fields::FieldSet;
use crate::state::value::Value;

/// A run, cut after the step that went wrong.
pub(super) struct Failed<M: Model> {
    pub case: Case<M>,
    pub fault: Fault,
}

/// The code is at fault, or else the check proves nothing.
pub(super) enum Error<F> {
    Failed(Box<F>),
    Invalid(Box<Problem>),
    Cut(Cut),
}

/// A limit has ended a run early, so it says nothing of its later steps.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub stop: Stop,
    /// The rule that took the time, if one did.
    pub rule: Option<usize>,
}

pub(super) enum Fault {
    Mismatch(Mismatch),
    CodePanic {
        site: Site,
        panic: Panic,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Make,
    Step,
    Observe,
    Drop,
}

impl Fault {
    pub fn broken_rules(&self) -> &[Failure] {
        match self {
            Self::Mismatch(mismatch) => &mismatch.broken,
            Self::SharedRules(broken) => broken,
            Self::CodePanic { .. } | Self::ModelPanic(_) => &[],
        }
    }
}

/// A failed run, as simple as it could be made.
pub(super) struct Counterexample {
    pub fault: Fault,
    /// Whether every shorter run was tried.
    pub is_shortest: bool,
    /// Whether the same steps failed in the same way once more.
    pub is_repeatable: bool,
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
