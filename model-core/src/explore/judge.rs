//! Checks states and steps against the rules. What fails goes into the [`Ledger`].

use super::ledger::{Failure, Ledger};
use super::outcome::{Cause, PanicSite, Refusals, Subject};
use crate::model::Model;
use crate::model::activity::{self, Activity};
use crate::model::call::Call;
use crate::model::cases::Probe;
use crate::model::description::{Check, Description};
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::interrupt::Interrupted;
use crate::model::panics;
use crate::model::refinement::Image;
use crate::model::steps::{Attempt, Step, find_attempt};
use crate::state::Codec;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The state before, the action, what it returned, and the state after.
pub(crate) type Transition<'a, M> =
    (&'a M, &'a <M as Model>::Action, &'a <M as Model>::Output, &'a M);

pub(crate) struct Judge<'a, M: Model> {
    description: &'a Description<M>,
    /// Invariants and `#[reachable]`s, each with whether it is the latter.
    state_rules: Vec<(usize, bool)>,
    step_rules: Vec<usize>,
    refinements: Vec<usize>,
    bounds: Vec<usize>,
    terminals: Vec<usize>,
    activity: Arc<Activity>,
    pub ledger: Ledger,
}

/// Whether every rule of this kind is true, without a record. One that panics is not.
pub(crate) fn meets_all<M: Model>(
    description: &Description<M>,
    kind: RuleKind,
    state: &M,
) -> Result<bool, Interrupted> {
    let rules = description.info.rules.iter().zip(&description.checks);
    for (_, check) in rules.filter(|(rule, _)| rule.kind == kind) {
        let mut probe = Probe::default();
        let answer = panics::catch(|| is_true_of(check, state, &mut probe));
        probe.interrupt.ending()?;
        if answer != Ok(true) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[inline(always)]
fn is_true_of<M: Model>(check: &Check<M>, state: &M, probe: &mut Probe) -> bool {
    match check {
        Check::State(holds) => holds(state, probe),
        _ => unreachable!("the rule is about one state"),
    }
}

impl<'a, M: Model> Judge<'a, M> {
    pub fn new(description: &'a Description<M>) -> Self {
        let info = &*description.info;
        let state_rules =
            info.rules.iter().enumerate().filter_map(|(rule, info)| match info.kind {
                RuleKind::Invariant => Some((rule, false)),
                RuleKind::Reachable => Some((rule, true)),
                _ => None,
            });
        Self {
            description,
            state_rules: state_rules.collect(),
            step_rules: info.rules_of(RuleKind::Step),
            refinements: info.rules_of(RuleKind::Refines),
            bounds: info.rules_of(RuleKind::Bound),
            terminals: info.rules_of(RuleKind::Terminal),
            activity: activity::current(),
            ledger: Ledger::new(info),
        }
    }

    /// One that spends no time on claims other than `subject`.
    pub fn of(subject: Subject, description: &'a Description<M>) -> Self {
        let mut judge = Self::new(description);
        // Any rule may be the one that panics.
        if subject != Subject::Panic {
            let others = description.info.claims().map(Subject::Rule).filter(|&it| it != subject);
            others.for_each(|other| judge.ledger.mute(other));
        }
        judge
    }

    /// Whether [`check_step`](Self::check_step) has anything to do.
    pub fn watches_steps(&self) -> bool {
        !(self.step_rules.is_empty() && self.refinements.is_empty() && self.bounds.is_empty())
    }

    #[inline(always)]
    pub fn has_refinements(&self) -> bool {
        !self.refinements.is_empty()
    }

    /// Runs a rule's code. `None` if it is muted, or if it panicked or was cut short, which is
    /// recorded.
    #[inline(always)]
    fn ask<T>(&mut self, rule: usize, run: impl FnOnce(&Check<M>, &mut Probe) -> T) -> Option<T> {
        if self.ledger.is_muted(Subject::Rule(rule)) {
            return None;
        }
        let (check, probe) = (&self.description.checks[rule], &mut self.ledger.probes[rule]);
        self.activity.rule.set(rule);
        let answer = panics::catch(|| run(check, probe));
        self.activity.rule.clear();
        let has_looked = probe.interrupt.looks > 0;
        match answer {
            Ok(_) if has_looked && self.was_cut_short(rule) => None,
            Ok(answer) => Some(answer),
            Err(panic) => {
                self.ledger.record_panic(&self.description.info, PanicSite::Rule(rule), panic);
                None
            }
        }
    }

    #[cold]
    fn was_cut_short(&mut self, rule: usize) -> bool {
        let interrupt = &mut self.ledger.probes[rule].interrupt;
        let looks = std::mem::take(&mut interrupt.looks);
        let Err(limit) = interrupt.ending() else { return false };
        if self.ledger.stop.is_none() && looks > 2 {
            self.ledger.wide_rule = Some(rule);
        }
        self.ledger.record_stop(limit);
        true
    }

    #[inline]
    fn is_true(&mut self, rule: usize, state: &M) -> Option<bool> {
        self.ask(rule, |check, probe| is_true_of(check, state, probe))
    }

    /// Checks what only an initial state can break, and says whether it is within the bounds.
    pub fn check_start(&mut self, state: &M) -> bool {
        self.check_refinements(None, state);
        self.check_bounds(state).is_none()
    }

    #[inline]
    pub fn check_state(&mut self, state: &M) {
        let mut i = 0;
        while i < self.state_rules.len() {
            let (rule, is_reachable) = self.state_rules[i];
            i += 1;
            match (self.is_true(rule, state), is_reachable) {
                (Some(false), false) => self.ledger.record_false(rule),
                // It is still called, so that a panic in it is found wherever it is.
                (Some(true), true) => self.ledger.is_reached[rule] = true,
                _ => {}
            }
        }
    }

    /// Checks the step rules and the refinements.
    pub fn check_transition(&mut self, transition: Transition<'_, M>, is_change: bool) {
        let (state, action, output, next) = transition;
        for i in 0..self.step_rules.len() {
            let holds = |check: &Check<M>, probe: &mut Probe| match check {
                Check::Step(holds) => holds(state, next, action, output, probe),
                _ => unreachable!("the rule is about one step"),
            };
            if self.ask(self.step_rules[i], holds) == Some(false) {
                self.ledger.record_false(self.step_rules[i]);
            }
        }
        if is_change {
            self.check_refinements(Some(state), next);
        }
    }

    /// Checks a step, and says whether the state that it leads to is within the bounds.
    pub fn check_step(&mut self, state: &M, step: &Step<M>) -> bool {
        let is_change = !step.next.same(state);
        self.check_transition((state, &step.action, &step.output, &step.next), is_change);
        !is_change || self.check_bounds(&step.next).is_none()
    }

    /// What fails in an initial state, for a check that follows one run at a time.
    pub fn failures_at_start(&mut self, start: &M) -> Vec<Failure> {
        self.check_start(start);
        self.failures_in(start)
    }

    /// What fails in a step, or in the state that it leads to.
    pub fn failures_of_step(&mut self, before: &M, step: &Step<M>) -> Vec<Failure> {
        self.check_step(before, step);
        self.failures_in(&step.next)
    }

    pub fn failures_in(&mut self, state: &M) -> Vec<Failure> {
        self.check_state(state);
        let mut broken = self.ledger.take_failures();
        // A rule that panics is broken, and need not be told twice.
        if broken.iter().filter(|it| matches!(it.cause, Cause::Panic { .. })).count() > 1 {
            broken.retain(|failure| failure.subject != Subject::Panic);
        }
        broken
    }

    /// Checks a step or records its panic, and says whether a run may go on from it.
    pub fn check_attempt(&mut self, state: &M, attempt: &Attempt<M>) -> bool {
        let (site, panic) = match attempt {
            Attempt::Taken(step) => return self.check_step(state, step),
            Attempt::Disabled { .. } => return false,
            Attempt::Panicked { panic, .. } => (PanicSite::Step, panic),
            Attempt::DomainPanicked { kind, panic } => (PanicSite::Domain(*kind), panic),
        };
        self.ledger.record_panic(&self.description.info, site, panic.clone());
        false
    }

    /// Checks a state in which no action is enabled.
    pub fn check_stuck(&mut self, state: &M) {
        for i in 0..self.terminals.len() {
            self.ledger.terminals_asked = self.ledger.terminals_asked.max(i + 1);
            if self.is_true(self.terminals[i], state) != Some(false) {
                return;
            }
        }
        if !self.ledger.is_muted(Subject::Deadlock) {
            let blocked = blocked_actions(&self.description.info, state);
            self.ledger.record(Subject::Deadlock, Cause::Deadlock(blocked));
        }
    }

    /// The first bound that is false or panics. No run goes on from such a state, so its rules
    /// are checked here.
    pub fn check_bounds(&mut self, state: &M) -> Option<usize> {
        for i in 0..self.bounds.len() {
            if self.is_true(self.bounds[i], state) != Some(true) {
                self.check_state(state);
                return Some(self.bounds[i]);
            }
        }
        None
    }

    /// Without a state `before`, `after` is an initial one.
    pub fn check_refinements(&mut self, before: Option<&M>, after: &M) {
        for i in 0..self.refinements.len() {
            let mismatch = self.ask(self.refinements[i], |check, probe| {
                let Check::Refinement(mapping) = check else { unreachable!("the rule refines") };
                let is_allowed = match before {
                    None => mapping.may_start(after)?,
                    Some(before) => {
                        let image = mapping.image_of_step(before, after)?;
                        probe.had_premise |= image != Image::Unchanged;
                        image != Image::Forbidden
                    }
                };
                Ok((!is_allowed).then(|| mapping.explain(before, after)))
            });
            let subject = Subject::Rule(self.refinements[i]);
            match mismatch.transpose().map(Option::flatten) {
                Ok(None) => {}
                Ok(Some(mismatch)) => self.ledger.record(subject, Cause::Refinement(mismatch)),
                Err(limit) => self.ledger.record_stop(limit),
            }
        }
    }
}

/// What stops each action in a state where none is enabled. A limit only shortens the list.
fn blocked_actions<M: Model>(info: &ModelInfo, state: &M) -> Refusals<Call> {
    let mut refusals = Refusals(BTreeMap::new());
    let _ = find_attempt(state, |attempt| {
        if let Attempt::Disabled { action, guard } = attempt {
            refusals.add(action.variant_index(), guard, 3, || info.call(&action));
        }
        None::<()>
    });
    refusals
}
