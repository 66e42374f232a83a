//! Takes the steps of stored states again, as fast as the search did, and numbers where they lead.

use super::space::Space;
use crate::model::panics::{self, Panic};
use crate::model::{Model, StepSink};
use crate::state::encoder::Encoder;
use crate::state::fields::{Cursor, FieldSet};

pub(crate) struct Walker<M: Model> {
    state: M,
    recorder: Recorder<M>,
}

/// The steps that change a state. One that leads out of bounds has no number.
type Moves<M> = [(<M as Model>::Action, Option<u32>)];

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

    pub fn moves_from(&mut self, space: &mut Space, number: u32) -> Result<(&M, &Moves<M>), Panic> {
        let recorder = &mut self.recorder;
        let states = &mut space.states;
        states.build_index();
        states.arena.read(states.offset_of(number), recorder.cursor.next_code());
        recorder.cursor.load(&mut self.state, &mut recorder.scratch, &states.encoder.tables);
        recorder.steps.clear();
        recorder.codes.clear();
        recorder.ends.clear();
        std::mem::swap(&mut recorder.encoder, &mut states.encoder);
        let result = panics::catch(|| M::take_steps(&self.state, recorder));
        std::mem::swap(&mut recorder.encoder, &mut states.encoder);
        result?;
        let mut steps = recorder.steps.iter_mut();
        states.find_all(&recorder.codes, &recorder.ends, &mut |found| {
            steps.next().expect("a step has one code").1 = found;
        });
        Ok((&self.state, &recorder.steps))
    }
}

impl<M: Model> StepSink<M> for Recorder<M> {
    #[inline(always)]
    fn scratch(&mut self) -> &mut M {
        &mut self.scratch
    }

    #[inline]
    fn stepped(&mut self, state: &M, written: FieldSet, action: M::Action, _: M::Output) {
        if let Some(code) = self.cursor.commit(&mut self.scratch, state, written, &mut self.encoder)
        {
            if code.is_err() {
                self.scratch = state.clone();
            }
            // A state too large to store is out of bounds, and no stored code ends in zero.
            self.codes.extend(code.unwrap_or(&[0, 0]));
            self.ends.push(self.codes.len());
            self.steps.push((action, None));
        }
        self.cursor.unshare(&mut self.scratch, &self.encoder.tables);
    }

    /// These steps were all taken once, so there are not endlessly many.
    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        false
    }
}
