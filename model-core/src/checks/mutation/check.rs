//! Checks each variant, and keeps the best witness of each rule's failure.

use super::enabled;
use super::mutant::{self, Mutant};
use super::results::{Fate, Results, Trial, Witness};
use super::variant::{Change, Variant, variants};
use crate::checks::exhaustive::{Checker, explore};
use crate::explore::budget::{Limits, Stop};
use crate::explore::judge::Judge;
use crate::explore::outcome::{Cause, Flaw, Status, Subject, Summary, Vacuity};
use crate::explore::plan::{Plan, Role};
use crate::model::description::Description;
use crate::model::helpers::Scope;
use crate::model::info::RuleKind;
use crate::model::mutants::Effort;
use crate::model::trace::Trace;
use crate::model::{Model, Verdict};
use crate::run::console::{self, Progress};

/// Why no variant was tried.
pub(super) enum NotTried {
    /// The model as written has this verdict.
    Unmutated(Verdict),
    /// With no switch on, the copies of the actions did not do what the actions do.
    UnfaithfulCopy,
    /// This ended the check of those copies.
    Stopped(Stop),
}

fn variant_effort(unmutated: Effort) -> Effort {
    Effort {
        work: unmutated.work.saturating_mul(10).saturating_add(10_000),
        nested_calls: unmutated.nested_calls * 2 + 50,
    }
}

/// For each rule, the trace of its witness.
pub(super) type Witnesses<M> = Vec<Option<Trace<M>>>;

/// For a model that holds.
pub(super) fn mutate<M: Model>(checker: &Checker<M>) -> Result<(Results, Witnesses<M>), NotTried> {
    let description = &Description::<Mutant<M>>::of_model();
    let (info, progress) = (&description.info, Progress::new(description.info.name));
    let starts: &Vec<_> = &checker.starts.iter().cloned().map(Mutant).collect();
    let _remembering = enabled::remember();
    let (_mutating, began) = Scope::mutation();
    let run = |change, limits, effort| {
        mutant::begin(change, info.actions.len(), effort);
        let mut may_be_unused = checker.may_be_unused.clone();
        if let Change::Disabled { action } = change {
            may_be_unused.push(action);
        }
        let (budget, may_be_unused) = (&console::budget(info, limits), &may_be_unused);
        let role = if change == Change::Nothing { Role::Copy } else { Role::Variant };
        // Without symmetry, which a variant may break.
        let plan = Plan {
            description,
            starts,
            budget,
            may_be_unused,
            symmetry: None,
            role,
            recorder: None,
        };
        (explore(&plan), mutant::end())
    };

    // Shows that a failure is a variant's doing, and measures what a sound step takes.
    let limits = checker.limits.or(Limits::DEFAULT);
    let (control, usual) = run(Change::Nothing, limits, Effort::UNLIMITED);
    let control = control.summary;
    match (control.verdict(), control.stop) {
        (Verdict::Holds, _) if !usual.differs => {}
        (Verdict::Incomplete, Some(stop)) if !usual.differs => return Err(NotTried::Stopped(stop)),
        _ => return Err(NotTried::UnfaithfulCopy),
    }

    // Many variants never end. These limits are counts, and no variable changes them, so that
    // every run finds the same.
    let states = checker.limits.states.unwrap_or(control.states * 10 + 10_000);
    let depth = checker.limits.depth.unwrap_or(control.depth * 4 + 50);
    let mut results = Results::new(info.clone(), Limits { states, depth, ..limits });
    let mut traces = vec![None; info.rules.len()];
    let effort = variant_effort(usual.usage.most_effort);
    let variants =
        variants(info, (M::MUTATION_SITES, &began.sites()), M::FIELD_NAMES, &usual.changed);
    let all = variants.len();
    for (done, variant) in variants.into_iter().enumerate() {
        progress.show(|| format!("{done} of {all} variants"), "");
        let (mut outcome, observed) = run(variant.change, results.limits, effort);
        if observed.usage.is_misfit {
            continue;
        }
        if outcome.summary.flaws.iter().any(|flaw| matches!(flaw, Flaw::NothingChanges)) {
            judge_reach_at_start(description, starts, &mut outcome.summary);
        }
        let trace_of = |rule| outcome.counterexample(Subject::Rule(rule));
        let steps_of = |rule| trace_of(rule).map_or(0, Trace::len);
        for rule in record(&mut results, variant, &outcome.summary, &steps_of, observed.differs) {
            traces[rule] = trace_of(rule).map(Trace::unwrapped);
        }
    }
    Ok((results, traces))
}

