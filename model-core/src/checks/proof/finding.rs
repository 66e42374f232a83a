//! What came of trying to prove a theorem.

use crate::model::Verdict;
use crate::model::panics::Panic;
use std::time::Duration;

/// Each parameter's name, and its value as text.
pub(crate) type Arguments = Vec<(&'static str, String)>;

#[derive(Debug, PartialEq)]
pub(crate) enum Finding {
    Exhausted {
        inputs: u64,
        meeting_premise: u64,
    },
    ProvedByLean,
    /// The real function returned `false`, or panicked.
    Counterexample {
        arguments: Arguments,
        panic: Option<Panic>,
    },
    PremiseNeverMet,
    EmptyDomain {
        parameter: &'static str,
    },
    NoOverflowChecks,
    /// An input failed, and then passed when it was tried again.
    Unrepeatable,
    /// `inputs` is `None` if it does not fit a `u64`.
    TooManyInputs {
        inputs: Option<u64>,
    },
    ListTooLong {
        parameter: &'static str,
    },
    TooLargeForLean,
    Recursive {
        function: &'static str,
    },
    /// A call goes to one function, while its name leads to the translation of another.
    NotProvable {
        function: &'static str,
    },
    /// The real function does not do with these arguments what Lean says it does.
    Disagreement {
        arguments: Arguments,
    },
    NoAnswer(LeanFailure),
}

/// Why Lean gave neither a proof nor a counterexample.
#[derive(Debug, PartialEq)]
pub(crate) enum LeanFailure {
    NotStarted {
        program: String,
        cause: String,
    },
    TimedOut(Duration),
    Sorry,
    Axiom(String),
    /// Whatever else Lean said.
    Other(String),
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Exhausted { .. } | Self::ProvedByLean => Verdict::Holds,
            Self::Counterexample { .. } => Verdict::Broken,
            Self::PremiseNeverMet
            | Self::EmptyDomain { .. }
            | Self::NoOverflowChecks
            | Self::Unrepeatable
            | Self::Recursive { .. }
            | Self::NotProvable { .. }
            | Self::Disagreement { .. }
            | Self::NoAnswer(LeanFailure::Sorry | LeanFailure::Axiom(_)) => Verdict::Invalid,
            Self::TooManyInputs { .. }
            | Self::ListTooLong { .. }
            | Self::TooLargeForLean
            | Self::NoAnswer(_) => Verdict::Incomplete,
        }
    }
}

impl From<LeanFailure> for Finding {
    fn from(failure: LeanFailure) -> Self {
        Self::NoAnswer(failure)
    }
}
