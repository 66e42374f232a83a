//! Proves a theorem with Lean's `bv_decide`.
//!
//! The macros turn a function into a [`syntax`] tree, leaving every name and type for rustc to
//! resolve ([`subset`]). The tree is [`evaluate`]d on unknown inputs, which gives a [`circuit`] of
//! bit-vector terms. The [`script`] asks Lean about that circuit, and the [`answer`] is checked
//! against the real function. No name of the user's reaches Lean.

mod answer;
mod arithmetic;
mod circuit;
pub(crate) mod evaluate;
pub(super) mod process;
pub(crate) mod script;
pub(crate) mod subset;
pub(crate) mod syntax;
mod value;

pub(crate) use answer::Output;

use super::{Arguments, Finding, LeanFailure};
use crate::model::panics::{self, Panic};
use answer::Answer;
use evaluate::Translation;
use script::Question;
use std::time::Duration;
use subset::Constant;
use syntax::Function;

/// A theorem, as a tree and as real code.
pub struct Claim {
    pub function: Function,
    pub parameters: &'static [&'static str],
    /// Calls the real theorem, and adds one to the count if the premise is met.
    pub call: fn(&[Constant], &mut u64) -> bool,
}

/// What the real theorem did with one input.
struct Replay {
    arguments: Arguments,
    meets_premise: bool,
    result: Result<bool, Panic>,
}

impl Claim {
    fn replay(&self, inputs: Vec<u128>) -> Replay {
        let mut inputs = inputs.into_iter();
        let types = self.function.parameters.iter().map(|(_, ty)| ty);
        let values: Vec<_> = types.map(|ty| ty.read(&mut inputs)).collect();
        let mut met = 0;
        let result = panics::catch(|| (self.call)(&values, &mut met));
        let texts = values.iter().map(Constant::to_string);
        let arguments = self.parameters.iter().copied().zip(texts).collect();
        Replay { arguments, meets_premise: met > 0, result }
    }
}

/// `run` gives a script to Lean. `Err` is any finding but a proof.
pub(crate) fn prove(
    claim: &Claim,
    time_limit: Duration,
    run: impl FnOnce(String) -> Result<Output, LeanFailure>,
) -> Result<(), Finding> {
    let translation = Translation::of(&claim.function)?;
    let output = run(script::write(&translation, time_limit))?;
    let answer = |question| output.answer(question, translation.input_count(), time_limit);

    if let Answer::Refuted(inputs) = answer(Question::AlwaysTrue)? {
        let Replay { arguments, result, .. } = claim.replay(inputs);
        return Err(match result {
            Ok(true) => Finding::Disagreement { arguments },
            _ => Finding::Counterexample { arguments, panic: result.err() },
        });
    }
    // An input that meets the premise is a counterexample to the claim that none does.
    match answer(Question::PremiseNeverMet)? {
        Answer::Proved => Err(Finding::premise_never_met()),
        Answer::Refuted(inputs) => match claim.replay(inputs) {
            Replay { meets_premise: true, result: Ok(true), .. } => Ok(()),
            Replay { arguments, .. } => Err(Finding::Disagreement { arguments }),
        },
    }
}
