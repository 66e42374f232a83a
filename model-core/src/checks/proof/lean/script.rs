//! Writes the Lean file for a theorem.

use super::evaluate::Translation;
use std::time::Duration;

pub(crate) const HEADER: &str = "import Std.Tactic.BVDecide
set_option linter.unusedVariables false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
";

/// The two Lean theorems in each file.
#[derive(Clone, Copy)]
pub(super) enum Question {
    AlwaysTrue,
    PremiseNeverMet,
}

impl Question {
    pub fn name(self) -> &'static str {
        match self {
            Self::AlwaysTrue => "always_true",
            Self::PremiseNeverMet => "premise_never_met",
        }
    }

    /// The line that it is written on. Each takes one, so that a message's line says whose it is.
    pub fn line(self) -> u64 {
        HEADER.lines().count() as u64 + 1 + self as u64
    }
}

pub(super) fn write(translation: &Translation, time_limit: Duration) -> String {
    let Translation { result, panics, meets_premise, .. } = translation;
    let theorem = |question: Question, goal: String| {
        let (name, seconds) = (question.name(), time_limit.as_secs());
        let (inputs, terms) = (translation.inputs(), translation.circuit.definitions());
        format!(
            "theorem {name}{inputs} : ({terms}{goal}) = true := \
             (by bv_decide (config := {{ timeout := {seconds} }})) #print axioms {name}\n"
        )
    };
    let always_true = theorem(Question::AlwaysTrue, format!("!{panics} && {}", result.bit()));
    let never_met = theorem(Question::PremiseNeverMet, format!("!{meets_premise}"));
    format!("{HEADER}{always_true}{never_met}")
}

impl Translation {
    /// ` (x0 : BitVec 8) (x1 : BitVec 1)`
    pub(super) fn inputs(&self) -> String {
        let widths = self.circuit.input_widths.iter().enumerate();
        widths.map(|(index, width)| format!(" (x{index} : BitVec {width})")).collect()
    }
}

#[cfg(test)]
impl Translation {
    /// A Lean function from a list of inputs to `none` for a panic, or else the numbers that
    /// `Type::read` makes the result from.
    pub fn function_of_numbers(&self, result: &super::subset::Type) -> String {
        use super::{subset::Type, value::Value};
        fn numbers(ty: &Type, value: &Value) -> Vec<String> {
            let absent = || std::iter::repeat(&Value::Absent);
            match (ty, value) {
                (_, Value::Bool(bit)) => vec![format!("Bool.toNat {bit}")],
                (_, Value::Int(int)) => vec![format!("BitVec.toNat {int}")],
                (Type::Tuple(types), Value::Tuple(items)) => {
                    types.iter().zip(items).flat_map(|(ty, item)| numbers(ty, item)).collect()
                }
                (Type::Tuple(types), _) => {
                    types.iter().zip(absent()).flat_map(|(ty, item)| numbers(ty, item)).collect()
                }
                (Type::Option(ty), Value::Option(is_some, item)) => {
                    [vec![format!("Bool.toNat {is_some}")], numbers(ty, item)].concat()
                }
                (Type::Option(ty), _) => [vec!["0".to_owned()], numbers(ty, value)].concat(),
                _ => vec!["0".to_owned()],
            }
        }
        let widths = self.circuit.input_widths.iter().enumerate();
        let inputs: String = widths
            .map(|(i, width)| format!("let x{i} := BitVec.ofNat {width} (List.getD xs {i} 0); "))
            .collect();
        let (terms, panics) = (self.circuit.definitions(), self.panics);
        let numbers = numbers(result, &self.result).join(", ");
        format!("fun xs => {inputs}{terms}bif {panics} then none else some [{numbers}]")
    }
}
