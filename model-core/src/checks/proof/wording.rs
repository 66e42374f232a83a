//! The report on one theorem.

use super::domain::MAX_LIST_LEN;
use super::exhaustion::MAX_INPUTS;
use super::finding::{Arguments, Finding, LeanFailure};
use super::lean::evaluate::MAX_TERMS;
use super::theorem::Theorem;
use crate::model::Verdict;
use crate::report::problem::Problem;
use crate::report::words::{count, duration, list, number, shortened};

const LONGEST_VALUE: usize = 400;
const MAX_LINES_FROM_LEAN: usize = 20;

pub(super) fn result(theorem: &Theorem, finding: &Finding) -> Problem {
    let mut result = Problem::new(finding.verdict(), sentence(theorem, finding))
        .at(format!("{}, {}", theorem.name, theorem.source));
    if result.verdict != Verdict::Holds && !theorem.reason.is_empty() {
        result.details.aside(format!("  {}", theorem.reason));
    }
    result.lines(explanation(theorem, finding))
}

/// With each `{parameter}` filled in from the counterexample.
fn sentence(theorem: &Theorem, finding: &Finding) -> String {
    let Finding::Counterexample { arguments, .. } = finding else {
        return theorem.sentence.to_owned();
    };
    let fill = |piece: &str| {
        let filled = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{')).and_then(
            |(text, name)| {
                let (_, value) = arguments.iter().find(|(parameter, _)| *parameter == name)?;
                Some(format!("{text}{}", shortened(value, LONGEST_VALUE)))
            },
        );
        filled.unwrap_or_else(|| piece.to_owned())
    };
    theorem.sentence.split_inclusive('}').map(fill).collect()
}

fn input(arguments: &Arguments) -> String {
    if arguments.is_empty() {
        return "its only input".to_owned();
    }
    list(
        arguments
            .iter()
            .map(|(name, value)| format!("{name} = {}", shortened(value, LONGEST_VALUE))),
    )
}

fn explanation(theorem: &Theorem, finding: &Finding) -> Vec<String> {
    macro_rules! lines {
        ($($line:expr),* $(,)?) => { vec![$(String::from($line)),*] };
    }
    match finding {
        Finding::Exhausted { inputs, meeting_premise } if inputs == meeting_premise => {
            lines![format!("proved by exhaustion: {}", count(*inputs, "input"))]
        }
        Finding::Exhausted { inputs, meeting_premise } => lines![format!(
            "proved by exhaustion: {}, of which {} met the premise",
            count(*inputs, "input"),
            number(*meeting_premise)
        )],
        Finding::ProvedByLean => lines!["proved by Lean for every input"],
        Finding::Counterexample { arguments, panic: None } => {
            lines![format!("false for {}", input(arguments))]
        }
        Finding::Counterexample { arguments, panic: Some(panic) } => {
            lines![format!("panics for {}", input(arguments)), panic.to_string()]
        }
        Finding::PremiseNeverMet => lines![
            "no input meets the premise, so the theorem says nothing",
            "Loosen a `require!`, or widen a domain.",
        ],
        Finding::EmptyDomain { parameter } => {
            lines![format!("`{parameter}` has no values, so the theorem says nothing")]
        }
        Finding::NoOverflowChecks => lines![
            "this build has no overflow checks, so an overflow would pass unseen",
            "Add `overflow-checks = true` to the profile in Cargo.toml: [profile.release] for",
            "`cargo test --release`, and otherwise [profile.test].",
        ],
        Finding::Unrepeatable => lines![
            "an input failed, and then passed when it was tried again",
            "A theorem must depend only on its parameters.",
            "Look for a clock, a random number or a static.",
        ],
        Finding::TooManyInputs { inputs } => lines![
            format!(
                "{} inputs are too many to try: the limit is {}",
                inputs.map_or_else(|| "2^64 or more".to_owned(), number),
                number(MAX_INPUTS)
            ),
            "Write `#[theorem(by = lean)]`, or narrow a parameter with `#[theorem(p in 0..1000)]`.",
        ],
        Finding::ListTooLong { parameter } => lines![
            format!(
                "`{parameter}` has too many values to list: the limit is {}",
                number(MAX_LIST_LEN as u64)
            ),
            "A plain range of integers is not listed: use one with a `require!`.",
        ],
        Finding::TooLargeForLean => lines![
            format!(
                "with its calls inlined, the theorem is too large: the limit is {}",
                count(MAX_TERMS as u64, "term")
            ),
            "Split it into theorems about smaller functions.",
        ],
        Finding::Recursive { function } => lines![
            format!("`{function}` is recursive, which is outside the subset that Lean can prove"),
            "A proof by exhaustion takes any code.",
        ],
        Finding::NotProvable { function } => lines![
            format!("the `{function}` that is called is not `#[provable]`"),
            "It hides another of that name that is. Mark it too, or rename one of them.",
        ],
        Finding::Disagreement { arguments } => lines![
            format!("Lean and the real `{}` disagree for {}", theorem.name, input(arguments)),
            "Either a crate that it calls is built without `overflow-checks = true`, or the",
            "translation has a bug, which is worth reporting to model-core.",
        ],
        Finding::NoAnswer(LeanFailure::NotStarted { program, cause }) => lines![
            format!("Lean could not be started as `{program}`: {cause}"),
            "Install Lean 4, and put `lean` on PATH or set MODEL_LEAN to its path.",
        ],
        Finding::NoAnswer(LeanFailure::TimedOut(limit)) => lines![
            format!("Lean timed out after {}", duration(*limit)),
            "Set MODEL_LEAN_SECONDS to allow more.",
            "Products and quotients of wide unknowns are the slowest.",
        ],
        Finding::NoAnswer(LeanFailure::Sorry) => lines!["Lean's proof has a gap: it uses `sorry`"],
        Finding::NoAnswer(LeanFailure::Axiom(axiom)) => {
            lines![format!("Lean's proof rests on the unexpected axiom `{axiom}`")]
        }
        Finding::NoAnswer(LeanFailure::Other(text)) => {
            let said =
                text.lines().filter(|line| !line.trim().is_empty()).take(MAX_LINES_FROM_LEAN);
            let mut lines = lines![
                "Lean gave neither a proof nor a counterexample (Lean 4.33 is known to work):"
            ];
            lines.extend(said.map(|line| format!("  {}", shortened(line, LONGEST_VALUE))));
            lines
        }
    }
}
