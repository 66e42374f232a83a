//! What `#[model(driver)]` and the driver traits call. None of it is public API.

use std::any::Any;
use std::pin::Pin;

/// What `#[model(driver)]` saw of its block.
#[derive(Clone, Copy, Debug)]
pub struct DriverInfo {
    pub digest: &'static str,
    pub form: &'static str,
    pub is_async: bool,
}

/// A call of a driver's method. `None` if that is not async.
pub type Begun<'a, T> = Option<Pin<Box<dyn Future<Output = T> + 'a>>>;

/// Arguments or a result, between two macros that can't see each other.
pub type Erased = Box<dyn Any>;

pub fn restore_type<T: 'static>(value: Erased) -> T {
    *value.downcast().expect("the compiler has held the method to the trait's signature")
}

pub fn erase_output<'a>(call: impl Future<Output: 'static> + 'a) -> Begun<'a, Erased> {
    Some(Box::pin(async { Box::new(call.await) as Erased }))
}

pub fn restore_output<'a, T: 'static, O: 'a>(
    call: Begun<'a, Erased>,
    wrap: fn(T) -> O,
) -> Begun<'a, O> {
    let call = call?;
    Some(Box::pin(async move { wrap(restore_type(call.await)) }))
}

#[track_caller]
pub fn not_awaited(method: &str) -> ! {
    panic!(
        "the driver's `{method}` is async, so only a conformance check, or `self.{method}(…).await` \
         in the same block, can call it; move what else needs it to a method of your own"
    )
}

#[track_caller]
pub fn not_driven() -> ! {
    panic!("the code takes an internal action by itself, so no driver can; leave it out")
}
