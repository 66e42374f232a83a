//! What a model says of itself, as plain data.

use super::code::Code;
use super::parts::PartInfo;
use super::source::Source;
use crate::state::shape::{ModelField, Survey};

#[derive(Clone, Debug)]
pub struct ModelInfo {
    pub name: &'static str,
    pub actions: Vec<ActionInfo>,
    /// Every marked method that is not an action, in the order written.
    pub rules: Vec<RuleInfo>,
    /// Empty for a model that is implemented by hand.
    pub code: Vec<Code>,
    pub(crate) parts: Vec<PartInfo>,
    /// The fields that hold a model which is no part.
    pub(crate) unchecked: Vec<ModelField>,
}

/// How a marked method is named and explained.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub name: &'static str,
    /// The first line of the doc comment, if any.
    pub sentence: &'static str,
    /// The rest of it.
    pub reason: &'static str,
    /// Those of the parts that it is in come first.
    pub parameters: &'static [&'static str],
    /// For each part that it is in, from the outermost, how many parameters that has.
    pub parts: &'static [usize],
    pub source: Source,
}

#[derive(Clone, Copy, Debug)]
pub struct ActionInfo {
    pub label: Label,
    pub guards: &'static [Guard],
    pub fairness: Option<Fairness>,
    pub is_internal: bool,
    /// The names of the parameters with each marker.
    pub picked: &'static [&'static str],
    pub any: &'static [&'static str],
    /// Surveys the type of its result, if it has one.
    pub result: Option<fn(&mut Survey)>,
}

impl ActionInfo {
    /// A part is written for any use, so its actions need never be enabled.
    pub(crate) fn is_of_a_part(&self) -> bool {
        !self.label.parts.is_empty()
    }

    /// Whether the code chooses an argument of which the domain is only a sample.
    pub(crate) fn is_sampled_choice(&self) -> bool {
        self.any.iter().any(|name| self.is_internal || self.picked.contains(name))
    }
}

/// One `require!`.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub condition: &'static str,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fairness {
    Weak,
    Strong,
}

impl Fairness {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Weak => "weak",
            Self::Strong => "strong",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RuleInfo {
    pub label: Label,
    pub kind: RuleKind,
    /// The text of `when` or `after`.
    pub premise: Option<&'static str>,
    pub owner: Option<&'static str>,
    /// The `bug!`s that it must catch.
    pub broken_by: &'static [&'static str],
    pub reads: Reads,
    /// The method's block as written, if that is known.
    pub body: &'static str,
}

/// What a rule's answer may depend on.
#[derive(Clone, Copy, Debug)]
pub struct Reads {
    /// The names that it uses after a state and a dot. `None` if it may read any field.
    pub fields: Option<&'static [&'static str]>,
    /// Whether it uses what the action returned.
    pub output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Invariant,
    Step,
    Reachable,
    Refines,
    Eventually,
    AlwaysEventually,
    EventuallyAlways,
    AlwaysReachable,
    Terminal,
    Bound,
    Fairness(Fairness),
    View,
}

impl RuleKind {
    /// Whether it gets a verdict. The others shape the check.
    pub(crate) fn is_claim(self) -> bool {
        !matches!(self, Self::Terminal | Self::Bound | Self::Fairness(_) | Self::View)
    }

    /// Whether a part's rule of this kind is the outer model's too.
    pub(crate) fn joins(self) -> bool {
        !matches!(self, Self::Terminal | Self::View)
    }

    /// Whether it is decided after the search, on the edges of the whole graph.
    pub(crate) fn is_liveness(self) -> bool {
        self.needs_fairness() || self == Self::AlwaysReachable
    }

    /// Whether it is about every fair run.
    pub(crate) fn needs_fairness(self) -> bool {
        matches!(self, Self::Eventually | Self::AlwaysEventually | Self::EventuallyAlways)
    }

    /// Whether it is about whole runs or the whole graph, and so cannot be judged step by step.
    pub(crate) fn needs_search(self) -> bool {
        self.is_liveness() || self == Self::Reachable
    }
}

impl ModelInfo {
    /// The positions of the rules of one kind.
    pub fn rules_of(&self, kind: RuleKind) -> Vec<usize> {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].kind == kind).collect()
    }

    /// The positions of the rules that get a verdict.
    pub fn claims(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].kind.is_claim())
    }

    pub fn code_of(&self, name: &str) -> Option<&Code> {
        self.code.iter().find(|code| code.name == name)
    }

    pub fn action_label(&self, name: &str) -> Option<&Label> {
        self.actions.iter().map(|action| &action.label).find(|label| label.name == name)
    }

    /// The positions of the actions that the code takes by itself.
    pub fn internal_actions(&self) -> Vec<usize> {
        (0..self.actions.len()).filter(|&kind| self.actions[kind].is_internal).collect()
    }

    pub fn has_fairness(&self) -> bool {
        self.actions.iter().any(|action| action.fairness.is_some())
            || self.rules.iter().any(|rule| matches!(rule.kind, RuleKind::Fairness(_)))
    }
}
