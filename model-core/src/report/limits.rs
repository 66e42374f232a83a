//! Which limit ended a search, and how to get past it.

use super::problem::Problem;
use super::words::{bytes, count, duration, number};
use crate::explore::budget::{MAX_INITIAL_STATES, STATES_AFTER_FAILURE, Stop};
use crate::explore::outcome::Growth;
use crate::model::info::Label;
use crate::state::encoder::{Excess, MAX_NESTING, MAX_STATE_BYTES};

/// A limit that can be raised: its value, its method, and its variable.
pub(crate) fn adjustable(stop: Stop) -> Option<(String, &'static str, &'static str)> {
    Some(match stop {
        Stop::States(max) => (count(max, "state"), "max_states", "MODEL_MAX_STATES"),
        Stop::Depth(max) => (count(max, "step"), "max_depth", "MODEL_MAX_DEPTH"),
        Stop::Time(max) => (duration(max), "max_time", "MODEL_MAX_SECONDS"),
        Stop::Memory(max) => (bytes(max), "max_memory", "MODEL_MAX_MEMORY_MIB"),
        _ => return None,
    })
}

pub(crate) fn wide_rule(rule: &Label) -> String {
    format!("It was going through the arguments of `{}`. Give the rule fewer.", rule.name)
}

/// `None` if it was no limit.
pub(crate) fn stop_problem(stop: Stop, growth: &[Growth]) -> Option<Problem> {
    const FIXED: &str =
        "This limit is fixed. Keep less in the field, or mark it `#[state(opaque)]`.";
    let (headline, cure) = match stop {
        Stop::SystemMemory => (
            "The search stopped before the system ran out of memory".to_owned(),
            "To search further, give the process more memory, or run fewer tests at once.".into(),
        ),
        Stop::AfterFailure => {
            let states = count(STATES_AFTER_FAILURE, "state");
            let cure = "Repair what is broken, and it will go further.";
            (format!("The search stopped {states} after the first failure"), cure.into())
        }
        Stop::InitialStates => (
            format!("There are more than {}", count(MAX_INITIAL_STATES as u64, "initial state")),
            "Give `Checker::from_states` fewer.".into(),
        ),
        Stop::LargeState { excess: Excess::Size, field } => {
            let size = bytes(MAX_STATE_BYTES as u64);
            (format!("A state is too large: `{field}` takes it past {size}"), FIXED.into())
        }
        Stop::LargeState { excess: Excess::Nesting, field } => (
            format!("A state is too deep: `{field}` nests more than {MAX_NESTING} levels"),
            FIXED.into(),
        ),
        _ => {
            let (limit, method, variable) = adjustable(stop)?;
            let cure = format!(
                "To search further, raise `Checker::{method}`, or its default, {variable}."
            );
            (format!("The search stopped at its limit of {limit}"), cure)
        }
    };
    let growing = growth.iter().map(|Growth { path, is_length, early, late }| {
        let measure = if *is_length { "its size was " } else { "" };
        let [early, late] =
            [early, late].map(|&n| u64::try_from(n).map_or_else(|_| n.to_string(), number));
        format!("`{path}` keeps growing: {measure}up to {early} in the first states, {late} in the last.")
    });
    let advice = "If that has no end, stop it with a `require!` or a #[bound].";
    Some(
        Problem::incomplete(headline)
            .lines(growing)
            .lines(growth.first().map(|_| advice))
            .line(cure),
    )
}
