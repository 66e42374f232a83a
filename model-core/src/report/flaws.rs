//! Why a check, or one rule, proves nothing, and what to do about it.

use super::claims::{claim, judged, origin};
use super::problem::Problem;
use super::steps::brief;
use super::words::list;
use crate::explore::outcome::{Difference, Flaw, Subject, Vacuity};
use crate::model::Verdict;
use crate::model::aliasing::Aliasing;
use crate::model::call::Call;
use crate::model::info::{Label, ModelInfo};

const HIDDEN_CHOICE: &str = "Look for a clock, a random number, a global, or the order of a HashSet. Make each choice a parameter.";

pub(crate) fn flaw_problem(info: &ModelInfo, flaw: &Flaw) -> Problem {
    let of_call = |call: &Call, fault: &str| {
        let origin = info.action_label(call.name).map(origin).unwrap_or_default();
        Problem::invalid(format!("`{call}` {fault}")).at(origin)
    };
    let of_action = |action: usize, fault: &str| {
        let label = &info.actions[action].label;
        Problem::invalid(format!("`{}` {fault}", label.name)).at(origin(label))
    };
    match flaw {
        Flaw::NoInitialState { are_out_of_bounds } => Problem::invalid("There is no initial state")
            .line(match are_out_of_bounds {
                true => {
                    "Each one given is outside a #[bound]. Widen the bound, or start inside it."
                }
                false => "Give `Checker::from_states` at least one.",
            }),
        Flaw::NothingChanges => Problem::invalid("No step changes the state")
            .line("Only the start was checked. Look at the guards, and at the initial state."),
        Flaw::NeverEnabled(action) => {
            let mut problem = of_action(*action, "is never enabled");
            for guard in info.actions[*action].guards {
                problem.details.columns(format!("    require!({})", guard.condition), guard.source);
            }
            problem.line(format!(
                "Look at its guards and domains. If this check is meant to leave it out, add `.allow_unused({:?})`.",
                info.actions[*action].label.name
            ))
        }
        Flaw::EmptyDomain(rule) => vacuity_problem(info, *rule, &Vacuity::EmptyDomain),
        Flaw::TwoResults { call, state, difference } => {
            let difference = match difference {
                Difference::Fields(fields) => {
                    list(fields.iter().take(8).map(|field| format!("`{field}`")))
                }
                Difference::Returned => "what it returns".to_owned(),
                Difference::Ending => "whether it is enabled, or in whether it panics".to_owned(),
            };
            of_call(call, "gives two results from one state")
                .line(format!("state: {}", brief(state)))
                .line(format!("They differ in {difference}."))
                .line(HIDDEN_CHOICE)
        }
        Flaw::UnsteadyGuard { action, state } => {
            of_action(*action, "is enabled for different arguments in one state")
                .line(format!("state: {}", brief(state)))
                .line(HIDDEN_CHOICE)
        }
        Flaw::Unrepeatable(subject) => {
            let claim = claim(info, *subject, &[]);
            Problem::invalid(format!("A failure did not happen again: {claim}"))
                .at(subject.name(info))
                .line("Replaying its steps gave another result, in the rule or in an action.")
                .line(HIDDEN_CHOICE)
        }
        Flaw::ConstantChanged { call, field } => {
            of_call(call, &format!("changes the constant `{field}`"))
                .line("Leave the field alone, or take `#[constant]` off it.")
        }
        Flaw::Aliasing(Aliasing::Pointer(call)) => {
            of_call(call, "depends on whether an `Rc` or an `Arc` is shared").lines([
                "The model puts one in two places, and that is no part of a state.",
                "Use `make_mut` in place of `get_mut`, or keep the count in a field.",
            ])
        }
        Flaw::Aliasing(Aliasing::Storage(fields)) => {
            let fields = list(fields.iter().map(|field| format!("`{field}`")));
            Problem::invalid(format!("Clones of {fields} share storage")).lines([
                "A step on one state changed another, through an opaque value.",
                "Give its type a `Clone` that copies the contents, or keep plain data in the state.",
            ])
        }
        Flaw::RealCode(it) => {
            Problem::invalid(&it.headline).at(it.source.to_string()).lines(&it.lines)
        }
        Flaw::SymmetryOfRealCode => {
            Problem::invalid("`symmetry()` cannot be used on a state that holds real code").lines([
                "A `Process` or a `Replayed` may keep an id where no renaming can reach it.",
                "Take `symmetry()` off. The symmetric ids can stay.",
            ])
        }
        Flaw::MissedWrite { call, fields } => {
            let fields = list(fields.iter().take(8).map(|field| format!("`{field}`")));
            of_call(call, &format!("is taken wrongly: the search misses its change to {fields}")).lines([
                "This is a fault of the checker. Please report it, with the action.",
                "Until then, put `let _ = &mut *self;` after its guards, so that every field is compared.",
            ])
        }
    }
}

/// For an action of which the code chooses an `#[any]` parameter.
pub(crate) fn only_a_sample(action: &Label) -> Problem {
    let headline = format!("Nothing in the sample of `{}` explains what the code did", action.name);
    Problem::invalid(headline).at(origin(action)).lines([
        "The code chooses an #[any] parameter, so a value that was not tried may explain it.",
        "List every value that the code can choose, and take `#[any]` off. `Ids` numbers the code's own ids.",
    ])
}

pub(crate) fn vacuity_problem(info: &ModelInfo, rule: usize, vacuity: &Vacuity) -> Problem {
    let problem = |arguments| judged(info, Subject::Rule(rule), Verdict::Invalid, arguments);
    match vacuity {
        Vacuity::EmptyDomain => problem(&[])
            .line("Its parameters never have a value, so it checks nothing. Look at their domains."),
        Vacuity::PremiseNeverTrue => problem(&[]).line(format!(
            "`{}` is never true, so it checks nothing. Fix the premise, or let the model get there.",
            info.rules[rule].premise.unwrap_or_default()
        )),
        Vacuity::NeverReached(arguments) => problem(arguments)
            .line("It is never reached. Look for a guard that is too strict, or a missing action."),
        Vacuity::NoFairRun(state) => problem(&[])
            .line(format!("No fair run fits inside the bound from {}", brief(state)))
            .line("So it would pass there whatever it said. Limit the model with a `require!` instead of a #[bound]."),
        Vacuity::OnlyPastABound(state) => problem(&[])
            .line(format!("No run inside the bound makes it true from {}", brief(state)))
            .line("One that leaves the bound might. Widen the #[bound], or limit the model with a `require!` instead."),
        Vacuity::OnlyASample { action, step } => problem(&[])
            .line(format!("No abstract step leads from {} to {}.", brief(&step[0]), brief(&step[1])))
            .line(format!("But `{action}` has an #[any] parameter, and only its sample was tried. Widen that, or take `#[any]` off.")),
        Vacuity::ImageNeverChanges => problem(&[])
            .line("No step changes the abstract state, so it checks nothing. Look at the mapping."),
    }
}
