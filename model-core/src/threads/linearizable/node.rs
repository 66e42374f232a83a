//! What a `Linearizable` holds, as a value that many states share.
//!
//! Far fewer of these occur than states. So a code has only a node's number, and the node in the
//! search's tables remembers where each call and each return leads from it.

use crate::explore::tracker::open_calls::{Linearization, OpenCalls};
use crate::model::{Model, helpers};
use crate::state::Codec;
use crate::state::digest::digest_of;
use crate::state::encoder::MAX_STATE_BYTES;
use crate::state::footprint::footprint;
use crate::state::memory::Held;
use crate::state::writer::Writer;
use std::cell::{OnceCell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// They are searched one by one.
const MAX_EDGES: usize = 32;

#[derive(Clone)]
pub(super) enum Status<M: Model> {
    Holds(OpenCalls<M>),
    Broken,
    /// It has no code, so a search ends at it as at any state that is too large.
    TooLarge,
}

/// A thread, and the call that it begins or what its call returns.
pub(super) type Event<M> = (usize, Result<<M as Model>::Action, <M as Model>::Output>);

pub(super) struct Node<M: Model> {
    pub status: Status<M>,
    digest: OnceCell<u64>,
    /// Only for a node in the tables, and so they never form a chain.
    edges: Option<RefCell<Edges<M>>>,
}

struct Edges<M: Model> {
    all: Vec<(Event<M>, Rc<Node<M>>)>,
    held: Held,
}

/// A node as the tables see it. They clone what they keep, and that copy remembers its edges.
pub(super) struct Shared<M: Model>(pub Rc<Node<M>>);

impl<M: Model> Shared<M> {
    pub fn new(status: Status<M>) -> Self {
        Self(Rc::new(Node { status, digest: OnceCell::new(), edges: None }))
    }

    /// `take` gives the status after the event, if that is not remembered.
    pub fn after(&self, event: Event<M>, take: impl FnOnce() -> Status<M>) -> Self {
        // A variant of a helper may lead elsewhere.
        let Some(edges) = self.0.edges.as_ref().filter(|_| helpers::variant().is_none()) else {
            return Self::new(take());
        };
        if let Some((_, to)) = edges.borrow().all.iter().find(|(known, _)| known.same(&event)) {
            return Self(Rc::clone(to));
        }
        let (to, Edges { all, held }) = (Self::new(take()), &mut *edges.borrow_mut());
        if all.len() < MAX_EDGES {
            held.add(to.0.status.memory());
            all.push((event, Rc::clone(&to.0)));
        }
        to
    }

    fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| digest_of(|out| self.0.status.write(out)))
    }
}

impl<M: Model> Status<M> {
    /// For a writer that looks inside values.
    pub fn write<W: Writer>(&self, out: &mut W) {
        match self {
            Self::Holds(OpenCalls { calls, possible }) => {
                out.number(possible.len() as u64);
                calls.encode(out);
                if out.enter(possible.len()) {
                    out.shuffled(possible.iter(), |(state, outputs), out| {
                        state.encode(out);
                        outputs.iter().for_each(|output| output.encode(out));
                    });
                    out.leave();
                }
            }
            Self::Broken => out.number(0),
            Self::TooLarge if out.enter(MAX_STATE_BYTES * 8 + 1) => out.leave(),
            Self::TooLarge => {}
        }
    }

    fn memory(&self) -> u64 {
        let Self::Holds(open) = self else { return 0 };
        let one = open.possible.first().map_or(0, footprint);
        size_of::<Node<M>>() as u64 + one * open.possible.len() as u64
    }

    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Holds(a), Self::Holds(b)) => {
                let is_in_b = |(own, beside): (&Linearization<M>, _)| {
                    own.same(beside) || b.possible.iter().any(|it| own.same(it))
                };
                a.possible.len() == b.possible.len()
                    && a.calls.same(&b.calls)
                    && a.possible.iter().zip(&b.possible).all(is_in_b)
            }
            (Self::Broken, Self::Broken) | (Self::TooLarge, Self::TooLarge) => true,
            _ => false,
        }
    }
}

impl<M: Model> Clone for Shared<M> {
    fn clone(&self) -> Self {
        let (status, digest) = (self.0.status.clone(), self.0.digest.clone());
        let mut edges = Edges { all: Vec::new(), held: Held::default() };
        edges.held.add(status.memory());
        Self(Rc::new(Node { status, digest, edges: Some(RefCell::new(edges)) }))
    }
}

impl<M: Model> PartialEq for Shared<M> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.status.same(&other.0.status)
    }
}

impl<M: Model> Eq for Shared<M> {}

impl<M: Model> Hash for Shared<M> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.digest());
    }
}

impl<M: Model> fmt::Debug for Shared<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linearizable").finish_non_exhaustive()
    }
}
