//! Reads what `lean --json` prints. Only a list of axioms that are all expected counts as a proof.

use super::script::Question;
use crate::checks::proof::LeanFailure;
use serde_json::Value as Json;
use std::time::Duration;

/// Lean's own three axioms, and the two by which older versions trust compiled code.
const AXIOMS: [&str; 5] =
    ["propext", "Classical.choice", "Quot.sound", "Lean.ofReduceBool", "Lean.trustCompiler"];

/// All that Lean printed.
pub(crate) struct Output {
    pub stdout: String,
    pub stderr: String,
    /// How the process ended, in words.
    pub status: String,
}

#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    Proved,
    /// A number for each input.
    Refuted(Vec<u128>),
}

struct Message {
    line: u64,
    is_error: bool,
    text: String,
}

impl Message {
    fn parse(line: &str) -> Option<Self> {
        let json: Json = serde_json::from_str(line.trim_start_matches('\u{feff}')).ok()?;
        Some(Self {
            line: json["pos"]["line"].as_u64()?,
            is_error: json["severity"].as_str()? == "error",
            text: json["data"].as_str()?.to_owned(),
        })
    }
}

impl Output {
    pub(super) fn answer(
        &self,
        question: Question,
        input_count: usize,
        time_limit: Duration,
    ) -> Result<Answer, LeanFailure> {
        let lines = self.stdout.lines().filter(|line| !line.trim().is_empty());
        let messages: Option<Vec<_>> = lines.map(Message::parse).collect();
        let mut messages = messages.ok_or_else(|| self.unreadable())?;
        let asked = Question::AlwaysTrue.line()..=Question::PremiseNeverMet.line();
        if let Some(stray) = messages.iter().find(|m| m.is_error && !asked.contains(&m.line)) {
            return Err(LeanFailure::Other(stray.text.clone()));
        }
        messages.retain(|message| message.line == question.line());
        if let Some(error) = messages.iter().find(|message| message.is_error) {
            return refutation(&error.text, input_count, time_limit).map(Answer::Refuted);
        }
        let axioms = messages.iter().find_map(|message| axioms(&message.text, question));
        // Newer versions state the result of the compiled certificate check as an axiom of its own.
        let certificate = format!("{}._native.bv_decide.ax_", question.name());
        let is_expected = |axiom: &&str| AXIOMS.contains(axiom) || axiom.starts_with(&certificate);
        match axioms.ok_or_else(|| self.unreadable())?.into_iter().find(|axiom| !is_expected(axiom))
        {
            None => Ok(Answer::Proved),
            Some("sorryAx") => Err(LeanFailure::Sorry),
            Some(axiom) => Err(LeanFailure::Axiom(axiom.to_owned())),
        }
    }

    fn unreadable(&self) -> LeanFailure {
        LeanFailure::Other(format!("{}\n{}\n{}", self.status, self.stderr, self.stdout))
    }
}

fn axioms(text: &str, question: Question) -> Option<Vec<&str>> {
    let rest = text.trim_end().strip_prefix(&format!("'{}' ", question.name()))?;
    if rest == "does not depend on any axioms" {
        return Some(Vec::new());
    }
    let list = rest.strip_prefix("depends on axioms: [")?.strip_suffix(']')?;
    Some(list.split(',').map(str::trim).collect())
}

/// An input that Lean leaves out does not matter, and is taken to be zero.
fn refutation(
    text: &str,
    input_count: usize,
    time_limit: Duration,
) -> Result<Vec<u128>, LeanFailure> {
    let mut inputs = vec![0; input_count];
    if text.starts_with("The prover found a counterexample") {
        for line in text.lines().skip(1).filter(|line| !line.is_empty()) {
            assign(line, &mut inputs).ok_or_else(|| LeanFailure::Other(text.to_owned()))?;
        }
        Ok(inputs)
    } else if text.starts_with("None of the hypotheses are in the supported BitVec fragment") {
        // The goal was simplified to `False`, so any input refutes it.
        Ok(inputs)
    } else if text.starts_with("The SAT solver timed out") {
        Err(LeanFailure::TimedOut(time_limit))
    } else {
        Err(LeanFailure::Other(text.to_owned()))
    }
}

/// Reads `x1 = 255#8`.
fn assign(line: &str, inputs: &mut [u128]) -> Option<()> {
    let (index, value) = line.strip_prefix('x')?.split_once(" = ")?;
    *inputs.get_mut(index.parse::<usize>().ok()?)? = value.split_once('#')?.0.parse().ok()?;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    const LIMIT: Duration = Duration::from_secs(7);
    const COUNTEREXAMPLE: &str =
        "The prover found a counterexample, consider the following assignment:\nx1 = 200#8\n";

    fn message(severity: &str, text: &str) -> String {
        let line = Question::AlwaysTrue.line();
        format!("{}\n", json!({ "severity": severity, "pos": { "line": line }, "data": text }))
    }

    fn depends_on(axioms: &str) -> String {
        message("information", &format!("'always_true' depends on axioms: [{axioms}]"))
    }

    fn read(stdout: &str) -> Result<Answer, LeanFailure> {
        let output =
            Output { stdout: stdout.into(), stderr: String::new(), status: "ended".into() };
        output.answer(Question::AlwaysTrue, 2, LIMIT)
    }

    #[test]
    fn a_proof_rests_only_on_expected_axioms() {
        let proof = depends_on("propext,\n Quot.sound, always_true._native.bv_decide.ax_1_5");
        assert_eq!(read(&proof), Ok(Answer::Proved));
        assert_eq!(read(&format!("\u{feff}{}\r\n\r\n", proof.trim())), Ok(Answer::Proved));
        assert_eq!(read(&depends_on("propext, sorryAx")), Err(LeanFailure::Sorry));
        assert_eq!(read(&depends_on("propext, cheat")), Err(LeanFailure::Axiom("cheat".into())));
    }

    #[test]
    fn silence_or_an_error_is_no_proof() {
        let proof = depends_on("propext");
        let stray = json!({ "severity": "error", "pos": { "line": 1 }, "data": "unknown module" });
        for stdout in [
            "",
            "Segmentation fault",
            &format!("{stray}\n{proof}"),
            &(message("error", "oh") + &proof),
        ] {
            assert!(matches!(read(stdout), Err(LeanFailure::Other(_))), "{stdout}");
        }
        let slow = message("error", "The SAT solver timed out while solving the problem.");
        assert_eq!(read(&slow), Err(LeanFailure::TimedOut(LIMIT)));
    }

    #[test]
    fn an_input_left_out_of_a_counterexample_is_zero() {
        assert_eq!(read(&message("error", COUNTEREXAMPLE)), Ok(Answer::Refuted(vec![0, 200])));
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_damaged_refutation_is_never_a_proof(
            at in 0..260usize,
            cut in 0..30usize,
            noise in "[ -~\n]{0,4}",
        ) {
            let mut stdout = message("error", COUNTEREXAMPLE) + &depends_on("propext, sorryAx");
            let at = at.min(stdout.len());
            stdout.replace_range(at..stdout.len().min(at + cut), &noise);
            prop_assume!(stdout.contains("sorry") || stdout.contains("\"error\""));
            prop_assert_ne!(read(&stdout), Ok(Answer::Proved));
        }
    }
}
