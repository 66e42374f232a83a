//! Looks for an order of a history's calls that the model accepts.
//!
//! A call may go next unless a call not yet placed ended before it began. An internal step may come
//! anywhere, and the code's picks are not taken from the record.

mod nodes;
mod path;
mod search;
mod transitions;
mod window;

pub(super) use search::Search;

use super::finding::{Cause, Failure, Finding};
use super::history::{History, Operation};
use crate::explore::budget::{Budget, Stop};
use crate::explore::repeat::{flaw_in_real_code, nothing_shared};
use crate::model::info::ModelInfo;
use crate::model::stack::run_check;
use crate::model::{Model, real_code};
use crate::report::flaws::flaw_problem;
use crate::report::limits::{adjustable, stop_problem};
use crate::report::problem::Problem;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The model, as what calls are held to.
pub(crate) struct Specification<M: Model> {
    pub info: Arc<ModelInfo>,
    pub start: Box<M>,
    /// Each history has its time to itself.
    pub budget: Budget,
    /// About the real code in the model's states, from all histories so far.
    pub assumptions: Mutex<BTreeSet<String>>,
}

pub(super) enum Answer<M: Model> {
    /// `is_telling` is whether the model could have said no.
    Accepted {
        is_telling: bool,
    },
    Rejected(Cause<M>),
    Undecided(Problem),
}

impl<M: Model> Specification<M> {
    pub fn check(&self, history: &History<M>, operations: &[Operation<M>]) -> Finding<M> {
        self.find_order(operations).finding(operations, || history.clone())
    }

    pub(super) fn find_order(&self, operations: &[Operation<M>]) -> Answer<M> {
        self.watched(|| {
            let mut budget = self.budget.restarted();
            let answer = Search::new(self, operations.iter().collect())
                .and_then(|mut search| search.run(&mut budget, u64::MAX));
            match answer {
                Ok(answer) => answer.expect("a search with no quota does not pause"),
                Err(stop) => Answer::Undecided(stopped(stop)),
            }
        })
    }

    /// Gives no verdict if a step depended on what clones of a state share, or on a false claim
    /// about real code.
    pub(super) fn watched(&self, search: impl FnOnce() -> Answer<M>) -> Answer<M> {
        run_check::<M, _>(|| {
            let answer = search();
            let invalid = |flaw| Answer::Undecided(flaw_problem(&self.info, &flaw));
            let tested = match answer {
                Answer::Accepted { .. } => flaw_in_real_code::<M>(&self.budget),
                _ => Ok(None),
            };
            let assumed = real_code::assumptions().into_iter();
            self.assumed().extend(assumed.map(|(what, source)| format!("{what} ({source})")));
            match (nothing_shared(), tested) {
                (Err(flaw), _) | (_, Ok(Some(flaw))) => invalid(flaw),
                (_, Err(stop)) => Answer::Undecided(stopped(stop)),
                (Ok(()), Ok(None)) => answer,
            }
        })
    }

    pub fn assumed(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.assumptions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: Model> Answer<M> {
    /// `history` gives the calls that show a failure.
    pub fn finding(
        self,
        operations: &[Operation<M>],
        history: impl FnOnce() -> History<M>,
    ) -> Finding<M> {
        match self {
            _ if operations.iter().all(|call| call.ended.is_none()) => {
                let cure = "Record calls with `record`, or `begin` and `end`.";
                Finding::Undecided(Problem::invalid("No call returned").line(cure))
            }
            Self::Accepted { is_telling: true } => Finding::Holds,
            Self::Accepted { is_telling: false } => Finding::Undecided(nothing_compared()),
            Self::Rejected(cause) => {
                Finding::Broken(Box::new(Failure { history: history(), cause, schedule: None }))
            }
            Self::Undecided(problem) => Finding::Undecided(problem),
        }
    }
}

pub(super) fn nothing_compared() -> Problem {
    Problem::invalid("No call returns a value, so any code would pass")
        .line("Add an action that reads the state, and call it after the others.")
}

pub(super) fn stopped(stop: Stop) -> Problem {
    match (adjustable(stop), stop) {
        (Some((limit, _, variable)), _) => {
            Problem::incomplete(format!("The search for an order of the calls stopped at {limit}"))
                .line(format!("Let fewer calls overlap, or raise {variable}."))
        }
        (None, Stop::LargeState { .. }) => {
            Problem::incomplete("A state of the model is too large or too deeply nested to store")
                .line("Check a shorter history, or keep less in the state.")
        }
        _ => stop_problem(stop, &[]).expect("only a limit ends this search"),
    }
}

pub(super) fn threads<M: Model>(operations: &[Operation<M>]) -> usize {
    let mut threads: Vec<_> = operations.iter().map(|call| call.thread).collect();
    threads.sort_unstable();
    threads.dedup();
    threads.len()
}

pub(super) fn overlapping<M: Model>(operations: &[Operation<M>]) -> usize {
    let (mut count, mut busy_until) = (0, 0);
    for call in operations {
        count += usize::from(call.began < busy_until);
        busy_until = busy_until.max(call.ended.unwrap_or(usize::MAX));
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::budget::Limits;
    use crate::model::Verdict;
    use crate::model::description::Description;
    use crate::prelude::model;
    use crate::run::console;
    use std::time::Duration;

    #[model]
    struct Tally {
        count: u8,
    }

    #[model]
    impl Tally {
        #[action(by in 1..=10)]
        fn add(&mut self, by: u8) -> u8 {
            self.count += by;
            self.count
        }
    }

    #[test]
    fn a_limit_leaves_a_history_undecided() {
        // No subset of the ten calls that never return explains the last.
        let history = History::new();
        (1..=10).for_each(|by| history.begin(by.into(), TallyAction::Add { by }));
        history.record(0, TallyAction::Add { by: 1 }, || TallyOutput::Add(0));
        let verdict = |limits| {
            let (info, start) =
                (Description::<Tally>::of_model().info, Box::new(Tally { count: 0 }));
            let budget = console::budget(&info, limits);
            let specification =
                Specification { info, start, budget, assumptions: Mutex::default() };
            match specification.check(&history, &history.operations()) {
                Finding::Undecided(problem) => problem.verdict,
                Finding::Broken(_) => Verdict::Broken,
                Finding::Holds | Finding::Replayed => Verdict::Holds,
            }
        };
        let all = Limits::DEFAULT;
        assert_eq!(verdict(Limits { states: 1 << 10, ..all }), Verdict::Broken);
        assert_eq!(verdict(Limits { states: 100, ..all }), Verdict::Incomplete);
        assert_eq!(verdict(Limits { memory: 1_000, ..all }), Verdict::Incomplete);
        assert_eq!(verdict(Limits { time: Duration::ZERO, ..all }), Verdict::Incomplete);
    }
}
