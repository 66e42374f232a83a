use std::fmt;

/// What a check found, for one rule or as a whole. Only [`Holds`](Self::Holds) is a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "__cli", derive(serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Verdict {
    /// The search finished, and every rule held.
    Holds,
    /// Samples found nothing, but not every case was tried.
    Sampled,
    /// A rule failed, a deadlock was reached, or the code panicked. There is a counterexample.
    Broken,
    /// The check proves nothing, for example because an action was never enabled.
    Invalid,
    /// A limit ended the search.
    Incomplete,
}

impl Verdict {
    /// Of two verdicts, the more severe takes precedence.
    pub(crate) fn severity(self) -> u8 {
        match self {
            Self::Holds => 0,
            Self::Sampled => 1,
            Self::Incomplete => 2,
            Self::Invalid => 3,
            Self::Broken => 4,
        }
    }

    /// The verdict of two checks taken together.
    pub(crate) fn and(self, other: Self) -> Self {
        if other.severity() > self.severity() { other } else { self }
    }

    pub(crate) fn passes(self) -> bool {
        matches!(self, Self::Holds | Self::Sampled)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Sampled => "sampled",
            Self::Broken => "broken",
            Self::Invalid => "invalid",
            Self::Incomplete => "incomplete",
        })
    }
}
