//! One named bug, as a model of its own.

use crate::model::description::Description;
use crate::model::helpers::Scope;
use crate::model::listing::Listing;
use crate::model::mutants::{self, SiteId};
use crate::model::steps::{GO_ON, enabled_actions};
use crate::model::{Flow, Model, StepSink};
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::fields::{ALL_FIELDS, FieldSet};
use crate::state::ids::Renaming;
use crate::state::shape::Survey;
use crate::state::value::{Field, Value};
use crate::state::writer::Writer;
use std::fmt;
use std::ops::Deref;

/// A model with one [`bug!`](crate::bug) switched on. It dereferences to the model's state.
///
/// [`mutate`](crate::Checker::mutate) searches once for every variant. This is one variant alone,
/// to check, replay or draw as any other model. Reports show the bug as a constant.
///
/// ```
/// use model_core::{WithBug, prelude::*};
///
/// #[model]
/// struct Shop {
///     stock: i32,
/// }
///
/// #[model]
/// impl Shop {
///     #[action]
///     fn sell(&mut self) {
///         require!(self.stock > 0 || bug!("no_check"));
///         self.stock -= 1;
///     }
///
///     #[invariant]
///     fn no_oversell(&self) -> bool {
///         self.stock >= 0
///     }
/// }
///
/// let report = Checker::new(WithBug::new(Shop { stock: 2 }, "no_check")).run();
/// assert_eq!(report.assert_breaks("no_oversell").last_state().stock, -1);
/// ```
#[derive(Clone)]
pub struct WithBug<M> {
    state: M,
    bug: &'static str,
    site: SiteId,
}

impl<M> WithBug<M> {
    /// A name that no `bug!` has switches nothing on.
    pub fn new(state: M, bug: &'static str) -> Self {
        Self { state, bug, site: mutants::bug_id(bug) }
    }
}

fn switched<R>(site: SiteId, step: impl FnOnce() -> R) -> R {
    let _scope = Scope::variant();
    mutants::with_site(site, step)
}

impl<M> Deref for WithBug<M> {
    type Target = M;

    #[inline(always)]
    fn deref(&self) -> &M {
        &self.state
    }
}

impl<M: Codec> fmt::Debug for WithBug<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}

impl<M: Model> Model for WithBug<M> {
    type Action = M::Action;
    type Output = M::Output;

    const WRAPS_OUTPUTS: bool = M::WRAPS_OUTPUTS;
    const LEAVES_CHOICES: bool = M::LEAVES_CHOICES;

    fn describe() -> Description<Self> {
        super::rules::describe()
    }

    fn actions(&self) -> Vec<M::Action> {
        enabled_actions(self)
    }

    fn apply(&mut self, action: &M::Action) -> M::Output {
        switched(self.site, || M::mutant_apply(&mut self.state, action))
    }

    fn failed_guard(state: &Self, action: &M::Action) -> Option<usize> {
        switched(state.site, || M::mutant_guard(state, action))
    }

    fn candidates(
        state: &Self,
        kind: usize,
        listing: &mut Listing<'_>,
        offer: &mut dyn FnMut(M::Action) -> Flow,
    ) -> Flow {
        M::candidates(state, kind, listing, offer)
    }

    fn output_value(output: &M::Output) -> Value {
        M::output_value(output)
    }

    fn arguments(action: &M::Action) -> Vec<Value> {
        M::arguments(action)
    }

    fn encode_call<W: Writer>(action: &M::Action, out: &mut W) {
        M::encode_call(action, out);
    }

    fn take_steps<S: StepSink<Self>>(state: &Self, sink: &mut S) {
        for kind in 0..M::Action::VARIANT_COUNT {
            sink.enter_action(kind);
            Self::take_steps_of(state, kind, sink);
        }
    }

    fn take_steps_of<S: StepSink<Self>>(state: &Self, kind: usize, sink: &mut S) {
        // Whatever interrupts it stops the sink too.
        let _ = M::candidates(state, kind, &mut Listing::default(), &mut |action| {
            if sink.must_stop() {
                return Flow::Break(());
            }
            if Self::failed_guard(state, &action).is_none() {
                let output = sink.scratch().apply(&action);
                sink.stepped(state, ALL_FIELDS, action, output);
            }
            GO_ON
        });
    }
}

impl<M: Codec> Codec for WithBug<M> {
    const MAY_HAVE_CONSTANTS: bool = true;

    fn encode<W: Writer>(&self, out: &mut W) {
        out.constant(|out| self.bug.encode(out));
        self.state.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        let bug = Codec::decode(&mut input.constant());
        Self::new(M::decode(input), bug)
    }

    fn same(&self, other: &Self) -> bool {
        self.site == other.site && self.state.same(&other.state)
    }

    fn restore(&mut self, from: &Self) {
        self.state.restore(&from.state);
        (self.bug, self.site) = (from.bug, from.site);
    }

    fn survey(survey: &mut Survey) {
        survey.part::<M>();
    }

    fn to_value(&self) -> Value {
        let mut value = self.state.to_value();
        if let Value::Struct(record) = &mut value
            && !record.is_positional()
        {
            record.fields.push(Field {
                name: "bug!",
                value: self.bug.to_value(),
                is_constant: true,
            });
        }
        value
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.state.rename(renaming);
    }

    fn changed_constant(&self, other: &Self, _: FieldSet) -> Option<&'static str> {
        let own = (self.site != other.site).then_some("bug!");
        own.or_else(|| self.state.changed_constant(&other.state, ALL_FIELDS))
    }
}
