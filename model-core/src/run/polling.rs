//! Polls a future as if no tokio runtime were around the test.
//!
//! A runtime holds a wake-up back until its own task yields, which that cannot do while `Tasks`
//! runs. It does so when the task's cooperative budget is spent, and for `yield_now`.

use futures_core::future::LocalBoxFuture;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use tokio::task::{unconstrained, yield_now};

pub(crate) fn poll(future: &mut LocalBoxFuture<'static, ()>, waker: &Waker) -> Poll<()> {
    // Tokio has no way to ask what it has deferred. But it does not list one waker twice in a row,
    // so it lists the marker again only if the future has yielded in between.
    defer_marker();
    let skips_repeats = !defer_marker();
    let poll = pin!(unconstrained(future)).poll(&mut Context::from_waker(waker));
    if skips_repeats && defer_marker() {
        waker.wake_by_ref();
    }
    poll
}

/// A waker whose clones can be counted.
struct Marker;

impl Wake for Marker {
    fn wake(self: Arc<Self>) {}
}

/// Says whether tokio added the marker to its list of deferred wakers.
fn defer_marker() -> bool {
    thread_local!(static MARKER: Arc<Marker> = Arc::new(Marker));
    MARKER.with(|marker| {
        let waker = Waker::from(Arc::clone(marker));
        let before = Arc::strong_count(marker);
        let _ = pin!(yield_now()).poll(&mut Context::from_waker(&waker));
        Arc::strong_count(marker) > before
    })
}
