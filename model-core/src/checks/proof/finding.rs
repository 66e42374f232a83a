//! What came of trying to prove a theorem.

use super::theorem::Theorem;
use crate::model::Verdict;
use crate::model::call::{filled_in, for_every};
use crate::model::panics::Panic;
use crate::report::problem::Problem;
use crate::report::words::{count, duration, list, number, shortened};
use std::time::Duration;

const LONGEST_VALUE: usize = 400;
const MAX_LINES_FROM_LEAN: usize = 20;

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
    /// The real function does not do with these arguments what Lean says it does.
    Disagreement {
        arguments: Arguments,
    },
    /// With the cause, and the cure.
    Undecided(Verdict, Vec<String>),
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
    pub fn invalid(lines: &[&str]) -> Self {
        Self::Undecided(Verdict::Invalid, lines.iter().map(ToString::to_string).collect())
    }

    pub fn incomplete(lines: &[&str]) -> Self {
        Self::Undecided(Verdict::Incomplete, lines.iter().map(ToString::to_string).collect())
    }

    pub fn premise_never_met() -> Self {
        Self::invalid(&[
            "no input meets the premise, so the theorem says nothing",
            "Loosen a `require!`, or widen a domain.",
        ])
    }

    pub fn in_words(&self, theorem: &Theorem) -> Problem {
        let mut sentence = for_every(theorem.sentence, theorem.parameters);
        let (verdict, lines) = match self {
            Self::Exhausted { inputs, meeting_premise } => {
                let mut line = format!("proved by exhaustion: {}", count(*inputs, "input"));
                if inputs != meeting_premise {
                    line += &format!(", of which {} met the premise", number(*meeting_premise));
                }
                (Verdict::Holds, vec![line])
            }
            Self::ProvedByLean => (Verdict::Holds, vec!["proved by Lean for every input".into()]),
            Self::Counterexample { arguments, panic } => {
                sentence = filled_in(theorem.sentence, &brief(arguments)).0;
                let how = if panic.is_some() { "panics" } else { "false" };
                let line = [format!("{how} for {}", input(arguments))].into_iter();
                (Verdict::Broken, line.chain(panic.iter().map(Panic::to_string)).collect())
            }
            Self::Disagreement { arguments } => {
                let lines = vec![
                    format!("Lean and the real `{}` disagree for {}", theorem.name, input(arguments)),
                    "Either a crate that it calls is built without `overflow-checks = true`, or the".into(),
                    "translation has a bug, which is worth reporting to model-core.".into(),
                ];
                (Verdict::Invalid, lines)
            }
            Self::Undecided(verdict, lines) => (*verdict, lines.clone()),
        };
        let origin = format!("{}, {}", theorem.name, theorem.source);
        let mut result = Problem::new(verdict, sentence).at(origin);
        if verdict != Verdict::Holds && !theorem.reason.is_empty() {
            result.details.aside(format!("  {}", theorem.reason));
        }
        result.lines(lines)
    }
}

fn brief(arguments: &Arguments) -> Arguments {
    arguments.iter().map(|(name, value)| (*name, shortened(value, LONGEST_VALUE))).collect()
}

fn input(arguments: &Arguments) -> String {
    let values = list(brief(arguments).iter().map(|(name, value)| format!("{name} = {value}")));
    if values.is_empty() { "its only input".to_owned() } else { values }
}

impl From<LeanFailure> for Finding {
    fn from(failure: LeanFailure) -> Self {
        match failure {
            LeanFailure::NotStarted { program, cause } => Self::incomplete(&[
                &format!("Lean could not be started as `{program}`: {cause}"),
                "Install Lean 4, and put `lean` on PATH or set MODEL_LEAN to its path.",
            ]),
            LeanFailure::TimedOut(limit) => Self::incomplete(&[
                &format!("Lean timed out after {}", duration(limit)),
                "Set MODEL_LEAN_SECONDS to allow more.",
                "Products and quotients of wide unknowns are the slowest.",
            ]),
            LeanFailure::Sorry => Self::invalid(&["Lean's proof has a gap: it uses `sorry`"]),
            LeanFailure::Axiom(axiom) => {
                Self::invalid(&[&format!("Lean's proof rests on the unexpected axiom `{axiom}`")])
            }
            LeanFailure::Other(text) => {
                let first =
                    "Lean gave neither a proof nor a counterexample (Lean 4.33 is known to work):";
                let said =
                    text.lines().filter(|it| !it.trim().is_empty()).take(MAX_LINES_FROM_LEAN);
                let said = said.map(|line| format!("  {}", shortened(line, LONGEST_VALUE)));
                Self::Undecided(
                    Verdict::Incomplete,
                    [first.into()].into_iter().chain(said).collect(),
                )
            }
        }
    }
}
