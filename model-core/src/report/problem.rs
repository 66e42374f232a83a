//! A reason why a check does not pass, in words.

use super::page::Page;
use crate::model::Verdict;

#[derive(Clone)]
pub(crate) struct Problem {
    pub verdict: Verdict,
    pub headline: String,
    /// Where to look: a name and a line of code, or a file.
    origin: String,
    /// The cause, and the cure.
    pub details: Page,
}

impl Problem {
    pub fn new(verdict: Verdict, headline: impl Into<String>) -> Self {
        Self { verdict, headline: headline.into(), origin: String::new(), details: Page::default() }
    }

    /// The check proves nothing.
    pub fn invalid(headline: impl Into<String>) -> Self {
        Self::new(Verdict::Invalid, headline)
    }

    /// A limit ended the check.
    pub fn incomplete(headline: impl Into<String>) -> Self {
        Self::new(Verdict::Incomplete, headline)
    }

    pub fn at(self, origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    pub fn line(mut self, text: impl AsRef<str>) -> Self {
        self.details.line(format!("  {}", text.as_ref()));
        self
    }

    pub fn lines(self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        lines.into_iter().fold(self, Self::line)
    }

    pub fn write(self, page: &mut Page) {
        page.gap();
        page.verdict(self.verdict, self.headline, self.origin);
        page.append(self.details);
    }
}
