//! Takes one run of a model that leaves the code no choice, in a fresh copy of the real system.

use super::check::Context;
use super::fault::{Cut, Error, Failed, Fault, Mismatch};
use super::observer::Observer;
use super::system::System;
use crate::explore::judge::Judge;
use crate::explore::ledger::Failure;
use crate::explore::outcome::Subject;
use crate::explore::runs::Case;
use crate::model::Model;
use crate::model::interrupt::Interrupt;
use crate::model::steps::Step;
use crate::model::trace::Trace;
use crate::state::Codec;

pub(super) struct Runner<'a, 'b, M: Model> {
    context: &'a Context<'a, M>,
    judge: Judge<'a, M>,
    pub observer: &'b mut Observer<M>,
}

impl<'a, 'b, M: Model> Runner<'a, 'b, M> {
    pub fn new(context: &'a Context<'a, M>, observer: &'b mut Observer<M>) -> Self {
        Self { context, judge: Judge::new(context.runs.description), observer }
    }

    /// `interrupt` is asked between steps. The first `known` steps have passed in an earlier run, so
    /// they are only compared: the rules and the decoys have nothing new to say of them.
    pub fn run(
        &mut self,
        case: &Case<M>,
        known: usize,
        interrupt: Interrupt,
    ) -> Result<(), Error<Failed<M>>> {
        case.trace.states().skip(known).for_each(|state| self.observer.decoys.learn(state));
        let mut begun = 0;
        let result = System::make(self.context, &case.trace.start).and_then(|mut system| {
            self.take_all(&mut system, &case.trace, known, interrupt, &mut begun)?;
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
        known: usize,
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
            interrupt.check()?;
            *begun += 1;
            self.take(system, before, step, *begun <= known)?;
            self.observer.has_checked_step = true;
        }
        self.observer.forbid_reads(system, trace.last_state())
    }

    fn take(
        &mut self,
        system: &mut System<'_, M>,
        before: &M,
        step: &Step<M>,
        is_known: bool,
    ) -> Result<(), Error<Fault>> {
        self.observer.note_call(&step.action, &step.output);
        let output = system.take(&step.action)?;
        if is_known && output.same(&step.output) && system.observe(&step.next)?.same(&step.next) {
            return Ok(());
        }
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
            !self
                .context
                .settings
                .may_be_broken
                .iter()
                .any(|&allowed| rule.subject == Subject::Rule(allowed))
        });
        if broken.is_empty() {
            self.judge.ledger.take_ending().map_err(|(stop, rule)| Cut { stop, rule }.into())
        } else {
            Err(Fault::SharedRules(broken).into())
        }
    }
}
