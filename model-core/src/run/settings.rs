//! What the builders of all checks are given: limits, and the names of actions and rules.

use super::env;
use crate::explore::budget::Limits;
use crate::model::Model;
use crate::model::description::Description;
use crate::report::words::list;
use std::time::Duration;

/// The limits that a check's own methods have set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SetLimits {
    pub states: Option<u64>,
    pub depth: Option<u64>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

impl SetLimits {
    /// A limit that was not set comes from its variable, or else from `default`.
    pub fn or(self, default: Limits) -> Limits {
        let states = env::whole_number("MODEL_MAX_STATES", "states");
        let depth = env::whole_number("MODEL_MAX_DEPTH", "steps");
        let time = env::whole_number("MODEL_MAX_SECONDS", "seconds").map(Duration::from_secs);
        let mebibytes = env::whole_number("MODEL_MAX_MEMORY_MIB", "MiB");
        let memory = mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20));
        Limits {
            states: self.states.or(states).unwrap_or(default.states),
            depth: self.depth.or(depth).unwrap_or(default.depth),
            time: self.time.or(time).unwrap_or(default.time),
            memory: self.memory.or(memory).unwrap_or(default.memory),
        }
    }
}

#[track_caller]
pub(crate) fn action_named<M: Model>(action: &str) -> usize {
    let info = Description::<M>::of_model().info;
    let names = info.actions.iter().map(|action| action.label.name).enumerate();
    position_of(info.name, "action", action, names)
}

#[track_caller]
pub(crate) fn rule_named<M: Model>(rule: &str) -> usize {
    let info = Description::<M>::of_model().info;
    position_of(info.name, "rule", rule, info.claims().map(|it| (it, info.rules[it].label.name)))
}

/// Any other name is a panic that lists the known ones.
#[track_caller]
fn position_of(
    model: &str,
    noun: &str,
    wanted: &str,
    names: impl Iterator<Item = (usize, &'static str)> + Clone,
) -> usize {
    let Some((position, _)) = names.clone().find(|(_, name)| *name == wanted) else {
        let known = list(names.map(|(_, name)| name));
        panic!("{model} has no {noun} {wanted:?}. Its {noun}s are: {known}")
    };
    position
}
