//! Room for large states. Unoptimized code copies a value at each move, so a check has dozens of
//! copies on its stack, and a test's thread has 2 MiB.
//!
//! A larger thread would not do, since a model need not be `Send`.

#![cfg_attr(
    not(any(target_arch = "x86_64", all(unix, target_arch = "aarch64"))),
    allow(unused, reason = "no stack is switched on this target")
)]

use super::{Model, aliasing, real_code};
use crate::state::shape::Shape;

/// A state with no part larger than this stays on its caller's stack.
pub(crate) const MAX_SMALL_BYTES: usize = 4 << 10;

/// Address space, of which only what is touched takes memory.
const BASE_BYTES: usize = 64 << 20;
const COPIES: usize = 256;

/// Runs `work` on a stack that holds what it needs of `M`s. It must neither own nor return one.
pub(crate) fn with_room<M: Model, R>(work: impl FnOnce() -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    let shapes = [Shape::of::<M>(), Shape::of::<M::Action>(), Shape::of::<M::Output>()];
    run(shapes[0].largest.max(shapes[1].largest).max(shapes[2].largest), &mut || {
        result = work.take().map(real_code::with_tables)
    });
    result.expect("the work has run")
}

/// How every check runs: with room, with tables of its own, and with a watch on what clones share.
pub(crate) fn run_check<M: Model, R>(check: impl FnOnce() -> R) -> R {
    with_room::<M, _>(|| real_code::with_new_tables(|| aliasing::watch(check)))
}

/// Not inlined, or the caller's frame would have room for the work's variables.
#[inline(never)]
fn run(largest: usize, work: &mut dyn FnMut()) {
    #[cfg(any(target_arch = "x86_64", all(unix, target_arch = "aarch64")))]
    if largest > MAX_SMALL_BYTES {
        let bytes = largest.saturating_mul(COPIES).saturating_add(BASE_BYTES);
        let stack = corosensei::stack::DefaultStack::new(bytes).unwrap_or_else(|error| {
            panic!(
                "no stack of {} MiB for a state with a part of {largest} bytes: {error}. \
                 Keep large arrays in `Vec`s",
                bytes >> 20
            )
        });
        return corosensei::on_stack(stack, work);
    }
    work();
}

/// Boxes a parameter of the type `M`. A large one is cloned, since a move would copy it to the
/// function's frame, beside the caller's own. The branch that is not taken takes no room.
macro_rules! boxed {
    ($state:ident) => {
        if const { size_of::<M>() > $crate::model::stack::MAX_SMALL_BYTES } {
            $crate::model::stack::boxed_clone(&$state)
        } else {
            Box::new($state)
        }
    };
}
pub(crate) use boxed;

pub(crate) fn boxed_clone<M: Model>(state: &M) -> Box<M> {
    with_room::<M, _>(|| Box::new(state.clone()))
}

/// The state, which stays on the heap until it is asked for.
pub(crate) fn once<M>(state: Box<M>) -> impl Iterator<Item = M> {
    std::iter::once_with(|| *state)
}
