//! What to explore, and how far.

use super::behaviour::NewRecorder;
use super::budget::Budget;
use crate::model::Model;
use crate::model::description::Description;
use crate::state::canonical::CodeOf;

pub(crate) struct Plan<'a, M: Model> {
    pub description: &'a Description<M>,
    pub starts: &'a [M],
    pub budget: &'a Budget,
    /// The actions that need never be enabled.
    pub may_be_unused: &'a [usize],
    /// Gives canonical codes. A pointer, so that a check without symmetry does not compile it.
    pub symmetry: Option<CodeOf<M>>,
    pub role: Role,
    pub recorder: Option<NewRecorder<M>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The user's own model, which takes the same steps on any thread.
    Original,
    /// One that only this thread can run.
    Copy,
    /// A copy of a model that was seen to repeat itself, so that only its failures are repeated.
    Variant,
}
