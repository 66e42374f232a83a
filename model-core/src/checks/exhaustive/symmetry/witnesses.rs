//! Finds the `#[reachable]`s that one state of each orbit cannot vouch for.
//!
//! A stored state is a renaming of a reachable one. It is reachable itself only if every renaming of
//! an initial state is an initial state, which a leader or a token among them rules out.

use crate::explore::budget::Budget;
use crate::explore::judge::Judge;
use crate::explore::outcome::{Error, Subject};
use crate::explore::plan::Plan;
use crate::explore::space::Space;
use crate::explore::state_set::StateSet;
use crate::model::Model;
use crate::model::info::RuleKind;
use crate::state::canonical::ids_in;
use crate::state::ids::{Id, Renaming};

/// `highest` has the highest id of each type that steps were seen to use.
pub(super) fn doubtful<M: Model>(
    plan: &Plan<'_, M>,
    orbits: &mut Space,
    mut highest: Vec<Id>,
) -> Result<Vec<usize>, Error> {
    let (mut doubtful, mut budget) = (Vec::new(), plan.budget.continued());
    plan.starts.iter().flat_map(ids_in).for_each(|id| id.raise_highest(&mut highest));
    let is_used = |id: &Id| highest.iter().any(|it| it.kind == id.kind && it.number >= id.number);
    for rule in plan.description.info.rules_of(RuleKind::Reachable) {
        let ids = &orbits.probes[rule].ids;
        let is_sure = match plan.description.info.rules[rule].label.parameters {
            [] => has_real_witness(plan, orbits, rule, &mut budget)?,
            _ if ids.is_empty() => true,
            _ if orbits.probes[rule].depths_with_ids.len() > 1 => false,
            _ => ids.iter().all(is_used) && are_closed(plan.starts, &highest, &mut budget)?,
        };
        doubtful.extend((!is_sure).then_some(rule));
    }
    Ok(doubtful)
}

/// Whether the rule, if it is true in a stored state, is so in the real one that it stands for.
fn has_real_witness<M: Model>(
    plan: &Plan<'_, M>,
    orbits: &mut Space,
    rule: usize,
    budget: &mut Budget,
) -> Result<bool, Error> {
    let (subject, mut reader) = (Subject::Rule(rule), orbits.reader());
    let mut judge = Judge::of(subject, plan.description);
    for number in 0..orbits.len() as u32 {
        budget.check()?;
        judge.check_state(reader.next(orbits));
        if std::mem::take(&mut judge.ledger.is_reached[rule]) {
            match orbits.trace_to(plan, number, subject) {
                Ok(trace) => judge.check_state(trace.last_state()),
                Err(Error::Flaw(_)) => {}
                Err(stop) => return Err(stop),
            }
            return Ok(judge.ledger.is_reached[rule]);
        }
    }
    Ok(true)
}

/// Whether every renaming of a start is one too. A swap and a rotation generate them all.
fn are_closed<M: Model>(starts: &[M], highest: &[Id], budget: &mut Budget) -> Result<bool, Error> {
    // Ids this high have gaps.
    if highest.iter().any(|id| id.number > u8::MAX.into()) {
        return Ok(false);
    }
    let mut known = StateSet::default();
    for start in starts {
        known.insert(start)?;
        budget.check_memory(known.memory())?;
    }
    for &Id { kind, number: last } in highest {
        let cycle = |last: u64| {
            Renaming(
                (0..=last).map(|number| (Id { kind, number }, (number + 1) % (last + 1))).collect(),
            )
        };
        for renaming in [cycle(last.min(1)), cycle(last)] {
            for start in starts {
                budget.check()?;
                let mut renamed = start.clone();
                renamed.rename(&renaming);
                if !known.contains(&renamed)? {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}
