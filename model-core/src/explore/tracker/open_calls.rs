//! The states that explain concurrent calls, as a value that can be part of another model's state.
//!
//! Every order of the open calls is taken as soon as a call begins. That costs more than waiting for
//! a return, but two pasts that allow the same futures then give one value.

use super::recorded::{Rejection, take_any, take_call};
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::panics::Panic;
use crate::model::steps::Step;
use crate::state::Codec;
use crate::state::encoder::MAX_STATE_BYTES;
use smallvec::SmallVec;

/// A state, and for each open call what it returns, if it has taken effect on the way there.
pub(crate) type Linearization<M> = (M, SmallVec<[Option<<M as Model>::Output>; 4]>);

/// Comparing with this many costs about as much as packing one.
const FEW: usize = 24;

#[derive(Clone)]
pub(crate) struct OpenCalls<M: Model> {
    /// Sorted by thread.
    pub calls: SmallVec<[(usize, M::Action); 4]>,
    /// In no order, and without repeats.
    pub possible: Vec<Linearization<M>>,
}

pub(crate) enum Error {
    /// There are more possible states than one state can hold, or a limit cut their list short.
    TooMany,
    Panicked(Panic),
}

impl<M: Model> OpenCalls<M> {
    pub fn new(info: &ModelInfo, start: M) -> Result<Self, Error> {
        let mut open = Self { calls: SmallVec::new(), possible: vec![(start, SmallVec::new())] };
        open.close(info, None).map(|()| open)
    }

    /// Where the thread's call is, or else where it belongs.
    pub fn position_of(&self, thread: usize) -> Result<usize, usize> {
        self.calls.binary_search_by_key(&thread, |(thread, _)| *thread)
    }

    pub fn begin(
        &mut self,
        info: &ModelInfo,
        position: usize,
        call: (usize, M::Action),
    ) -> Result<(), Error> {
        self.calls.insert(position, call);
        self.possible.iter_mut().for_each(|(_, outputs)| outputs.insert(position, None));
        self.close(info, Some(position))
    }

    /// What is left is still closed under further steps, and still has no repeats.
    pub fn end(&mut self, position: usize, output: &M::Output) {
        self.calls.remove(position);
        self.possible
            .retain_mut(|(_, outputs)| outputs.remove(position).is_some_and(|it| it.same(output)));
    }

    /// Adds all that calls and internal steps lead to. If a call is `new`, that is the only step
    /// yet to be taken from the states that are there.
    fn close(&mut self, info: &ModelInfo, new: Option<usize>) -> Result<(), Error> {
        let (known, internal) = (new.map_or(0, |_| self.possible.len()), info.internal_actions());
        let (mut steps, mut codes, mut next) = (Vec::new(), None, 0);
        while next < self.possible.len() {
            let calls = (0..self.calls.len()).filter(|&call| next >= known || Some(call) == new);
            let internal = internal.iter().filter(|_| next >= known);
            for source in calls.map(Ok).chain(internal.map(Err)) {
                let (state, outputs) = &self.possible[next];
                let taken = match source {
                    Ok(call) if outputs[call].is_some() => continue,
                    Ok(call) => take_call(info, state, &self.calls[call].1, &mut steps),
                    Err(&kind) => take_any(state, kind, &mut steps),
                };
                match taken {
                    Ok(()) | Err(Rejection::Refused(_)) => {}
                    Err(Rejection::Panicked(_, panic)) => return Err(Error::Panicked(panic)),
                    Err(Rejection::Interrupted(_)) => return Err(Error::TooMany),
                }
                for Step { output, next: state, .. } in steps.drain(..) {
                    let mut outputs = self.possible[next].1.clone();
                    if let Ok(call) = source {
                        outputs[call] = Some(output);
                    }
                    self.insert(known, (state, outputs), &mut codes)?;
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// It can't be among the first `known`, in which the new call has not taken effect.
    fn insert(
        &mut self,
        known: usize,
        found: Linearization<M>,
        codes: &mut Option<StateSet>,
    ) -> Result<(), Error> {
        let added = &self.possible[known..];
        let is_new = if added.len() < FEW {
            !added.iter().any(|it| it.same(&found))
        } else {
            let codes = codes.get_or_insert_default();
            for earlier in &added[codes.len()..] {
                codes.insert(earlier).map_err(|_| Error::TooMany)?;
            }
            // Each code takes some 16 bytes more here than in a state.
            if codes.memory() > 8 * MAX_STATE_BYTES as u64 {
                return Err(Error::TooMany);
            }
            codes.insert(&found).map_err(|_| Error::TooMany)?.1
        };
        self.possible.extend(is_new.then_some(found));
        Ok(())
    }
}
