//! What to explore, and how far.

use super::behaviour::NewRecorder;
use super::budget::Budget;
use crate::model::Model;
use crate::model::description::Description;
use crate::state::canonical::Canonicalize;
use crate::state::encoder::{Encoder, Excess};

pub(crate) struct Plan<'a, M: Model> {
    pub description: &'a Description<M>,
    pub starts: &'a [M],
    pub budget: &'a Budget,
    /// The actions that need never be enabled.
    pub may_be_unused: &'a [usize],
    /// A pointer, so that a check without symmetry does not compile it.
    pub symmetry: Option<Canonicalize<M>>,
    pub role: Role,
    pub recorder: Option<NewRecorder<M>>,
}

/// The code under which a search with this `symmetry` stores a state.
pub(super) fn stored_code<'e, M: Model>(
    state: &M,
    symmetry: Option<Canonicalize<M>>,
    encoder: &'e mut Encoder,
) -> Result<&'e [u64], Excess> {
    let Some(canonicalize) = symmetry else { return encoder.stored_code_of(state) };
    // A state past the limits is not safe to copy.
    encoder.code_of(state)?;
    let mut state = state.clone();
    canonicalize(&mut state, encoder)?;
    encoder.stored_code_of(&state)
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
