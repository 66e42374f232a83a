//! Replays steps, within the default limits.

use super::console::budget;
use super::settings::SetLimits;
use crate::explore::budget::Limits;
use crate::model::description::Description;
use crate::model::replay::{self, ReplayError};
use crate::model::stack::{boxed, run_check};
use crate::model::trace::Trace;
use crate::model::{Model, real_code};

/// Takes the given steps from `start`, as a report's `replay` line lists them. No rule is checked.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Jar {
///     coins: u8,
/// }
///
/// #[model]
/// impl Jar {
///     #[action(n in 1..=2)]
///     fn take(&mut self, n: u8) {
///         require!(self.coins >= n);
///         self.coins -= n;
///     }
/// }
///
/// let trace = replay(Jar { coins: 3 }, &["take(2)", "take(1)"]).unwrap();
/// assert_eq!(trace.last_state().coins, 0);
/// assert_eq!(replay(Jar { coins: 3 }, &["take(2)", "take(2)"]).unwrap_err().step(), 2);
/// ```
///
/// # Errors
/// If a step is not enabled, could mean two different actions, panics, or depends on what a state
/// shares with its clones. Or if a domain that is no range of integers takes longer to list than
/// the default time limit.
pub fn replay<M: Model>(start: M, steps: &[&str]) -> Result<Trace<M>, ReplayError> {
    let start = boxed!(start);
    let info = Description::<M>::of_model().info;
    let _budget = budget(&info, SetLimits::default().or(Limits::DEFAULT));
    run_check::<M, _>(|| real_code::without_tables(|| replay::replay(info, *start, steps)))
}
