//! How much of the model the code was held to.

use super::decoys::{Comparison, FieldReport};
use super::observer::ActionReport;
use crate::model::info::RuleInfo;
use crate::model::source::Source;
use std::collections::BTreeSet;

/// Where the model leaves the code choices, a state here is a situation, and a transition a call.
#[derive(Default)]
pub(super) struct Coverage {
    /// The size of the graph, as far as it was listed.
    pub states: u64,
    pub transitions: u64,
    pub depth: u64,
    pub is_listed_whole: bool,
    /// The listed transitions that the code took.
    pub covered: u64,
    /// Whether that is every transition, from every initial state.
    pub is_whole: bool,
    pub walks: u64,
    pub saved_cases: u64,
    pub fields: Vec<FieldReport>,
    pub actions: Vec<ActionReport>,
    pub choices: Option<ChoiceCoverage>,
    pub overlap: Option<OverlapCoverage>,
    /// About the real code in the model's own states.
    pub assumptions: Vec<(String, Source)>,
}

#[derive(Default)]
pub(super) struct ChoiceCoverage {
    /// The calls that were enabled in only some of the possible states, with their actions' positions.
    pub skipped: BTreeSet<(usize, String)>,
    /// Internal actions and picks.
    pub never_needed: Vec<String>,
    /// The situations that the code did not come back to.
    pub lost: u64,
    pub is_cut: bool,
}

#[derive(Default)]
pub(super) struct OverlapCoverage {
    pub pairs: u64,
    pub schedules: u64,
    pub is_cut: bool,
    /// Whether the code kept a schedule from being tried, by not repeating itself.
    pub is_erratic: bool,
    /// Whether a call that is stopped at a free lock has taken it.
    pub stops_after_locking: bool,
    /// Each is the names of two actions.
    pub sharing_a_clock: BTreeSet<[&'static str; 2]>,
    pub endless: BTreeSet<[&'static str; 2]>,
    pub uninterrupted: Vec<&'static str>,
    pub unpaired: Vec<&'static str>,
}

impl Coverage {
    pub fn leaves_nothing_untried(&self) -> bool {
        self.is_whole && !self.is_cut() && self.overlap.as_ref().is_none_or(|it| !it.is_erratic)
    }

    /// Whether something was left untried, as it would be in any run with these settings.
    pub fn is_cut(&self) -> bool {
        self.choices.as_ref().map_or(!self.is_whole, |it| it.is_cut || !it.skipped.is_empty())
            || self.overlap.as_ref().is_some_and(|it| it.is_cut || !it.endless.is_empty())
    }

    pub fn fields_with(&self, comparison: Comparison) -> impl Iterator<Item = &'static str> {
        self.fields.iter().filter(move |it| it.comparison == comparison).map(|field| field.name)
    }

    /// Whether the code could break the rule through something that is compared. In doubt, it could.
    pub fn can_break(&self, rule: &RuleInfo) -> bool {
        let may_be_compared = |field: &FieldReport| match field.comparison {
            Comparison::Whole | Comparison::Partial => true,
            Comparison::Unchanging => !field.is_constant,
            Comparison::Never => false,
        };
        // A name that is no field is reached through `Deref`, which could read any.
        let is_field = |name: &&str| self.fields.iter().any(|field| field.name == *name);
        let names = rule.reads.fields.filter(|names| names.iter().all(is_field));
        let is_read = |field: &&FieldReport| names.is_none_or(|names| names.contains(&field.name));
        // Whatever is compared may tell what the code chose, and so what it did to any field.
        self.choices.is_some()
            || self.fields.iter().filter(is_read).any(may_be_compared)
            || rule.reads.output && self.actions.iter().any(|action| action.returned_a_value)
    }
}
