//! The judge's memory: what has just failed, and what each rule has met. It does not depend on the
//! model's type, so it is compiled once.

use super::budget::Stop;
use super::outcome::{Cause, Flaw, PanicSite, Status, Subject, Summary, Vacuity};
use crate::model::cases::{Numbering, Probe};
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::interrupt::Interrupted;
use crate::model::panics::Panic;
use crate::state::value::Value;

#[derive(Clone)]
pub(crate) struct Failure {
    pub subject: Subject,
    pub cause: Cause,
}

pub(crate) struct Ledger {
    pub probes: Vec<Probe>,
    /// Those not yet taken, one at most for each subject.
    failures: Vec<Failure>,
    /// By [`Subject::slot`].
    is_muted: Vec<bool>,
    /// For each `#[reachable]`, whether it is met for good. With parameters, it never is.
    pub is_reached: Vec<bool>,
    /// Each terminal is asked only where those before it say no.
    pub(super) terminals_asked: usize,
    /// Whether a panic may have hidden states from the search.
    pub has_blind_spot: bool,
    /// The limit that first cut a rule short. From then on, no rule can be said to hold.
    pub(super) stop: Option<Stop>,
    /// That rule, if it had been at one state or step for a while.
    pub(super) wide_rule: Option<usize>,
}

impl Ledger {
    pub(super) fn new(info: &ModelInfo) -> Self {
        Self {
            probes: info.rules.iter().map(|_| Probe::default()).collect(),
            failures: Vec::new(),
            is_muted: vec![false; Subject::slots(info)],
            is_reached: vec![false; info.rules.len()],
            terminals_asked: 0,
            has_blind_spot: false,
            stop: None,
            wide_rule: None,
        }
    }

    pub fn number_cases(&mut self, numbering: &Numbering) {
        self.probes.iter_mut().for_each(|probe| probe.numbering = numbering.clone());
    }

    /// Whether every rule so far was checked to its end.
    pub fn ending(&self) -> Result<(), Stop> {
        self.stop.map_or(Ok(()), Err)
    }

    /// As [`ending`](Self::ending), for a check that goes on with another limit. Also gives the rule
    /// that took the time, if one did.
    pub fn take_ending(&mut self) -> Result<(), (Stop, Option<usize>)> {
        self.stop.take().map_or(Ok(()), |stop| Err((stop, self.wide_rule.take())))
    }

    pub(super) fn record_stop(&mut self, limit: Interrupted) {
        self.stop.get_or_insert(limit.into());
    }

    /// Says in `summary` whether a rule was cut short.
    pub fn note_stop(&self, summary: &mut Summary) {
        (summary.stop, summary.wide_rule) = (summary.stop.or(self.stop), self.wide_rule);
    }

    #[inline(always)]
    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// What has failed since this was last called, in the order of [`Subject::all`].
    pub fn take_failures(&mut self) -> Vec<Failure> {
        self.failures.sort_by_key(|failure| failure.subject);
        std::mem::take(&mut self.failures)
    }

    /// As [`take_failures`](Self::take_failures), for a check that wants each only once.
    pub fn take_first_failures(&mut self) -> Vec<Failure> {
        let failures = self.take_failures();
        failures.iter().for_each(|failure| self.mute(failure.subject));
        failures
    }

    pub fn cause_of(&self, subject: Subject) -> Option<&Cause> {
        self.failures.iter().find(|failure| failure.subject == subject).map(|it| &it.cause)
    }

    /// From now on, `subject` is not checked.
    pub fn mute(&mut self, subject: Subject) {
        self.is_muted[subject.slot()] = true;
    }

    #[inline(always)]
    pub(super) fn is_muted(&self, subject: Subject) -> bool {
        self.is_muted[subject.slot()]
    }

    pub(super) fn record(&mut self, subject: Subject, cause: Cause) {
        if !self.is_muted(subject) && self.cause_of(subject).is_none() {
            self.failures.push(Failure { subject, cause });
        }
    }

