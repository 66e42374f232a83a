//! One difference between two locks, and whether it makes the check stronger or weaker.

use super::contents::Part;
use Direction::{NeedsReview, Reworded, Stronger, Weaker};
use std::fmt;

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// It checks the same, so the lock is still honoured.
    Reworded,
    Stronger,
    NeedsReview,
    Weaker,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reworded => "reworded",
            Stronger => "stronger",
            NeedsReview => "changed, needs review",
            Weaker => "weaker",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub direction: Direction,
    pub text: String,
    /// Who owned the rule before the change.
    pub owner: Option<String>,
}

impl Change {
    pub fn new(direction: Direction, text: impl Into<String>) -> Self {
        Self { direction, text: text.into(), owner: None }
    }

    pub fn is_rewording(&self) -> bool {
        self.direction == Reworded
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.direction, self.text)?;
        self.owner.iter().try_for_each(|owner| write!(f, " (owner: {owner})"))
    }
}

pub(super) fn subject(part: Part, name: &str) -> String {
    let noun = match part {
        Part::Check | Part::Driver => return format!("the {}", part.word()),
        Part::Fairness => "fairness group",
        Part::Theorem => "theorem",
        rule if rule.is_rule() => "rule",
        other => other.word(),
    };
    format!("the {noun} `{name}`")
}
