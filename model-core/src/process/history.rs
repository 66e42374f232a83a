//! A program with the inputs that it has had, which is the value that a state holds.

use super::program::{Input, Kind, Live, Program, Status};
use super::tables::{self, Entry};
use crate::state::hash::combine;
use std::cell::{OnceCell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::{Rc, Weak};

/// It never changes, and means the same with any tables or none.
///
/// Two are equal if they had equal inputs since they were last equal. They also are if the user has
/// claimed that their status says it all, with a checkpoint or a view, or if nothing is left to run.
#[derive(Clone)]
pub(super) struct History(Rc<Node>);

pub(super) struct Node {
    pub program: Rc<Program>,
    pub last: Option<Link>,
    pub len: usize,
    /// With the hash. A start runs only when it is looked at, by which time a check is watching.
    status: OnceCell<(Status, u64)>,
    /// Where it was last found in some tables.
    pub entry: RefCell<Weak<Entry>>,
}

#[derive(Clone)]
pub(super) struct Link {
    pub from: History,
    pub input: Input,
}

/// A run that did not do what an earlier one did.
pub(super) struct Deviation {
    pub earlier: History,
    pub now: Status,
}

impl History {
    pub fn unstarted(program: Rc<Program>) -> Self {
        let (status, entry) = Default::default();
        Self(Rc::new(Node { program, last: None, len: 0, status, entry }))
    }

    pub fn new(program: Rc<Program>, last: Option<Link>, status: Status) -> Self {
        let mut hash = status.digest();
        if !is_over(&program, &status) {
            hash = combine(hash, program.hash);
        }
        if let Some(Link { from, input }) = last.as_ref().filter(|_| !merges(&program, &status)) {
            hash = [from.hashed().1, input.wait as u64, input.value.digest()]
                .into_iter()
                .fold(hash, combine);
        }
        let len = last.as_ref().map_or(0, |link| link.from.len + 1);
        let (status, entry) = (OnceCell::from((status, hash)), RefCell::default());
        Self(Rc::new(Node { program, last, len, status, entry }))
    }

    #[inline]
    fn hashed(&self) -> &(Status, u64) {
        self.0.status.get_or_init(|| tables::start(&self.program).history.hashed().clone())
    }

    #[inline]
    pub fn status(&self) -> &Status {
        &self.hashed().0
    }

    /// Whether other inputs can lead to an equal value.
    pub fn merges(&self) -> bool {
        merges(&self.program, self.status())
    }

    pub fn is_over(&self) -> bool {
        is_over(&self.program, self.status())
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// Itself, and then each shorter one.
    pub fn prefixes(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| Some(&it.last.as_ref()?.from))
    }

    /// From the first on.
    pub fn links(&self) -> Vec<&Link> {
        let mut links: Vec<_> = self.prefixes().filter_map(|it| it.last.as_ref()).collect();
        links.reverse();
        links
    }

    /// Runs the real code through these inputs.
    pub fn rerun(&self) -> Result<Live, Box<Deviation>> {
        let prefixes: Vec<_> = self.prefixes().collect();
        let mut live = Live::start(&self.program);
        for prefix in prefixes.into_iter().rev() {
            prefix.last.iter().for_each(|link| live.feed(&link.input));
            if !live.progress.status.equals_but_for_timer(prefix.status()) {
                let now = live.progress.status.clone();
                return Err(Box::new(Deviation { earlier: prefix.clone(), now }));
            }
        }
        Ok(live)
    }

    fn is_equal_to_other(&self, other: &Self) -> bool {
        for (a, b) in self.prefixes().zip(other.prefixes()) {
            if Rc::ptr_eq(&a.0, &b.0) {
                return true;
            } else if a.status() != b.status() {
                return false;
            } else if a.is_over() {
                return true;
            } else if a.program != b.program {
                return false;
            } else if a.merges() {
                // A mutant may have captured other values for the same steps.
                let site = |it: &Self| it.last.as_ref().and_then(|link| link.input.variant.site());
                return a.program.kind == Kind::Machine || site(a) == site(b);
            } else if a.last.as_ref().map(|it| &it.input) != b.last.as_ref().map(|it| &it.input) {
                return false;
            }
        }
        true
    }
}

fn is_over(program: &Program, status: &Status) -> bool {
    program.kind != Kind::Machine && status.shown.is_some() && !status.is_waiting()
}

fn merges(program: &Program, status: &Status) -> bool {
    match program.kind {
        Kind::Machine => status.shown.is_some(),
        _ => status.checkpoint.is_some() || is_over(program, status),
    }
}

impl Deref for History {
    type Target = Node;

    #[inline]
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for History {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || self.hashed().1 == other.hashed().1 && self.is_equal_to_other(other)
    }
}

impl Eq for History {}

impl Hash for History {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hashed().1);
    }
}

/// An opaque value needs one. Reports show a `Process` or a `Replayed` itself.
impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("History")
    }
}

/// In a loop, since recursion would overflow the stack on a long history.
impl Drop for Node {
    fn drop(&mut self) {
        let mut last = self.last.take();
        while let Some(mut node) = last.and_then(|link| Rc::into_inner(link.from.0)) {
            last = node.last.take();
        }
    }
}
