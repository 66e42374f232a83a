//! How a rule is named in a report.

use super::page::Page;
use super::problem::Problem;
use crate::explore::outcome::Subject;
use crate::model::Verdict;
use crate::model::call::{Call, for_every};
use crate::model::info::{Label, ModelInfo, RuleKind};
use crate::state::shape::ModelField;
use crate::state::value::Value;

/// `saved_once, tests/todo.rs:62`
pub(crate) fn origin(label: &Label) -> String {
    format!("{}, {}", label.name, label.source)
}

pub(crate) fn origin_of(info: &ModelInfo, subject: Subject) -> String {
    match subject {
        Subject::Rule(rule) => origin(&info.rules[rule].label),
        _ => subject.name(info).to_owned(),
    }
}

/// What `subject` claims, for these arguments, or without any for all.
pub(crate) fn claim(info: &ModelInfo, subject: Subject, arguments: &[Value]) -> String {
    match subject {
        Subject::Rule(rule) => match &info.rules[rule].label {
            label if arguments.is_empty() && !label.sentence.is_empty() => {
                for_every(label.sentence, label.parameters)
            }
            label => Call::of_rule(label, arguments).sentence(),
        },
        Subject::Deadlock => "The model never gets stuck".to_owned(),
        Subject::Panic => "Nothing panics".to_owned(),
    }
}

/// A claim with its verdict, to which the details are yet to be added.
pub(crate) fn judged(
    info: &ModelInfo,
    subject: Subject,
    verdict: Verdict,
    arguments: &[Value],
) -> Problem {
    Problem::new(verdict, claim(info, subject, arguments)).at(origin_of(info, subject))
}

/// What a check leaves out: the states past each bound, and each model that is no part.
pub(crate) fn write_bounds(page: &mut Page, info: &ModelInfo) {
    for bound in info.rules_of(RuleKind::Bound).into_iter().map(Subject::Rule) {
        page.columns(format!("bound: {}", claim(info, bound, &[])), origin_of(info, bound));
    }
    for ModelField { path, model, .. } in &info.unchecked {
        let field = path.join(".");
        page.line(format!(
            "not checked: the actions and rules of {model}, since `{field}` is no #[part]"
        ));
    }
}
