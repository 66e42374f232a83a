//! A model that is a `#[part]` of another.
//!
//! The outer model's actions and rules are its own, and then each part's, as if they had been
//! written there with the part's parameters before theirs. So no check needs to know of parts.

mod info;
pub(crate) mod left_out;
mod names;
mod place;
mod rules;
mod steps;
pub(crate) mod unchecked;

pub use info::Declaration;
pub(crate) use info::PartInfo;
pub use place::{ByIndex, ByKey};
pub use unchecked::{IsModel, IsNoModel};

use super::call::call_text;
use super::description::Description;
use super::interrupt::Interrupt;
use super::{Flow, Model};
use crate::state::State;
use crate::state::fields::FieldSet;
use crate::state::value::Value;
use std::fmt;
use std::marker::PhantomData;

/// The model's part number `N` is a `P` for each key `K`, a tuple of the part's arguments.
///
/// These are no associated types, since a public model may have a private part.
pub trait HasPart<const N: usize, P: Model, K: State>: Model {
    /// The field that the part is in.
    const WRITTEN: FieldSet;

    fn part(&self, key: K) -> &P;

    fn part_mut(&mut self, key: K) -> &mut P;

    /// `Break` also if the `context`'s interrupt ended it.
    fn each_key<C: AsMut<Interrupt>>(
        &self,
        context: &mut C,
        visit: impl FnMut(&mut C, K) -> Flow,
    ) -> Flow;

    fn wrap_action(key: K, action: P::Action) -> Self::Action;

    fn wrap_output(output: P::Output) -> Self::Output;

    fn own_action(action: &Self::Action) -> Option<(K, &P::Action)>;

    fn own_output(output: &Self::Output) -> Option<&P::Output>;
}

/// What generated code does with a part.
pub struct Part<const N: usize, M, P, K>(PhantomData<(M, P, K)>);

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State> Part<N, M, P, K> {
    /// Adds the part's actions and rules.
    pub fn join(mut outer: Description<M>, part: &Declaration) -> Description<M> {
        let Description { info, checks, locators, .. } = Description::<P>::of_model();
        info::join(&mut outer.info, part, &info, PartInfo::of::<P>(part, &info));
        let rules = info.rules.iter().zip(checks).filter(|(rule, _)| rule.kind.joins());
        outer.checks.extend(rules.map(|(rule, check)| Self::check(part, rule, check)));
        outer.locators.extend(Self::locators(locators));
        outer
    }
}

/// An action of `P`, as it is written after its part.
pub fn action_text<P: Model>(action: &P::Action) -> String {
    Description::<P>::of_model().info.call(action).to_string()
}

/// `Display` for the action enum of a model with parts.
pub fn display_call(
    name: &str,
    arguments: &[Value],
    inner: Option<String>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let call = call_text(name, arguments.iter());
    f.pad(&inner.map_or_else(|| call.clone(), |inner| format!("{call}.{inner}")))
}

/// The position of an inner variant among `count`. A hand-written output may have more variants.
#[inline(always)]
pub const fn position_among(position: usize, count: usize) -> usize {
    if position < count { position } else { 0 }
}

/// [`Model::arguments`] for an action that is of no part.
pub fn own_arguments(action: &impl State) -> Vec<Value> {
    action.to_value().parts().into_iter().cloned().collect()
}

/// [`Model::output_value`] for a generated variant that is of no part.
pub fn own_output(output: &impl State) -> Value {
    own_arguments(output).pop().unwrap_or(Value::Tuple(Vec::new()))
}