    pub(super) fn record_false(&mut self, rule: usize) {
        let arguments = std::mem::take(&mut self.probes[rule].failed_with);
        self.record(Subject::Rule(rule), Cause::False(arguments));
    }

    pub(super) fn record_panic(&mut self, info: &ModelInfo, site: PanicSite, panic: Panic) {
        let cause = Cause::Panic { site, panic };
        match site {
            PanicSite::Rule(rule) if info.rules[rule].kind.is_claim() => {
                self.record(Subject::Rule(rule), cause.clone());
            }
            _ => self.has_blind_spot = true,
        }
        self.record(Subject::Panic, cause);
    }

    /// Whether a `#[reachable]` was met, for any of its arguments.
    pub fn has_witness(&self, rule: usize) -> bool {
        self.is_reached[rule] || self.probes[rule].is_reached.contains(&true)
    }

    /// Decides the safety rules that are still open, as far as that can be done.
    pub fn settle(&self, summary: &mut Summary, has_seen_all: bool) {
        let (info, has_seen_all) = (summary.info.clone(), has_seen_all && self.stop.is_none());
        summary.decide_open(|subject| match subject {
            Subject::Rule(rule) if self.is_reached[rule] => Some(Status::Holds),
            Subject::Rule(rule) if info.rules[rule].kind.is_liveness() => None,
            Subject::Rule(rule) => has_seen_all.then(|| self.final_status(&info, rule)),
            Subject::Deadlock | Subject::Panic => has_seen_all.then_some(Status::Holds),
        });
    }

    /// Finds what was never used. Only a check that has seen everything can say "never".
    pub fn find_unused(&self, summary: &mut Summary, may_be_unused: &[usize]) {
        let info = summary.info.clone();
        for action in 0..info.actions.len() {
            let is_excused = may_be_unused.contains(&action) || info.actions[action].is_of_a_part();
            if summary.taken[action] == 0 && !is_excused {
                summary.add_flaw(Flaw::NeverEnabled(action));
            }
        }
        let terminals = info.rules_of(RuleKind::Terminal).into_iter().take(self.terminals_asked);
        for rule in info.rules_of(RuleKind::Bound).into_iter().chain(terminals) {
            if self.had_empty_domain(&info, rule) {
                summary.add_flaw(Flaw::EmptyDomain(rule));
            }
        }
    }

    /// Whether a rule with parameters was checked, and never had a value to check.
    fn had_empty_domain(&self, info: &ModelInfo, rule: usize) -> bool {
        !info.rules[rule].label.parameters.is_empty() && !self.probes[rule].had_value
    }

    /// The status of a safety rule that nothing broke, once every state has been seen.
    pub fn final_status(&self, info: &ModelInfo, rule: usize) -> Status {
        let (probe, rule_info) = (&self.probes[rule], &info.rules[rule]);
        let vacuity = match rule_info.kind {
            RuleKind::Refines => (!probe.had_premise).then_some(Vacuity::ImageNeverChanges),
            _ if self.had_empty_domain(info, rule) => Some(Vacuity::EmptyDomain),
            RuleKind::Reachable if rule_info.label.parameters.is_empty() => {
                (!self.is_reached[rule]).then_some(Vacuity::NeverReached(Vec::new()))
            }
            RuleKind::Reachable => self.unreached_arguments(rule).map(Vacuity::NeverReached),
            _ => (rule_info.premise.is_some() && !probe.had_premise)
                .then_some(Vacuity::PremiseNeverTrue),
        };
        vacuity.map_or(Status::Holds, Status::Vacuous)
    }

    fn unreached_arguments(&self, rule: usize) -> Option<Vec<Value>> {
        let probe = &self.probes[rule];
        let unreached = (0..probe.is_reached.len()).filter(|&case| !probe.is_reached[case]);
        unreached.map(|case| probe.cases.arguments(case)).min()
    }
}
