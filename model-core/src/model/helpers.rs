//! What the methods of a `#[model(helpers)]` block tell the checks on their thread.
//!
//! A macro cannot see which types a model's code calls, so this is found out as it runs. Each block
//! has a thread-local gate. While that is open, a method only reads it. Each check closes all gates
//! as it begins, and the first call after that notes the block and opens its gate again. During
//! mutation they stay closed, so that each call can choose between the method and its copy.

use super::code::NamedConstant;
use super::mutants::{self, Site, SiteId};
use std::cell::{Cell, RefCell};
use std::thread::LocalKey;

pub struct Block {
    /// Of its type.
    pub name: &'static str,
    pub is_open: &'static LocalKey<Cell<bool>>,
    /// The name and digest of each method and constant.
    pub digests: &'static [(&'static str, &'static str)],
    /// A digest of them all, to which the names of variables make no difference.
    pub form: &'static str,
    /// What they name outside the block.
    pub unguarded: &'static [&'static str],
    pub constants: &'static [NamedConstant],
    /// For each method.
    pub sites: &'static [&'static [Site]],
}

/// A moment on this thread.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(u64);

struct Called {
    block: &'static Block,
    last: Mark,
    /// For each method, when a variant's step last called it.
    last_copied: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Plain,
    /// In a rule or a domain, or in the step that a variant's is compared with.
    Mutation,
    /// In a variant's guard or step.
    Variant,
}

thread_local! {
    static CALLED: RefCell<Vec<Called>> = const { RefCell::new(Vec::new()) };
    static NOW: Cell<Mark> = const { Cell::new(Mark(0)) };
    static MODE: Cell<Mode> = const { Cell::new(Mode::Plain) };
}

/// Notes a call of a block's method, and says whether its copy is to run.
#[cold]
pub fn enter(block: &'static Block, method: usize) -> bool {
    let (now, mode) = (NOW.get(), MODE.get());
    // A destructor may call a helper after the list is gone.
    let _ = CALLED.try_with(|called| {
        let mut called = called.borrow_mut();
        let known = called.iter().position(|it| std::ptr::eq(it.block, block));
        let position = known.unwrap_or_else(|| {
            let last_copied = vec![Mark::default(); block.sites.len()];
            called.push(Called { block, last: now, last_copied });
            called.len() - 1
        });
        called[position].last = now;
        if mode == Mode::Variant {
            called[position].last_copied[method] = now;
        }
    });
    block.is_open.set(mode == Mode::Plain);
    mode == Mode::Variant
}

/// Keeps a copy's code and variables out of the method itself.
#[cold]
#[inline(never)]
pub fn run_copy<R>(copy: impl FnOnce() -> R) -> R {
    copy()
}

/// `Some` where a helper would run its copy, with the site that is on in it. What is remembered of
/// a helper's results holds only while this is the same.
pub(crate) fn variant() -> Option<Option<SiteId>> {
    (MODE.get() == Mode::Variant).then(mutants::site)
}

fn close_gates() {
    CALLED.with_borrow(|called| called.iter().for_each(|it| it.block.is_open.set(false)));
}

impl Mark {
    pub fn new() -> Self {
        close_gates();
        NOW.set(Self(NOW.get().0 + 1));
        NOW.get()
    }

    /// The blocks that were called since.
    pub fn blocks(self) -> Vec<&'static Block> {
        CALLED.with_borrow(|called| {
            called.iter().filter(|it| it.last >= self).map(|it| it.block).collect()
        })
    }

    /// The sites of each method that a variant's step called since, with the name of its type. Their
    /// order does not depend on that of the calls.
    pub fn sites(self) -> Vec<(&'static str, &'static [Site])> {
        let mut all = Vec::new();
        CALLED.with_borrow(|called| {
            for Called { block, last_copied, .. } in called {
                let methods =
                    block.sites.iter().zip(last_copied).filter(|(_, last)| **last >= self);
                all.extend(methods.map(|(&sites, _)| (block.name, sites)));
            }
        });
        all.sort_by_key(|(name, sites)| {
            (*name, sites.first().map(|it| (it.source.file, it.source.line, it.id)))
        });
        all
    }
}

/// Restores the mode when it is dropped.
pub(crate) struct Scope(Mode);

impl Scope {
    /// For all of a mutation check.
    pub fn mutation() -> (Self, Mark) {
        (Self(MODE.replace(Mode::Mutation)), Mark::new())
    }

    /// For a variant's guard or step.
    pub fn variant() -> Self {
        let outer = MODE.replace(Mode::Variant);
        if outer == Mode::Plain {
            close_gates();
        }
        Self(outer)
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        MODE.set(self.0);
    }
}
