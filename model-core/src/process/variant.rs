//! Which mutant's helpers the real code calls. That can change from one step to the next, so each
//! input remembers it.

use crate::model::helpers::{self, Scope};
use crate::model::mutants::{self, SiteId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variant(Option<Option<SiteId>>);

impl Variant {
    pub const ORIGINAL: Self = Self(None);

    #[inline]
    pub fn current() -> Self {
        Self(helpers::variant())
    }

    pub fn site(self) -> Option<SiteId> {
        self.0.flatten()
    }

    #[inline]
    pub fn run<T>(self, run: impl FnOnce() -> T) -> T {
        if self == Self::current() {
            return run();
        }
        let _scope = if self == Self::ORIGINAL { Scope::mutation().0 } else { Scope::variant() };
        match self.site().filter(|&site| mutants::site() != Some(site)) {
            Some(site) => mutants::with_site(site, run),
            None => run(),
        }
    }
}
