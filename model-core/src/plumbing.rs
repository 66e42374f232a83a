//! What the macros call. None of it is public API.

pub use crate::checks::conformance::plumbing::*;
pub use crate::checks::proof::plumbing as proof;
pub use crate::explore::refinement::refinement;
pub use crate::model::call::display_action;
pub use crate::model::cases::{Cases, Instances, Probe};
pub use crate::model::code::{Code, IsNoState, IsState, Named};
pub use crate::model::description::{Check, assemble, with_code};
pub use crate::model::info::{ActionInfo, Fairness, Guard, Label, Reads, RuleInfo, RuleKind};
pub use crate::model::interrupt::Interrupt;
pub use crate::model::listing::{Domain, Listing, NarrowNothing, NarrowRange, or_sample};
pub use crate::model::source::Source;
pub use crate::model::steps::{disabled, enabled_actions};
pub use crate::model::view::{LabelByDebug, LabelByDisplay, ViewLabel};
pub use crate::model::{Argument, Flow, StepSink};
pub use crate::state::Codec;
pub use crate::state::decoder::Decoder;
pub use crate::state::encoder::Encoder;
pub use crate::state::fields::{
    ALL_FIELDS, Loader, Patch, PlainPatch, ThroughDerefMut, WithoutDerefMut, fields_named,
};
pub use crate::state::fingerprint::{key, keyed};
pub use crate::state::ids::{IdNumber, Renaming};
pub use crate::state::opaque::OpaqueField;
pub use crate::state::shape::Survey;
pub use crate::state::value::{Field, Record, Value};
pub use crate::state::writer::Writer;
pub use model_macros::{CloneByState, DebugByState, PartialEqByState};

pub mod mutants {
    pub use crate::model::mutants::*;
}

pub mod helpers {
    pub use crate::model::helpers::{Block, enter, run_copy};
}

pub mod parts {
    pub use crate::model::parts::*;
}
