use super::{exhaustion, lean};
use crate::model::code::Code;
use crate::model::source::Source;

/// All that `#[theorem]` knows of a theorem. Reading it runs none of the user's code.
#[derive(Clone, Copy)]
pub struct Theorem {
    pub name: &'static str,
    pub module: &'static str,
    /// The first line of the doc comment, or else the name.
    pub sentence: &'static str,
    /// The rest of the doc comment.
    pub reason: &'static str,
    pub parameters: &'static [&'static str],
    pub owner: Option<&'static str>,
    /// The name of its lock, if it has one.
    pub lock: Option<&'static str>,
    pub code: Code,
    pub source: Source,
    pub back_end: BackEnd,
    /// `a + b`, compiled in the user's crate, to probe for overflow checks.
    pub add: fn(u8, u8) -> u8,
}

#[derive(Clone, Copy)]
pub enum BackEnd {
    Exhaustion(fn() -> exhaustion::Space),
    Lean(fn() -> lean::Claim),
}

impl BackEnd {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Exhaustion(_) => "exhaustion",
            Self::Lean(_) => "lean",
        }
    }
}
