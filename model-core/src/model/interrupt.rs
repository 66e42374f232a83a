//! Lets a loop over a domain ask the budget of the check that it runs in.
//!
//! Such loops are generated code, and may be nested in a rule or in another model. So the budget is
//! not passed down to them: it is the newest one on this thread that is still in use.

use crate::state::signal;
use std::cell::RefCell;
use std::sync::Weak;
use std::time::Duration;

/// The limit that cut a loop short. What the loop has found so far says nothing of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupted {
    Time(Duration),
    Memory(u64),
    SystemMemory,
}

pub(crate) trait Limit {
    fn check(&self) -> Result<(), Interrupted>;
}

thread_local! {
    static LIMITS: RefCell<Vec<Weak<dyn Limit>>> = const { RefCell::new(Vec::new()) };
}

/// Holds the loops on this thread to `limit`, for as long as it lives and no newer one does.
pub(crate) fn impose(limit: Weak<dyn Limit>) {
    LIMITS.with_borrow_mut(|limits| {
        limits.retain(|limit| limit.strong_count() > 0);
        limits.push(limit);
    });
}

/// One loop's means to ask.
pub struct Interrupt {
    seen: u32,
    is_enabled: bool,
    /// How often it has looked at the limits, which it does many times a second.
    pub(crate) looks: u32,
    cause: Option<Interrupted>,
}

impl Default for Interrupt {
    fn default() -> Self {
        Self { seen: signal::epoch(), is_enabled: true, looks: 0, cause: None }
    }
}

impl Interrupt {
    /// For a loop whose caller is the user's own code, which could not be told of a cut.
    pub(crate) fn never() -> Self {
        Self { is_enabled: false, ..Self::default() }
    }

    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        signal::epoch() != self.seen && self.look()
    }

    #[cold]
    fn look(&mut self) -> bool {
        (self.seen, self.looks) = (signal::epoch(), self.looks.saturating_add(1));
        let limit = LIMITS.with_borrow(|limits| limits.iter().rev().find_map(Weak::upgrade));
        self.cause = limit.filter(|_| self.is_enabled).and_then(|limit| limit.check().err());
        if self.cause.is_some() {
            // The loops around this one must stop too.
            signal::raise();
        }
        self.cause.is_some()
    }

    /// For a loop that ends with `?`.
    pub(crate) fn check(&mut self) -> Result<(), Interrupted> {
        self.must_stop();
        self.ending()
    }

    /// Whether the loop ran to its end.
    pub(crate) fn ending(&mut self) -> Result<(), Interrupted> {
        self.cause.take().map_or(Ok(()), Err)
    }
}
