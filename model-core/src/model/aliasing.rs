//! Notices where taking steps on clones of a state is not the same as taking them on the state.
//!
//! Taking a step again may show nothing more, so the first sight is kept for the whole check.

use super::call::Call;
use super::description::Description;
use super::steps::Step;
use super::{Model, panics};
use crate::state::Codec;
use crate::state::shape::Shape;
use crate::state::sharing::{Fingerprint, SharedFields, shares_a_pointer};
use std::cell::RefCell;

#[derive(Clone, Debug)]
pub(crate) enum Aliasing {
    /// A step changed other states through these opaque fields.
    Storage(SharedFields),
    /// The model shares an `Rc`, which no state records, and this step can tell.
    Pointer(Call),
}

enum Watch {
    Off,
    On { has_seen_shared_pointer: bool },
    Found(Aliasing),
}

thread_local! {
    static WATCH: RefCell<Watch> = const { RefCell::new(Watch::Off) };
}

/// Runs a check, which must ask for [`found`] before it gives a verdict.
pub(crate) fn watch<R>(check: impl FnOnce() -> R) -> R {
    struct Outer(Watch);
    impl Drop for Outer {
        fn drop(&mut self) {
            WATCH.with_borrow_mut(|watch| std::mem::swap(watch, &mut self.0));
        }
    }
    let _outer = Outer(WATCH.replace(Watch::On { has_seen_shared_pointer: false }));
    check()
}

pub(crate) fn found() -> Option<Aliasing> {
    WATCH.with_borrow(|watch| match watch {
        Watch::Found(aliasing) => Some(aliasing.clone()),
        Watch::Off | Watch::On { .. } => None,
    })
}

fn is_looking() -> bool {
    WATCH.with_borrow(|watch| matches!(watch, Watch::On { .. }))
}

pub(crate) fn note_storage(fields: Option<SharedFields>) {
    if let Some(fields) = fields.filter(|_| is_looking()) {
        WATCH.set(Watch::Found(Aliasing::Storage(fields)));
    }
}

/// Says whether this state, or an earlier one of the check, has one `Rc` in two places.
pub(crate) fn note_pointers<T: Codec>(state: &T) -> bool {
    let has_seen =
        || WATCH.with_borrow(|it| matches!(it, Watch::On { has_seen_shared_pointer: true }));
    if Shape::of::<T>().has_counted_pointer
        && is_looking()
        && !has_seen()
        && panics::catch(|| shares_a_pointer(state)) == Ok(true)
    {
        WATCH.set(Watch::On { has_seen_shared_pointer: true });
    }
    has_seen()
}

/// Once the model is known to share an `Rc`, a step must do the same with all of them shared.
pub(super) fn check_pointers<M: Model>(state: &M, step: &Step<M>) {
    if !Shape::of::<M>().has_counted_pointer {
        return;
    }
    let does_the_same = || {
        let mut next = state.clone();
        next.apply(&step.action).same(&step.output) && next.same(&step.next)
    };
    if note_pointers(state) && panics::catch(does_the_same) != Ok(true) {
        let call = Description::<M>::of_model().info.call(&step.action);
        WATCH.set(Watch::Found(Aliasing::Pointer(call)));
    }
    note_pointers(&step.next);
}

/// Notes, when it is dropped, whether the state has changed since it was made.
pub(crate) struct Unchanged<'a, T: Codec>(&'a T, Fingerprint);

impl<'a, T: Codec> Unchanged<'a, T> {
    /// A `Debug` or a `Hash` that panics only leaves the state unwatched.
    pub fn new(state: &'a T) -> Option<Self> {
        (Shape::of::<T>().has_opaque && is_looking()).then_some(())?;
        panics::catch(|| Self(state, Fingerprint::of(state))).ok()
    }
}

impl<T: Codec> Drop for Unchanged<'_, T> {
    fn drop(&mut self) {
        note_storage(panics::catch(|| self.1.changed_in(self.0)).ok().flatten());
    }
}