/// A search gives no verdicts on a model that never moves, but what is not reached there fails.
fn judge_reach_at_start<M: Model>(
    description: &Description<M>,
    starts: &[M],
    summary: &mut Summary,
) {
    let mut judge = Judge::new(description);
    starts.iter().for_each(|start| judge.check_state(start));
    for rule in description.info.rules_of(RuleKind::Reachable) {
        *summary.status_mut(Subject::Rule(rule)) =
            judge.ledger.final_status(&description.info, rule);
    }
}

/// Whether a rule failed in its own right, on a trace of this many steps.
fn has_failed(summary: &Summary, rule: usize, steps: usize) -> bool {
    // How much of its last level a search sees depends on the order of a domain, such as a hash set.
    let is_cut_mid_level = matches!(summary.stop, Some(Stop::States(_) | Stop::AfterFailure));
    match summary.status(Subject::Rule(rule)) {
        Status::Broken { cause: Cause::Panic { .. }, .. } => false,
        Status::Broken { .. } => !is_cut_mid_level || (steps as u64) < summary.depth,
        status => matches!(status, Status::Vacuous(Vacuity::NeverReached(_))),
    }
}

/// Adds a trial, and returns the rules of which it is now the witness.
fn record(
    results: &mut Results,
    variant: Variant,
    summary: &Summary,
    steps_of: &dyn Fn(usize) -> usize,
    differs: bool,
) -> Vec<usize> {
    let broken: Vec<_> =
        summary.info.claims().filter(|&it| has_failed(summary, it, steps_of(it))).collect();
    let is_broken = |subject| summary.status(subject).verdict() == Verdict::Broken;
    let fate = match summary.verdict() {
        _ if !broken.is_empty() => Fate::BreaksRules,
        _ if is_broken(Subject::Panic) => Fate::Panics,
        _ if is_broken(Subject::Deadlock) => Fate::Deadlocks,
        Verdict::Invalid => Fate::IsInvalid,
        Verdict::Holds if differs => Fate::Unnoticed,
        Verdict::Holds => Fate::SameGraph,
        Verdict::Broken | Verdict::Incomplete | Verdict::Sampled => Fate::Unfinished,
    };
    let chance_stop = summary
        .stop
        .filter(|stop| matches!(stop, Stop::Time(_) | Stop::Memory(_) | Stop::SystemMemory));
    let trial = results.trials.len();
    results.trials.push(Trial { variant, fate, broken: broken.clone(), chance_stop });

    let mut witnessed = Vec::new();
    for rule in broken {
        let new = Witness {
            trial,
            status: summary.status(Subject::Rule(rule)).clone(),
            steps: steps_of(rule),
        };
        let rank = |witness| rank(results, rule, witness);
        if results.witnesses[rule].as_ref().is_none_or(|old| rank(&new) < rank(old)) {
            results.witnesses[rule] = Some(new);
            witnessed.push(rule);
        }
    }
    witnessed
}

/// Lowest is best: the bug that the rule names, and then the shortest trace.
fn rank(results: &Results, rule: usize, witness: &Witness) -> (bool, usize) {
    let bug = results.trials[witness.trial].variant.bug;
    let is_named = bug.is_some_and(|bug| results.info.rules[rule].broken_by.contains(&bug));
    (!is_named, witness.steps)
}
