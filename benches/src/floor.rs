//! Times a model's own guards, steps and rules, which no checker can save.
//!
//! They run on a sample of the states. Each step gets a copy that was made before the clock started.

use model_core::__private::{Codec, StepSink};
use model_core::Model;
use stateright::{Checker, Model as Peer, Property};
use std::fmt::Debug;
use std::hash::Hash;
use std::hint::black_box;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The sample is runs of neighbours in the queue, whose branches are as predictable as a search's.
const RUN: usize = 32;
const ONE_RUN_IN: usize = 16;

/// For all the states of the model.
pub fn seconds<P, M>(peer: P) -> f64
where
    P: Peer<State = M, Action = M::Action> + Send + Sync + 'static,
    M: Model<Action: Debug + PartialEq> + Debug + Hash + PartialEq + Send + Sync,
{
    let checker = Sampler { peer, seen: Mutex::default() }.checker().spawn_bfs().join();
    let Sampler { peer, seen } = checker.model();
    let (states, sample) = &*seen.lock().expect("the search did not panic");
    let (rules, mut time) = (peer.properties(), Duration::ZERO);
    for run in sample.chunks(RUN) {
        let run = run.to_vec();
        let copies = run
            .iter()
            .flat_map(|state| state.actions().into_iter().map(|action| with_room(state, &action)));
        let mut sink = Copies { copies: copies.collect(), used: 0 };
        let started = Instant::now();
        for state in &run {
            rules.iter().for_each(|rule| _ = black_box((rule.condition)(peer, state)));
            M::take_steps(state, &mut sink);
        }
        time += started.elapsed();
    }
    time.as_secs_f64() * *states as f64 / sample.len() as f64
}

/// Like a search's scratch state, this copy keeps the memory that the step once allocated.
fn with_room<M: Model>(state: &M, action: &M::Action) -> M {
    let mut copy = state.clone();
    copy.apply(action);
    Codec::restore(&mut copy, state);
    copy
}

struct Copies<M> {
    copies: Vec<M>,
    used: usize,
}

impl<M: Model> StepSink<M> for Copies<M> {
    fn scratch(&mut self) -> &mut M {
        &mut self.copies[self.used]
    }

    fn stepped(&mut self, _: &M, _: u64, _: M::Action, _: M::Output) {
        self.used += 1;
    }

    fn must_stop(&mut self) -> bool {
        false
    }
}

/// Counts the states that Stateright expands, and keeps the sample.
struct Sampler<P: Peer> {
    peer: P,
    seen: Mutex<(usize, Vec<P::State>)>,
}

impl<P: Peer<State: Clone>> Peer for Sampler<P> {
    type State = P::State;
    type Action = P::Action;

    fn init_states(&self) -> Vec<P::State> {
        self.peer.init_states()
    }

    fn actions(&self, state: &P::State, actions: &mut Vec<P::Action>) {
        let (count, sample) = &mut *self.seen.lock().expect("the search has not panicked");
        if (*count / RUN).is_multiple_of(ONE_RUN_IN) {
            sample.push(state.clone());
        }
        *count += 1;
        self.peer.actions(state, actions);
    }

    fn next_state(&self, state: &P::State, action: P::Action) -> Option<P::State> {
        self.peer.next_state(state, action)
    }

    fn within_boundary(&self, state: &P::State) -> bool {
        self.peer.within_boundary(state)
    }

    /// Without one, Stateright explores nothing.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("true", |_, _| true)]
    }
}
