//! What became of each variant, as plain data.

use super::variant::Variant;
use crate::explore::budget::{Limits, Stop};
use crate::explore::outcome::Status;
use crate::model::Verdict;
use crate::model::info::ModelInfo;
use std::sync::Arc;

pub(crate) struct Results {
    pub info: Arc<ModelInfo>,
    /// Those of each variant.
    pub limits: Limits,
    pub trials: Vec<Trial>,
    /// For each rule, the failure to show, if it ever failed.
    pub witnesses: Vec<Option<Witness>>,
}

pub(crate) struct Trial {
    pub variant: Variant,
    pub fate: Fate,
    /// The rules that it breaks.
    pub broken: Vec<usize>,
    /// A limit that ended its search, and that another run might not meet at the same place.
    pub chance_stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    BreaksRules,
    // These three would fail the test, but count for no rule.
    Deadlocks,
    Panics,
    IsInvalid,
    /// It changes the graph, and the check passes.
    Unnoticed,
    /// A limit ended its search before anything failed.
    Unfinished,
    SameGraph,
}

pub(crate) struct Witness {
    pub trial: usize,
    /// Broken, or for a `#[reachable]`, never reached.
    pub status: Status,
    pub steps: usize,
}

/// A `broken_by` that is not borne out.
pub(crate) struct Missed<'a> {
    pub bug: &'static str,
    /// `None` if there is no such bug.
    pub trial: Option<&'a Trial>,
}

impl Results {
    pub(super) fn new(info: Arc<ModelInfo>, limits: Limits) -> Self {
        let witnesses = info.rules.iter().map(|_| None).collect();
        Self { info, limits, trials: Vec::new(), witnesses }
    }

    /// The names of the variants that break a rule, sorted.
    pub fn breakers(&self, rule: usize) -> Vec<&str> {
        let trials = self.trials.iter().filter(|trial| trial.broken.contains(&rule));
        let mut names: Vec<_> = trials.map(|trial| &*trial.variant.name).collect();
        names.sort_unstable();
        names
    }

    pub fn missed(&self, rule: usize) -> impl Iterator<Item = Missed<'_>> {
        self.info.rules[rule].broken_by.iter().filter_map(move |&bug| {
            let trial = self.trials.iter().find(|trial| trial.variant.bug == Some(bug));
            let is_caught = trial.is_some_and(|trial| trial.broken.contains(&rule));
            (!is_caught).then_some(Missed { bug, trial })
        })
    }

    /// Whether another run might find that other variants break a rule.
    pub fn is_left_to_chance(&self) -> bool {
        self.trials.iter().any(|trial| trial.chance_stop.is_some())
    }

    pub fn verdict_of(&self, rule: usize) -> Verdict {
        if self.witnesses[rule].is_some() && self.missed(rule).next().is_none() {
            Verdict::Holds
        } else if self.is_left_to_chance() {
            Verdict::Incomplete
        } else {
            Verdict::Invalid
        }
    }

    pub fn verdict(&self) -> Verdict {
        if self.is_left_to_chance() {
            return Verdict::Incomplete;
        }
        let verdicts = self.info.claims().map(|rule| self.verdict_of(rule));
        verdicts.reduce(Verdict::and).unwrap_or(Verdict::Invalid)
    }
}
