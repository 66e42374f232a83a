//! Why an endless run breaks a liveness rule, and which fairness would make it hold.

use crate::explore::outcome::{Advice, Cure, Neglected};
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
    advice: &Advice,
) {
    let is_loop = trace.repeats_from() != Some(trace.step_count());
    write_ending(page, rule, trace, owed_from);
    if !matches!(advice, Advice::NoneHelps) {
        write_neglected(page, neglected);
    }
    page.line(match advice {
        Advice::NothingNeglected if is_loop => {
            "  The loop takes every step that it offers, so no fairness would rule it out."
        }
        Advice::NothingNeglected => "  No step changes the state there, so no fairness would rule it out.",
        Advice::NoneHelps => "  Even strong fairness on every action would leave it broken. Look at the actions, and at the rule.",
        Advice::LeavesBounds => "  With the fairness that would rule out such runs, from some state every fair run leaves the #[bound].",
        Advice::Unknown => "  No fairness is suggested, since a limit or a panic ended the search for some.",
        Advice::Cures(_) => "  It holds with this fairness, which the real system must then have:",
    });
    if let Advice::Cures(cures) = advice {
        cures.iter().for_each(|cure| page.line(format!("    {}", in_words(cure))));
    }
}

fn write_neglected(page: &mut Page, neglected: &[Neglected]) {
    for Neglected { call, needs, .. } in neglected.iter().take(MAX_HINTS) {
        let how_often = match needs {
            Fairness::Weak => "all the time",
            Fairness::Strong => "again and again",
        };
        page.line(format!("  `{call}` is enabled {how_often} and never taken."));
    }
    if let more @ 1.. = neglected.len().saturating_sub(MAX_HINTS) {
        page.aside(format!("  … and {} never taken", count(more as u64, "more step")));
    }
}

fn in_words(Cure { name, call, strength, is_weak_now }: &Cure) -> String {
    match call {
        Some(call) => format!("a `#[fairness({})]` method for `{call}`", strength.word()),
        None if *is_weak_now => format!("make `{name}` strong instead of weak"),
        None => format!("`fair = {}` on `{name}`", strength.word()),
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
