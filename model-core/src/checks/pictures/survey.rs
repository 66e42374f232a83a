//! What a survey saw. Whatever states share is stored once, and named by its position.

use crate::explore::budget::Stop;
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Refusals, Subject, Summary};
use crate::model::call::Call;
use crate::model::real_code::ProcessStep;
use crate::report::findings::Findings;
use crate::state::value::{Field, Value};

pub(crate) struct Survey {
    pub summary: Summary,
    pub findings: Findings,
    /// By state number, nearest the start first. `None` for a state past the limits.
    pub visits: Vec<Option<Visit>>,
    pub starts: Vec<u32>,
    pub routes: Vec<Route>,
    pub extent: Extent,
    pub evaluations: Vec<Evaluation>,
    pub labels: Vec<String>,
    pub fields: Vec<Field>,
    pub step_lists: Vec<StepList>,
    /// Each with the position of its action.
    pub calls: Vec<(usize, Call)>,
}

/// How far a survey got, in states within the bounds and routes aside.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub visited: u64,
    /// Those whose fields were kept.
    pub held: u64,
    /// The depth of the last of them.
    pub held_depth: u64,
    pub is_cut: bool,
    /// Whether it was the clock that cut it, so that another run may get further.
    pub is_late: bool,
    /// The first limit that kept a state from being held.
    pub cut: Option<Cut>,
}

#[derive(Clone, Copy)]
pub(crate) enum Cut {
    /// A limit that a search has too.
    Stop(Stop),
    HeldStates,
    HeldValues,
    StepsFromOneState,
}

pub(crate) struct Visit {
    pub evaluation: u32,
    /// `None` if its actions were not tried.
    pub step_list: Option<u32>,
    /// Where each of the step list's offers leads. `None` after a panic, or for too large a state.
    pub targets: Box<[Option<u32>]>,
    /// Kept for the states that the explorer holds.
    pub fields: Option<Box<[u32]>>,
}

/// What the rules and views say of a state.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Evaluation {
    /// One for each view.
    pub labels: Vec<u32>,
    pub breaches: Vec<Breach>,
    /// The `#[reachable]`s that are true.
    pub reached: Vec<usize>,
    /// The first `#[bound]` that is false.
    pub outside: Option<usize>,
    /// No step leads away, and that is no failure.
    pub is_end: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Breach {
    pub subject: Subject,
    pub arguments: Vec<Value>,
    pub panic: Option<String>,
}

impl From<Failure> for Breach {
    fn from(Failure { subject, cause }: Failure) -> Self {
        let panic =
            if let Cause::Panic { panic, .. } = &cause { Some(panic.to_string()) } else { None };
        Self { subject, arguments: cause.arguments().to_vec(), panic }
    }
}

/// What can and cannot be done in a state.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct StepList {
    pub offers: Vec<Offer>,
    pub refusals: Refusals<u32>,
}

/// An enabled call.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Offer {
    pub call: u32,
    pub returned: Option<Value>,
    pub processes: Vec<ProcessStep>,
    pub breaches: Vec<Breach>,
}

/// A counterexample, by numbers. If its last step panics, it has as many calls as states.
pub(crate) struct Route {
    pub subject: Subject,
    pub states: Vec<u32>,
    pub calls: Vec<u32>,
    pub loop_start: Option<usize>,
    /// What the report says of why it is a failure, if its last state does not show that.
    pub cause: String,
}

impl Survey {
    pub fn visit(&self, state: u32) -> Option<&Visit> {
        self.visits.get(state as usize)?.as_ref()
    }

    pub fn visited(&self) -> impl Iterator<Item = (u32, &Visit)> {
        (0..).zip(&self.visits).filter_map(|(state, visit)| Some((state, visit.as_ref()?)))
    }

    pub fn evaluation(&self, visit: &Visit) -> &Evaluation {
        &self.evaluations[visit.evaluation as usize]
    }

    pub fn steps<'a>(&'a self, visit: &'a Visit) -> impl Iterator<Item = (&'a Offer, Option<u32>)> {
        let offers = visit
            .step_list
            .map_or(&[][..], |step_list| &self.step_lists[step_list as usize].offers);
        offers.iter().zip(visit.targets.iter().copied())
    }
}
