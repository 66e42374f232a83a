//! What to explore, and how far.

use super::budget::Budget;
use crate::model::Model;
use crate::model::description::Description;
use crate::state::encoder::{Encoder, Excess};

pub(crate) struct Plan<'a, M: Model> {
    pub description: &'a Description<M>,
    pub starts: &'a [M],
    pub budget: &'a Budget,
    /// The actions that need never be enabled.
    pub may_be_unused: &'a [usize],
    pub symmetry: Option<CanonicalCode<M>>,
    /// Whether the model takes the same steps on any thread.
    pub is_portable: bool,
}

/// A pointer, so that a check without symmetry does not compile it.
pub(crate) type CanonicalCode<M> = fn(&M, &mut Encoder) -> Result<Vec<u64>, Excess>;
