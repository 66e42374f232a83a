//! Why a conformance check that found no failure is no pass.

use super::check::Settings;
use super::coverage::Coverage;
use super::fault::Cut;
use crate::explore::outcome::Flaw;
use crate::explore::tracker::{Gap, MAX_POSSIBLE};
use crate::model::info::{Label, ModelInfo};
use crate::model::trace::AnyTrace;
use crate::report::claims::origin;
use crate::report::flaws::{flaw_problem, only_a_sample};
use crate::report::limits::{adjustable, stop_problem, wide_rule};
use crate::report::problem::Problem;
use crate::report::steps::write_steps;
use crate::report::words::count;

pub(super) const RETURN_THE_REFUSAL: &str = "Drop the guard, or widen the domain, and return the refusal, so that the call can always be made.";

/// For a limit that came before the check had shown anything.
pub(super) fn cut_problem(info: &ModelInfo, Cut { stop, rule }: Cut) -> Problem {
    let problem = match adjustable(stop) {
        Some((limit, method, variable)) => {
            let method = if method == "max_time" { "`max_time`, or its default, " } else { "" };
            Problem::incomplete(format!("The check stopped at its limit of {limit}"))
                .line(format!("To go further, raise {method}{variable}."))
        }
        None => stop_problem(stop, &[]).expect("it was a limit"),
    };
    problem.lines(rule.map(|rule| wide_rule(&info.rules[rule].label)))
}

pub(super) fn too_many_states(action: &Label) -> Problem {
    let headline =
        format!("The code could be in more than {}", count(MAX_POSSIBLE as u64, "state"));
    Problem::incomplete(headline).at(origin(action)).line(format!(
        "`{}` multiplies them. Limit it with a `require!`. This limit is fixed.",
        action.name
    ))
}

/// Nothing explains the end of `trace`, but not everything was tried.
pub(super) fn gap_problem(gap: Gap, trace: &dyn AnyTrace) -> Problem {
    let label = |kind: usize| &trace.info().actions[kind].label;
    let mut problem = match gap {
        Gap::Sample(kind) => only_a_sample(label(kind)),
        Gap::Unlisted(kind) => {
            let headline =
                format!("`{}` has too many lists of arguments to try all", label(kind).name);
            Problem::invalid(headline).at(origin(label(kind))).line(
                "None of the first 100,000 explains what the code did. Give it fewer; `Ids` numbers the code's own ids.",
            )
        }
        Gap::Bound => {
            Problem::invalid("Only a run far outside a #[bound] could explain what the code did")
                .line("Limit the internal actions with a `require!` instead.")
        }
    };
    problem.details.line("  The code parts from the model after:");
    write_steps(&mut problem.details, trace);
    problem
}

/// The ways in which a check that found nothing could not have found anything.
pub(super) fn vacuities(
    info: &ModelInfo,
    settings: &Settings,
    coverage: &Coverage,
    has_seen_change: bool,
) -> Vec<Problem> {
    let (actions, mut problems) = (&coverage.actions, Vec::new());
    let is_skipped =
        |kind| coverage.choices.iter().flat_map(|it| &it.skipped).any(|(it, _)| *it == kind);
    if !actions.iter().any(|action| action.was_taken) && !(0..actions.len()).any(is_skipped) {
        let cure =
            "Look at the guards and the initial state, and at `max_steps` and proptest's `cases`.";
        return vec![Problem::invalid("The code never took a step").line(cure)];
    }
    if !has_seen_change && !actions.iter().any(|action| action.returned_a_value) {
        problems.push(Problem::invalid("The driver compares nothing").lines([
            "No action returned a value, and `observe` never showed a change that a step made.",
            "Code that does nothing would pass. Overwrite the fields that the real system can show.",
        ]));
    }
    for (kind, action) in info.actions.iter().enumerate() {
        if actions[kind].was_taken || action.is_internal || settings.may_be_unused.contains(&kind) {
            continue;
        }
        let never_called = || {
            Problem::invalid(format!("`{}` was never called", action.label.name))
                .at(origin(&action.label))
        };
        if is_skipped(kind) {
            let cause = "Wherever it was enabled, it was so in only some of the states that the code could be in.";
            problems.push(never_called().lines([cause, RETURN_THE_REFUSAL]));
        } else if action.is_of_a_part() {
            continue;
        } else if coverage.choices.is_some() {
            problems.push(never_called().line(format!(
                "No run came to where it is enabled. Look at its guards and at `max_steps`, or add `.allow_unused({:?})`.",
                action.label.name
            )));
        } else if coverage.is_whole {
            problems.push(flaw_problem(info, &Flaw::NeverEnabled(kind)));
        }
    }
    problems
}
