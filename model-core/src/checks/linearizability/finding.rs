//! What a check of linearizability found, as plain data.

use super::history::History;
use crate::model::Model;
use crate::model::call::Call;
use crate::model::panics::Panic;
use crate::model::trace::Trace;
use crate::report::problem::Problem;

pub(crate) enum Finding<M: Model> {
    Holds,
    /// The one schedule that was asked for showed no failure.
    Replayed,
    Broken(Box<Failure<M>>),
    /// The check is invalid or incomplete.
    Undecided(Problem),
}

pub(crate) struct Failure<M: Model> {
    pub history: History<M>,
    pub cause: Cause<M>,
    /// The task that shuttle ran at each point where it had a choice.
    pub schedule: Option<Vec<usize>>,
}

pub(crate) enum Cause<M: Model> {
    NoOrder(DeadEnd<M>),
    /// The trace ends with the step that panicked.
    ModelPanic(Trace<M>, Panic),
    /// There is no thread if the panic was outside the calls.
    CodePanic {
        thread: Option<usize>,
        panic: Panic,
    },
    Deadlock,
}

/// The names by which a report is asked about a [`Cause`].
pub(crate) const NAMES: [&str; 3] = ["linearizable", "deadlock", "panic"];

impl<M: Model> Cause<M> {
    pub fn name(&self) -> &'static str {
        let [linearizable, deadlock, panic] = NAMES;
        match self {
            Self::NoOrder(_) => linearizable,
            Self::Deadlock => deadlock,
            Self::ModelPanic(..) | Self::CodePanic { .. } => panic,
        }
    }
}

/// The order that explains the most calls, and why no call can come next.
pub(crate) struct DeadEnd<M: Model> {
    pub order: Trace<M>,
    pub refusals: Vec<Refusal>,
    /// How many calls returned before the first that is not in the order.
    pub returned: usize,
}

pub(crate) struct Refusal {
    pub thread: usize,
    pub call: Call,
    /// To follow the call.
    pub reason: String,
}
