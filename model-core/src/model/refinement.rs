//! What `#[refines]` means for one state or one step.

use super::call::Call;
use super::info::ModelInfo;
use super::interrupt::Interrupted;
use crate::state::value::Value;
use std::sync::Arc;

/// How a concrete step looks in the abstract model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Image {
    Unchanged,
    Allowed,
    Forbidden,
}

/// Why a state or a step does not refine.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// `None` if it is the initial state that is wrong.
    pub(crate) before: Option<Value>,
    pub(crate) after: Value,
    /// The first abstract steps from `before`, or the first abstract initial states.
    pub(crate) allowed: Vec<(Option<Call>, Value)>,
    /// How many more were seen.
    pub(crate) others: u64,
    /// An abstract action with an `#[any]` parameter, which a value outside its sample may fit.
    pub(crate) sampled: Option<&'static str>,
}

impl Mismatch {
    const MAX_LISTED: usize = 10;

    pub(crate) fn allow(&mut self, describe: impl FnOnce() -> (Option<Call>, Value)) {
        if self.allowed.len() < Self::MAX_LISTED {
            self.allowed.push(describe());
        } else {
            self.others += 1;
        }
    }
}

/// A mapping from `M` to an abstract model, without that model's type.
pub trait Refinement<M> {
    fn abstract_model(&self) -> Arc<ModelInfo>;
    fn may_start(&self, state: &M) -> Result<bool, Interrupted>;
    fn image_of_step(&self, state: &M, next: &M) -> Result<Image, Interrupted>;
    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch;
}
