//! Catches panics in the user's code quietly, without silencing the tests on other threads.

use super::source::file_and_line;
use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Panic {
    pub message: String,
    /// `file:line`. Unknown if the program has replaced the panic hook.
    pub location: Option<String>,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{}, at {location}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    /// Says whether a runtime will swallow a panic that begins now.
    static IS_SWALLOWED: Cell<fn() -> bool> = const { Cell::new(|| false) };
    static SWALLOWED: Cell<Option<Panic>> = const { Cell::new(None) };
}

#[inline]
pub(crate) fn catch<T>(run: impl FnOnce() -> T) -> Result<T, Panic> {
    let was_catching = start_catching();
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    result.map_err(describe)
}

/// Panics as the user's code did, at its own line.
pub(crate) fn resume(panic: Panic) -> ! {
    assert!(IS_CATCHING.get(), "{panic}");
    LOCATION.set(panic.location);
    panic::resume_unwind(Box::new(panic.message))
}

/// As [`catch`], and also returns the first panic that began while `is_swallowed`.
#[cfg(feature = "tokio")]
pub(crate) fn catch_all<T>(
    is_swallowed: fn() -> bool,
    run: impl FnOnce() -> T,
) -> (Result<T, Panic>, Option<Panic>) {
    let outer = IS_SWALLOWED.replace(is_swallowed);
    let result = catch(run);
    IS_SWALLOWED.set(outer);
    (result, SWALLOWED.take())
}

#[cfg(feature = "shuttle")]
pub(crate) fn is_catching() -> bool {
    IS_CATCHING.get()
}

#[inline]
fn start_catching() -> bool {
    if !HOOK.is_completed() {
        install_hook();
    }
    IS_CATCHING.replace(true)
}

static HOOK: Once = Once::new();

#[cold]
fn install_hook() {
    // With `panic = "abort"` nothing is caught, and the message is all that the user gets.
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        HOOK.call_once(|| {
            let previous = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if IS_CATCHING.get() {
                    let location = info.location().map(|at| file_and_line(at.file(), at.line()));
                    if IS_SWALLOWED.get()() {
                        let (message, location) = (message_of(info.payload()), location.clone());
                        SWALLOWED.set(SWALLOWED.take().or(Some(Panic { message, location })));
                    }
                    LOCATION.set(location);
                } else {
                    previous(info);
                }
            }));
        });
    }
}

fn describe(payload: Box<dyn Any + Send>) -> Panic {
    Panic { message: message_of(&*payload), location: LOCATION.take() }
}

fn message_of(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic without text").to_owned()
}

/// Whether an overflow panics. `add` must be compiled in the user's crate, since a profile can
/// differ between crates.
pub(crate) fn has_overflow_checks(add: fn(u8, u8) -> u8) -> bool {
    if cfg!(panic = "unwind") {
        catch(|| std::hint::black_box(add)(u8::MAX, 1)).is_err()
    } else {
        // The probe would abort the process, so go by the usual profiles.
        cfg!(debug_assertions)
    }
}
