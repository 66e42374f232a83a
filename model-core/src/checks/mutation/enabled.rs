//! Remembers which actions the unmutated model enables in each state.
//!
//! Most variants change one action. In a state that the model has too, the guards of the others
//! answer as they did, so a variant's search need not cost more for each action that is disabled.

use crate::explore::state_set::StateSet;
use crate::state::{Codec, memory};
use std::cell::RefCell;

/// With fewer, asking every guard costs less than finding the state.
pub(super) const MIN_ACTIONS: usize = 16;
const MAX_BYTES: u64 = 16 << 20;

#[derive(Default)]
struct Enabled {
    states: StateSet,
    /// For each state, the positions of its actions, in order.
    kinds: Vec<Vec<usize>>,
    bytes: u64,
}

thread_local! {
    static ENABLED: RefCell<Option<Enabled>> = const { RefCell::new(None) };
}

/// Until this is dropped, [`note`] has an effect.
pub(super) struct Remembering(());

pub(super) fn remember() -> Remembering {
    ENABLED.set(Some(Enabled::default()));
    Remembering(())
}

impl Drop for Remembering {
    fn drop(&mut self) {
        ENABLED.take();
    }
}

pub(super) fn note(state: &impl Codec, kinds: Vec<usize>) {
    ENABLED.with_borrow_mut(|all| {
        if let Some(all) = all.as_mut().filter(|all| all.bytes + all.states.memory() < MAX_BYTES)
            && let Ok((_, true)) = all.states.insert(state)
        {
            all.bytes += (size_of_val(&kinds) + size_of_val(&*kinds)) as u64;
            all.kinds.push(kinds);
        }
    });
}

pub(super) fn in_state(state: &impl Codec) -> Option<Vec<usize>> {
    ENABLED.with_borrow_mut(|all| {
        // Looking a state up keeps its opaque values.
        let (all, before) =
            (all.as_mut().filter(|all| all.bytes < 2 * MAX_BYTES)?, memory::total());
        let number = all.states.find(state);
        all.bytes += memory::total().saturating_sub(before);
        Some(all.kinds[number.ok()?? as usize].clone())
    })
}
