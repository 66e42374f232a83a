//! An async driver, with a paused runtime of its own.

use super::driver::{Code, DrivenBy, Mishap};
use super::overlap::{Choose, Overlappable, Race, race};
use crate::model::panics;
use crate::report::problem::Problem;
use crate::run::runtime::{self, PausedRuntime};
use std::pin::pin;
use std::time::Duration;

pub(super) struct OnTokio<D> {
    driver: D,
    runtime: PausedRuntime,
    max_wait: Duration,
    clone: Option<fn(&D) -> D>,
}

/// Why no async driver can run on this thread.
pub(super) fn obstacle() -> Option<Problem> {
    runtime::is_inside_one().then(|| {
        Problem::invalid("The check runs inside a tokio runtime").line(
            "It gives each system a runtime of its own. Replace `#[tokio::test] async fn` with `#[test] fn`.",
        )
    })
}

/// A panic in a task comes first, since whatever else went wrong may follow from it.
fn guarded<T>(run: impl FnOnce() -> Result<T, Mishap>) -> Result<T, Mishap> {
    match panics::catch_all(runtime::is_in_spawned_task, run) {
        (_, Some(panic)) => Err(Mishap::PanicInTask(panic.into())),
        (result, None) => result?,
    }
}

/// Runs a call to its end, and then the tasks until they wait.
fn complete<T>(
    runtime: &PausedRuntime,
    max_wait: Duration,
    call: impl Future<Output = T>,
) -> Result<T, Mishap> {
    guarded(|| {
        let output = runtime.block_on(max_wait, call).ok_or(Mishap::Deadlock(max_wait))?;
        runtime.run_until_idle();
        Ok(output)
    })
}

async fn drive<M: DrivenBy<D>, D>(driver: &mut D, action: &M::Action) -> M::Output {
    if let Some(call) = M::drive_async(driver, action) {
        return call.await;
    }
    M::drive(driver, action)
}

impl<D> OnTokio<D> {
    pub fn new(
        make: impl FnOnce() -> D,
        max_wait: Duration,
        clone: Option<fn(&D) -> D>,
    ) -> Result<Self, Mishap> {
        let runtime = PausedRuntime::new();
        let driver = guarded(|| {
            let _inside = runtime.enter();
            let driver = make();
            runtime.run_until_idle();
            Ok(driver)
        })?;
        Ok(Self { driver, runtime, max_wait, clone })
    }

    fn copy(&self) -> D {
        self.clone.expect("only a driver that has clones is overlappable")(&self.driver)
    }
}

impl<M: DrivenBy<D>, D> Code<M> for OnTokio<D> {
    fn take(&mut self, action: &M::Action) -> Result<M::Output, Mishap> {
        complete(&self.runtime, self.max_wait, drive::<M, D>(&mut self.driver, action))
    }

    fn observe(&mut self, state: &mut M) -> Result<(), Mishap> {
        complete(&self.runtime, self.max_wait, async {
            if let Some(call) = M::observe_async(&mut self.driver, state) {
                return call.await;
            }
            M::observe_through(&mut self.driver, state);
        })
    }

    /// The tasks are cancelled where they wait, so none sees the driver's channels close.
    fn close(self: Box<Self>) -> Result<(), Mishap> {
        let Self { driver, runtime, .. } = *self;
        guarded(|| {
            let inside = runtime.enter();
            drop(driver);
            drop(inside);
            drop(runtime);
            Ok(())
        })
    }

    fn overlappable(&mut self) -> Option<&mut dyn Overlappable<M>> {
        self.clone.is_some().then_some(self)
    }
}

impl<M: DrivenBy<D>, D> Overlappable<M> for OnTokio<D> {
    fn take_on_clone(&mut self, action: &M::Action) -> Result<(M::Output, Duration), Mishap> {
        let began = self.runtime.now();
        let call = async { drive::<M, D>(&mut self.copy(), action).await };
        Ok((complete(&self.runtime, self.max_wait, call)?, self.runtime.now() - began))
    }

    fn race(&mut self, actions: [&M::Action; 2], choose: Choose<'_>) -> Race<M> {
        let (mut events, mut outputs) = (Vec::new(), [None, None]);
        let ending = guarded(|| {
            let _inside = self.runtime.enter();
            let call = async |output: &mut Option<_>, action| {
                *output = Some(drive::<M, D>(&mut self.copy(), action).await);
            };
            let [first, second] = &mut outputs;
            let (first, second) = (pin!(call(first, actions[0])), pin!(call(second, actions[1])));
            race(&self.runtime, self.max_wait, [first, second], choose, &mut events)
        });
        Race { events, outputs, ending }
    }
}
