//! What is said of a call that does not return.

use super::words::{count, duration, printable, shortened};
use crate::model::activity::{DriverCall, Running};
use crate::model::call::Call;
use crate::model::info::{Label, ModelInfo};
use std::time::Duration;

const MAX_LISTED: usize = 100;

pub(crate) fn headline(info: &ModelInfo, running: &Running, limit: Duration) -> String {
    let in_model = |noun, label: &Label| format!("the {noun} `{}` ({})", label.name, label.source);
    let culprit = match running {
        Running::Action(it) => info.actions.get(*it).map(|it| in_model("action", &it.label)),
        Running::Rule(it) => info.rules.get(*it).map(|it| in_model("rule", &it.label)),
        Running::RealCode => Some("a process or a machine in the state".into()),
        Running::Driver(DriverCall::Make, _) => Some("the function that makes the system".into()),
        Running::Driver(DriverCall::Observe, _) => Some("the driver's `observe`".into()),
        Running::Driver(DriverCall::Drop, _) => Some("the system's `drop`".into()),
        Running::Driver(_, calls) => {
            let calls: Vec<_> = calls.iter().map(|call| format!("`{call}`")).collect();
            Some(format!("the real code's {}", calls.join(" beside ")))
        }
    };
    printable(&format!(
        "{}: {} has not returned, and the time limit of {} has passed. A call can't be stopped; \
         look for an endless loop or a wait in it.",
        info.name,
        // A check inside another runs code of another model.
        culprit.as_deref().unwrap_or("a call"),
        duration(limit),
    ))
}

pub(crate) fn steps_before(info: &ModelInfo, steps: Option<Vec<Call>>) -> String {
    let name = info.name;
    let steps = match steps {
        None => return format!("{name}: the steps before that call are not known."),
        Some(steps) if steps.is_empty() => {
            return format!("{name}: no step came before that call.");
        }
        Some(steps) => steps,
    };
    let skipped = steps.len().saturating_sub(MAX_LISTED);
    let mut text = format!("{name}: that call came after {}:", count(steps.len() as u64, "step"));
    if skipped > 0 {
        text += "\n  …";
    }
    for (number, step) in (1..).zip(&steps).skip(skipped) {
        text += &format!("\n  {number}. {}", printable(&shortened(&step.to_string(), 200)));
    }
    text
}
