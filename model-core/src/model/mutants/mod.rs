//! The switches in the copies that `#[model]` makes of a model's actions.
//!
//! Which one is on is a thread-local, since an argument would be captured by the user's closures,
//! and then they could no longer be function pointers.

mod arithmetic;

pub use arithmetic::{Unshifted, held_back_at, shifted_at};

use super::source::Source;
use std::cell::Cell;

/// A hash of a site's block plus its position there, or a hash of a bug's name. So the sites of a
/// model, its parts and its helpers are apart, and all uses of one bug are one.
pub type SiteId = u64;

/// A place at which a copy can differ from the user's code.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub id: SiteId,
    pub name: &'static str,
    /// The name given to `bug!`.
    pub bug: Option<&'static str>,
    pub source: Source,
    /// The position of the only action whose steps pass it, if it is known to be one.
    pub action: Option<usize>,
}

/// What one step takes. It is counted and not timed, so that every run agrees.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// Switches passed and turns of loops.
    pub work: u64,
    pub nested_calls: u64,
}

impl Effort {
    const NONE: Self = Self { work: 0, nested_calls: 0 };
    pub const UNLIMITED: Self = Self { work: u64::MAX, nested_calls: u64::MAX };
}

/// What the copies did while a site was switched on.
pub(crate) struct Usage {
    pub most_effort: Effort,
    /// The site is a `+` or a `-` on types for which it cannot be shifted.
    pub is_misfit: bool,
}

struct Switchboard {
    site: Cell<Option<SiteId>>,
    work: Cell<u64>,
    nested_calls: Cell<u64>,
    allowed: Cell<Effort>,
    most: Cell<Effort>,
    is_misfit: Cell<bool>,
}

thread_local! {
    static BOARD: Switchboard = const {
        Switchboard {
            site: Cell::new(None),
            work: Cell::new(0),
            nested_calls: Cell::new(0),
            allowed: Cell::new(Effort::UNLIMITED),
            most: Cell::new(Effort::NONE),
            is_misfit: Cell::new(false),
        }
    };
}

/// From now on, on this thread, `site` alone is on, and a step that takes too much panics.
pub(crate) fn switch_to(site: Option<SiteId>, allowed: Effort) {
    super::real_code::forget();
    BOARD.with(|board| {
        board.site.set(site);
        board.work.set(0);
        board.allowed.set(allowed);
        board.most.set(Effort::NONE);
        board.is_misfit.set(false);
    });
}

/// Runs `step` with `site` alone on, however much it takes.
pub(crate) fn with_site<R>(site: SiteId, step: impl FnOnce() -> R) -> R {
    struct Outer(Option<SiteId>, Effort);
    impl Drop for Outer {
        fn drop(&mut self) {
            BOARD.with(|board| (board.site.set(self.0), board.allowed.set(self.1)));
        }
    }
    let _outer = BOARD.with(|board| {
        Outer(board.site.replace(Some(site)), board.allowed.replace(Effort::UNLIMITED))
    });
    step()
}

/// The one that is on.
pub(crate) fn site() -> Option<SiteId> {
    BOARD.with(|board| board.site.get())
}

/// FNV-1a of its name.
pub const fn bug_id(name: &str) -> SiteId {
    let (mut id, mut bytes) = (0xcbf2_9ce4_8422_2325, name.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (id, bytes) = ((id ^ *byte as u64).wrapping_mul(0x100_0000_01b3), rest);
    }
    id
}

/// Since [`switch_to`].
pub(crate) fn usage() -> Usage {
    start_step();
    BOARD.with(|board| Usage { most_effort: board.most.get(), is_misfit: board.is_misfit.get() })
}

pub(crate) fn is_misfit() -> bool {
    BOARD.with(|board| board.is_misfit.get())
}

pub(crate) fn start_step() {
    BOARD.with(|board| {
        let most = board.most.get();
        board.most.set(Effort { work: most.work.max(board.work.replace(0)), ..most });
    });
}

impl Switchboard {
    fn count_work(&self) {
        self.work.set(self.work.get() + 1);
        assert!(self.work.get() <= self.allowed.get().work, "the step does not end");
    }
}

pub fn count_work() {
    BOARD.with(Switchboard::count_work);
}

/// Counts as work, so that an endless search through an iterator is stopped too.
pub fn is_switched(site: SiteId) -> bool {
    BOARD.with(|board| {
        board.count_work();
        board.site.get() == Some(site)
    })
}

/// `bug!` in the user's own code. Unlike `false`, it checks the name and sets off no lint.
pub const fn bug_is_off(_name: &str) -> bool {
    false
}

pub fn negated_at(site: SiteId, condition: bool) -> bool {
    condition != is_switched(site)
}

/// A call of a copy that has not yet returned.
pub struct OpenCall(());

/// Makes endless recursion a panic, where it would overflow the stack and end the process.
pub fn enter_call() -> OpenCall {
    BOARD.with(|board| {
        board.count_work();
        let (nested, most) = (board.nested_calls.get() + 1, board.most.get());
        assert!(nested <= board.allowed.get().nested_calls, "the step's recursion does not end");
        board.nested_calls.set(nested);
        board.most.set(Effort { nested_calls: most.nested_calls.max(nested), ..most });
    });
    OpenCall(())
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        BOARD.with(|board| board.nested_calls.set(board.nested_calls.get() - 1));
    }
}
