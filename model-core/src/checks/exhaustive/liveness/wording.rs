//! Why an endless run breaks a liveness rule, and which fairness would rule it out.

use crate::explore::outcome::Neglected;
use crate::model::info::{Fairness, RuleInfo, RuleKind};
use crate::model::trace::AnyTrace;
use crate::report::page::Page;
use crate::report::words::count;

const MAX_HINTS: usize = 3;

pub(crate) fn write_endless(
    page: &mut Page,
    rule: &RuleInfo,
    trace: &dyn AnyTrace,
    owed_from: usize,
    neglected: &[Neglected],
) {
    let is_loop = trace.repeats_from() != Some(trace.step_count());
    write_ending(page, rule, trace, owed_from);
    for Neglected { call, needs, weak_now } in neglected.iter().take(MAX_HINTS) {
        let (how_often, strength) = match needs {
            Fairness::Weak => ("all the time", "weak"),
            Fairness::Strong => ("again and again", "strong"),
        };
        let cure = match weak_now {
            Some(name) => format!("make `{name}` strong instead of weak"),
            None => format!("`fair = {strength}` on `{}`", call.name),
        };
        page.line(format!("  `{call}` is enabled {how_often} and never taken; {strength} fairness would rule that out: {cure}."));
    }
    match neglected.len() {
        0 if is_loop => page
            .line("  The loop takes every step that it offers, so no fairness would rule it out."),
        0 => page.line("  No step changes the state there, so no fairness would rule it out."),
        1..=MAX_HINTS => {}
        all => page
            .aside(format!("  … and {} never taken", count((all - MAX_HINTS) as u64, "more step"))),
    }
}

/// How the run breaks the rule, without advice.
pub(crate) fn write_ending(
    page: &mut Page,
    rule: &RuleInfo,
    trace: &dyn AnyTrace,
    owed_from: usize,
) {
    let is_loop = trace.repeats_from() != Some(trace.step_count());
    let when =
        if owed_from == 0 { "at the start".to_owned() } else { format!("after step {owed_from}") };
    let ending = if is_loop { "The run loops forever" } else { "The run stops" };
    page.line(match (rule.kind, rule.premise) {
        (RuleKind::EventuallyAlways, _) if is_loop => {
            format!("  {ending}, and the rule is false {when} and each time round.")
        }
        (_, Some(premise)) => {
            format!("  {ending}. `{premise}` is true {when}, and the rule never is from there on.")
        }
        _ => format!("  {ending}, and the rule is false {when} and from there on."),
    });
}
