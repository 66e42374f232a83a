//! Lists and takes a part's actions as the outer model's.

use super::{HasPart, Part};
use crate::model::listing::Listing;
use crate::model::{Flow, Model, StepSink};
use crate::state::State;
use crate::state::fields::FieldSet;
use std::any::Any;
use std::mem::take;

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State> Part<N, M, P, K> {
    /// [`Model::candidates`] for one key, which has this many `parameters`. `kind` is the part's.
    pub fn candidates(
        state: &M,
        (key, parameters): (K, usize),
        kind: usize,
        listing: &mut Listing<'_>,
        offer: &mut dyn FnMut(M::Action) -> Flow,
    ) -> Flow {
        let recorded = listing.recorded::<M::Action>().and_then(M::own_action);
        let mut inner = Listing {
            wanted: listing.wanted.get(parameters..).unwrap_or_default(),
            recorded: recorded.map(|(_, action)| action as &dyn Any),
            interrupt: take(&mut listing.interrupt),
        };
        let mut offer = |action| offer(M::wrap_action(key.clone(), action));
        let flow = P::candidates(state.part(key.clone()), kind, &mut inner, &mut offer);
        listing.interrupt = inner.interrupt;
        flow
    }

    /// [`Model::take_steps_of`] for one key. `kind` is the part's.
    #[inline(always)]
    pub fn take_steps<S: StepSink<M>>(state: &M, key: K, kind: usize, sink: &mut S) {
        let part = state.part(key.duplicate());
        P::take_steps_of(part, kind, &mut PartSink::<N, M, K, S> { state, key, sink });
    }
}

/// The search, as a part sees it.
struct PartSink<'a, const N: usize, M, K, S> {
    state: &'a M,
    key: K,
    sink: &'a mut S,
}

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State, S: StepSink<M>> StepSink<P>
    for PartSink<'_, N, M, K, S>
{
    #[inline(always)]
    fn scratch(&mut self) -> &mut P {
        self.sink.scratch().part_mut(self.key.duplicate())
    }

    #[inline(always)]
    fn stepped(&mut self, _: &P, _: FieldSet, action: P::Action, output: P::Output) {
        let action = M::wrap_action(self.key.duplicate(), action);
        self.sink.stepped(self.state, M::WRITTEN, action, M::wrap_output(output));
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        self.sink.must_stop()
    }
}
