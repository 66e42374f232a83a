//! Takes the steps of stored states again, as fast as the search did, and numbers where they lead.

use super::budget::{Budget, Stop};
use super::space::Space;
use crate::model::panics;
use crate::model::{Model, StepSink};
use crate::state::encoder::Encoder;
use crate::state::fields::{Cursor, FieldSet};
use crate::state::memory::Held;

pub(crate) struct Walker<M: Model> {
    state: M,
    recorder: Recorder<M>,
}

/// The steps that change a state. One that leads out of bounds has no number.
type Moves<M> = [(<M as Model>::Action, Option<u32>)];

/// Why a state's steps were not all taken.
pub(crate) enum Interruption {
    Limit(Stop),
    Panic,
}

struct Recorder<M: Model> {
    scratch: M,
    cursor: Cursor,
    /// The space's own, on loan while steps are taken.
    encoder: Encoder,
    steps: Vec<(M::Action, Option<u32>)>,
    /// The codes that the steps lead to, end to end, and where each ends.
    codes: Vec<u64>,
    ends: Vec<usize>,
}

impl<M: Model> Walker<M> {
    /// For a space that has a state, and no symmetry.
    pub fn new(space: &Space) -> Self {
        let state: M = space.state(0);
        let recorder = Recorder {
            scratch: state.clone(),
            cursor: Cursor::new::<M>(),
            encoder: Encoder::default(),
            steps: Vec::new(),
            codes: Vec::new(),
            ends: Vec::new(),
        };
        Self { state, recorder }
    }

    pub fn moves_from(
        &mut self,
        space: &mut Space,
        number: u32,
        budget: &mut Budget,
    ) -> Result<(&M, &Moves<M>), Interruption> {
        let recorder = &mut self.recorder;
        let states = &mut space.states;
        states.build_index();
        states.arena.read(states.offset_of(number), recorder.cursor.next_code());
        recorder.cursor.load(&mut self.state, &mut recorder.scratch, &mut states.encoder);
        recorder.steps.clear();
        recorder.codes.clear();
        recorder.ends.clear();
        std::mem::swap(&mut recorder.encoder, &mut states.encoder);
        let mut sink = Sink { recorder, budget, held: Held::default(), stop: None };
        let result = panics::catch(|| M::take_steps(&self.state, &mut sink));
        // A variant's listing asks the budget by itself, and leaves a look due if it was cut short.
        sink.must_stop();
        let stop = sink.stop;
        std::mem::swap(&mut recorder.encoder, &mut states.encoder);
        result.map_err(|_| Interruption::Panic)?;
        stop.map_or(Ok(()), |stop| Err(Interruption::Limit(stop)))?;
        let mut steps = recorder.steps.iter_mut();
        states.find_all(&recorder.codes, &recorder.ends, &mut |found| {
            steps.next().expect("a step has one code").1 = found;
        });
        Ok((&self.state, &recorder.steps))
    }
}

struct Sink<'a, M: Model> {
    recorder: &'a mut Recorder<M>,
    budget: &'a mut Budget,
    held: Held,
    stop: Option<Stop>,
}

impl<M: Model> Sink<'_, M> {
    #[cold]
    fn look(&mut self) -> bool {
        let Recorder { steps, codes, ends, .. } = &*self.recorder;
        self.held
            .set((size_of_val(&**steps) + size_of_val(&**codes) + size_of_val(&**ends)) as u64);
        self.stop = self.stop.or(self.budget.look().err());
        if self.stop.is_some() {
            // Each loop of the model asks anew.
            self.budget.make_due();
        }
        self.stop.is_some()
    }
}

impl<M: Model> StepSink<M> for Sink<'_, M> {
    #[inline(always)]
    fn scratch(&mut self) -> &mut M {
        &mut self.recorder.scratch
    }

    #[inline]
    fn stepped(&mut self, state: &M, written: FieldSet, action: M::Action, _: M::Output) {
        let Recorder { scratch, cursor, encoder, steps, codes, ends } = &mut *self.recorder;
        if let Some(code) = cursor.commit(scratch, state, written, encoder) {
            if code.is_err() {
                *scratch = state.clone();
            }
            // A state too large to store is out of bounds, and no stored code ends in zero.
            codes.extend(code.unwrap_or(&[0, 0]));
            ends.push(codes.len());
            steps.push((action, None));
        }
        cursor.unshare(scratch, &encoder.tables);
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        self.budget.is_due() && self.look()
    }
}
