//! One copy of the real system. Whatever goes wrong in a call becomes a fault, and a call that
//! never returns is named.

use super::check::Context;
use super::driver::{Code, Mishap};
use super::fault::{Error, Fault};
use super::journal::Journal;
#[cfg(feature = "tokio")]
use super::overlap::Overlappable;
use crate::model::Model;
use crate::model::activity::{Activity, DriverCall};

pub(super) struct System<'a, M: Model> {
    /// `None` once it is closed.
    code: Option<Box<dyn Code<M> + 'a>>,
    journal: &'a Journal<'a, M>,
}

const OPEN: &str = "closing takes the system";

impl<'a, M: Model> System<'a, M> {
    pub fn make(
        Context { make, journal, .. }: &'a Context<'a, M>,
        start: &M,
    ) -> Result<Self, Error<Fault>> {
        journal.begin_run();
        let code = in_code(&journal.activity, DriverCall::Make, || make(start))?;
        Ok(Self { code: Some(code), journal })
    }

    #[inline]
    pub fn take(&mut self, action: &M::Action) -> Result<M::Output, Error<Fault>> {
        self.journal.add_step(action);
        let code = self.code.as_mut().expect(OPEN);
        in_code(&self.journal.activity, DriverCall::Step, || code.take(action))
    }

    /// `state`, with the fields that the code shows overwritten.
    #[inline]
    pub fn observe(&mut self, state: &M) -> Result<M, Error<Fault>> {
        let (code, mut seen) = (self.code.as_mut().expect(OPEN), state.clone());
        in_code(&self.journal.activity, DriverCall::Observe, || code.observe(&mut seen))?;
        Ok(seen)
    }

    /// Lets `run` take these actions on clones of the driver.
    #[cfg(feature = "tokio")]
    pub fn on_clones<T>(
        &mut self,
        actions: &[&M::Action],
        run: impl FnOnce(&mut dyn Overlappable<M>) -> T,
    ) -> T {
        actions.iter().for_each(|action| self.journal.add_step(action));
        let code = self.code.as_mut().expect(OPEN).overlappable().expect("the driver is async");
        let call = if actions.len() == 1 { DriverCall::Step } else { DriverCall::Overlap };
        self.journal.activity.in_driver(call, || run(code))
    }

    pub fn close(mut self) -> Result<(), Error<Fault>> {
        self.drop_code()
    }

    fn drop_code(&mut self) -> Result<(), Error<Fault>> {
        let Some(code) = self.code.take() else { return Ok(()) };
        in_code(&self.journal.activity, DriverCall::Drop, || code.close())
    }
}

/// After a fault, another one tells nothing more.
impl<M: Model> Drop for System<'_, M> {
    fn drop(&mut self) {
        let _ = self.drop_code();
    }
}

#[inline]
fn in_code<T>(
    activity: &Activity,
    site: DriverCall,
    run: impl FnOnce() -> Result<T, Mishap>,
) -> Result<T, Error<Fault>> {
    activity.in_driver(site, run).map_err(|mishap| Fault::of(site, mishap).into())
}
