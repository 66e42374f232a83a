//! What a check needs to know of the real code in its states, which `process` runs.
//!
//! What that code was seen to do is kept in tables. Each check has its own, so that no result
//! depends on an earlier one. Outside a check there are none, and the code is run for every step.

use super::interrupt::Interrupted;
use super::source::Source;
use super::{Model, panics};
use crate::state::Codec;
use crate::state::diff::{Edit, changes};
use crate::state::shape::Shape;
use crate::state::sharing::unshared;
use crate::state::value::Value;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::num::NonZeroU64;
use std::rc::Rc;

/// Something wrong with the real code, or with what was claimed of it.
#[derive(Clone, Debug)]
pub(crate) struct Complaint {
    pub headline: String,
    pub source: Source,
    /// The cause, and the cure.
    pub lines: Vec<String>,
    /// Whether the tables are wrong, so that not even a failure can be trusted.
    pub voids_traces: bool,
}

pub(crate) trait Tables: Any {
    /// Holds the code to what the tables say of it. `retake_traces` takes the steps of each
    /// counterexample, and says whether they led to the same states.
    fn test(&self, retake_traces: &dyn Fn() -> bool) -> Result<(), Interrupted>;

    fn complaints(&self) -> Vec<Complaint>;

    fn assumptions(&self) -> Vec<(String, Source)>;

    /// The process whose history was still growing when a search stopped with this many states.
    fn growing(&self, states: u64) -> Option<Complaint>;
}

/// Tells one check's tables from another's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeId(NonZeroU64);

thread_local! {
    static LAST_SCOPE: Cell<NonZeroU64> = const { Cell::new(NonZeroU64::MIN) };
    static SCOPE: Cell<Option<ScopeId>> = const { Cell::new(None) };
    static TABLES: RefCell<Option<Rc<dyn Tables>>> = const { RefCell::new(None) };
}

#[inline]
pub(crate) fn scope() -> Option<ScopeId> {
    SCOPE.get()
}

fn new_scope() -> ScopeId {
    LAST_SCOPE.set(LAST_SCOPE.get().saturating_add(1));
    ScopeId(LAST_SCOPE.get())
}

fn in_scope<R>(scope: Option<ScopeId>, run: impl FnOnce() -> R) -> R {
    struct Outer(Option<ScopeId>, Option<Rc<dyn Tables>>);
    impl Drop for Outer {
        fn drop(&mut self) {
            SCOPE.set(self.0);
            TABLES.replace(self.1.take());
        }
    }
    let _outer = Outer(SCOPE.replace(scope), TABLES.take());
    run()
}

pub(crate) fn with_new_tables<R>(run: impl FnOnce() -> R) -> R {
    in_scope(Some(new_scope()), run)
}

/// With those of the check that this is part of, if there is one.
pub(crate) fn with_tables<R>(run: impl FnOnce() -> R) -> R {
    if scope().is_some() { run() } else { with_new_tables(run) }
}

/// Each value then has its own history, whatever was claimed of it.
pub(crate) fn without_tables<R>(run: impl FnOnce() -> R) -> R {
    in_scope(None, run)
}

/// For when the code itself changes, as it does with each mutant.
pub(crate) fn forget() {
    SCOPE.set(scope().map(|_| new_scope()));
    TABLES.take();
}

/// `None` until the check has met real code.
pub(crate) fn tables() -> Option<Rc<dyn Tables>> {
    TABLES.with_borrow(Clone::clone)
}

/// What this check has taken on trust so far.
pub(crate) fn assumptions() -> Vec<(String, Source)> {
    tables().map_or(Vec::new(), |tables| tables.assumptions())
}

/// `None` outside a check.
pub(crate) fn tables_or_default<T: Tables + Default>() -> Option<Rc<T>> {
    scope()?;
    let tables =
        TABLES.with_borrow_mut(|it| Rc::clone(it.get_or_insert_with(|| Rc::new(T::default()))));
    (tables as Rc<dyn Any>).downcast().ok()
}

/// A step that a process took in an action.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ProcessStep {
    /// Where the process is in the state, such as `buyers[0]`.
    pub path: String,
    pub label: String,
    /// `None` if that is `()`.
    pub returned: Option<Value>,
}

/// The processes that show what they wait for in place of their values, so that a comparison with
/// the plain state finds where they are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marked {
    None,
    At(usize),
    Waiting,
    /// All real code shows only what it was started with.
    Arguments,
}

thread_local! {
    static MARKED: Cell<Marked> = const { Cell::new(Marked::None) };
    static IS_RECORDING: Cell<bool> = const { Cell::new(false) };
    /// With the address of each process.
    static RECORDED: RefCell<Vec<(usize, ProcessStep)>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn is_marked(address: usize, is_waiting: bool) -> bool {
    MARKED.get() == Marked::At(address) || is_waiting && MARKED.get() == Marked::Waiting
}

pub(crate) fn shows_arguments() -> bool {
    MARKED.get() == Marked::Arguments
}

/// A state's value with nothing in it that depends on what its real code does.
pub(crate) fn value_without_code(state: &impl Codec) -> Value {
    MARKED.set(Marked::Arguments);
    let value = panics::catch(|| state.to_value());
    MARKED.set(Marked::None);
    value.unwrap_or_else(|panic| panics::resume(panic))
}

#[inline]
pub(crate) fn is_recording() -> bool {
    IS_RECORDING.get()
}

pub(crate) fn record(address: usize, label: &str, returned: Value) {
    let returned = (returned != Value::Tuple(Vec::new())).then_some(returned);
    let step = ProcessStep { path: String::new(), label: label.to_owned(), returned };
    RECORDED.with_borrow_mut(|steps| steps.push((address, step)));
}

fn find(state: &dyn Fn() -> Value, marked: Marked) -> Vec<(String, Value)> {
    let plain = state();
    MARKED.set(marked);
    let with_marks = panics::catch(state);
    MARKED.set(Marked::None);
    let found = with_marks.into_iter().flat_map(|it| changes(&plain, &it));
    let marks = found.filter_map(|change| match change.edit {
        Edit::Replaced(_, mark) => Some((change.path, mark)),
        _ => None,
    });
    marks.collect()
}

/// The path of each process that waits, with `waits for "…"`.
pub(crate) fn waiting_processes<M: Model>(state: &M) -> Vec<(String, Value)> {
    match Shape::of::<M>().has_real_code {
        true => find(&|| state.to_value(), Marked::Waiting),
        false => Vec::new(),
    }
}

/// Takes an enabled action again, to see which processes take a step in it.
pub(crate) fn process_steps<M: Model>(before: &M, action: &M::Action) -> Vec<ProcessStep> {
    if !Shape::of::<M>().has_real_code {
        return Vec::new();
    }
    let mut steps = Vec::new();
    super::stack::with_room::<M, _>(|| {
        let mut next = unshared(before);
        IS_RECORDING.set(true);
        let _ = panics::catch(|| next.apply(action));
        IS_RECORDING.set(false);
        for (address, step) in RECORDED.take() {
            let found = find(&|| Codec::to_value(&next), Marked::At(address)).pop();
            steps.push(ProcessStep { path: found.map(|it| it.0).unwrap_or_default(), ..step });
        }
    });
    steps
}
