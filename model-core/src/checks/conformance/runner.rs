//! Takes one run of a model that leaves the code no choice, in a fresh copy of the real system.

use super::driver::Make;
use super::fault::{Cut, Error, Failed, Fault, Mismatch};
use super::observer::Observer;
use super::system::System;
use crate::explore::judge::Judge;
use crate::explore::ledger::Failure;
use crate::explore::outcome::Subject;
use crate::explore::runs::{Case, Runs};
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::interrupt::Interrupt;
use crate::model::steps::Step;
use crate::model::trace::Trace;
use crate::state::Codec;

pub(super) struct Runner<'a, 'b, M: Model> {
    make: Make<'a, M>,
    info: &'a ModelInfo,
    judge: Judge<'a, M>,
    may_be_broken: &'a [usize],
    pub observer: &'b mut Observer<M>,
}

impl<'a, 'b, M: Model> Runner<'a, 'b, M> {
    pub fn new(
        runs: &Runs<'a, M>,
        make: Make<'a, M>,
        may_be_broken: &'a [usize],
        observer: &'b mut Observer<M>,
    ) -> Self {
        let (info, judge) = (&runs.description.info, Judge::new(runs.description));
        Self { make, info, judge, may_be_broken, observer }
    }

    /// `interrupt` is asked between steps.
    pub fn run(&mut self, case: &Case<M>, interrupt: Interrupt) -> Result<(), Error<Failed<M>>> {
        case.trace.states().for_each(|state| self.observer.decoys.learn(state));
        let mut begun = 0;
        let result =
            System::make(self.make, self.info, &case.trace.start).and_then(|mut system| {
                self.take_all(&mut system, &case.trace, interrupt, &mut begun)?;
                system.close()
            });
        // A failure is no less certain for a rule that was cut short beside it.
        let _ = self.judge.ledger.take_ending();
        result.map_err(|error| {
            error.after(|| {
                let mut case = case.clone();
                case.trace.steps.truncate(begun);
                case
            })
        })
    }

    fn take_all(
        &mut self,
        system: &mut System<'_, M>,
        trace: &Trace<M>,
        mut interrupt: Interrupt,
        begun: &mut usize,
    ) -> Result<(), Error<Fault>> {
        let observed = self.observer.observe(system, &trace.start)?;
        let in_model = self.judge.failures_at_start(&trace.start);
        if !observed.same(&trace.start) {
            let in_code = self.judge.failures_at_start(&observed);
            let mismatch = Mismatch::new(&*trace.start, &observed, None);
            return Err(Fault::Mismatch(mismatch.breaking(in_code, &in_model)).into());
        }
        self.forbid(in_model)?;
        for (before, step) in trace.states().zip(&trace.steps) {
            if interrupt.must_stop() {
                interrupt.ending()?;
            }
            *begun += 1;
            self.take(system, before, step)?;
            self.observer.has_checked_step = true;
        }
        self.observer.forbid_reads(system, trace.last_state())
    }

    fn take(
        &mut self,
        system: &mut System<'_, M>,
        before: &M,
        step: &Step<M>,
    ) -> Result<(), Error<Fault>> {
        self.observer.note_call(&step.action, &step.output);
        let output = system.take(&step.action)?;
        let next = self.observer.observe(system, &step.next)?;
        let in_model = self.judge.failures_of_step(before, step);
        if !(output.same(&step.output) && next.same(&step.next)) {
            let mismatch = Mismatch::new(&step.next, &next, Some((&step.output, &output)));
            let real = Step { action: step.action.clone(), output, next };
            let in_code = self.judge.failures_of_step(before, &real);
            return Err(Fault::Mismatch(mismatch.breaking(in_code, &in_model)).into());
        }
        self.observer.note_change(system, before, &next)?;
        self.forbid(in_model)
    }

    fn forbid(&mut self, mut broken: Vec<Failure>) -> Result<(), Error<Fault>> {
        broken.retain(|rule| {
            !self.may_be_broken.iter().any(|&allowed| rule.subject == Subject::Rule(allowed))
        });
        if broken.is_empty() {
            self.judge.ledger.take_ending().map_err(|(stop, rule)| Error::Cut(Cut { stop, rule }))
        } else {
            Err(Fault::SharedRules(broken).into())
        }
    }
}
